//! Lists of phrases from a data file, compared word by word, without case or accents.

use std::collections::HashMap;

use serde::{Deserialize, Deserializer};

pub use crate::language::terms::{singular, words};

/// Written as one string with commas. Kept by first word.
#[derive(Default)]
pub struct Phrases(HashMap<String, Vec<Vec<String>>>);

impl Phrases {
    /// The lengths of those that `words` begin with.
    fn lengths<'a>(&'a self, words: &'a [String]) -> impl Iterator<Item = usize> + 'a {
        let phrases = words.first().and_then(|first| self.0.get(first)).into_iter().flatten();
        phrases.filter(|phrase| words.starts_with(phrase)).map(Vec::len)
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.get(word).is_some_and(|phrases| phrases.iter().any(|phrase| phrase.len() == 1))
    }

    pub fn is(&self, words: &[String]) -> bool {
        self.lengths(words).any(|length| length == words.len())
    }

    pub fn starts(&self, words: &[String]) -> bool {
        self.lengths(words).next().is_some()
    }

    pub fn ends(&self, words: &[String]) -> bool {
        (0..words.len()).any(|at| self.is(&words[at..]))
    }

    pub fn occurs_in(&self, words: &[String]) -> bool {
        (0..words.len()).any(|at| self.starts(&words[at..]))
    }

    pub fn removed_from(&self, mut words: &[String]) -> Vec<String> {
        let mut rest = Vec::new();
        while let Some(first) = words.first() {
            let length = self.lengths(words).max();
            rest.extend(length.is_none().then(|| first.clone()));
            words = &words[length.unwrap_or(1)..];
        }
        rest
    }
}

impl<'de> Deserialize<'de> for Phrases {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut phrases = Self::default();
        for phrase in String::deserialize(deserializer)?.split(',').map(words) {
            let Some(first) = phrase.first() else { continue };
            phrases.0.entry(first.clone()).or_default().push(phrase);
        }
        Ok(phrases)
    }
}
