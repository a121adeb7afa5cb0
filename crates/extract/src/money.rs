//! Numbers and amounts of money, as pages in many languages write them.

#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::markets::WORLD;

/// Stands before cents that are drawn small or raised, with no separator of their own.
pub const CENTS: char = '\u{1}';

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let grouped = r"[0-9]{1,3}(?:[ '’][0-9]{3})+(?:[.,][0-9]{1,2})?\b";
    Regex::new(&format!(r"(?:{grouped}|[0-9]+(?:[.,][0-9]+)*)(?:\x01[0-9]{{2}}|[.,][-–—]+)?"))
        .expect("a valid pattern")
});

/// Signs and codes, the longest first.
static SIGNS: LazyLock<Vec<&'static str>> = LazyLock::new(|| {
    let mut signs: Vec<_> =
        WORLD.signs.keys().map(String::as_str).chain(WORLD.currencies()).collect();
    signs.sort_by_key(|sign| std::cmp::Reverse(sign.len()));
    signs
});

#[derive(Debug, Clone, PartialEq)]
pub struct Amount {
    /// With its sign.
    pub range: Range<usize>,
    pub value: f64,
    /// A sign such as `$`, or a code. Empty for a bare number.
    pub sign: &'static str,
}

/// Each number that is well formed. `language` settles whether `1.299` is above a thousand.
pub fn numbers(text: &str, language: &str) -> Vec<Amount> {
    let read = |found: regex::Match<'_>| {
        let value = value_of(found.as_str(), has_decimal_comma(language).unwrap_or(false), true)?;
        let (range, value) = with_minus(text, found.range(), value);
        Some(Amount { range, value, sign: "" })
    };
    NUMBER.find_iter(text).filter_map(read).collect()
}

/// Each number that has a currency beside it.
pub fn amounts(text: &str, language: &str) -> Vec<Amount> {
    let mut found = Vec::<Amount>::new();
    for number in NUMBER.find_iter(text) {
        let free_from = found.last().map_or(0, |last| last.range.end);
        if number.start() < free_from {
            continue;
        }
        let before = sign_ending(&text[free_from..number.start()]);
        let rest = &text[number.end()..];
        // In "2 $49" the sign is the next number's, but not in "59 € 49 €".
        let after = sign_starting(rest).filter(|(sign, length)| {
            let next =
                if is_leading(sign) { rest[*length..].trim_start() } else { &rest[*length..] };
            before.is_none_or(|(first, _)| may_mean(first, sign))
                && !next.starts_with(|c: char| c.is_ascii_digit())
        });
        let Some((sign, _)) = after.or(before) else { continue };
        if after.is_none() && is_magnitude(rest) {
            continue;
        }
        let mut range =
            number.start() - before.map_or(0, |it| it.1)..number.end() + after.map_or(0, |it| it.1);
        let mut digits = number.as_str().to_owned();
        // Where the sign leads, spaces group nothing: "$49 100 users".
        if let Some(space) = digits.find(' ').filter(|_| after.is_none() && is_leading(sign)) {
            digits.truncate(space);
            range.end = number.start() + space;
        }
        if let Some(cents) = text[range.end..].strip_prefix(CENTS).and_then(|rest| rest.get(..2)) {
            digits = format!("{digits}{CENTS}{cents}");
            range.end += CENTS.len_utf8() + cents.len();
        }
        let is_english = matches!(sign, "$" | "US$" | "USD" | "£" | "GBP") && before.is_some();
        let comma = has_decimal_comma(language).map(|comma| comma && !is_english);
        if let Some(value) = value_of(&digits, comma.unwrap_or(false), is_english) {
            let (range, value) = with_minus(text, range, value);
            found.push(Amount { range, value, sign });
        }
    }
    found
}

fn is_leading(sign: &str) -> bool {
    matches!(sign, "$" | "£")
}

fn may_mean(sign: &str, code: &str) -> bool {
    WORLD.signs.get(sign).is_some_and(|codes| codes.iter().any(|it| it == code))
}

/// Whether the text is only a currency's sign or code.
pub fn is_sign(text: &str) -> bool {
    SIGNS.contains(&text.trim())
}

/// The ISO code for a sign. `likely` are the currencies that the page or its market names.
pub fn currency_of(sign: &'static str, likely: &[&str]) -> Option<&'static str> {
    let Some(codes) = WORLD.signs.get(sign) else { return (!sign.is_empty()).then_some(sign) };
    let named = likely.iter().find_map(|likely| codes.iter().find(|code| code == likely));
    let usual = codes.first().filter(|_| !sign.starts_with("kr"));
    named.or(usual).map(String::as_str)
}

/// `None` when the page names no language.
fn has_decimal_comma(language: &str) -> Option<bool> {
    let language = language.split(['-', '_']).next().filter(|it| !it.is_empty())?.to_lowercase();
    Some(WORLD.decimal_comma.contains(&language))
}

/// The sign, and its length with the space beside it.
fn sign_ending(text: &str) -> Option<(&'static str, usize)> {
    let trimmed = text.strip_suffix(' ').unwrap_or(text);
    let sign = SIGNS.iter().find(|sign| {
        let rest = trimmed.strip_suffix(**sign);
        rest.is_some_and(|rest| {
            !(sign.starts_with(char::is_alphabetic) && rest.ends_with(char::is_alphabetic))
        })
    })?;
    let rest = trimmed[..trimmed.len() - sign.len()].trim_end();
    // "CAD $49" names its currency twice.
    let code = WORLD.currencies().find(|code| rest.ends_with(*code) && may_mean(sign, code));
    Some(match code {
        Some(code) => (code, text.len() - rest.len() + code.len()),
        None => (*sign, text.len() - trimmed.len() + sign.len()),
    })
}

fn sign_starting(text: &str) -> Option<(&'static str, usize)> {
    let trimmed = text.strip_prefix(' ').unwrap_or(text);
    let sign = SIGNS.iter().find(|sign| {
        let rest = trimmed.strip_prefix(**sign);
        rest.is_some_and(|rest| {
            !(sign.ends_with(char::is_alphabetic) && rest.starts_with(char::is_alphabetic))
        })
    })?;
    Some((*sign, text.len() - trimmed.len() + sign.len()))
}

/// "$2M" and "$1.5 million" are not the numbers that they show.
fn is_magnitude(rest: &str) -> bool {
    let word: String = rest.trim_start().chars().take_while(|c| c.is_alphabetic()).collect();
    matches!(&*word.to_lowercase(), "million" | "billion" | "mio" | "bn")
        || !rest.starts_with(' ') && matches!(&*word, "k" | "K" | "M" | "B")
}

/// A dash between two words or numbers is no minus.
fn with_minus(text: &str, range: Range<usize>, value: f64) -> (Range<usize>, f64) {
    match text[..range.start].strip_suffix(['-', '−']) {
        Some(rest) if rest.is_empty() || rest.ends_with([' ', '(']) => {
            (rest.len()..range.end, -value)
        }
        _ => (range, value),
    }
}

/// The two flags matter only for one separator before exactly three digits.
fn value_of(written: &str, comma_is_decimal: bool, point_may_be_decimal: bool) -> Option<f64> {
    let written = written.trim_end_matches(['-', '–', '—']).trim_end_matches(['.', ',']);
    let (whole, fraction) = match (written.split_once(CENTS), written.rfind(['.', ','])) {
        (Some(parts), _) => parts,
        (None, None) => (written, ""),
        (None, Some(at)) => {
            let (before, separator, after) =
                (&written[..at], &written[at..=at], &written[at + 1..]);
            let is_decimal = if before.contains(separator) {
                false
            } else if after.len() != 3 || before.len() > 3 || before == "0" {
                true
            } else if separator == "," {
                comma_is_decimal
            } else {
                point_may_be_decimal && !comma_is_decimal
            };
            if is_decimal { (before, after) } else { (written, "") }
        }
    };
    let groups: Vec<_> = whole.split(|c: char| !c.is_ascii_digit()).collect();
    // India groups by two above the first thousand.
    let is_grouped = groups[0].len() <= 3
        && groups.last().is_some_and(|last| last.len() == 3)
        && groups[1..].iter().all(|group| matches!(group.len(), 2 | 3));
    let digits = groups.concat();
    // A longer number would not survive as a JSON number.
    let is_exact = digits.len() + fraction.len() <= 15;
    ((groups.len() == 1 || is_grouped) && is_exact)
        .then(|| format!("{digits}.{fraction}0").parse().ok())?
}
