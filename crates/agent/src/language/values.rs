//! The values that a clause gives: in its own words, or by the name of an input.

use surefoot_domain::values::{Value, Values};

use super::intent::Wording;
use super::lexicon::Kind;
use super::phrase::Phrase;
use super::terms::{Term, content};
use super::tokens::{Sentence, Token, TokenKind, trim};
use crate::plan::Text;

/// The terms of a value's name: `newTitle` and `new_title` are both "new title".
pub fn name_terms(name: &str) -> Vec<Term> {
    content(&spaced(name))
}

pub(super) fn spaced(name: &str) -> String {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    spaced
}

/// The one value whose name these words give, if there is one.
pub fn value_named<'v>(values: &'v Values, words: &[Term]) -> Option<&'v str> {
    let fit = |name: &str| {
        let terms = name_terms(name);
        let found: Vec<_> = terms.iter().map(|term| term.found_in(words)).collect();
        let is_all_said = found.iter().all(|likeness| *likeness > 0.0);
        let is_all_meant = words.iter().all(|word| word.found_in(&terms) > 0.0);
        let unsaid = found.iter().filter(|likeness| **likeness == 0.0).count() as f32;
        let fit = found.iter().sum::<f32>() - 0.1 * unsaid;
        (fit > 0.0 && (is_all_said || is_all_meant)).then_some(fit)
    };
    let names = values.iter().map(|(name, _)| name).filter(|name| *name != Values::RUN_ID);
    let mut fits: Vec<_> = names.filter_map(|name| Some((fit(name)?, name))).collect();
    fits.sort_by(|a, b| b.0.total_cmp(&a.0));
    match fits[..] {
        [(best, _), (next, _), ..] if best - next < 0.05 => None,
        _ => fits.first().map(|(_, name)| *name),
    }
}

impl Wording {
    /// `tokens` as a value, whole.
    pub fn read(sentence: &Sentence, tokens: &[Token], values: &Values) -> Self {
        let tokens = trim(tokens);
        let phrase = Phrase::parse(sentence, tokens);
        let names_secret = |name: &&str| matches!(values.get(name), Some(Value::Secret(_)));
        let is_described =
            tokens.first().is_some_and(|first| first.is(Kind::Article) && !first.is_name);
        let named = value_named(values, &phrase.terms())
            .filter(|name| (is_described || names_secret(name)) && phrase.names.is_empty());
        match (tokens, named) {
            ([Token { kind: TokenKind::Named(name), .. }], _) => Self::named(name, values),
            (_, Some(name)) => Self::named(name, values),
            _ => Self { text: Text::Words(sentence.slice(tokens)), phrase },
        }
    }

    pub fn named(name: &str, values: &Values) -> Self {
        let phrase = match values.get(name) {
            Some(Value::Plain(text)) => Phrase::literal(text),
            _ => Phrase::default(),
        };
        Self { text: Text::Named(name.to_owned()), phrase }
    }
}
