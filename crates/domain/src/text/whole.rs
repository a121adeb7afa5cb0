//! Finds text without cutting a word or a number in two.

use unicode_normalization::char::is_combining_mark;

/// Whether `haystack` shows `needle`, neither starting nor ending inside a word or a number.
///
/// Case counts. Spacing may differ wherever it splits nothing: `Cart:1` is `Cart: 1`, but `1 2` is
/// not `12`. A blank needle is in no text.
pub fn contains_whole(haystack: &str, needle: &str) -> bool {
    let (haystack, needle) = (Unspaced::new(haystack), Unspaced::new(needle));
    let Some(first) = needle.text.chars().next() else { return false };
    let mut from = 0;
    while let Some(offset) = haystack.text[from..].find(&needle.text) {
        let start = from + offset;
        let end = start + needle.text.len();
        let mut inner = haystack.gaps[start + 1..end].iter().zip(&needle.gaps[1..]);
        if haystack.gaps[start].is_edge()
            && haystack.gaps[end].is_edge()
            && inner.all(|(found, wanted)| found.agrees_with(*wanted))
        {
            return true;
        }
        from = start + first.len_utf8();
    }
    false
}

/// What lies between two characters.
#[derive(Clone, Copy, PartialEq)]
enum Gap {
    /// No space, and nothing that holds them together.
    Open,
    Space,
    /// They are of one word or number.
    Joined,
    /// The fixed space between thousands, as in French `1 200`.
    Thousands,
}

impl Gap {
    fn is_edge(self) -> bool {
        matches!(self, Self::Open | Self::Space)
    }

    fn agrees_with(self, other: Self) -> bool {
        !matches!((self, other), (Self::Space, Self::Joined) | (Self::Joined, Self::Space))
    }
}

/// Text with its spaces taken out, and the gap at each byte offset, the end included.
struct Unspaced {
    text: String,
    gaps: Vec<Gap>,
}

impl Unspaced {
    fn new(source: &str) -> Self {
        let source = super::plain_characters(source);
        let mut text = String::with_capacity(source.len());
        let mut gaps = Vec::with_capacity(source.len() + 1);
        for (at, c) in source.char_indices().filter(|(_, c)| !c.is_whitespace()) {
            gaps.push(gap(&source[..at], &source[at..]));
            text.push(c);
            gaps.resize(text.len(), Gap::Open);
        }
        gaps.push(Gap::Open);
        Self { text, gaps }
    }
}

fn gap(before: &str, after: &str) -> Gap {
    let (Some(last), Some(next)) = (before.chars().next_back(), after.chars().next()) else {
        return Gap::Open;
    };
    let earlier = &before[..before.len() - last.len_utf8()];
    let later = &after[next.len_utf8()..];
    if last.is_whitespace() {
        let groups_thousands = matches!(last, '\u{A0}' | '\u{2009}' | '\u{202F}')
            && earlier.ends_with(is_digit)
            && after.chars().take_while(|&c| is_digit(c)).count() == 3;
        return if groups_thousands { Gap::Thousands } else { Gap::Space };
    }
    let joined = (is_word(last) && is_word(next))
        || is_combining_mark(next)
        || (is_word(last) && next == '\'' && later.starts_with(is_word))
        || (is_digit(last) && is_separator(next) && later.starts_with(is_digit))
        || (is_digit(next) && is_separator(last) && earlier.ends_with(is_digit))
        || (is_digit(next) && last == '.' && !earlier.ends_with(|c| is_word(c) || c == '.'))
        || (ends_with_minus(before) && after.trim_start_matches(is_currency).starts_with(is_digit));
    if joined { Gap::Joined } else { Gap::Open }
}

/// After a word or a number, as in `ORD-12`, the same character is a hyphen.
fn ends_with_minus(text: &str) -> bool {
    let text = text.strip_suffix(is_currency).unwrap_or(text);
    text.strip_suffix('-').is_some_and(|rest| !rest.ends_with(|c: char| c.is_alphanumeric()))
}

fn is_digit(c: char) -> bool {
    c.is_numeric()
}

fn is_separator(c: char) -> bool {
    matches!(c, '.' | ',' | '\'' | '\u{66B}' | '\u{66C}')
}

fn is_currency(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '\u{20A0}'..='\u{20CF}')
}

fn is_word(c: char) -> bool {
    is_digit(c) || ((c.is_alphabetic() || c == '_' || is_combining_mark(c)) && !runs_on(c))
}

/// Thai, Lao, Tibetan, Burmese, Khmer, Chinese and Japanese put no space between words, and Korean
/// none before a word's particles.
fn runs_on(c: char) -> bool {
    matches!(c, '\u{E00}'..='\u{109F}' | '\u{1100}'..='\u{11FF}' | '\u{1780}'..='\u{17FF}'
        | '\u{2E80}'..='\u{A4CF}' | '\u{AC00}'..='\u{D7FF}' | '\u{F900}'..='\u{FAFF}'
        | '\u{20000}'..='\u{3FFFF}')
}
