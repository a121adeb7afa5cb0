//! The words of price lists, read from `data/vocabulary.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use surefoot_agent::phrases::Phrases;

use crate::billing::Period;

pub static WORDS: LazyLock<Vocabulary> = LazyLock::new(|| {
    toml::from_str(include_str!("../data/vocabulary.toml")).expect("vocabulary.toml is valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vocabulary {
    pub billed: Phrases,
    pub offering: Phrases,
    pub or: Phrases,
    pub filler: Phrases,
    pub praise: Phrases,
    pub former: Phrases,
    pub aside_before: Phrases,
    pub aside_after: Phrases,
    pub former_marks: Phrases,
    pub price: Phrases,
    pub free: Phrases,
    pub unpriced: Phrases,
    pub badges: Phrases,
    pub badge_marks: Phrases,
    pub name: Phrases,
    pub beside: Phrases,
    pub yes: Phrases,
    pub no: Phrases,
    pub market: Phrases,
    pub period: Phrases,
    pub currency: Phrases,
    pub apply: Phrases,
    pub next: Phrases,
    pub more: Phrases,
    pub carousel: Phrases,
    pub of: Phrases,
    pub results: Phrases,
    pub periods: BTreeMap<Period, PeriodWords>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PeriodWords {
    pub names: Phrases,
    pub units: Phrases,
    pub billed: Phrases,
}

impl Vocabulary {
    /// Whether it is a number, or one of the words that any price may have around it.
    pub fn is_price_talk(&self, word: &str) -> bool {
        let is_period =
            |it: &PeriodWords| [&it.names, &it.units, &it.billed].iter().any(|it| it.has(word));
        !word.contains(char::is_alphabetic)
            || [&self.filler, &self.billed, &self.price, &self.or].iter().any(|list| list.has(word))
            || self.periods.values().any(is_period)
    }

    pub fn truth_of(&self, text: &str) -> Option<bool> {
        let words = surefoot_agent::phrases::words(text);
        match text.trim() {
            "✓" | "✔" | "✔️" | "✅" => Some(true),
            "✗" | "✘" | "✕" | "×" | "❌" | "-" | "–" | "—" => Some(false),
            _ if self.yes.is(&words) => Some(true),
            _ => self.no.is(&words).then_some(false),
        }
    }
}
