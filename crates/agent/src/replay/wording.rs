//! Text with what differs from run to run put back as `${name}`, so that two runs can be compared.

use surefoot_domain::digest::sha256;
use surefoot_domain::text::{comparable, contains_whole};
use surefoot_domain::values::{self, Value, Values};

use crate::plan::Situation;

/// Words whose meaning changes while the page stays the same.
const FLEETING: &str = include_str!("../../data/fleeting.txt");

pub(super) struct Wording {
    /// The item's clause, in lower case.
    clause: String,
    run_id: Option<String>,
    /// Each name with its text, the longest text first.
    captured: Vec<(String, String)>,
}

impl Wording {
    pub fn new(situation: &Situation, captured: &[String]) -> Self {
        let plain = |name: &str| match situation.values.get(name) {
            Some(Value::Plain(text)) if !text.is_empty() => Some(values::literal(text)),
            _ => None,
        };
        let mut captured: Vec<_> =
            captured.iter().filter_map(|name| Some((name.clone(), plain(name)?))).collect();
        captured.sort_by_key(|(_, text)| std::cmp::Reverse(text.len()));
        let clause = comparable(&situation.item.text).to_lowercase();
        Self { clause, run_id: plain(Values::RUN_ID), captured }
    }

    /// A template that expands to `text` in this run, and to its like in another.
    pub fn general(&self, text: &str) -> String {
        let literal = values::literal(text);
        let named = |text: String, (name, held): &(String, String)| name_whole(&text, held, name);
        let general = self.captured.iter().fold(literal, named);
        match &self.run_id {
            Some(id) => general.replace(id, &format!("${{{}}}", Values::RUN_ID)),
            None => general,
        }
    }

    /// Whether the step spells `text` out.
    pub fn says(&self, text: &str) -> bool {
        text.chars().any(char::is_alphanumeric)
            && contains_whole(&self.clause, &comparable(text).to_lowercase())
    }

    pub fn is_fleeting(&self) -> bool {
        FLEETING.lines().any(|words| !words.starts_with('#') && self.says(words))
    }

    /// Stands for a list, in its order.
    pub fn digest<'t>(&self, texts: impl Iterator<Item = &'t str>) -> String {
        let joined: String = texts.map(|text| self.general(text) + "\0").collect();
        sha256(joined)[..12].to_owned()
    }
}

/// Replaces `held` where it is no part of a longer word, number or name.
fn name_whole(text: &str, held: &str, name: &str) -> String {
    let (mut general, mut copied) = (String::new(), 0);
    for (at, _) in text.match_indices(held) {
        let (before, after) = (&text[..at], &text[at + held.len()..]);
        let is_joined = |c: char| c.is_alphanumeric() || matches!(c, '{' | '}' | '_');
        if !before.ends_with(is_joined) && !after.starts_with(is_joined) {
            general.extend([&text[copied..at], "${", name, "}"]);
            copied = at + held.len();
        }
    }
    general + &text[copied..]
}
