//! A Scenario as it is being put together, and the words for its steps and checks.

use indexmap::IndexMap;
use surefoot_domain::check::{After, Check, CheckKind, Pattern, Scope};
use surefoot_domain::scenario::{Scenario, Step, StepKind};
use surefoot_domain::values::{literal, names};

use crate::fence::Leave;
use crate::map::Place;
use crate::sheet::{Sheet, without_icons};

#[derive(Debug, Clone)]
pub struct Draft {
    pub scenario: Scenario,
    pub leave: Leave,
    /// The kind of page that it is about.
    pub page: String,
}

impl Draft {
    pub fn new(name: &str, place: &Place, leave: Leave) -> Self {
        let start = literal(&place.address);
        let scenario = Scenario { name: name.to_owned(), start, ..Scenario::default() };
        Self { scenario, leave, page: place.kind.clone() }
    }

    /// Takes those of `inputs` that it refers to.
    pub fn with_inputs(mut self, inputs: &IndexMap<String, String>) -> Self {
        let written = serde_json::to_string(&self.scenario).unwrap_or_default();
        let is_used = |(name, _): &(&String, &String)| names(&written).any(|used| used == *name);
        let used = inputs.iter().filter(is_used);
        self.scenario.inputs = used.map(|(name, value)| (name.clone(), value.clone())).collect();
        self
    }
}

pub fn steps<S: AsRef<str>>(sentences: impl IntoIterator<Item = S>) -> Vec<Step> {
    sentences.into_iter().map(|sentence| Step::sentence(sentence.as_ref())).collect()
}

pub fn step_with(sentence: String, expect: Vec<Check>, if_visible: Option<String>) -> Step {
    Step { kind: StepKind::Do { sentence, expect, if_visible }, ..Step::sentence("") }
}

pub fn read(what: &str, into: &str) -> Step {
    Step {
        kind: StepKind::Read { what: what.to_owned(), into: into.to_owned() },
        ..Step::sentence("")
    }
}

/// A template in quotation marks that it doesn't have itself.
pub fn quote(template: &str) -> String {
    if template.contains('"') { format!("“{template}”") } else { format!("\"{template}\"") }
}

/// Text of the page, quoted.
pub fn cite(text: &str) -> String {
    quote(&literal(without_icons(text)))
}

pub fn var(input: &str) -> String {
    format!("${{{input}}}")
}

pub fn go_to(address: &str) -> String {
    format!("Go to {address}")
}

/// Such as `an author`.
pub fn one(noun: &str) -> String {
    let has_vowel = noun.starts_with(['a', 'e', 'i', 'o']) || noun.starts_with("up");
    format!("{} {noun}", if has_vowel { "an" } else { "a" })
}

pub fn text(template: &str) -> Check {
    Check::new(CheckKind::Text(Pattern::Contains(template.to_owned())))
}

pub fn no_text(template: &str) -> Check {
    Check::new(CheckKind::NoText(Pattern::Contains(template.to_owned())))
}

pub fn field(label: &str, equals: &str) -> Check {
    Check::new(CheckKind::Field { label: literal(label), equals: equals.to_owned() })
}

pub trait CheckExt {
    fn named(self, name: &str) -> Self;
    fn in_row(self, template: &str) -> Self;
    fn after_opening(self, address: &str) -> Self;
}

impl CheckExt for Check {
    fn named(self, name: &str) -> Self {
        Self { name: Some(literal(name)), ..self }
    }

    fn in_row(self, template: &str) -> Self {
        Self { scope: Some(Scope::Row(template.to_owned())), ..self }
    }

    fn after_opening(self, address: &str) -> Self {
        Self { after: Some(After::Open(address.to_owned())), ..self }
    }
}

/// That the page's heading is the one that the map saw.
pub fn heading(place: &Place) -> Option<Check> {
    let is_steady = |text: &&str| !text.contains(|c: char| c.is_ascii_digit());
    let shown = place.h1.as_deref().or(Sheet(&place.seen).heading()).filter(is_steady)?;
    let scope = place.h1.is_some().then(|| Scope::Css("h1".to_owned()));
    Some(Check { scope, ..text(&literal(shown)) })
}
