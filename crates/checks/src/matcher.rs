//! A check's string or regular expression, ready to be tried on what a page gives out.

use regex::Regex;
use surefoot_browser::Page;
use surefoot_domain::check::{Pattern, compile_regex};
use surefoot_domain::redact::MASK;
use surefoot_domain::text::{comparable, contains_whole, normalize};

use crate::finding::Miss;

/// Stands for a mask while comparing. Being letters, it keeps the word around a secret whole.
const MASK_AS_WORD: &str = "ꙅecretꙅ";

pub(crate) enum Matcher {
    Literal(String),
    /// As written and, if that differs, with its secrets masked.
    Regexes(Vec<Regex>),
}

impl Matcher {
    /// The page's text comes redacted, so words that happen to spell a secret are sought redacted.
    pub fn new(pattern: &Pattern, page: &Page) -> Result<Self, Miss> {
        Ok(match pattern {
            Pattern::Contains(text) => Self::Literal(page.redact(text)),
            Pattern::Matches(source) => {
                let regex =
                    compile_regex(source).map_err(|error| Miss::Final(error.to_string()))?;
                let masked = page.redact(source).replace(MASK, &regex::escape(MASK));
                let masked = (masked != *source).then(|| compile_regex(&masked).ok()).flatten();
                Self::Regexes([regex].into_iter().chain(masked).collect())
            }
        })
    }

    /// Whether `text` shows it, with words and numbers whole.
    pub fn is_shown_in(&self, text: &str) -> bool {
        let as_word = |text: &str| text.replace(MASK, MASK_AS_WORD);
        match self {
            Self::Literal(wanted) => contains_whole(&as_word(text), &as_word(wanted)),
            Self::Regexes(_) => self.is_part_of(text) || text.lines().any(|l| self.is_part_of(l)),
        }
    }

    /// Whether it is anywhere in `text`, if only inside a word.
    pub fn is_part_of(&self, text: &str) -> bool {
        match self {
            Self::Literal(wanted) => comparable(text).contains(&comparable(wanted)),
            Self::Regexes(regexes) => [normalize(text), comparable(text)]
                .iter()
                .any(|text| regexes.iter().any(|regex| regex.is_match(text))),
        }
    }
}
