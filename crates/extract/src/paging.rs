//! The way to the rest of a list, and what the page says of its length.

use surefoot_agent::phrases::words;
use surefoot_domain::observation::{Control, ControlId, Observation, Role};

use crate::money;
use crate::sheet::Sheet;
use crate::vocabulary::WORDS;

const LONGEST_COUNT_LINE: usize = 10;

/// "Next", "Load more", or the number after the current page's. `ignored` are the controls within records.
pub fn way_on<'a>(seen: &'a Observation, ignored: &[ControlId]) -> Option<&'a Control> {
    let is_pressable = |it: &&Control| {
        matches!(it.role, Role::Button | Role::Link | Role::Clickable) && !ignored.contains(&it.id)
    };
    let is_carousel = |it: &Control| {
        let around = seen.ancestry(it.container).take(2).map(|(_, around)| &around.hints);
        around.chain([&it.hints, &it.name]).any(|text| WORDS.carousel.occurs_in(&words(text)))
    };
    let controls: Vec<_> =
        seen.controls.iter().filter(is_pressable).filter(|it| !is_carousel(it)).collect();
    let is_next = |control: &&&Control| {
        let label = words(control.label());
        let is_arrow = [">", "›", "→", "❯"].contains(&control.name.trim());
        let is_wordless = !control.name.contains(char::is_alphanumeric);
        WORDS.next.is(&label)
            || is_arrow
            || is_wordless && words(&control.hints).iter().any(|it| it == "next")
    };
    let is_more = |control: &&&Control| {
        let label = words(control.label());
        WORDS.more.is(&label)
            || WORDS.more.starts(&label)
                && label.len() <= 4
                && control.href.is_none()
                && !label.iter().any(|it| it == "features" || it == "details")
    };
    let number = |control: &Control| {
        words(&control.name)
            .iter()
            .rev()
            .take(1)
            .find_map(|it| it.parse::<u32>().ok())
            .filter(|_| words(&control.name).len() <= 2 && control.name.len() < 10)
    };
    let by_number = || {
        let numbers: Vec<_> = controls.iter().filter_map(|it| Some((number(it)?, *it))).collect();
        // The current page is marked, or else is the one that is no link.
        let current =
            numbers.iter().find(|(_, it)| it.selected || it.disabled).map(|(number, _)| *number);
        let is_shown = |it: &u32| {
            seen.texts.iter().any(|line| {
                line.text.split(' ').any(|word| word == it.to_string())
                    && !line.text.contains(char::is_alphabetic)
            })
        };
        let unlinked = || {
            (1..=numbers.iter().map(|(it, _)| *it).max()?)
                .take(1000)
                .find(|it| numbers.iter().all(|(other, _)| other != it) && is_shown(it))
        };
        let current = current.or_else(unlinked)?;
        numbers.iter().find(|(number, _)| *number == current + 1).map(|(_, control)| *control)
    };
    let last_arrow = || controls.iter().rfind(|it| it.name.trim() == "»").copied();
    let found = controls.iter().rfind(is_next).or_else(|| controls.iter().rfind(is_more)).copied();
    found
        .or_else(by_number)
        .or_else(last_arrow)
        .filter(|it| !it.disabled && it.href.as_ref() != Some(&seen.url))
}

/// As in "Showing 1–20 of 134" or "134 results", on a line outside the records.
pub fn stated_count(sheet: &Sheet, is_in_record: impl Fn(usize) -> bool) -> Option<usize> {
    let lines = sheet
        .lines
        .iter()
        .enumerate()
        .filter(|(at, line)| line.words.len() <= LONGEST_COUNT_LINE && !is_in_record(*at));
    let count = |word: &String| {
        let number = money::numbers(word, &sheet.language)
            .into_iter()
            .find(|it| it.range.len() == word.len())?;
        (number.value.fract() == 0.0).then_some(number.value as usize)
    };
    let stated = lines.filter(|(_, line)| line.amounts.is_empty()).filter_map(|(_, line)| {
        let words = &line.words;
        let of_range = words.windows(4).find_map(|it| {
            let is_range = count(&it[0])? <= count(&it[1])? && WORDS.of.has(&it[2]);
            count(&it[3]).filter(|_| is_range)
        });
        of_range.or_else(|| {
            words.windows(2).find_map(|it| {
                count(&it[0]).filter(|_| WORDS.results.has(&it[1]) && words.len() <= 6)
            })
        })
    });
    stated.max()
}
