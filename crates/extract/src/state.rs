//! Reaches a contract's `required_state`, and proves it from the page.

mod controls;
mod proof;
mod reach;

use surefoot_agent::phrases::words;

pub use self::proof::Proved;
pub use self::reach::{reach, still_holds};
use crate::billing::{self, Period};
use crate::markets::{Market, WORLD};
use crate::vocabulary::WORDS;

/// One entry of `required_state`.
pub struct Setting {
    pub name: String,
    pub value: String,
    pub wanted: Wanted,
}

#[derive(Clone, Copy)]
pub enum Wanted {
    Period(Period),
    Market(&'static Market),
    Currency(&'static str),
    /// A toggle that has the setting's name.
    Toggle(bool),
    /// A choice that is called as the value is.
    Named,
}

impl Setting {
    pub fn new(name: &str, value: &str) -> Self {
        let key = words(name);
        let currency = WORLD.currencies().find(|code| code.eq_ignore_ascii_case(value));
        let wanted = match (&billing::choices_in(value)[..], WORLD.market(value), currency) {
            ([period], ..) if WORDS.period.occurs_in(&key) || WORDS.billed.occurs_in(&key) => {
                Wanted::Period(*period)
            }
            (_, Some(market), _) if WORDS.market.occurs_in(&key) => Wanted::Market(market),
            (.., Some(code)) if WORDS.currency.occurs_in(&key) => Wanted::Currency(code),
            _ => value.to_lowercase().parse().map_or(Wanted::Named, Wanted::Toggle),
        };
        Self { name: name.to_owned(), value: value.to_owned(), wanted }
    }

    /// Whether a label has the setting's name, or another word for its kind.
    fn is_named_by(&self, label: &str) -> bool {
        let (label, name) = (words(label), words(&self.name));
        let by_kind = match self.wanted {
            Wanted::Period(_) => WORDS.period.occurs_in(&label),
            Wanted::Market(_) => WORDS.market.occurs_in(&label),
            Wanted::Currency(_) => WORDS.currency.occurs_in(&label),
            _ => false,
        };
        by_kind || name.iter().all(|word| label.contains(word))
    }

    /// Whether a label is the wanted choice, or another of its kind. `None` if it is no such choice.
    fn is_chosen_by(&self, label: &str) -> Option<bool> {
        let is_idle = |word: &String| {
            WORDS.is_price_talk(word)
                || WORDS.market.has(word)
                || WORDS.currency.has(word)
                || ["in", "english", "switch"].contains(&word.as_str())
        };
        // What stands in brackets or after a dash is a language or a currency.
        let head = label
            .split(['(', '|', '–', '—'])
            .next()
            .filter(|it| it.contains(char::is_alphabetic))
            .unwrap_or(label);
        match self.wanted {
            Wanted::Period(wanted) => match billing::choices_in(label)[..] {
                [period] => Some(period == wanted),
                _ => None,
            },
            Wanted::Market(wanted) => {
                [head, label].into_iter().find_map(|text| match WORLD.markets_in(text)[..] {
                    [market] if market.other_words(text).iter().all(is_idle) => {
                        Some(market == wanted)
                    }
                    _ => None,
                })
            }
            Wanted::Currency(wanted) => {
                WORLD.currency_in(label).filter(|_| words(label).len() <= 4).map(|it| it == wanted)
            }
            Wanted::Toggle(_) => None,
            Wanted::Named => {
                let (value, name) = (words(&self.value), words(&self.name));
                let is_it = |text: &str| {
                    words(text) == value || words(text) == [&name[..], &value].concat()
                };
                (is_it(label) || is_it(head)).then_some(true)
            }
        }
    }

    fn step(&self) -> String {
        format!("Set {} to {}", self.name, self.value)
    }
}
