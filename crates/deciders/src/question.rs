//! Typed questions, and answers that are known to be among what was offered.

use std::collections::HashMap;

use serde_json::Value;
use surefoot_domain::text::shorten;

use crate::estimate_tokens;

/// The most that any of the services takes in one question.
pub const MOST_CHOICES: usize = 255;
/// What a service adds to each question.
const QUESTION_TOKENS: usize = 20;

#[derive(Debug, Clone)]
pub struct Question {
    pub name: String,
    pub instructions: String,
    pub(crate) kind: Kind,
}

#[derive(Debug, Clone)]
pub(crate) enum Kind {
    Choice(Vec<Choice>),
    Predicate,
    /// From two to ten labels, lowest first.
    Score(Vec<String>),
}

#[derive(Debug, Clone)]
pub struct Choice {
    /// A short key in lower case.
    pub value: String,
    pub description: String,
}

impl Choice {
    pub fn new(value: impl Into<String>, description: impl Into<String>) -> Self {
        Self { value: value.into(), description: description.into() }
    }

    pub fn tokens(&self) -> usize {
        estimate_tokens(&self.value) + estimate_tokens(&self.description) + 4
    }
}

impl Question {
    /// Takes from 2 to [`MOST_CHOICES`] choices.
    pub fn choice(name: &str, instructions: impl Into<String>, choices: Vec<Choice>) -> Self {
        debug_assert!((2..=MOST_CHOICES).contains(&choices.len()));
        Self {
            name: name.to_owned(),
            instructions: instructions.into(),
            kind: Kind::Choice(choices),
        }
    }

    pub fn predicate(name: &str, instructions: impl Into<String>) -> Self {
        Self { name: name.to_owned(), instructions: instructions.into(), kind: Kind::Predicate }
    }

    pub fn score(name: &str, instructions: impl Into<String>, levels: &[&str]) -> Self {
        let levels = levels.iter().map(|&level| level.to_owned()).collect();
        Self { name: name.to_owned(), instructions: instructions.into(), kind: Kind::Score(levels) }
    }

    pub fn choices(&self) -> &[Choice] {
        match &self.kind {
            Kind::Choice(choices) => choices,
            _ => &[],
        }
    }

    pub fn tokens(&self) -> usize {
        let choices: usize = self.choices().iter().map(Choice::tokens).sum();
        QUESTION_TOKENS + estimate_tokens(&self.instructions) + choices
    }

    /// Checks what a service said against this question.
    pub(crate) fn admit(&self, said: Said<'_>) -> Answer {
        let admitted = match &self.kind {
            Kind::Choice(choices) => admit_choice(choices, &said).map(Answer::Choice),
            Kind::Predicate => probability(said.value).map(Answer::Probability),
            Kind::Score(levels) => {
                let range = 0.0..=levels.len().saturating_sub(1) as f64;
                said.value.as_f64().filter(|score| range.contains(score)).map(Answer::Score)
            }
        };
        admitted.unwrap_or_else(|| Answer::Unoffered(shorten(&said.value.to_string(), 60)))
    }
}

/// An answer as it came.
pub(crate) struct Said<'a> {
    pub value: &'a Value,
    pub confidence: &'a Value,
    pub probabilities: Vec<(&'a str, &'a Value)>,
}

fn probability(value: &Value) -> Option<f64> {
    value.as_f64().filter(|number| (0.0..=1.0).contains(number))
}

fn admit_choice(choices: &[Choice], said: &Said<'_>) -> Option<Chosen> {
    // Anthropic does not promise to keep the case of an enum's values.
    let offered = |value: &str| choices.iter().find(|it| it.value.eq_ignore_ascii_case(value));
    let value = offered(said.value.as_str()?)?.value.clone();
    let odds = said
        .probabilities
        .iter()
        .filter_map(|(key, odds)| Some((offered(key)?.value.clone(), probability(odds)?)));
    let (own, others): (Vec<_>, Vec<_>) = odds.partition(|(key, _)| *key == value);
    Some(Chosen {
        probability: own.first().map(|(_, odds)| *odds).or_else(|| probability(said.confidence))?,
        rival: others.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)),
        value,
    })
}

#[derive(Debug, Clone, PartialEq)]
pub enum Answer {
    Choice(Chosen),
    Probability(f64),
    /// From 0, the lowest level.
    Score(f64),
    Refused,
    /// What was said instead of anything that was offered.
    Unoffered(String),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Chosen {
    pub value: String,
    /// A generative model has only its own word for this.
    pub probability: f64,
    /// The likeliest of the other choices.
    pub rival: Option<(String, f64)>,
}

/// By the name of the question. One that is refused or wrong spoils no other.
#[derive(Debug, Clone, Default)]
pub struct Answers(pub(crate) HashMap<String, Answer>);

impl Answers {
    pub fn get(&self, name: &str) -> Option<&Answer> {
        self.0.get(name)
    }

    pub fn probability(&self, name: &str) -> Option<f64> {
        match self.get(name)? {
            Answer::Probability(probability) => Some(*probability),
            _ => None,
        }
    }
}
