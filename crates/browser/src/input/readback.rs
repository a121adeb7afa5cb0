//! Decides whether a field holds what was typed: it may dress the text up, but not alter it.

use surefoot_domain::text::normalize;

/// What masks put between and around characters.
const SEPARATORS: &[char] = &[' ', '-', '–', '(', ')', '/', '.', ':', '_', '+'];

pub(super) fn agrees(typed: &str, shown: &str) -> bool {
    let (typed, shown) = (normalize(typed).to_lowercase(), normalize(shown).to_lowercase());
    if typed == shown {
        return true;
    }
    if typed.is_empty() {
        // An empty mask still shows its punctuation.
        return shown.chars().all(|it| SEPARATORS.contains(&it));
    }
    if let (Some(typed), Some(shown)) = (Amount::parse(&typed), Amount::parse(&shown)) {
        return typed.is_shown_as(&shown);
    }
    if let (Some(typed), Some(shown)) = (date_parts(&typed), date_parts(&shown)) {
        return typed == shown;
    }
    if is_mostly_digits(&typed) { same_digits(&typed, &shown) } else { only_adds(&typed, &shown) }
}

/// Phone, card and account numbers and the like, whose punctuation means nothing.
pub(super) fn is_mostly_digits(text: &str) -> bool {
    let marks = without_separators(text);
    marks.chars().filter(char::is_ascii_digit).count() * 2 > marks.chars().count()
}

fn without_separators(text: &str) -> String {
    text.replace(SEPARATORS, "")
}

fn same_digits(typed: &str, shown: &str) -> bool {
    // The point of an amount is no mere punctuation.
    if Amount::parse(typed).is_some_and(|it| it.negative || it.digits.contains(['.', ','])) {
        return only_adds(typed, shown);
    }
    let (digits, shown_digits) = (without_separators(typed), without_separators(shown));
    let is_dialling_code = |added: &str| {
        shown.starts_with('+') && !typed.starts_with('+') && digits.len() >= 7 && added.len() <= 3
    };
    shown_digits.strip_suffix(&digits).is_some_and(|it| it.is_empty() || is_dialling_code(it))
}

/// Whether `shown` is `typed` with separators put in.
fn only_adds(typed: &str, shown: &str) -> bool {
    let mut wanted = typed.chars().peekable();
    shown.chars().all(|it| wanted.next_if_eq(&it).is_some() || SEPARATORS.contains(&it))
        && wanted.next().is_none()
}

/// The numbers of a date or a time, where it matters which digit is in which.
fn date_parts(text: &str) -> Option<Vec<u16>> {
    let parts = text.split(['/', ':', '.', '-']).map(|part| part.trim().parse().ok());
    let parts: Vec<u16> = parts.collect::<Option<_>>()?;
    let digits = text.chars().filter(char::is_ascii_digit).count();
    (matches!(parts.len(), 2 | 3) && digits <= 8).then_some(parts)
}

/// A number as people write it, perhaps with a sign, a currency symbol and grouping.
struct Amount {
    negative: bool,
    digits: String,
}

impl Amount {
    fn parse(text: &str) -> Option<Self> {
        let is_symbol = |it: char| !it.is_alphanumeric() && !".,()_".contains(it);
        let digits = text.trim_matches(is_symbol);
        let negative = text.split_once(digits)?.0.contains(['-', '−']);
        let amount = Self { negative, digits: digits.to_owned() };
        (!amount.readings().is_empty()).then_some(amount)
    }

    /// What is typed takes `.` for the point if it can; a page may follow either convention.
    fn is_shown_as(&self, shown: &Self) -> bool {
        let meant = self.readings().into_iter().next();
        self.negative == shown.negative
            && meant.is_some_and(|meant| shown.readings().contains(&meant))
    }

    /// The whole and the fractional digits, for each decimal point that makes sense.
    fn readings(&self) -> Vec<(String, &str)> {
        let read = |point: &char| {
            let (whole, fraction) = self.digits.split_once(*point).unwrap_or((&self.digits, ""));
            let groups: Vec<_> = whole.split(['.', ',', ' ', '\'', '’']).collect();
            let is_grouped = match groups[..] {
                [first, ref inner @ .., last] => {
                    (1..=3).contains(&first.len())
                        && inner.iter().all(|group| matches!(group.len(), 2 | 3))
                        && last.len() == 3
                }
                _ => true,
            };
            let whole = groups.concat();
            let is_number = whole.chars().chain(fraction.chars()).all(|it| it.is_ascii_digit());
            let whole = if whole.is_empty() { "0".to_owned() } else { whole };
            (is_grouped && is_number && !self.digits.is_empty())
                .then(|| (whole, fraction.trim_end_matches('0')))
        };
        ['.', ','].iter().filter_map(read).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::agrees;

    #[test]
    fn reformatted_text_agrees() {
        for (typed, shown) in [
            ("5551234567", "(555) 123-4567"),
            ("555-123-4567", "555.123.4567"),
            ("5551234567", "+1 (555) 123-4567"),
            ("4242424242424242", "4242 4242 4242 4242"),
            ("1230", "12 / 30"),
            ("1/2/2030", "01/02/2030"),
            ("sw1a1aa", "SW1A 1AA"),
            ("1250", "$1,250.00"),
            ("1250.5", "1.250,50 €"),
            ("12.5", "12.50"),
            ("Cafe\u{301} ", "Café"),
            ("", "(___) ___-____"),
        ] {
            assert!(agrees(typed, shown), "{typed:?} as {shown:?}");
        }
    }

    #[test]
    fn lost_or_different_characters_do_not() {
        for (typed, shown) in [
            ("12.50", "1250"),
            ("1250", "12.50"),
            ("1.250", "1250"),
            ("12.50", "(12) 50"),
            ("-5", "5"),
            ("5", "-5"),
            ("007", "7"),
            ("1/12/2030", "11/2/2030"),
            ("5551234567", "(555) 123-456_"),
            ("5551234567", "55551234567"),
            ("a.b@example.com", "ab@example.com"),
            ("Ada Lovelace", "AdaLovelace"),
            ("Hello", "HHello"),
            ("Harbour", "Harb"),
            ("", "0"),
            ("-", ""),
        ] {
            assert!(!agrees(typed, shown), "{typed:?} as {shown:?}");
        }
    }
}
