//! A step as an ordered list of items. The host makes it, so no decider can drop or add one.

#[cfg(test)]
mod tests;

use surefoot_domain::observation::{Control, Observation};
use surefoot_domain::values::Values;

use crate::language::intent::{Intent, Reading};
use crate::language::phrase::Phrase;
use crate::language::tokens::Sentence;
use crate::language::{Discourse, Grammar, Meaning, split};

/// In words. Anything longer is prose that happens to stand before a control.
const LONGEST_LABEL: usize = 7;

/// One thing to be done, and the unit within which a write is made once.
#[derive(Debug, Clone)]
pub struct Item {
    /// The clause, with plain values filled in.
    pub text: String,
    /// The whole step. Its words are the only ones that may be typed.
    pub(crate) sentence: String,
    pub(crate) meaning: Meaning,
    /// It says "again" or "another".
    pub(crate) again: bool,
}

impl Item {
    /// The item of a `read` step.
    pub(crate) fn capture(what: &str, into: &str, values: &Values) -> Self {
        let sentence = Sentence::read(what, values, &[]);
        let what = Phrase::parse(&sentence, &sentence.tokens);
        let readings = vec![vec![Intent::Capture { what, into: into.to_owned() }]];
        let meaning = Meaning { readings, times: 1, ..Meaning::default() };
        Self { text: sentence.text.clone(), sentence: sentence.text, meaning, again: false }
    }

    /// How often its write may be made.
    pub fn times(&self) -> usize {
        self.meaning.times
    }

    pub(crate) fn readings(&self) -> &[Reading] {
        &self.meaning.readings
    }

    /// What it likeliest asks for first.
    pub(crate) fn lead(&self) -> Option<&Intent> {
        // A whole label, or a task that spells out a whole form, applies so seldom that it says
        // nothing of the item.
        let is_rare = |intent: &&Intent| match intent {
            Intent::Details(details) => details.task().is_some(),
            intent => matches!(intent, Intent::Labelled(_)),
        };
        self.readings().iter().filter_map(|reading| reading.first()).find(|intent| !is_rare(intent))
    }
}

pub struct Checklist {
    pub items: Vec<Item>,
    /// Names that the step uses and that have no value.
    pub missing: Vec<String>,
}

impl Checklist {
    /// The names that a page shows: those of its controls, and of records such as "Packing tape".
    pub fn labels(seen: &Observation) -> Vec<&str> {
        let is_name = |text: &&str| {
            text.split(' ').count() <= LONGEST_LABEL
                && !text.contains(',')
                && !text.contains(" and ")
        };
        let lines = seen.texts.iter().map(|line| line.text.as_str()).filter(is_name);
        seen.controls.iter().map(Control::label).chain(lines).collect()
    }

    /// `labels` are from [`Self::labels`].
    pub fn read(
        template: &str,
        values: &Values,
        labels: &[&str],
        discourse: &mut Discourse,
        is_goal: bool,
    ) -> Self {
        let splits = |label: &&str| {
            let is_sentence =
                label.ends_with('.') || label.split_whitespace().count() > LONGEST_LABEL;
            !is_sentence
                && [" and ", ", ", " then "]
                    .iter()
                    .any(|joint| label.to_lowercase().contains(joint))
        };
        let joined: Vec<_> = labels.iter().copied().filter(splits).collect();
        let mut sentence = Sentence::read(template, values, &joined);
        let is_name = |label: &&str| label.contains(' ') && !label.ends_with('.');
        sentence.spot_names(&labels.iter().copied().filter(is_name).collect::<Vec<_>>());
        let items = split(&sentence.tokens).into_iter().map(|clause| Item {
            text: sentence.slice(clause.written),
            sentence: sentence.text.clone(),
            meaning: Grammar::understand(&sentence, &clause, values, discourse, is_goal),
            again: clause.again,
        });
        Self { items: items.collect(), missing: sentence.missing }
    }
}

/// Why the local decider can't follow this step, whatever the page.
pub fn review(sentence: &str, values: &Values) -> Option<String> {
    if sentence.starts_with(surefoot_domain::scenario::Step::REQUEST_HUMAN) {
        return None;
    }
    let items = Checklist::read(sentence, values, &[], &mut Discourse::default(), false).items;
    if items.is_empty() {
        return Some(
            "it asks for nothing; start it with a verb, as in \"Open the cart\"".to_owned(),
        );
    }
    items.iter().find_map(|item| match item.lead()? {
        Intent::Unreadable(why) => Some((*why).to_owned()),
        _ => None,
    })
}
