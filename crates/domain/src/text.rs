//! Text as a person compares it: spacing and Unicode form don't count, and words stay whole.

mod whole;

use unicode_normalization::UnicodeNormalization;

pub use self::whole::contains_whole;

/// One space between words, none around them, one Unicode form, and no invisible characters.
pub fn normalize(text: &str) -> String {
    single_spaced(&text.chars().filter(|&c| !is_invisible(c)).nfc().collect::<String>())
}

/// As [`normalize`], with typographic variants made plain as well. For comparing, not for showing.
pub fn comparable(text: &str) -> String {
    single_spaced(&plain_characters(text))
}

/// At most `limit` characters, ending in an ellipsis where it was cut.
pub fn shorten(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    text.chars().take(limit.saturating_sub(1)).chain(['…']).collect()
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Not all of NFKC, which would make `2²` read as `22`.
fn plain_characters(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    let mut plain = String::with_capacity(text.len());
    for c in text.chars().filter(|&c| !is_invisible(c)) {
        match c {
            '‘' | '’' => plain.push('\''),
            '“' | '”' => plain.push('"'),
            '\u{2010}' | '\u{2011}' | '\u{2212}' => plain.push('-'),
            // Joiners and variation selectors only choose among shapes.
            '\u{200C}' | '\u{200D}' | '\u{FE00}'..='\u{FE0F}' => {}
            // The ellipsis, Latin ligatures, and full-width and half-width forms.
            '…' | '\u{FB00}'..='\u{FB06}' | '\u{FF01}'..='\u{FFEE}' => plain.extend(c.nfkd()),
            _ => plain.push(c),
        }
    }
    plain.nfc().collect()
}

/// Hints for line breaking and writing direction, which draw nothing.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{180E}' | '\u{200B}' | '\u{200E}' | '\u{200F}'
        | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{FEFF}')
}
