//! Which of the amounts in a card is its price, and how the card says that it is billed.

use std::ops::Range;

use surefoot_agent::phrases::words;

use crate::area::Area;
use crate::billing::{self, Period};
use crate::money::{self, Amount};
use crate::sheet::Sheet;
use crate::vocabulary::WORDS;

/// How many words on either side of an amount say what it is, and how many lines after it.
const NEAR_WORDS: usize = 3;
const NEAR_LINES: usize = 3;
/// A yearly total may differ this much from twelve rounded months.
const ROUNDING: f64 = 0.05;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Standing {
    Current,
    /// Struck out, or called the old price.
    Former,
    /// A saving, a fee, or the price of an extra.
    Aside,
}

/// An amount, with what the text around it says.
#[derive(Debug, Clone)]
pub struct Offer {
    pub line: usize,
    pub amount: Amount,
    pub standing: Standing,
    pub per: Option<Period>,
    /// With the line that says so.
    pub billed: Option<(Period, usize)>,
    /// The last of the lines that belong to it.
    pub last_line: usize,
    pub size: f32,
    /// A header calls it the price.
    is_labelled: bool,
    /// It is bold, or its class calls it the price.
    is_stressed: bool,
    /// It stands in a sentence about something else.
    is_wordy: bool,
    /// It follows "or".
    is_alternative: bool,
}

pub enum Choice {
    One(Offer),
    /// The card says, on this line, that it has none.
    Unpriced(usize),
    /// Why none of its amounts can be taken.
    Unclear(String),
    Nothing,
}

impl Offer {
    pub fn text<'a>(&self, sheet: &'a Sheet) -> &'a str {
        &sheet.lines[self.line].text[self.amount.range.clone()]
    }

    pub fn period(&self) -> Option<Period> {
        self.billed.map(|(period, _)| period)
    }

    /// Whether `other` is the same price, for a period of another length.
    fn is_restated_by(&self, other: &Self) -> bool {
        let monthly =
            |it: &Self| it.amount.value / it.per.or(it.period()).map_or(1.0, Period::months);
        !other.is_alternative && (monthly(self) - monthly(other)).abs() <= ROUNDING * monthly(other)
    }
}

pub fn offers(sheet: &Sheet, area: &Area) -> Vec<Offer> {
    let lines = || area.lines.iter().enumerate();
    let mut offers = Vec::new();
    for (at, line) in lines() {
        let amounts = &sheet.lines[*line].amounts;
        offers.extend((0..amounts.len()).map(|index| read(sheet, area, at, amounts, index)));
    }
    for (at, line) in lines().filter(|(_, line)| sheet.lines[**line].amounts.is_empty()) {
        let header = words(area.header(*line));
        if WORDS.price.occurs_in(&header)
            || offers.is_empty() && is_marked_price(sheet, area, sheet.holder(*line))
        {
            let bare = money::numbers(&sheet.lines[*line].text, &sheet.language);
            let is_only_that =
                sheet.lines[*line].words.iter().all(|word| WORDS.is_price_talk(word));
            offers
                .extend((bare.len() == 1 && is_only_that).then(|| read(sheet, area, at, &bare, 0)));
        }
    }
    offers
}

fn read(sheet: &Sheet, area: &Area, at: usize, amounts: &[Amount], index: usize) -> Offer {
    let (line, amount) = (area.lines[at], amounts[index].clone());
    let text = &sheet.lines[line].text;
    let gap = |index: usize| {
        let start = index.checked_sub(1).map_or(0, |previous| amounts[previous].range.end);
        &text[start..amounts.get(index).map_or(text.len(), |next| next.range.start)]
    };
    let (before, after) = (gap(index), gap(index + 1));
    let own_before = if index == 0 { before } else { divide(before).1 };
    let own_after = if index + 1 == amounts.len() { after } else { divide(after).0 };
    let (words_before, header) = (words(before), words(area.header(line)));
    let near_before = &words_before[words_before.len().saturating_sub(NEAR_WORDS)..];
    let mut near_after = words(own_after.split(['+', '(', ',', '.']).next().unwrap_or_default());
    near_after.truncate(
        near_after
            .iter()
            .position(|it| it == "plus" || it == "free")
            .unwrap_or(NEAR_WORDS)
            .min(NEAR_WORDS),
    );

    let runs: Vec<_> = sheet.runs_at(line, &amount.range).collect();
    let holder = runs.last().map_or(sheet.holder(line), |run| run.element);
    let is_wordy = words(own_before).iter().any(|word| !WORDS.is_price_talk(word))
        || words(own_after).iter().filter(|word| !WORDS.is_price_talk(word)).count() > 2;
    let is_stressed = runs.iter().any(|run| run.is_bold) || is_marked_price(sheet, area, holder);
    let is_feature = area
        .around(sheet, holder)
        .any(|it| sheet.elements[it].tag == "li" && !area.elements.contains(&it));
    let is_marked_former =
        area.around(sheet, holder).take(2).filter(|it| !area.elements.contains(it)).any(|it| {
            sheet.marks(it).any(|mark| {
                WORDS.former_marks.occurs_in(&mark)
                    && (mark.len() == 1 || WORDS.price.occurs_in(&mark))
            })
        });
    let standing = if sheet.is_struck(line, &amount.range)
        || is_marked_former
        || WORDS.former.ends(near_before)
        || WORDS.former.occurs_in(&header)
    {
        Standing::Former
    } else if amount.value < 0.0
        || before.trim_end().ends_with('+')
        || WORDS.aside_before.occurs_in(near_before)
            && (index == 0 || WORDS.aside_before.ends(near_before))
        || WORDS.aside_before.occurs_in(&header)
        || WORDS.aside_after.occurs_in(&near_after)
        || is_feature && is_wordy
    {
        Standing::Aside
    } else {
        Standing::Current
    };

    let own_text = format!("{own_before} {own_after}");
    let mut offer = Offer {
        line,
        standing,
        per: billing::unit_in(own_after),
        billed: billing::billing_in(&own_text).map(|period| (period, line)),
        last_line: line,
        size: runs.iter().map(|run| run.size).fold(0.0, f32::max),
        is_labelled: WORDS.price.occurs_in(&header),
        is_stressed,
        is_wordy,
        is_alternative: WORDS.or.starts(&words(own_before)),
        amount,
    };
    let is_last = amounts[index + 1..].iter().all(|later| sheet.is_struck(line, &later.range));
    if is_last {
        add_notes(sheet, area, at, &mut offer);
    }
    let previous =
        area.lines[..at].last().filter(|it| sheet.lines[**it].amounts.is_empty() && index == 0);
    let previous = previous.map_or("", |it| &sheet.lines[*it].text);
    // "per month" on the line before is the unit of the amount before that.
    let is_name = |label: &&str| WORDS.periods.values().any(|it| it.names.starts(&words(label)));
    for label in [area.header(line), own_before].into_iter().chain(Some(previous).filter(is_name)) {
        if let [period] = billing::choices_in(label)[..] {
            offer.per = offer.per.or(Some(period).filter(|_| billing::billing_in(label).is_none()));
            // "Price per month" gives the unit, whatever the billing; so does "Monthly price" with
            // no yearly one beside it.
            let has_yearly =
                || area.headers.values().any(|it| billing::choices_in(it) == [Period::Annual]);
            let is_choice = if label == area.header(line) { has_yearly() } else { is_name(&label) };
            let is_unit =
                period == Period::Monthly && !is_choice && billing::billing_in(label).is_none();
            offer.billed = offer.billed.or((!is_unit).then_some((period, line)));
        }
    }
    // Nobody is billed monthly for a price that is given per year.
    offer.billed = offer
        .billed
        .or(offer.per.filter(|per| *per != Period::Monthly).map(|per| (per, offer.last_line)));
    offer
}

/// Takes in the lines after the last amount of a line, such as "per month" and "billed annually".
fn add_notes(sheet: &Sheet, area: &Area, at: usize, offer: &mut Offer) {
    for line in area.lines[at + 1..].iter().take(NEAR_LINES) {
        let note = &sheet.lines[*line];
        if note.amounts.iter().any(|it| !sheet.is_struck(*line, &it.range))
            || area.header(*line) != area.header(offer.line)
        {
            break;
        }
        let is_talk = note.words.iter().take(NEAR_WORDS).all(|word| WORDS.is_price_talk(word));
        let starts_with_count = note.text.starts_with(|c: char| c.is_ascii_digit());
        let per = billing::unit_in(&note.text)
            .filter(|_| is_talk && !starts_with_count && offer.per.is_none());
        let billed = billing::billing_in(&note.text)
            .filter(|_| offer.billed.is_none() && !WORDS.or.starts(&note.words));
        if per.is_some() || billed.is_some() {
            (offer.per, offer.last_line) = (offer.per.or(per), *line);
            offer.billed = offer.billed.or(billed.map(|period| (period, *line)));
        }
    }
}

/// Splits the text between two amounts into what ends the first and what begins the second.
fn divide(gap: &str) -> (&str, &str) {
    let mut starts = gap.match_indices(' ').map(|(at, _)| at);
    let by_word =
        starts.find(|at| gap[at + 1..].split(' ').next().is_some_and(|word| WORDS.or.has(word)));
    let by_label = gap.trim_end().ends_with(':').then(|| gap.trim_end().rfind(' ').unwrap_or(0));
    gap.split_at(by_word.or(gap.rfind(['(', '|', '·', ';'])).or(by_label).unwrap_or(gap.len()))
}

fn is_marked_price(sheet: &Sheet, area: &Area, element: usize) -> bool {
    let is_price = |mark: Vec<String>| mark.last().is_some_and(|last| WORDS.price.has(last));
    area.around(sheet, element).take(2).any(|it| {
        sheet.lines_of(&sheet.elements[it].runs).len() <= 2 && sheet.marks(it).any(is_price)
    })
}

/// The line that says "Free", or one that says "Contact us". `name` is the line that names the record.
fn wording(sheet: &Sheet, area: &Area, name: Option<usize>) -> Choice {
    let lines = || area.lines.iter().copied().filter(|line| Some(*line) != name);
    let is_priced_cell = |line: &usize| {
        let header = words(area.header(*line));
        header.iter().all(|word| WORDS.is_price_talk(word) || WORDS.name.has(word))
    };
    let is_unpriced = |line: &usize| {
        let words = &sheet.lines[*line].words;
        WORDS.unpriced.is(words)
            || words.len() <= 6
                && words.first().is_some_and(|it| it != "custom")
                && WORDS.unpriced.occurs_in(words)
    };
    let free = lines().filter(is_priced_cell).find(|line| WORDS.free.is(&sheet.lines[*line].words));
    match (free, lines().filter(is_priced_cell).find(is_unpriced)) {
        (Some(line), unpriced) if unpriced.is_none_or(|other| line < other) => {
            let amount = Amount { range: 0..sheet.lines[line].text.len(), value: 0.0, sign: "" };
            let at = area.lines.iter().position(|it| *it == line).unwrap_or_default();
            Choice::One(read(sheet, area, at, &[amount], 0))
        }
        (_, unpriced) => unpriced.map_or(Choice::Nothing, Choice::Unpriced),
    }
}

/// The card's price when billed as `wanted`. Failing that, its price however billed.
pub fn choose(sheet: &Sheet, area: &Area, wanted: Option<Period>, name: Option<usize>) -> Choice {
    let all = offers(sheet, area);
    let current: Vec<_> = all.iter().filter(|offer| offer.standing == Standing::Current).collect();
    let fits =
        |offer: &&Offer| wanted.is_none() || offer.period().is_none_or(|it| Some(it) == wanted);
    let is_restated = |offer: &&Offer| {
        current.iter().any(|it| !fits(it) && it.size >= offer.size && it.is_restated_by(offer))
    };
    let mut fitting: Vec<_> =
        current.iter().copied().filter(fits).filter(|it| !is_restated(it)).collect();
    if fitting.is_empty() {
        fitting.clone_from(&current);
    }
    let rank = |offer: &Offer| {
        (offer.is_labelled, offer.size.round() as u32, offer.is_stressed, !offer.is_wordy)
    };
    let Some(top) = fitting.iter().copied().rev().max_by_key(|offer| rank(offer)) else {
        return match (wording(sheet, area, name), all.first()) {
            (Choice::Nothing, Some(only)) if only.standing == Standing::Former => Choice::Unclear(
                format!("{} is a former price, and no other is shown", only.text(sheet)),
            ),
            (worded, _) => worded,
        };
    };
    match wording(sheet, area, name) {
        Choice::Unpriced(line) if top.is_wordy && line < top.line => return Choice::Unpriced(line),
        Choice::One(free) if free.line < top.line && (top.is_wordy || free.size > top.size) => {
            return Choice::One(free);
        }
        _ => {}
    }
    let is_rival = |other: &&&Offer| {
        let is_beside = other.line == top.line
            && other.size >= top.size
            && other.is_stressed == top.is_stressed;
        (rank(other) == rank(top) || is_beside)
            && other.amount.value != top.amount.value
            && (other.per, other.period()) == (top.per, top.period())
    };
    if let Some(rival) = fitting.iter().find(is_rival) {
        return Choice::Unclear(format!(
            "both {} and {} could be the price",
            top.text(sheet),
            rival.text(sheet)
        ));
    }
    // Beside a price that doesn't say how it is billed, one that says what is wanted is the one,
    // unless it is the same.
    let is_the_wanted = |other: &&&Offer| {
        let share = other.amount.value
            / other.per.or(wanted).map_or(1.0, Period::months)
            / top.amount.value;
        wanted.is_some()
            && other.period() == wanted
            && !top.is_restated_by(other)
            && (0.4..=1.05).contains(&share)
    };
    let mut chosen =
        (*fitting.iter().find(is_the_wanted).filter(|_| top.billed.is_none()).unwrap_or(&top))
            .clone();
    if chosen.billed.is_none() {
        let restating =
            current.iter().find(|other| other.billed.is_some() && chosen.is_restated_by(other));
        chosen.billed =
            restating.and_then(|other| other.billed).or_else(|| stated_elsewhere(sheet, area));
    }
    Choice::One(chosen)
}

/// A card's one statement of how it is billed, away from its price.
fn stated_elsewhere(sheet: &Sheet, area: &Area) -> Option<(Period, usize)> {
    let is_plain = |line: &&usize| {
        let line = &sheet.lines[**line];
        line.amounts.is_empty()
            && !WORDS.or.starts(&line.words)
            && line.words.iter().all(|word| WORDS.is_price_talk(word))
    };
    let stated = |line: &usize| Some((billing::billing_in(&sheet.lines[*line].text)?, *line));
    let mut statements = area.lines.iter().filter(is_plain).filter_map(stated);
    let first = statements.next()?;
    statements.all(|(period, _)| period == first.0).then_some(first)
}

/// The lines from a price to the words that say how it is billed, if they stand together.
pub fn evidence_lines(offer: &Offer) -> Range<usize> {
    let billing = offer
        .billed
        .map(|(_, line)| line)
        .filter(|line| (offer.line..=offer.last_line + 1).contains(line));
    offer.line..billing.unwrap_or(0).max(offer.last_line) + 1
}
