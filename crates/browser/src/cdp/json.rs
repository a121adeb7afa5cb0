//! JSON from a browser, whose strings may hold half of a surrogate pair. Rust's may not.

use std::borrow::Cow;

use serde::de::DeserializeOwned;

const ESCAPE_LENGTH: usize = r"\u0000".len();

pub(crate) fn parse<T: DeserializeOwned>(json: &str) -> serde_json::Result<T> {
    serde_json::from_str(&mend_surrogates(json))
}

/// Replaces each escaped lone surrogate by U+FFFD.
pub(super) fn mend_surrogates(json: &str) -> Cow<'_, str> {
    let mut mended = Cow::Borrowed(json);
    if !json.contains(r"\ud") && !json.contains(r"\uD") {
        return mended;
    }
    let unit_at = |at: usize| {
        let digits = json.get(at..at + ESCAPE_LENGTH)?.strip_prefix(r"\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let mut next = 0;
    for (at, _) in json.match_indices('\\') {
        if at < next {
            continue;
        }
        next = at + 2;
        match (unit_at(at), unit_at(at + ESCAPE_LENGTH)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => next = at + 2 * ESCAPE_LENGTH,
            (Some(0xD800..=0xDFFF), _) => {
                mended.to_mut().replace_range(at..at + ESCAPE_LENGTH, r"\ufffd");
            }
            _ => {}
        }
    }
    mended
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        for (json, text) in [
            (r#""a\ud83d""#, "a\u{fffd}"),
            (r#""\uDE00\ud83d\ud83d\ude00""#, "\u{fffd}\u{fffd}😀"),
            (r#""\\ud83d é""#, r"\ud83d é"),
            (r#""\\\ud83d\n""#, "\\\u{fffd}\n"),
        ] {
            assert_eq!(parse::<String>(json).unwrap(), text);
        }
    }
}
