//! A page and the moves that led to it, indexed for the questions that grounding asks.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use surefoot_domain::observation::{
    Container, ContainerId, ContainerKind, Control, ControlId, Observation, Role, TextKind,
};

use super::choice::Ranking;
use super::controls::ControlExt;
use super::lessons::Weighing;
use super::weights::Grounding;
use crate::language::lexicon::Kind;
use crate::language::terms::{Term, content};
use crate::plan::{Move, Situation, Skill, Turn};

/// A record's name is near its start; the rest would only add noise.
const LONGEST_RECORD: usize = 40;

/// How a line of text bears on the page as a whole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// It speaks of this page.
    Own,
    /// It names another page, or is a passing notice.
    Aside,
    /// It belongs to one record among several.
    Listed,
}

pub struct Scene<'a> {
    pub grounding: Grounding,
    /// Each choice among rivals that has been made on it.
    pub weighings: RefCell<Vec<Weighing>>,
    pub seen: &'a Observation,
    pub history: &'a [Turn],
    /// The words of the title, the address, the main heading, and the way that this item came here.
    pub page: Vec<Term>,
    /// Words of the clause that some record has had, though a search may since have hidden it.
    pub attributes: Vec<Term>,
    lines: Vec<OnceCell<Vec<Term>>>,
    pub standings: Vec<Standing>,
    /// For each line, the last heading at or before it.
    headings: Vec<Option<usize>>,
    /// For each control that a move revealed, that move.
    revealers: HashMap<ControlId, &'a Turn>,
    /// What the fields of each container hold.
    held: HashMap<ContainerId, String>,
    /// The field that was last given a value, if it is still here.
    pub last_field: Option<&'a Control>,
    /// The clause in hand.
    said: &'a str,
    pub(super) rankings: RefCell<Vec<Ranking>>,
}

pub fn is_record(container: &Container) -> bool {
    matches!(container.kind, ContainerKind::Row | ContainerKind::Card)
}

impl<'a> Scene<'a> {
    pub fn new(situation: &Situation<'a>) -> Self {
        let (seen, history) = (situation.observation, situation.history);
        let here = || history.iter().filter(|turn| turn.document == seen.document);
        let revealers = here().flat_map(|turn| {
            turn.effect().into_iter().flat_map(|effect| &effect.revealed).map(move |id| (*id, turn))
        });
        let edits = here().rev().filter(|turn| {
            turn.effect().is_some()
                && turn.skill.advances()
                && (turn.attempted.edits() || turn.skill == Skill::Choose)
        });
        let mut heading = None;
        let headings = seen.texts.iter().enumerate().map(|(index, line)| {
            heading = if line.kind == TextKind::Heading { Some(index) } else { heading };
            heading
        });
        let mut scene = Self {
            seen,
            history,
            page: Vec::new(),
            attributes: Vec::new(),
            lines: vec![OnceCell::new(); seen.texts.len()],
            standings: Vec::new(),
            headings: headings.collect(),
            revealers: revealers.collect(),
            grounding: Grounding::default(),
            weighings: RefCell::default(),
            held: HashMap::new(),
            said: &situation.item.text,
            rankings: RefCell::default(),
            last_field: edits.take(8).find_map(|turn| seen.control(turn.attempted.target()?)),
        };
        for field in
            seen.controls.iter().filter(|field| !field.held().is_empty() && !field.is_search())
        {
            if let Some((id, _)) = scene.records(field.container).next() {
                scene.held.entry(id).or_default().extend([field.held(), " · "]);
            }
        }
        scene.standings = scene.find_standings();
        scene.page =
            content(&format!("{} {}", scene.page_name(), trail(&history[situation.first_turn..])));
        scene
    }

    /// The title, the address and the main heading.
    pub fn page_name(&self) -> String {
        let address = url::Url::parse(&self.seen.url)
            .map(|url| format!("{} {}", url.path(), url.fragment().unwrap_or_default()));
        let heading = self.own_headings().next().map_or("", |line| &self.seen.texts[line].text);
        format!("{} · {heading} · {}", self.seen.title, address.unwrap_or_default())
    }

    /// The words of a link's address, from where it parts from this page's.
    pub fn destination_words(&self, link: &Control) -> Vec<Term> {
        let path = |address: &str| {
            url::Url::parse(address).map(|url| url.path().to_owned()).unwrap_or_default()
        };
        let Some(there) = link.destination(&self.seen.url).map(path) else { return Vec::new() };
        let here = path(&self.seen.url);
        let shared = there.split('/').zip(here.split('/')).take_while(|(a, b)| a == b).count();
        let mut words: Vec<_> = there.split('/').skip(shared).flat_map(content).collect();
        // An id in an address is not the number that a step gives.
        words.retain(|term| !term.is_number());
        words
    }

    /// The label of the section that `field` has to itself.
    pub fn legend_of(&self, field: &Control) -> Option<&'a str> {
        let section = self.within(field.container, ContainerKind::Section)?;
        let is_box = field.role == Role::Checkbox && field.container == Some(section);
        let is_mate = |other: &Control| {
            other.id != field.id
                && (is_box || other.is_typed())
                && self.is_inside(other.container, section)
        };
        let label =
            self.seen.container(section).filter(|_| is_box || field.is_typed())?.label.as_str();
        (!label.is_empty() && !self.usable().any(is_mate)).then_some(label)
    }

    pub fn own_headings(&self) -> impl Iterator<Item = usize> {
        let is_own = |line: &usize| {
            let block = &self.seen.texts[*line];
            block.kind == TextKind::Heading
                && self.standings[*line] == Standing::Own
                && self.within(block.container, ContainerKind::Navigation).is_none()
        };
        (0..self.seen.texts.len()).filter(is_own)
    }

    fn find_standings(&self) -> Vec<Standing> {
        let seen = self.seen;
        let mut siblings: HashMap<_, usize> = HashMap::new();
        for record in seen.containers.iter().filter(|container| is_record(container)) {
            *siblings.entry(record.parent).or_default() += 1;
        }
        let chosen = seen
            .controls
            .iter()
            .filter(|control| control.selected || control.checked == Some(true));
        let chosen: HashSet<_> =
            chosen.filter_map(|control| Some(self.records(control.container).next()?.0)).collect();
        let links = seen.controls.iter().filter(|control| {
            control.role == Role::Link
                && !control.selected
                && control.href.as_ref() != Some(&seen.url)
        });
        let links: HashSet<_> = links.map(|link| link.name.as_str()).collect();
        let standings = seen.texts.iter().map(|line| {
            let is_listed = self
                .records(line.container)
                .any(|(id, record)| siblings[&record.parent] > 1 && !chosen.contains(&id));
            let is_navigation = self.within(line.container, ContainerKind::Navigation).is_some();
            if is_listed && !is_navigation {
                Standing::Listed
            } else if is_listed
                || matches!(line.kind, TextKind::Alert | TextKind::Status)
                || links.contains(line.text.as_str())
                || self.echoes_step(&line.text)
            {
                Standing::Aside
            } else {
                Standing::Own
            }
        });
        standings.collect()
    }

    /// Whether `text` is an instruction that has the step's own words, and so says nothing of what is near it.
    pub fn echoes_step(&self, text: &str) -> bool {
        text.ends_with('.') && self.said.contains(' ') && text.contains(self.said)
    }

    pub fn line(&self, index: usize) -> &[Term] {
        self.lines
            .get(index)
            .map_or(&[], |terms| terms.get_or_init(|| content(&self.seen.texts[index].text)))
    }

    pub fn span(&self, container: &Container) -> Range<usize> {
        let (first, end) =
            (container.first_line as usize, (container.end_line as usize).min(self.lines.len()));
        first.min(end)..end.min(first + LONGEST_RECORD)
    }

    pub fn held_in(&self, record: ContainerId) -> &str {
        self.held.get(&record).map_or("", String::as_str)
    }

    /// The rows and cards around a place, from the inside out.
    pub fn records(
        &self,
        place: Option<ContainerId>,
    ) -> impl Iterator<Item = (ContainerId, &'a Container)> + use<'a> {
        self.seen.ancestry(place).filter(|(_, container)| is_record(container))
    }

    /// The records around `control` that say more than it and its fellow buttons do.
    pub fn telling_records(
        &self,
        control: &Control,
        label: &[Term],
    ) -> Vec<(ContainerId, &'a Container)> {
        let tells = |(id, record): &(ContainerId, &Container)| {
            self.held.contains_key(id) || self.span(record).any(|line| self.tells(line, label))
        };
        self.records(control.container).filter(tells).collect()
    }

    pub fn tells(&self, line: usize, label: &[Term]) -> bool {
        const COMMANDS: [Kind; 6] =
            [Kind::Commits, Kind::Edit, Kind::Save, Kind::Refuse, Kind::More, Kind::View];
        self.line(line)
            .iter()
            .filter(|term| term.base.contains(char::is_alphanumeric))
            .any(|term| !label.contains(term) && !COMMANDS.iter().any(|kind| term.is(*kind)))
    }

    pub fn within(&self, place: Option<ContainerId>, kind: ContainerKind) -> Option<ContainerId> {
        self.seen.ancestry(place).find(|(_, container)| container.kind == kind).map(|(id, _)| id)
    }

    pub fn is_inside(&self, place: Option<ContainerId>, outer: ContainerId) -> bool {
        self.seen.ancestry(place).any(|(id, _)| id == outer)
    }

    /// The heading that `control` stands under, unless that heads a part of the page which has ended.
    pub fn heading_over(&self, control: &Control) -> Option<usize> {
        let line = (control.line as usize).min(self.headings.len().checked_sub(1)?);
        let is_ahead = self.seen.texts[line].kind == TextKind::Heading
            && self.seen.texts[line].container != control.container;
        let heading = self.headings[if is_ahead { line.checked_sub(1)? } else { line }]?;
        let record = self.records(self.seen.texts[heading].container).next();
        record
            .is_none_or(|(record, _)| self.is_inside(control.container, record))
            .then_some(heading)
    }

    /// A page may draw a button afresh, and not say that it is the chosen one.
    pub fn was_pressed(&self, control: &Control) -> bool {
        let here = self.history.iter().filter(|turn| turn.document == self.seen.document);
        here.filter_map(|turn| turn.control.as_ref()).any(|used| used.label() == control.label())
    }

    /// Whether it is the box at the start of a table's row.
    pub fn selects_row(&self, toggle: &Control) -> bool {
        let is_first = |(_, row): (_, &Container)| {
            toggle.line <= row.first_line && row.end_line > row.first_line + 1
        };
        toggle.role == Role::Checkbox
            && self.within(toggle.container, ContainerKind::List).is_some()
            && (toggle.name.is_empty() || toggle.name.to_lowercase().contains("select"))
            && self.records(toggle.container).next().is_some_and(is_first)
    }

    pub fn has_twin(&self, control: &Control) -> bool {
        self.usable().any(|other| other.id != control.id && other.label() == control.label())
    }

    pub fn revealer(&self, control: &Control) -> Option<&'a Turn> {
        self.revealers.get(&control.id).copied()
    }

    /// Whether the latest move that changed the page's controls revealed it.
    pub fn is_new(&self, control: &Control) -> bool {
        let reveals =
            |turn: &&Turn| turn.effect().is_some_and(|effect| !effect.revealed.is_empty());
        let latest = self.history.iter().rev().take(4).find(reveals);
        self.revealer(control)
            .zip(latest)
            .is_some_and(|(revealer, latest)| std::ptr::eq(revealer, latest))
    }

    pub fn usable(&self) -> impl DoubleEndedIterator<Item = &'a Control> + Clone + use<'a> {
        self.seen.controls.iter().filter(|control| control.is_usable())
    }

    /// The field last edited, if nothing has been pressed since to send or leave it.
    pub fn unsent_field(&self) -> Option<&'a Control> {
        let field = self.last_field.filter(|field| !field.is_search())?;
        let since = self.history.iter().rev().take_while(|turn| {
            turn.attempted.target() != Some(field.id) || matches!(turn.attempted, Move::Press(..))
        });
        let sends = |turn: &Turn| {
            matches!(turn.skill, Skill::Submit | Skill::SignIn | Skill::Confirm)
                || turn.wrote && turn.skill.advances()
                || turn.control.as_ref().is_some_and(|control| control.submits)
        };
        let edit = self.history.iter().rfind(|turn| turn.attempted.target() == Some(field.id))?;
        let is_sent =
            since.filter(|turn| turn.effect().is_some()).any(sends) || edit.skill == Skill::SignIn;
        (!is_sent).then_some(field)
    }

    /// From 0 to 1: how much of their surroundings two controls share.
    pub fn closeness(&self, a: &Control, b: &Control) -> f32 {
        let around: Vec<_> = self.seen.ancestry(a.container).map(|(id, _)| id).collect();
        let shared = self.seen.ancestry(b.container).filter(|(id, _)| around.contains(id)).count();
        let distance = a.line.abs_diff(b.line) as f32 + if b.line < a.line { 3.0 } else { 0.0 };
        0.6 * shared as f32 / around.len().max(1) as f32 + 0.4 / (1.0 + distance / 3.0)
    }
}

/// What was clicked on the way here, since the last jump or step back.
fn trail(turns: &[Turn]) -> String {
    let since = turns
        .iter()
        .rev()
        .take_while(|turn| !matches!(turn.attempted, Move::Back | Move::Visit(_)));
    let followed =
        since.filter(|turn| turn.effect().is_some_and(|effect| effect.navigated.is_some())).take(1);
    followed
        .filter_map(|turn| Some(format!("{} {} ", turn.control.as_ref()?.label(), turn.record)))
        .collect()
}
