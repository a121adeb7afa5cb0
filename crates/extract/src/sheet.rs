//! One look at a page, as lines of text that know how they are drawn and what amounts they hold.

use std::ops::Range;

use surefoot_agent::phrases::words;
use surefoot_browser::{Element, Layout, Run};

use crate::markets::WORLD;
use crate::money::{self, Amount, CENTS};
use crate::vocabulary::WORDS;

/// Cents are drawn at most this large beside their whole.
const SMALL: f32 = 0.85;

pub struct Sheet {
    pub url: String,
    pub language: String,
    pub elements: Vec<Element>,
    pub runs: Vec<Run>,
    pub lines: Vec<Line>,
    /// What a line such as "All prices in CAD" names.
    pub stated_currency: Option<&'static str>,
    /// For each run, its line and its place there.
    places: Vec<(usize, Range<usize>)>,
}

#[derive(Default)]
pub struct Line {
    pub text: String,
    pub words: Vec<String>,
    pub runs: Range<usize>,
    pub amounts: Vec<Amount>,
}

impl Sheet {
    pub fn new(layout: Layout, url: String) -> Self {
        let Layout { language, elements, runs } = layout;
        let mut sheet = Self {
            url,
            language,
            elements,
            runs,
            lines: Vec::new(),
            stated_currency: None,
            places: Vec::new(),
        };
        let mut blocks = Vec::<Range<usize>>::new();
        let mut start = 0;
        for block in sheet.runs.split_inclusive(|run| run.ends_line) {
            let next = start..start + block.len();
            start = next.end;
            match blocks.last_mut() {
                Some(last) if sheet.continues(last, &next) => last.end = next.end,
                _ => blocks.push(next),
            }
        }
        blocks.into_iter().for_each(|runs| sheet.add_line(runs));
        let about_prices = sheet
            .lines
            .iter()
            .filter(|it| it.amounts.is_empty() && WORDS.price.occurs_in(&it.words));
        let mut named: Vec<_> =
            about_prices.filter_map(|line| WORLD.currency_in(&line.text)).collect();
        named.dedup();
        sheet.stated_currency = named.first().copied().filter(|_| named.len() == 1);
        sheet
    }

    /// A flex box makes a block each of a price's sign, number, cents and unit.
    fn continues(&self, last: &Range<usize>, next: &Range<usize>) -> bool {
        let (end, start) = (&self.runs[last.end - 1], &self.runs[next.start]);
        let is_near = |run: &Run, other: usize| {
            let around = self
                .ancestry(run.element)
                .take(3)
                .take_while(|(_, it)| it.tag != "tr" && it.role != "row");
            around.into_iter().any(|(_, element)| element.runs.contains(&other))
        };
        if next.len() > 3
            || !is_near(end, next.start)
            || !is_near(start, last.end - 1)
            || end.is_struck != start.is_struck
        {
            return false;
        }
        let text = |runs: &Range<usize>| {
            self.runs[runs.clone()].iter().map(|it| it.text.as_str()).collect::<String>()
        };
        let (before, after) = (text(last), text(next));
        let (before, after) = (before.trim(), after.trim());
        let is_number = |text: &str| {
            !text.is_empty()
                && text.chars().all(|c| c.is_ascii_digit() || ".,' \u{a0}\u{202f}".contains(c))
        };
        let ends_in_digit = before.ends_with(|c: char| c.is_ascii_digit());
        let first_word = after.split([' ', '/']).next().unwrap_or_default();
        let rest =
            [&after[first_word.len()..], self.runs.get(next.end).map_or("", |it| it.text.as_str())]
                .concat();
        let leads_a_number =
            first_word != "€" && rest.trim_start().starts_with(|c: char| c.is_ascii_digit());
        money::is_sign(before) && after.starts_with(|c: char| c.is_ascii_digit())
            || is_number(before) && money::is_sign(first_word) && !leads_a_number
            || ends_in_digit
                && is_cents(after.trim_start_matches(['.', ',']))
                && start.size < end.size * SMALL
    }

    fn add_line(&mut self, runs: Range<usize>) {
        let mut text = String::new();
        // The text as a number's reader needs it, and for each of its bytes, that byte's place in `text`.
        let (mut reading, mut origins) = (String::new(), Vec::new());
        for index in runs.clone() {
            let (run, previous) = (&self.runs[index], self.runs[runs.start..index].last());
            let mut note = |c: char, at: usize| {
                reading.push(c);
                origins.resize(reading.len(), at);
            };
            let own = run.text.trim();
            let is_small = previous.is_some_and(|it| run.is_raised || run.size < it.size * SMALL);
            let follows_amount = text.ends_with(|c: char| c.is_ascii_digit() || c == '€');
            let has_cents =
                is_small && follows_amount && is_cents(own.trim_start_matches(['.', ',']));
            let is_set_apart = is_small
                || text.ends_with(' ')
                || run.text.starts_with(' ')
                || previous.is_some_and(|it| it.is_bold != run.is_bold);
            let is_another_number = is_set_apart
                && text.trim_end().ends_with(|c: char| c.is_ascii_digit())
                && own.starts_with(|c: char| c.is_ascii_digit());
            if has_cents && is_cents(own) {
                note(CENTS, text.len());
            } else if previous.is_some_and(|it| it.is_struck != run.is_struck) || is_another_number
            {
                note('\n', text.len());
            }
            if previous.is_some_and(|it| it.ends_line) && !text.ends_with(' ') {
                if !has_cents {
                    note(' ', text.len());
                }
                text.push(' ');
            }
            let start = text.len();
            for c in run.text.chars().map(|c| if c.is_whitespace() { ' ' } else { c }) {
                if c != ' ' || !(text.is_empty() || text.ends_with(' ')) {
                    note(c, text.len());
                    text.push(c);
                }
            }
            self.places.push((self.lines.len(), start..text.len()));
        }
        origins.push(text.len());
        text.truncate(text.trim_end().len());
        let mut amounts = money::amounts(&reading, &self.language);
        for amount in &mut amounts {
            amount.range = origins[amount.range.start]..origins[amount.range.end].min(text.len());
        }
        self.lines.push(Line { words: words(&text), text, runs, amounts });
    }

    /// The element and those around it, from the inside out.
    pub fn ancestry(&self, element: usize) -> impl Iterator<Item = (usize, &Element)> {
        let indices = std::iter::successors(Some(element), |index| self.elements[*index].parent);
        indices.map(|index| (index, &self.elements[index]))
    }

    pub fn children(&self, element: usize) -> impl Iterator<Item = usize> {
        let end = self.elements[element].end;
        let within = move |index: usize| (index < end).then_some(index);
        std::iter::successors(within(element + 1), move |child| within(self.elements[*child].end))
    }

    /// The lines that these runs stand in.
    pub fn lines_of(&self, runs: &Range<usize>) -> Range<usize> {
        if runs.is_empty() {
            0..0
        } else {
            self.places[runs.start].0..self.places[runs.end - 1].0 + 1
        }
    }

    pub fn has_whole_lines(&self, runs: &Range<usize>) -> bool {
        let lines = &self.lines[self.lines_of(runs)];
        lines
            .first()
            .zip(lines.last())
            .is_some_and(|(first, last)| (first.runs.start..last.runs.end) == *runs)
    }

    /// Where a run stands in its line.
    pub fn place_of(&self, run: usize) -> Range<usize> {
        let (line, place) = &self.places[run];
        let length = self.lines[*line].text.len();
        place.start.min(length)..place.end.min(length)
    }

    /// The runs that draw this part of a line.
    pub fn runs_at(&self, line: usize, part: &Range<usize>) -> impl Iterator<Item = &Run> {
        let part = part.clone();
        let overlaps = move |run: &usize| {
            let place = self.place_of(*run);
            place.start < part.end && part.start < place.end
        };
        self.lines[line].runs.clone().filter(overlaps).map(|run| &self.runs[run])
    }

    pub fn is_struck(&self, line: usize, part: &Range<usize>) -> bool {
        self.runs_at(line, part).any(|run| run.is_struck)
    }

    /// With a space between lines.
    pub fn text_of(&self, runs: &Range<usize>) -> String {
        let part = |line: usize| {
            let own = &self.lines[line].runs;
            let (first, last) = (own.start.max(runs.start), own.end.min(runs.end) - 1);
            self.lines[line].text[self.place_of(first).start..self.place_of(last).end].trim()
        };
        self.lines_of(runs).map(part).collect::<Vec<_>>().join(" ")
    }

    /// The element that holds the start of a line.
    pub fn holder(&self, line: usize) -> usize {
        self.runs[self.lines[line].runs.start].element
    }

    /// From 1, for a heading.
    pub fn heading_rank(&self, element: usize) -> Option<u8> {
        let Element { tag, role, .. } = &self.elements[element];
        let by_tag = tag.strip_prefix('h').and_then(|rank| rank.parse().ok());
        by_tag.or((role == "heading").then_some(3)).or((tag == "dt").then_some(7))
    }

    /// The words of each class and hint of an element.
    pub fn marks(&self, element: usize) -> impl Iterator<Item = Vec<String>> {
        let Element { classes, hints, .. } = &self.elements[element];
        classes.split_whitespace().chain(hints.split_whitespace()).map(words)
    }
}

fn is_cents(text: &str) -> bool {
    text.len() == 2 && text.bytes().all(|byte| byte.is_ascii_digit())
}
