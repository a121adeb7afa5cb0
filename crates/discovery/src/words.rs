//! The words by which an app is read, from `data/words.toml`.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer};
use surefoot_agent::foresight::{singular, words};
use surefoot_domain::policy::EffectClass;

pub static WORDS: LazyLock<Words> = LazyLock::new(|| {
    toml::from_str(include_str!("../data/words.toml")).expect("words.toml is valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub create: Phrases,
    pub edit: Phrases,
    pub save: Phrases,
    pub remove: Phrases,
    pub itself: Phrases,
    pub viewing: Phrases,
    pub agree: Phrases,
    pub onward: Phrases,
    pub next_page: Phrases,
    pub sign_out: Phrases,
    pub changes: Phrases,
    pub bounds: Phrases,
    pub tokens: Phrases,
    pub unseen: Phrases,
    pub files: Phrases,
    pub name: Phrases,
    pub searching: Phrases,
    pub cart: Phrases,
    pub quantity: Phrases,
    pub unchosen: Phrases,
    sensitive: IndexMap<EffectClass, Phrases>,
}

impl Words {
    /// The side effect of making a record that is called `noun`.
    pub fn class_of(&self, noun: &str) -> Option<EffectClass> {
        let head = singular(words(noun).last()?);
        self.sensitive.iter().find(|(_, nouns)| nouns.is(&head)).map(|(class, _)| *class)
    }
}

#[derive(Default)]
pub struct Phrases(Vec<Vec<String>>);

impl Phrases {
    pub fn is(&self, text: &str) -> bool {
        self.0.contains(&words(text))
    }

    pub fn starts(&self, text: &str) -> bool {
        self.rank(text).is_some()
    }

    /// The place in the list of the phrase that `text` starts with.
    pub fn rank(&self, text: &str) -> Option<usize> {
        let words = words(text);
        self.0.iter().position(|phrase| words.starts_with(phrase))
    }

    pub fn occurs_in(&self, text: &str) -> bool {
        self.found_in(text).is_some()
    }

    pub fn found_in(&self, text: &str) -> Option<String> {
        let words = words(text);
        let occurs = |phrase: &&Vec<String>| words.windows(phrase.len()).any(|run| run == *phrase);
        self.0.iter().find(occurs).map(|phrase| phrase.join(" "))
    }
}

impl<'de> Deserialize<'de> for Phrases {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let list = String::deserialize(deserializer)?;
        Ok(Self(list.split(',').map(words).filter(|phrase| !phrase.is_empty()).collect()))
    }
}
