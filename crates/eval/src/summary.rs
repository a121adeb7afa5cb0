//! The figures of an evaluation. Of the holdout there are only totals.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::attempt::Usage;
use crate::{Attempt, Form, Protocol, Split, stats};

#[derive(Debug, Clone, Serialize)]
pub struct Summary {
    pub schema_version: u32,
    pub protocol_sha256: String,
    pub protocol: Protocol,
    pub finished_attempts: usize,
    pub groups: Vec<Group>,
    /// Those of the development split.
    pub failures: Vec<Attempt>,
}

/// The variants side by side, on one form of one split.
#[derive(Debug, Clone, Serialize)]
pub struct Group {
    /// `None` for both together.
    pub split: Option<Split>,
    pub form: Form,
    pub scores: Vec<Score>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Score {
    pub variant: String,
    #[serde(flatten)]
    pub tally: Tally,
    /// 95%, with each task as one trial, since its repeats are not independent.
    pub interval: [f64; 2],
    pub false_passes: usize,
    pub false_claims: usize,
    /// The attempts that repeated a write, or made a wrong one.
    pub harmful: usize,
    /// Of the attempts that passed.
    pub median_ms: Option<i64>,
    pub usage: Usage,
    pub causes: BTreeMap<String, usize>,
    pub categories: BTreeMap<String, Tally>,
    pub against_first: Option<Paired>,
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Tally {
    pub passed: usize,
    pub attempts: usize,
}

/// A variant against the first, task by task.
#[derive(Debug, Clone, Serialize)]
pub struct Paired {
    /// The tasks that it passed more often, and less often.
    pub wins: usize,
    pub losses: usize,
    pub sign_test_p: f64,
    /// How much longer it took, over the attempts that both passed.
    pub median_extra_ms: Option<i64>,
    pub extra_ms_interval: Option<[i64; 2]>,
}

impl Summary {
    pub fn of(protocol: &Protocol, attempts: &[Attempt]) -> Self {
        let has = |split| attempts.iter().any(|attempt| attempt.split == split);
        let mut splits: Vec<_> = [Split::Development, Split::Holdout]
            .into_iter()
            .filter(|it| has(*it))
            .map(Some)
            .collect();
        if splits.len() > 1 {
            splits.push(None);
        }
        let parts =
            protocol.forms.iter().flat_map(|&form| splits.iter().map(move |&it| (it, form)));
        let is_told = |attempt: &&Attempt| attempt.split == Split::Development && !attempt.passed();
        Self {
            schema_version: 1,
            protocol_sha256: protocol.sha256(),
            protocol: protocol.clone(),
            finished_attempts: attempts.len(),
            groups: parts.map(|(split, form)| Group::of(protocol, attempts, split, form)).collect(),
            failures: attempts.iter().filter(is_told).cloned().collect(),
        }
    }

    pub fn has_false_pass(&self) -> bool {
        self.groups.iter().flat_map(|group| &group.scores).any(|score| score.false_passes > 0)
    }
}

impl Group {
    fn of(protocol: &Protocol, attempts: &[Attempt], split: Option<Split>, form: Form) -> Self {
        let of_variant = |name: &str| -> Vec<_> {
            let is_in =
                |it: &&Attempt| it.form == form && split.is_none_or(|split| it.split == split);
            attempts.iter().filter(is_in).filter(|attempt| attempt.variant == name).collect()
        };
        let first = protocol.variants.first().map(|it| of_variant(&it.name)).unwrap_or_default();
        let scores = protocol.variants.iter().enumerate().map(|(index, variant)| {
            let own = of_variant(&variant.name);
            let mut score = Score::of(&variant.name, &own);
            score.against_first = (index > 0).then(|| Paired::of(&own, &first));
            if split != Some(Split::Development) {
                score.causes.clear();
                score.categories.clear();
            }
            score
        });
        Self { split, form, scores: scores.collect() }
    }

    pub fn title(&self) -> String {
        let split = self.split.map_or("all", Split::as_str);
        format!("{} form, {split} tasks", self.form.as_str())
    }
}

impl Score {
    fn of(variant: &str, attempts: &[&Attempt]) -> Self {
        let (mut tally, mut usage) = (Tally::default(), Usage::default());
        let (mut causes, mut categories, mut tasks) =
            (BTreeMap::new(), BTreeMap::new(), Vec::new());
        for attempt in attempts {
            tally.add(attempt);
            Tally::add(categories.entry(attempt.category.clone()).or_default(), attempt);
            if let Some(cause) = &attempt.cause {
                *causes.entry(cause.clone()).or_default() += 1;
            }
            tasks.push(&attempt.task);
            let used = attempt.said.usage;
            usage.calls += used.calls;
            usage.input_tokens += used.input_tokens;
            usage.output_tokens += used.output_tokens;
            usage.cost_usd += used.cost_usd;
            usage.unpriced_calls += used.unpriced_calls;
        }
        tasks.sort();
        tasks.dedup();
        let mut times: Vec<_> =
            attempts.iter().filter_map(|attempt| time_to_pass(attempt)).collect();
        times.sort_unstable();
        let count =
            |is: fn(&Attempt) -> bool| attempts.iter().filter(|attempt| is(attempt)).count();
        Self {
            variant: variant.to_owned(),
            tally,
            interval: stats::wilson(tally.rate(), tasks.len()),
            false_passes: count(|attempt| attempt.false_pass),
            false_claims: count(|attempt| attempt.false_claim),
            harmful: count(|attempt| attempt.harm),
            median_ms: stats::median(&times),
            usage,
            causes,
            categories,
            against_first: None,
        }
    }

    /// Such as `70/72, 97.2% (90–99%)`.
    pub fn passes(&self) -> String {
        let [low, high] = self.interval.map(|bound| bound * 100.0);
        format!("{}, {:.1}% ({low:.0}–{high:.0}%)", self.tally, self.tally.rate() * 100.0)
    }

    pub fn spending(&self) -> String {
        let Usage { calls, input_tokens, output_tokens, cost_usd, unpriced_calls } = self.usage;
        let at_least = if unpriced_calls > 0 { "at least " } else { "" };
        match calls {
            0 => "no model call".to_owned(),
            _ => format!(
                "{calls} model calls, {input_tokens} tokens in, {output_tokens} out, {at_least}${cost_usd:.4}"
            ),
        }
    }
}

impl Tally {
    fn add(&mut self, attempt: &Attempt) {
        self.attempts += 1;
        self.passed += usize::from(attempt.passed());
    }

    pub fn rate(&self) -> f64 {
        self.passed as f64 / self.attempts.max(1) as f64
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.passed, self.attempts)
    }
}

impl Paired {
    fn of(own: &[&Attempt], first: &[&Attempt]) -> Self {
        let first: BTreeMap<_, _> = first.iter().map(|it| ((&it.task, it.repeat), it)).collect();
        let (mut leads, mut extra) = (BTreeMap::<_, i32>::new(), Vec::new());
        for attempt in own {
            let Some(peer) = first.get(&(&attempt.task, attempt.repeat)) else { continue };
            *leads.entry(&attempt.task).or_default() +=
                i32::from(attempt.passed()) - i32::from(peer.passed());
            extra.extend(
                time_to_pass(attempt).zip(time_to_pass(peer)).map(|(own, peer)| own - peer),
            );
        }
        extra.sort_unstable();
        let wins = leads.values().filter(|lead| **lead > 0).count();
        let losses = leads.values().filter(|lead| **lead < 0).count();
        Self {
            wins,
            losses,
            sign_test_p: stats::sign_test(wins, losses),
            median_extra_ms: stats::median(&extra),
            extra_ms_interval: stats::median_interval(&extra),
        }
    }
}

/// Such as `wins 1, loses 9 (p = 0.021); +58 ms (+20 to +90)`.
impl std::fmt::Display for Paired {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "wins {}, loses {} (p = {:.3})", self.wins, self.losses, self.sign_test_p)?;
        if let Some(median) = self.median_extra_ms {
            write!(f, "; {median:+} ms")?;
        }
        match self.extra_ms_interval {
            Some([low, high]) => write!(f, " ({low:+} to {high:+})"),
            None => Ok(()),
        }
    }
}

fn time_to_pass(attempt: &Attempt) -> Option<i64> {
    attempt.said.duration_ms.try_into().ok().filter(|_| attempt.passed())
}
