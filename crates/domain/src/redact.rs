//! Removes secrets from text, in the spellings that a page or a request may give them.

mod spelling;

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use unicode_normalization::UnicodeNormalization;

use crate::text::{is_invisible, normalize};

pub const MASK: &str = "[secret]";

/// A shorter piece of Base64 would turn up in ordinary words.
const SHORTEST_BASE64: usize = 6;
/// From this length a secret with a digit or a sign in it is recognisable in either case.
const SHORTEST_CASELESS: usize = 8;

#[derive(Clone, Default)]
pub struct Redactor {
    /// Each secret, and what it becomes when it is encoded as a whole. None is empty.
    forms: Vec<String>,
}

impl Redactor {
    pub fn add(&mut self, secret: &str) {
        let spaced = secret.split_whitespace().collect::<Vec<_>>().join(" ");
        if spaced.is_empty() {
            return;
        }
        if spaced.len() >= SHORTEST_CASELESS && !spaced.chars().all(char::is_alphabetic) {
            self.forms.extend([spaced.to_uppercase(), spaced.to_lowercase()]);
        }
        self.forms.extend([normalize(secret), spaced.nfd().collect(), spaced]);
        self.forms.extend(base64_forms(secret));
        self.forms.retain(|form| !form.is_empty());
        self.forms.sort();
        self.forms.dedup();
    }

    pub fn is_empty(&self) -> bool {
        self.forms.is_empty()
    }

    /// Secrets that overlap share one mask, and a mask that is already there is left alone.
    pub fn redact(&self, text: &str) -> String {
        let mut redacted = String::with_capacity(text.len());
        let mut copied = 0;
        for found in self.find(text).filter(|found| !is_inside_mask(text, found)) {
            if found.start >= copied {
                redacted.push_str(&text[copied..found.start]);
                redacted.push_str(MASK);
            }
            copied = copied.max(found.end);
        }
        redacted + &text[copied..]
    }

    /// Every occurrence, by where it starts.
    fn find<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let mut may_start = [false; 256];
        for form in &self.forms {
            for byte in form.bytes().take(1).chain(spelling::ESCAPES) {
                may_start[usize::from(byte)] = true;
            }
        }
        let starts = text.bytes().enumerate().filter(move |&(_, b)| may_start[usize::from(b)]);
        starts.filter_map(move |(start, _)| {
            let lengths = self.forms.iter().filter_map(|form| spelled_length(form, &text[start..]));
            Some(start..start + lengths.max()?)
        })
    }
}

impl std::fmt::Debug for Redactor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Redactor")
    }
}

/// The secret in Base64: alone, and at each of the three alignments inside a longer text.
fn base64_forms(secret: &str) -> Vec<String> {
    let mut forms = Vec::new();
    for engine in [STANDARD_NO_PAD, URL_SAFE_NO_PAD] {
        forms.push(engine.encode(secret));
        for shift in 0..3_usize {
            let encoded = engine.encode(" ".repeat(shift) + secret);
            // The characters at either end also depend on the neighbouring bytes.
            let own = (shift * 8).div_ceil(6)..(shift + secret.len()) * 8 / 6;
            if own.len() >= SHORTEST_BASE64 {
                forms.extend([encoded[own.clone()].to_owned(), encoded[own.start..].to_owned()]);
            }
        }
    }
    forms
}

/// The length of the longest start of `text` that spells `form`, each character in any way.
fn spelled_length(form: &str, text: &str) -> Option<usize> {
    // There may be several readings at once: `%25` is one character or three.
    let mut ends = Vec::new();
    let mut wanted = form.chars();
    spelling::lengths(wanted.next()?, text, &mut |length| ends.push(length));
    for c in wanted {
        if ends.is_empty() {
            return None;
        }
        for at in std::mem::take(&mut ends) {
            let skipped = |next| is_invisible(next) && !is_invisible(c);
            let rest = text[at..].trim_start_matches(skipped);
            spelling::lengths(c, rest, &mut |length| ends.push(text.len() - rest.len() + length));
        }
        ends.sort_unstable();
        ends.dedup();
    }
    ends.into_iter().max()
}

fn is_inside_mask(text: &str, found: &Range<usize>) -> bool {
    let mut starts = found.end.saturating_sub(MASK.len())..=found.start;
    starts.any(|start| text.as_bytes()[start..].starts_with(MASK.as_bytes()))
}
