//! Dates and times as people write them.

use jiff::civil::{Date, Time};

use super::lexicon::LEXICON;

/// Whether 01/02 is in January for someone who uses `locale`.
pub fn is_month_first(locale: Option<&str>) -> bool {
    locale.is_none_or(|locale| {
        ["en", "en-us", "en-ph"].contains(&locale.to_lowercase().replace('_', "-").as_str())
    })
}

/// The month that `text` names or numbers, and its other numbers in order.
fn pieces(text: &str) -> (Option<i8>, Vec<i16>) {
    let lower = text.to_lowercase();
    let words = || lower.split(|c: char| !c.is_alphanumeric());
    let month = words().find_map(|word| LEXICON.month(word)?.try_into().ok());
    let number = |word: &str| word.parse().ok().or_else(|| LEXICON.ordinal(word)?.try_into().ok());
    (month, words().filter_map(number).collect())
}

pub fn date(text: &str, month_first: bool) -> Option<Date> {
    let (year, month, day) = match pieces(text) {
        (Some(month), numbers) => match numbers[..] {
            [day, year] | [year, day] if year > 999 => (year, month.into(), day),
            _ => return None,
        },
        (None, numbers) => match numbers[..] {
            [year, month, day] if year > 999 => (year, month, day),
            [a, b, year] if year > 999 && (b > 12 || month_first && a <= 12) => (year, a, b),
            [day, month, year] if year > 999 => (year, month, day),
            _ => return None,
        },
    };
    Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
}

/// The first day of a month written as "March 2027", "2027-03" or "03/2027".
pub fn month(text: &str) -> Option<Date> {
    let (named, numbers) = pieces(text);
    let (year, month) = match (named, &numbers[..]) {
        (Some(month), &[year]) => (year, month),
        (None, &[year, month] | &[month, year]) if year > 999 => (year, month.try_into().ok()?),
        _ => return None,
    };
    Date::new(year, month, 1).ok().filter(|_| year > 999)
}

fn time(text: &str) -> Option<Time> {
    let lower = text.to_lowercase().replace(['.', ' '], "");
    let digits = lower.trim_end_matches(['a', 'p', 'm']);
    let mut numbers = digits.split(':').map(str::parse::<i8>);
    let hour = numbers.next()?.ok()?;
    let hour = match &lower[digits.len()..] {
        "am" if hour <= 12 => hour % 12,
        "pm" if hour <= 12 => hour % 12 + 12,
        "" if digits.contains(':') => hour,
        _ => return None,
    };
    let mut next = || numbers.next().unwrap_or(Ok(0)).ok();
    Time::new(hour, next()?, next()?, 0).ok()
}

/// `text` in the form that a native field of `input_type` takes; `None` if it needs no change or is no date.
pub fn for_field(input_type: &str, text: &str, month_first: bool) -> Option<String> {
    let clock = |time: Time| {
        time.strftime(if time.second() == 0 { "%H:%M" } else { "%H:%M:%S" }).to_string()
    };
    match input_type {
        "date" => Some(date(text, month_first)?.to_string()),
        "month" => Some(month(text)?.strftime("%Y-%m").to_string()),
        "time" => Some(clock(time(text)?)),
        "datetime-local" => text.match_indices(' ').find_map(|(at, _)| {
            let hour = time(text[at..].trim().trim_start_matches("at"))?;
            Some(format!("{}T{}", date(&text[..at], month_first)?, clock(hour)))
        }),
        _ => None,
    }
}

/// `text` as a field's `prompt` asks for it, as in "DD/MM/YYYY". Figures that could be read two ways stay as written.
pub fn in_pattern(prompt: &str, text: &str) -> Option<String> {
    let (named, numbers) = pieces(text);
    let is_plain = text.split_whitespace().count() <= 3;
    let is_clear = is_plain && (named.is_some() || numbers.first().is_some_and(|year| *year > 999));
    let day = date(text, true).filter(|_| is_clear)?;
    let prompt = prompt.to_lowercase();
    let is_pattern =
        |word: &&str| word.len() == 10 && ["dd", "mm", "yyyy"].iter().all(|it| word.contains(it));
    let pattern = prompt.split(|c| !"dmy/.-".contains(c)).find(is_pattern)?;
    Some(
        day.strftime(&pattern.replace("yyyy", "%Y").replace("dd", "%d").replace("mm", "%m"))
            .to_string(),
    )
}

/// Whether `word` may be a piece of a date that `text` gives.
pub fn is_part(word: &str, text: &str) -> bool {
    let is_figure = word.starts_with(|c: char| c.is_ascii_digit());
    pieces(text).1.iter().any(|year| *year > 999) && (is_figure || LEXICON.month(word).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_written_as_its_field_prompts_unless_it_could_be_read_two_ways() {
        assert_eq!(in_pattern("Due (DD.MM.YYYY)", "March 4, 2027").as_deref(), Some("04.03.2027"));
        assert_eq!(in_pattern("mm/dd/yyyy", "2027-03-04").as_deref(), Some("03/04/2027"));
        assert_eq!(in_pattern("dd/mm/yyyy", "03/04/2027"), None);
        assert_eq!(in_pattern("Due date", "2027-03-04"), None);
    }

    #[test]
    fn native_fields_get_the_iso_form_of_what_was_written() {
        for (input_type, text, month_first, iso) in [
            ("date", "4 March 2027", true, Some("2027-03-04")),
            ("date", "March 4th, 2027", false, Some("2027-03-04")),
            ("date", "03/04/2027", true, Some("2027-03-04")),
            ("date", "03/04/2027", false, Some("2027-04-03")),
            ("date", "25.12.2027", true, Some("2027-12-25")),
            ("date", "30 February 2027", true, None),
            ("month", "June 2027", true, Some("2027-06")),
            ("time", "12:05 AM", true, Some("00:05")),
            ("time", "2 pm", true, Some("14:00")),
            ("datetime-local", "4 March 2027 at 2:30 pm", true, Some("2027-03-04T14:30")),
        ] {
            assert_eq!(for_field(input_type, text, month_first).as_deref(), iso, "{text}");
        }
    }
}
