//! Weighs the plans of both planners against each other. The weights are data.

use std::collections::BTreeMap;
use std::mem::discriminant;

use serde_json::{Value, json};
use surefoot_domain::evidence::Weighed;

use super::milestones::Milestones;
use super::skills::{Aim, Candidate, Source};
use crate::describe::record_text;
use crate::guard::is_activation;
use crate::plan::{Move, Situation, Turn};
use crate::run::is_confirmed;

const RANKING_VERSION: u32 = 1;
/// In the units of the weighted sum: by default, ten points of confidence.
const LEAST_MARGIN: f64 = 0.3;

pub struct Ranked {
    pub candidate: Candidate,
    /// Each from 0 to 1, by the name of its weight.
    features: BTreeMap<&'static str, f64>,
    sum: f64,
}

/// The best first. Of two that are equal, the one proposed first.
pub fn rank(
    situation: &Situation,
    milestones: &Milestones,
    weights: &BTreeMap<String, f64>,
    candidates: &[Candidate],
) -> Vec<Ranked> {
    let weigh = |candidate: &Candidate| {
        let features = features(situation, milestones, candidate, candidates);
        let sum = features.iter().map(|(name, value)| weights[*name] * value).sum();
        Ranked { candidate: candidate.clone(), features, sum }
    };
    let mut ranked: Vec<_> = candidates.iter().map(weigh).collect();
    ranked.sort_by(|a, b| b.sum.total_cmp(&a.sum));
    ranked
}

fn features(
    situation: &Situation,
    milestones: &Milestones,
    candidate: &Candidate,
    all: &[Candidate],
) -> BTreeMap<&'static str, f64> {
    let moves = candidate.moves();
    let share = |is_it: &dyn Fn(&Move) -> bool| {
        moves.iter().filter(|planned| is_it(planned)).count() as f64 / moves.len().max(1) as f64
    };
    let tries = |planned: &Move, counts: fn(&Turn) -> bool| {
        let turns = situation.turns().iter();
        turns.filter(|turn| counts(turn) && is_same(situation, turn, planned)).count()
    };
    let has_worked = |turn: &Turn| turn.skill.advances() && is_confirmed(turn);
    let repeats = match milestones.is_ticked(candidate.item) && !moves.is_empty() {
        true => 1.0,
        false => share(&|planned| tries(planned, has_worked) >= situation.item.times()),
    };
    let is_in_order = match candidate.aim {
        Aim::Act(_) => milestones.next() == Some(candidate.item),
        Aim::Done => milestones.open() <= 1,
        Aim::Wait | Aim::Blocked => true,
    };
    let others = all.iter().filter(|other| other.source != candidate.source);
    let agreement = others.map(|other| likeness(candidate, other) * other.confidence);
    BTreeMap::from([
        ("bias", 1.0),
        ("confidence", candidate.confidence),
        ("agreement", agreement.fold(0.0, f64::max)),
        ("in_order", f64::from(is_in_order)),
        ("repeats", repeats),
        ("failed_before", share(&|planned| tries(planned, |turn| !is_confirmed(turn)) > 0)),
        ("from_vision", f64::from(candidate.source == Source::Vision)),
        ("gives_up", f64::from(matches!(candidate.aim, Aim::Blocked))),
    ])
}

/// Ids change with every load, so a control is also known by its label and its row.
fn is_same(situation: &Situation, turn: &Turn, planned: &Move) -> bool {
    let seen = situation.observation;
    let now = planned.target().and_then(|target| seen.control(target));
    let is_twin = now.zip(turn.control.as_ref()).is_some_and(|(now, was)| {
        turn.document != seen.document
            && turn.url == seen.url
            && now.label() == was.label()
            && turn.record == record_text(seen, now)
    });
    turn.attempted == *planned || is_twin && discriminant(planned) == discriminant(&turn.attempted)
}

/// The share of their moves that two plans have in common.
fn likeness(a: &Candidate, b: &Candidate) -> f64 {
    match (a.moves(), b.moves()) {
        ([], []) => f64::from(discriminant(&a.aim) == discriminant(&b.aim)),
        (a, b) => a.iter().filter(|it| b.contains(it)).count() as f64 / a.len().max(b.len()) as f64,
    }
}

/// A plan nearly as good as the best that presses its twin, as two Save buttons are.
pub fn rival<'a>(situation: &Situation, ranked: &'a [Ranked]) -> Option<&'a Ranked> {
    let pressed = |it: &Ranked| {
        let last = it.candidate.moves().last().filter(|last| is_activation(last))?;
        situation.observation.control(last.target()?)
    };
    let (best, rest) = ranked.split_first()?;
    let own = pressed(best)?;
    let mut close = rest.iter().take_while(|other| best.sum - other.sum < LEAST_MARGIN);
    close
        .find(|other| pressed(other).is_some_and(|it| it.id != own.id && it.label() == own.label()))
}

impl Ranked {
    pub fn weighed(&self, is_chosen: bool) -> Weighed {
        Weighed {
            control: self.candidate.to_string(),
            score: (1.0 / (1.0 + (-self.sum).exp())) as f32,
            is_chosen,
            objection: None,
        }
    }
}

/// Numbers only, the chosen plan's first.
pub fn record(ranked: &[Ranked], weights: &BTreeMap<String, f64>) -> Value {
    let features: Vec<_> = ranked.iter().map(|it| &it.features).collect();
    json!({ "version": RANKING_VERSION, "weights": weights, "candidates": features })
}
