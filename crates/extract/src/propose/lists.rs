//! Finds the list that a contract is about: siblings that are built alike, a table, or a run of headings.

use indexmap::IndexMap;
use surefoot_agent::phrases::{singular, words};
use surefoot_domain::text::shorten;

use super::values::{self, Reading};
use super::{Listing, tables};
use crate::area::Area;
use crate::fields::Terms;
use crate::sheet::Sheet;
use crate::vocabulary::WORDS;

/// A list that scores this share of the best one's is its rival.
const RIVALRY: f32 = 0.85;
/// What is left of the score of a list that is called add-ons, related items or the like.
const BESIDE: f32 = 0.2;

#[derive(Default)]
struct Group {
    members: Vec<Reading>,
    is_beside: bool,
    /// Its heading has a word of the task.
    is_named: bool,
}

struct Search<'a> {
    sheet: &'a Sheet,
    terms: &'a Terms<'a>,
    /// By how they are built, so that a grid's rows make one list.
    groups: IndexMap<String, Group>,
    /// For each line: it is what makes a record of one among several. What holds it is a list, and
    /// no record.
    is_claimed: Vec<bool>,
}

/// With `build`, only a list that is built so.
pub fn find(sheet: &Sheet, terms: &Terms<'_>, build: Option<&str>) -> Listing {
    let mut search = Search {
        sheet,
        terms,
        groups: IndexMap::new(),
        is_claimed: vec![false; sheet.lines.len()],
    };
    // From the last, so that whatever is inside an element comes before it.
    for parent in (0..sheet.elements.len()).rev().filter(|it| !is_furniture(sheet, *it)) {
        search.look_in(parent);
    }
    let mut groups: Vec<_> =
        search.groups.into_iter().filter(|(own, _)| build.is_none_or(|it| it == own)).collect();
    groups
        .iter_mut()
        .for_each(|(_, group)| group.members.sort_by_key(|it| it.proposal.area.lines[0]));
    groups.sort_by(|(_, a), (_, b)| b.score().total_cmp(&a.score()));
    let mut groups = groups.into_iter();
    let Some((build, mut best)) = groups.next() else { return Listing::default() };
    let mut rival = None;
    for (_, other) in groups.filter(|(_, other)| !other.is_beside) {
        if other.members.iter().any(|it| best.overlaps(it) || best.has_name(it, terms)) {
            continue;
        } else if other.members.iter().all(|it| best.is_kin(sheet, it)) {
            best.members.extend(other.members);
        } else if other.score() >= RIVALRY * best.score() {
            let first = shorten(&other.members[0].proposal.area.text(sheet), 60);
            rival = rival.or(Some(format!("another list fits as well, which begins {first:?}")));
        }
    }
    best.members.sort_by_key(|it| it.proposal.area.lines[0]);
    best.doubt_shared_name(terms);
    Listing { proposals: best.members.into_iter().map(|it| it.proposal).collect(), build, rival }
}

impl Search<'_> {
    fn look_in(&mut self, parent: usize) {
        let sheet = self.sheet;
        if tables::is_table(sheet, parent) {
            let [rows, columns] = tables::of_table(sheet, parent, self.terms);
            let (rows, columns) = (self.read(rows), self.read(columns));
            let fit = |readings: &[Reading]| {
                let weight: f32 =
                    readings.iter().filter(|it| it.anchor.is_some()).map(|it| it.weight).sum();
                weight * weight / readings.len().max(1) as f32
            };
            let (way, best) =
                if fit(&columns) > fit(&rows) { ("columns", columns) } else { ("rows", rows) };
            return self.add(parent, way, best, true);
        }
        let has_lines = |it: &usize| sheet.has_whole_lines(&sheet.elements[*it].runs);
        let children: Vec<_> = sheet.children(parent).filter(has_lines).collect();
        let is_in_table = || sheet.ancestry(parent).any(|(it, _)| tables::is_table(sheet, it));
        if children.iter().any(|it| tables::is_row(sheet, *it)) && is_in_table() {
            return;
        }
        if let Some(rows) = tables::of_siblings(sheet, &children, self.terms) {
            let rows = self.read(rows);
            return self.add(parent, "rows", rows, true);
        }
        let own = children.iter().filter(|it| !is_furniture(sheet, **it));
        let each = self.read(own.map(|child| Area::of_elements(sheet, vec![*child])).collect());
        let headed = self.read(under_headings(sheet, parent, &children));
        self.add(parent, "headed", headed, false);
        self.add(parent, "each", each, false);
    }

    /// Leaves out an area that is itself a list of records.
    fn read(&self, areas: Vec<Area>) -> Vec<Reading> {
        let readings =
            areas.into_iter().filter_map(|area| values::read(self.sheet, area, self.terms));
        readings.filter(|it| it.anchor.is_none_or(|line| !self.is_claimed[line])).collect()
    }

    fn add(&mut self, parent: usize, way: &str, readings: Vec<Reading>, is_table: bool) {
        let sheet = self.sheet;
        let name_tag = |it: &Reading| {
            it.name.map(|name| (sheet.heading_rank(name), &sheet.elements[name].tag))
        };
        let shape =
            |it: &Reading| (&sheet.elements[it.proposal.area.elements[0]].tag, name_tag(it));
        let full: Vec<_> = readings.iter().filter(|it| it.anchor.is_some()).collect();
        let likes =
            |one: &Reading| full.iter().take(50).filter(|other| shape(other) == shape(one)).count();
        let Some(model) = full.iter().take(50).rev().max_by_key(|it| likes(it)) else { return };
        let (model_shape, model_element) = (shape(model), model.proposal.area.elements[0]);
        let is_headed = name_tag(model).is_some_and(|(rank, _)| rank.is_some());
        // One that lacks a value is still a record if it is built like the others.
        let is_member = |it: &Reading| {
            let element = it.proposal.area.elements[0];
            let is_alike = shape(it) == model_shape && shares_class(sheet, element, model_element);
            match it.anchor {
                _ if is_table => !it.proposal.quotes.is_empty(),
                Some(_) => {
                    shape(it).0 == model_shape.0 && !is_headed || name_tag(it) == model_shape.1
                }
                None => is_alike && !it.proposal.quotes.is_empty() && (full.len() > 1 || is_headed),
            }
        };
        let keep: Vec<_> = readings.iter().map(is_member).collect();
        let build =
            format!("{way} {} > {} {:?}", build_of(sheet, parent), model_shape.0, model_shape.1);
        let members: Vec<_> =
            readings.into_iter().zip(keep).filter_map(|(it, keep)| keep.then_some(it)).collect();
        let anchors: Vec<_> = members.iter().filter_map(|it| it.anchor).collect();
        if anchors.len() > 1 {
            anchors.into_iter().for_each(|line| self.is_claimed[line] = true);
        }

        let titles = titles_over(sheet, parent, &members[0]);
        if let Some(within) = &self.terms.contract.within {
            let within = words(within);
            if !titles.iter().any(|title| title.windows(within.len().max(1)).any(|it| it == within))
            {
                return;
            }
        }
        let asked: Vec<_> =
            self.terms.name().iter().flat_map(|it| &it.words).map(|word| singular(word)).collect();
        let is_named = titles
            .first()
            .is_some_and(|title| title.iter().any(|word| asked.contains(&singular(word))));
        let is_marked = || {
            sheet.ancestry(parent).take(3).any(|(it, element)| {
                element.tag == "aside"
                    || element.tag != "body"
                        && sheet.marks(it).any(|mark| WORDS.beside.starts(&mark))
            })
        };
        let is_beside = self.terms.contract.within.is_none()
            && (titles.first().is_some_and(|title| WORDS.beside.occurs_in(title)) || is_marked());
        let mut build = if is_beside { format!("{build} beside") } else { build };
        // Without classes, a card and its own parts may be built the same.
        while self.groups.get(&build).is_some_and(|group| group.overlaps(&members[0])) {
            build.push('+');
        }
        let group = self.groups.entry(build).or_default();
        group.members.extend(members);
        (group.is_beside, group.is_named) = (is_beside, group.is_named || is_named);
    }
}

impl Group {
    /// Among equals, several records want their whole cards, and a lone one the least that holds it.
    fn score(&self) -> f32 {
        let count = self.members.len() as f32;
        let full = self.members.iter().filter(|it| it.anchor.is_some());
        let (weight, full): (f32, f32) =
            (full.clone().map(|it| it.weight).sum(), full.count() as f32);
        let lines = self.members.iter().map(|it| it.proposal.area.lines.len()).sum::<usize>()
            as f32
            / count;
        let best = self.members.iter().map(|it| it.weight).fold(0.0, f32::max);
        let size = 1.0 + lines.ln() * if count > 1.0 { 0.01 } else { -0.01 };
        let standing = if self.is_beside {
            BESIDE
        } else if self.is_named {
            1.2
        } else {
            1.0
        };
        (1.0 + (full + count.min(2.0 * full)) / 2.0).ln() * (weight / full + best) * size * standing
    }

    /// Words that head every record, while their other values differ, are a label and no name.
    fn doubt_shared_name(&mut self, terms: &Terms<'_>) {
        let Some(field) = terms.name() else { return };
        let texts = |it: &Reading| {
            it.proposal.quotes.values().map(|quote| quote.text.clone()).collect::<Vec<_>>()
        };
        let name =
            |it: &Reading| it.proposal.quotes.get(&field.name).map(|quote| quote.text.clone());
        let is_in_table = self.members.iter().any(|it| !it.proposal.area.headers.is_empty());
        let is_shared = self.members.windows(2).all(|pair| name(&pair[0]) == name(&pair[1]));
        if is_in_table
            || !is_shared
            || self.members.windows(2).all(|pair| texts(&pair[0]) == texts(&pair[1]))
        {
            return;
        }
        for Reading { proposal, .. } in &mut self.members {
            let quote = proposal.quotes.shift_remove(&field.name);
            proposal.doubts.extend(
                quote.map(|it| format!("{:?} heads every record, and so names none", it.text)),
            );
        }
    }

    fn overlaps(&self, other: &Reading) -> bool {
        let lines = &other.proposal.area.lines;
        self.members.iter().any(|member| {
            member.proposal.area.lines.iter().any(|it| lines.binary_search(it).is_ok())
        })
    }

    /// A table that compares the plans again is no further list.
    fn has_name(&self, other: &Reading, terms: &Terms<'_>) -> bool {
        let name = |it: &Reading| Some(it.proposal.quotes.get(&terms.name()?.name)?.text.clone());
        let other = name(other);
        other.is_some() && self.members.iter().any(|member| name(member) == other)
    }

    /// Whether a card that stands apart, as a highlighted one may, is built like these.
    fn is_kin(&self, sheet: &Sheet, other: &Reading) -> bool {
        let build = |it: &Reading| {
            let (card, name) = (it.proposal.area.elements[0], it.name?);
            (!sheet.elements[card].classes.is_empty())
                .then(|| (build_of(sheet, card), build_of(sheet, name)))
        };
        build(other).is_some()
            && self.members.iter().take(3).any(|member| build(member) == build(other))
    }
}

fn build_of(sheet: &Sheet, element: usize) -> String {
    let element = &sheet.elements[element];
    format!("{}.{}", element.tag, element.classes.split_whitespace().next().unwrap_or_default())
}

fn shares_class(sheet: &Sheet, one: usize, other: usize) -> bool {
    let classes = |it: usize| sheet.elements[it].classes.split_whitespace();
    classes(one).next().is_none() && classes(other).next().is_none()
        || classes(one).any(|it| classes(other).any(|own| own == it))
}

/// Navigation, menus, and the page's own header and footer hold no records.
fn is_furniture(sheet: &Sheet, element: usize) -> bool {
    sheet.ancestry(element).any(|(index, it)| {
        let is_pages_own = || {
            sheet.ancestry(index).skip(1).take(3).any(|(_, it)| it.tag == "body")
                && it.parent.is_some_and(|parent| {
                    sheet.elements[parent].runs.len() * 10 >= sheet.runs.len() * 9
                })
        };
        it.tag == "nav"
            || ["navigation", "menu", "listbox", "tablist", "radiogroup", "contentinfo", "banner"]
                .contains(&&*it.role)
            || matches!(&*it.tag, "footer" | "header") && is_pages_own()
    })
}

/// Each stretch of siblings from a heading to the next of its rank, for the rank that there are most of.
fn under_headings(sheet: &Sheet, parent: usize, children: &[usize]) -> Vec<Area> {
    let ranks: Vec<_> = children.iter().map(|child| sheet.heading_rank(*child)).collect();
    let count = |rank: &u8| ranks.iter().filter(|it| **it == Some(*rank)).count();
    let Some(rank) = (1..=7).filter(|rank| count(rank) > 0).max_by_key(count) else {
        return Vec::new();
    };
    let starts = (0..children.len()).filter(|at| ranks[*at] == Some(rank));
    let stretch = |start: usize| {
        let next = (start + 1..children.len()).find(|at| ranks[*at].is_some_and(|it| it <= rank));
        let runs = |element: usize| &sheet.elements[element].runs;
        let end = next.map_or(runs(parent).end, |next| runs(children[next]).start);
        Area::of_stretch(
            sheet,
            children[start..next.unwrap_or(children.len())].to_vec(),
            &(runs(children[start]).start..end),
        )
    };
    starts.map(stretch).collect()
}

/// The words of the headings and labels that a list stands under, the nearest first.
fn titles_over(sheet: &Sheet, parent: usize, first: &Reading) -> Vec<Vec<String>> {
    let start = first.proposal.area.elements[0];
    let mut rank = first.name.and_then(|name| sheet.heading_rank(name)).unwrap_or(u8::MAX);
    let text = |element: usize| words(&sheet.text_of(&sheet.elements[element].runs));
    let mut titles: Vec<_> = sheet
        .children(parent)
        .filter(|it| sheet.elements[*it].tag == "caption")
        .map(text)
        .collect();
    for earlier in (0..start).rev() {
        let Some(own) = sheet.heading_rank(earlier).filter(|own| *own < rank.min(7)) else {
            continue;
        };
        // A heading deep in an earlier box heads only that.
        if sheet.ancestry(earlier).take(4).any(|(_, around)| around.end > start) {
            titles.push(text(earlier));
            rank = own;
        }
        if rank == 1 {
            break;
        }
    }
    titles.extend(
        sheet.ancestry(parent).map(|(_, around)| words(&around.label)).filter(|it| !it.is_empty()),
    );
    titles
}
