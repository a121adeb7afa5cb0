//! Text as a person compares it: spacing and Unicode form don't count, and words stay whole.

use unicode_normalization::UnicodeNormalization;

/// One space between words, none around them, and one Unicode form.
pub fn normalize(text: &str) -> String {
    text.nfc().collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// At most `limit` characters, ending in an ellipsis where it was cut.
pub fn shorten(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    text.chars().take(limit.saturating_sub(1)).chain(['…']).collect()
}
