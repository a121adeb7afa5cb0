//! Picks among alike controls by the prices that their records show.

use surefoot_domain::observation::Control;

use super::controls::ControlExt;
use super::ground::at;
use super::scene::Scene;
use crate::language::phrase::Position;

pub(super) const CURRENCY_SIGNS: [char; 5] = ['$', '€', '£', '¥', '₹'];

/// The figures that stand beside a currency sign, in hundredths.
fn prices(text: &str) -> Vec<i64> {
    let words: Vec<_> = text.split_whitespace().collect();
    let is_sign = |at: Option<usize>| {
        at.and_then(|at| words.get(at))
            .is_some_and(|word| word.trim_matches(CURRENCY_SIGNS).is_empty())
    };
    let figures = words.iter().enumerate().filter(|(at, word)| {
        word.contains(CURRENCY_SIGNS) || is_sign(at.checked_sub(1)) || is_sign(Some(at + 1))
    });
    let cents = |word: &str| {
        let figure = word.trim_matches(|c: char| !c.is_ascii_digit());
        let has_cents = figure.rsplit_once(['.', ',']).is_some_and(|(_, last)| last.len() == 2);
        figure.replace(['.', ','], "").parse::<i64>().ok()?.checked_mul(if has_cents {
            1
        } else {
            100
        })
    };
    figures.filter_map(|(_, word)| cents(word)).collect()
}

impl Scene<'_> {
    /// The one at `position`. By price, there is none unless each has one price and no two share the best.
    pub fn pick<'i, T>(
        &self,
        items: &'i [T],
        position: Position,
        control: impl Fn(&T) -> &Control,
    ) -> Option<&'i T> {
        if !matches!(position, Position::Cheapest | Position::Dearest) {
            return at(items, position);
        }
        let priced = items.iter().map(|item| Some((self.price_of(control(item))?, item)));
        let mut priced: Vec<_> = priced.collect::<Option<_>>()?;
        priced
            .sort_by_key(|(cents, _)| if position == Position::Cheapest { *cents } else { -cents });
        match priced[..] {
            [(best, _), (next, _), ..] if best == next => None,
            _ => priced.first().map(|(_, item)| *item),
        }
    }

    /// In hundredths.
    fn price_of(&self, control: &Control) -> Option<i64> {
        let record = self.telling_records(control, &control.words()).into_iter().next();
        let lines = record
            .into_iter()
            .flat_map(|(_, record)| self.span(record))
            .map(|line| self.seen.texts[line].text.as_str());
        let own = prices(control.label());
        let mut found = if own.is_empty() { lines.flat_map(prices).collect() } else { own };
        found.dedup();
        match found[..] {
            [only] => Some(only),
            _ => None,
        }
    }
}
