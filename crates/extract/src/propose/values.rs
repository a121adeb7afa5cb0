//! Finds each field's words within one card or row.

mod name;

use surefoot_agent::phrases::{singular, words};
use surefoot_domain::contract::FieldType;

use super::{Proposal, Quote};
use crate::area::Area;
use crate::fields::{Meaning, Sought, Terms};
use crate::money;
use crate::price::{self, Choice, Standing};
use crate::sheet::Sheet;
use crate::vocabulary::WORDS;

/// In lines. Anything longer is a part of the page, and no record.
const LONGEST_RECORD: usize = 150;
const LONGEST_NAME: usize = 200;
const SHORTEST_DESCRIPTION: usize = 3;
const USUAL_SIZE: f32 = 16.0;

pub struct Reading {
    pub proposal: Proposal,
    /// The line that makes it a record: its price's, or else its first value's. `None` if it has
    /// too little.
    pub anchor: Option<usize>,
    /// The element that holds its name.
    pub name: Option<usize>,
    /// How much it looks like what is sought, from 0.
    pub weight: f32,
}

struct Name {
    quote: Quote,
    element: usize,
    /// The markup calls it a name, as a heading or a class does.
    is_marked: bool,
}

pub fn read(sheet: &Sheet, area: Area, terms: &Terms<'_>) -> Option<Reading> {
    if area.lines.is_empty() || area.lines.len() > LONGEST_RECORD {
        return None;
    }
    let card = Card { sheet, area: &area };
    let name = card.name(terms.name());
    let name_line = name.as_ref().map(|name| name.quote.line);
    let mut proposal = Proposal::default();
    let (mut priced, mut size) = (None, USUAL_SIZE);
    for field in terms.proposed() {
        let quote = match field.meaning {
            Meaning::Name => name.as_ref().map(|name| name.quote.clone()),
            Meaning::Price(period) => {
                match price::choose(sheet, &area, period.or(terms.period()), name_line) {
                    Choice::One(offer) => {
                        (priced, size) = (priced.or(Some(offer.line)), size.max(offer.size));
                        Some(Quote { line: offer.line, text: offer.text(sheet).to_owned() })
                    }
                    Choice::Unpriced(line) => {
                        priced = priced.or(Some(line));
                        proposal.doubts.push(format!(
                            "in place of a price it says {:?}",
                            sheet.lines[line].text
                        ));
                        None
                    }
                    Choice::Unclear(why) => {
                        proposal.doubts.push(why);
                        None
                    }
                    Choice::Nothing => None,
                }
            }
            Meaning::FormerPrice => {
                let former = price::offers(sheet, &area)
                    .into_iter()
                    .find(|it| it.standing == Standing::Former);
                former.map(|offer| Quote { line: offer.line, text: offer.text(sheet).to_owned() })
            }
            Meaning::Link => card.address(field, "a", name.as_ref()),
            Meaning::Picture => card.address(field, "img", None),
            Meaning::Description => card.labelled(field).or_else(|| card.description(name_line)),
            Meaning::Features => card.features(name_line),
            Meaning::Labelled(kind) => {
                card.labelled(field).or_else(|| card.mentioned(field, kind, name_line))
            }
            _ => None,
        };
        proposal.quotes.extend(quote.map(|quote| (field.name.clone(), quote)));
    }

    let (found, sought) = (proposal.quotes.len(), terms.proposed().count());
    let is_marked = name.as_ref().is_some_and(|name| name.is_marked);
    let is_item = area.elements.iter().all(|it| sheet.elements[*it].tag == "li");
    let anchor = match terms.price() {
        Some(_) => priced.filter(|_| name.is_some() || terms.name().is_none()),
        None if sought == 1 && terms.name().is_some() => name_line.filter(|_| is_marked || is_item),
        None => {
            proposal.quotes.values().next().map(|it| it.line).filter(|_| found >= sought.min(2))
        }
    };
    let share = found as f32 / sought.max(1) as f32;
    let weight = share * share * (size / USUAL_SIZE).min(2.5) * if is_marked { 1.5 } else { 1.0 };
    Some(Reading {
        anchor,
        weight,
        name: name.map(|name| name.element),
        proposal: Proposal { area, ..proposal },
    })
}

/// "Pro" and "Plus" are names, though in lower case they stand around prices.
fn is_name_too(text: &str) -> bool {
    let first = text.split(' ').next().unwrap_or_default();
    let is_known = ["pro", "plus", "editor", "agent", "member"].contains(&&*first.to_lowercase());
    is_known && first.starts_with(char::is_uppercase) || first == "Plan" && text != first
}

/// Whether a label is the field's name, give or take a plural and a unit in brackets.
pub fn is_label_of(field: &Sought, label: &str) -> bool {
    let label: Vec<_> =
        words(label.split('(').next().unwrap_or(label)).iter().map(|it| singular(it)).collect();
    let name: Vec<_> = field.words.iter().map(|word| singular(word)).collect();
    !label.is_empty() && (label == name || label.concat() == name.concat())
}

#[derive(Clone, Copy)]
struct Card<'a> {
    sheet: &'a Sheet,
    area: &'a Area,
}

impl Card<'_> {
    fn text(&self, line: usize) -> &str {
        &self.sheet.lines[line].text
    }

    fn whole(&self, line: usize) -> Quote {
        Quote { line, text: self.text(line).to_owned() }
    }

    fn of_element(&self, element: usize) -> Option<Quote> {
        let runs = &self.sheet.elements[element].runs;
        let lines = self.sheet.lines_of(runs);
        (lines.len() == 1).then(|| Quote { line: lines.start, text: self.sheet.text_of(runs) })
    }

    /// Each element of one line with a class or a hint that `fits`, the innermost of each first.
    fn marked(&self, fits: impl Fn(&[String]) -> bool) -> Vec<usize> {
        let is_marked = |it: &usize| {
            self.sheet.marks(*it).any(|mark| fits(&mark)) && self.of_element(*it).is_some()
        };
        let mut marked: Vec<_> = self.area.descendants(self.sheet).filter(is_marked).collect();
        marked.sort_by_key(|it| (self.sheet.elements[*it].runs.start, std::cmp::Reverse(*it)));
        marked
    }

    /// What stands under a header, after a label or in an element that has the field's name.
    fn labelled(&self, field: &Sought) -> Option<Quote> {
        let Self { sheet, area } = *self;
        let cell = |fits: &dyn Fn(&str) -> bool| {
            let lines: Vec<_> =
                area.lines.iter().filter(|line| fits(area.header(**line))).collect();
            let is_one_cell =
                lines.iter().all(|line| area.header(**line) == area.header(*lines[0]));
            let text = lines.iter().map(|line| self.text(**line)).collect::<Vec<_>>().join("\n");
            Some(Quote { line: **lines.first().filter(|_| is_one_cell)?, text })
        };
        let after_label = || {
            area.lines.iter().enumerate().find_map(|(at, line)| {
                let text = self.text(*line);
                let first_run = sheet.place_of(sheet.lines[*line].runs.start).end;
                let mut splits =
                    text.match_indices(':').map(|(at, _)| at).take(1).chain([first_run]);
                let split = splits.find(|split| is_label_of(field, &text[..*split]))?;
                match text[split..]
                    .trim_start_matches([':', ' '])
                    .split(['|', '·', '•'])
                    .next()?
                    .trim()
                {
                    "" => area.lines.get(at + 1).map(|next| self.whole(*next)),
                    value => Some(Quote { line: *line, text: value.to_owned() }),
                }
            })
        };
        let by_mark = || {
            let is_own = |mark: &[String]| {
                mark.ends_with(&field.words)
                    || mark
                        .split_last()
                        .is_some_and(|(last, rest)| last == "name" && rest.ends_with(&field.words))
            };
            self.marked(is_own).into_iter().find_map(|element| self.of_element(element))
        };
        let has_name = |header: &str| {
            field
                .words
                .iter()
                .all(|word| words(header).iter().any(|it| singular(it) == singular(word)))
        };
        cell(&|header| is_label_of(field, header))
            .or_else(after_label)
            .or_else(by_mark)
            .or_else(|| cell(&has_name))
    }

    /// "10 users", for the field `users`, if one line alone speaks of them with a quantity.
    fn mentioned(&self, field: &Sought, kind: FieldType, name: Option<usize>) -> Option<Quote> {
        let subject = singular(field.words.last()?);
        let is_subject = |word: &str| words(word).iter().any(|it| singular(it) == subject);
        let mut mentions =
            self.area.lines.iter().filter(|line| Some(**line) != name).filter_map(|line| {
                let text = self.text(*line);
                let has_amount = !self.sheet.lines[*line].amounts.is_empty();
                let word = text
                    .split(' ')
                    .find(|word| is_subject(word))
                    .filter(|_| has_amount == (kind == FieldType::Price))?;
                let rest =
                    text.strip_suffix(word).or(text.strip_prefix(word)).unwrap_or(text).trim();
                let is_quantity = money::numbers(rest, &self.sheet.language).len() == 1
                    || text.ends_with(word) && rest.eq_ignore_ascii_case("unlimited");
                is_quantity
                    .then(|| Quote { line: *line, text: rest.trim_end_matches(" of").to_owned() })
            });
        mentions.next().filter(|_| mentions.next().is_none())
    }

    fn address(&self, field: &Sought, tag: &str, name: Option<&Name>) -> Option<Quote> {
        let Self { sheet, area } = *self;
        let all: Vec<_> =
            area.addresses(sheet).filter(|(it, _)| sheet.elements[*it].tag == tag).collect();
        let is_telling =
            |word: &&String| !["url", "link", "href", "image"].contains(&word.as_str());
        let by_words = all.iter().find(|(it, _)| {
            let said = words(&format!(
                "{} {}",
                sheet.text_of(&sheet.elements[*it].runs),
                sheet.elements[*it].label
            ));
            field.words.iter().filter(is_telling).any(|word| said.contains(word))
        });
        let by_name = || {
            all.iter().find(|(link, _)| {
                name.is_some_and(|name| sheet.ancestry(name.element).any(|(it, _)| it == *link))
            })
        };
        let only = || {
            all.first()
                .filter(|(_, first)| tag == "img" || all.iter().all(|(_, other)| other == first))
        };
        let (_, address) = by_words.or_else(by_name).or_else(only)?;
        Some(Quote { line: *area.lines.first()?, text: (*address).to_owned() })
    }

    fn is_in(&self, line: usize, tags: &[&str]) -> bool {
        let mut inner = self
            .area
            .around(self.sheet, self.sheet.holder(line))
            .filter(|it| !self.area.elements.contains(it));
        inner.any(|it| tags.contains(&&*self.sheet.elements[it].tag))
    }

    fn description(&self, name: Option<usize>) -> Option<Quote> {
        let is_prose = |line: &&usize| {
            let own = &self.sheet.lines[**line];
            let telling = own.words.iter().filter(|word| !WORDS.is_price_talk(word)).count();
            own.amounts.is_empty()
                && own.words.len() >= SHORTEST_DESCRIPTION
                && telling > 1
                && !self.is_in(**line, &["li", "a", "button"])
        };
        let after_name = self.area.lines.iter().filter(|line| Some(**line) > name);
        after_name.into_iter().find(is_prose).map(|line| self.whole(*line))
    }

    fn features(&self, name: Option<usize>) -> Option<Quote> {
        let is_feature = |line: &&usize| {
            let own = &self.sheet.lines[**line];
            Some(**line) != name
                && self.is_in(**line, &["li"])
                && !self.sheet.is_struck(**line, &(0..own.text.len()))
        };
        let lines: Vec<_> = self.area.lines.iter().filter(is_feature).collect();
        let text = lines.iter().map(|line| self.text(**line)).collect::<Vec<_>>().join("\n");
        Some(Quote { line: **lines.first()?, text })
    }
}
