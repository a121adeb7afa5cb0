//! What a text says about a period. "Per month" is a unit; only "billed monthly" is a way of billing.

use serde::Deserialize;
use surefoot_agent::phrases::{Phrases, words};

use crate::vocabulary::{PeriodWords, WORDS};

/// In words, between "billed" and its period.
const FURTHEST: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Period {
    Monthly,
    Quarterly,
    Annual,
}

impl Period {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Monthly => "monthly",
            Self::Quarterly => "quarterly",
            Self::Annual => "annual",
        }
    }

    pub fn unit(self) -> &'static str {
        match self {
            Self::Monthly => "month",
            Self::Quarterly => "quarter",
            Self::Annual => "year",
        }
    }

    pub fn months(self) -> f64 {
        match self {
            Self::Monthly => 1.0,
            Self::Quarterly => 3.0,
            Self::Annual => 12.0,
        }
    }
}

fn places(words: &[String], list: fn(&PeriodWords) -> &Phrases) -> Vec<(usize, Period)> {
    let at_each = (0..words.len()).flat_map(|at| {
        let starting = WORDS.periods.iter().filter(move |(_, it)| list(it).starts(&words[at..]));
        starting.map(move |(period, _)| (at, *period))
    });
    at_each.collect()
}

/// Each period that the words name, in order and once. Units count only where there is no other name.
pub fn named_in(words: &[String]) -> Vec<Period> {
    let mut named = [places(words, |it| &it.names), places(words, |it| &it.billed)].concat();
    if named.is_empty() {
        named = places(words, |it| &it.units);
    }
    named.sort();
    let mut periods: Vec<_> = named.into_iter().map(|(_, period)| period).collect();
    periods.dedup();
    periods
}

/// The periods of a label that speaks of nothing else, as "Pay yearly (save 20%)" does and "Annual
/// report" doesn't.
pub fn choices_in(label: &str) -> Vec<Period> {
    let words = words(label);
    let is_idle = |word: &String| {
        WORDS.is_price_talk(word)
            || [&WORDS.offering, &WORDS.praise, &WORDS.period].iter().any(|it| it.has(word))
    };
    let is_twelve_months = words.starts_with(&["12".to_owned()]) && words.len() == 2;
    match words.iter().all(|word| is_idle(word) || word == "toggle") {
        true if is_twelve_months => vec![Period::Annual],
        // "2 years" is none of the periods, and "2 months free" is no choice.
        true if words.first().is_some_and(|it| it.parse().is_ok_and(|count: u32| count > 1)) => {
            Vec::new()
        }
        true => named_in(&words),
        false => Vec::new(),
    }
}

/// How the text says that a price is billed. An offer to switch says nothing.
pub fn billing_in(text: &str) -> Option<Period> {
    let clauses = text.split([';', '(', ')', '·', '•', '|', '–', '—']);
    let clauses = clauses
        .flat_map(|it| it.split(", "))
        .flat_map(|it| it.split(". "))
        .flat_map(|it| it.split(" - "));
    clauses.map(words).filter(|clause| !WORDS.offering.occurs_in(clause)).find_map(|clause| {
        if let Some((_, period)) = places(&clause, |it| &it.billed).first() {
            return Some(*period);
        }
        let verb = clause.iter().position(|word| WORDS.billed.has(word))?;
        let mut near = places(&clause, |it| &it.names);
        if near.len() > 1 && WORDS.or.occurs_in(&clause) {
            return None;
        } else if near.is_empty() {
            near =
                places(&clause, |it| &it.units).into_iter().filter(|(at, _)| *at > verb).collect();
        }
        let (at, period) =
            near.into_iter().min_by_key(|(at, _)| (at.abs_diff(verb), *at < verb))?;
        (at.abs_diff(verb) <= FURTHEST).then_some(period)
    })
}

/// The period that an amount is for, from the text after it.
pub fn unit_in(after: &str) -> Option<Period> {
    // The French "/an" is too short to be known without its slash.
    let words = words(&after.replace('/', " par "));
    let own = words.iter().take_while(|word| !WORDS.billed.has(word) && !WORDS.offering.has(word));
    let own = &words[..own.count().min(FURTHEST + 2)];
    let unit = places(own, |it| &it.units).into_iter().next();
    // In "jährlich abgerechnet" the name belongs to the verb.
    let name = places(own, |it| &it.names)
        .into_iter()
        .find(|(at, _)| at + 1 < own.len() || own.len() == words.len());
    unit.or(name).map(|(_, period)| period)
}

#[cfg(test)]
mod tests {
    use super::Period::{Annual, Monthly};
    use super::*;

    #[test]
    fn billing_is_told_from_a_unit_and_from_an_offer() {
        for (text, billed, unit) in [
            (" per month, billed annually", Some(Annual), Some(Monthly)),
            ("/mo billed yearly", Some(Annual), Some(Monthly)),
            (" monatlich, jährlich abgerechnet, monatlich kündbar", Some(Annual), Some(Monthly)),
            (" pro Monat bei jährlicher Zahlung", Some(Annual), Some(Monthly)),
            (" / an", None, Some(Annual)),
            (" al mes, facturado mensualmente", Some(Monthly), Some(Monthly)),
            (" billed every year (save 20%)", Some(Annual), None),
            ("/month. Save 20% with annual billing", None, Some(Monthly)),
            ("Billed monthly or annually", None, None),
        ] {
            assert_eq!((billing_in(text), unit_in(text)), (billed, unit), "{text}");
        }
    }

    #[test]
    fn only_a_label_about_a_period_is_a_choice_of_one() {
        for label in
            ["Annual", "Pay yearly (save 20%)", "Jährlich – 2 Monate gratis", "12 months", "1 year"]
        {
            assert_eq!(choices_in(label), [Annual], "{label}");
        }
        for label in ["Annual report", "Buy the annual plan", "2 years", "2 mois offerts"] {
            assert_eq!(choices_in(label), [], "{label}");
        }
    }
}
