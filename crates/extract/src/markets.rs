//! Markets and currencies, read from `data/markets.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use surefoot_agent::phrases::{Phrases, words};

pub static WORLD: LazyLock<World> = LazyLock::new(|| {
    toml::from_str(include_str!("../data/markets.toml")).expect("markets.toml is valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct World {
    other_currencies: Vec<String>,
    pub decimal_comma: Vec<String>,
    markets: Vec<Market>,
    pub signs: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Market {
    pub codes: Vec<String>,
    pub currency: String,
    names: Phrases,
}

impl PartialEq for Market {
    fn eq(&self, other: &Self) -> bool {
        self.codes == other.codes
    }
}

impl World {
    pub fn currencies(&self) -> impl Iterator<Item = &str> {
        self.markets.iter().map(|it| &it.currency).chain(&self.other_currencies).map(String::as_str)
    }

    /// As a contract or an option's value gives it: a code in either case, or a name.
    pub fn market(&self, text: &str) -> Option<&Market> {
        let name = words(text);
        let code = name.concat().to_uppercase();
        self.markets.iter().find(|market| market.codes.contains(&code) || market.names.is(&name))
    }

    /// Those that a text names. A code counts in capitals only, so that "Contact us" names none.
    pub fn markets_in(&self, text: &str) -> Vec<&Market> {
        let name = words(text);
        let by_name: Vec<_> = self.markets.iter().filter(|it| it.names.occurs_in(&name)).collect();
        let is_shouted = |token: &str| token.len() > 3 && !token.contains(char::is_lowercase);
        if !by_name.is_empty() || tokens(text).any(is_shouted) {
            return by_name;
        }
        let has_code =
            |market: &&Market| tokens(text).any(|it| market.codes.iter().any(|code| code == it));
        self.markets.iter().filter(has_code).collect()
    }

    /// The one that a text names by its code, or by a sign of its own.
    pub fn currency_in(&self, text: &str) -> Option<&str> {
        let by_code = tokens(text).find_map(|token| self.currencies().find(|code| *code == token));
        by_code.or_else(|| {
            let is_own = |(sign, codes): &(&String, &Vec<String>)| {
                codes.len() == 1 && !sign.contains(char::is_lowercase) && text.contains(*sign)
            };
            Some(self.signs.iter().filter(is_own).max_by_key(|(sign, _)| sign.len())?.1[0].as_str())
        })
    }

    pub fn is_only_user(&self, market: &Market) -> bool {
        self.markets.iter().find(|it| it.currency == market.currency) == Some(market)
    }
}

impl Market {
    /// The words of a text that are not this market's name or code, nor a currency.
    pub fn other_words(&self, text: &str) -> Vec<String> {
        let mut rest = self.names.removed_from(&words(text));
        let is_code = |word: &String| {
            let codes = self.codes.iter().map(String::as_str).chain(WORLD.currencies());
            codes.into_iter().any(|code| code.eq_ignore_ascii_case(word))
        };
        rest.retain(|word| word.contains(char::is_alphabetic) && !is_code(word));
        rest
    }

    /// Sellers quote dollars or euros in many markets, but no third currency, and not in each other's.
    pub fn may_be_priced_in(&self, currency: &str) -> bool {
        let is_common = |code: &str| matches!(code, "USD" | "EUR");
        currency == self.currency
            || is_common(currency) && !is_common(&self.currency) && self.currency != "GBP"
    }
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|token| !token.is_empty())
}
