//! A target by its meaning. It is found again only when exactly one thing on the page fits.

use serde::{Deserialize, Serialize};
use surefoot_domain::observation::{
    Container, ContainerId, ContainerKind, Control, ControlId, Observation, Role,
};

use super::wording::Wording;
use crate::describe::lines;

/// How many of a row's lines stand for it when the step names none.
const OPENING_LINES: usize = 3;
const TEXT: &str = "text";
const PART: &str = "part";
/// The line that follows the text given as its name, as a value follows its label.
const LINE_AFTER: &str = "line_after";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Target {
    role: String,
    name: String,
    /// The label of the nearest part of the page that has one.
    section: Option<String>,
    /// Lines that its row or card has.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    row: Vec<String>,
    /// A click on a toggle does the opposite when it is in the other state.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_on: bool,
    /// The step does not name it, so it may be "the first" or "the cheapest". This stands for the
    /// list that it was picked from, which must still be the same.
    among: Option<String>,
}

/// Something on the page that a move or a reading may be aimed at.
#[derive(Clone, Copy)]
pub(super) struct Spot<'a> {
    pub id: ControlId,
    pub control: Option<&'a Control>,
    /// For a line of text, its index.
    pub line: usize,
    role: &'static str,
    name: &'a str,
    container: Option<ContainerId>,
}

/// A page, read for one item.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub seen: &'a Observation,
    pub wording: &'a Wording,
}

impl Target {
    pub fn texts(&self) -> impl Iterator<Item = &String> {
        self.row.iter().chain(&self.section).chain([&self.name])
    }
}

impl<'a> View<'a> {
    /// `None` when nothing would tell it from the others next time.
    pub fn describe(self, id: ControlId, is_clicked: bool) -> Option<Target> {
        let spot = self.spots().find(|spot| spot.id == id && spot.role != LINE_AFTER)?;
        self.describe_spot(spot, is_clicked)
    }

    pub fn describe_line(self, line: usize) -> Option<Target> {
        self.describe_spot(self.spots().find(|it| it.role == LINE_AFTER && it.line == line)?, false)
    }

    /// The error says why not.
    pub fn find(self, target: &Target) -> Result<Spot<'a>, String> {
        let fitting = self.fitting(target);
        let Some(first) = fitting.first().copied() else {
            return Err(format!("the page has no {target}"));
        };
        if !fitting.iter().all(|other| is_equivalent(&first, other)) {
            return Err(format!("the page has {} of {target}", fitting.len()));
        }

        if target.among.as_ref().is_some_and(|among| *among != self.peers(&first)) {
            return Err(format!("the list that {target} was picked from has changed"));
        }
        Ok(first)
    }

    fn describe_spot(self, spot: Spot<'a>, is_clicked: bool) -> Option<Target> {
        let general = |text: &str| self.wording.general(text);
        let base = Target {
            role: spot.role.to_owned(),
            name: general(spot.name),
            section: self.section(&spot).map(general),
            is_on: is_clicked && spot.is_on(),
            ..Target::default()
        };
        let row = self.row(&spot).map(|(_, lines)| lines).unwrap_or_default();
        let others = || row.iter().filter(|line| *line != spot.name);
        let said: Vec<_> =
            others().filter(|line| self.wording.says(line)).map(|line| general(line)).collect();
        let is_own_name =
            self.wording.says(spot.name) && row.first().is_none_or(|first| first == spot.name);
        let by_name =
            (is_own_name || !said.is_empty()).then(|| Target { row: said, ..base.clone() });
        let by_place = || Target {
            row: others().take(OPENING_LINES).map(|line| general(line)).collect(),
            among: Some(self.peers(&spot)),
            ..base.clone()
        };
        let leads_back =
            |target: &Target| self.find(target).is_ok_and(|found| is_equivalent(&found, &spot));
        by_name.filter(leads_back).or_else(|| Some(by_place()).filter(leads_back))
    }

    fn fitting(self, target: &Target) -> Vec<Spot<'a>> {
        let general = |text: &str| self.wording.general(text);
        let has_row = |spot: &Spot| {
            let lines = self.row(spot).map(|(_, lines)| lines).unwrap_or_default();
            target.row.iter().all(|wanted| lines.iter().any(|line| general(line) == *wanted))
        };
        let fits = |spot: &Spot| {
            spot.role == target.role
                && general(spot.name) == target.name
                && self.section(spot).map(general) == target.section
                && (target.row.is_empty() || has_row(spot))
        };
        self.spots().filter(fits).collect()
    }

    fn spots(self) -> impl Iterator<Item = Spot<'a>> {
        let seen = self.seen;
        let spot =
            |id, role, name, container| Spot { id, control: None, line: 0, role, name, container };
        let controls = seen.controls.iter().filter(|control| !control.inert).map(move |it| Spot {
            control: Some(it),
            ..spot(it.id, it.role.as_str(), it.label(), it.container)
        });
        let texts = seen.texts.iter().enumerate().flat_map(move |(line, it)| {
            let before = line.checked_sub(1).map_or("", |before| &seen.texts[before].text);
            [(TEXT, it.text.as_str()), (LINE_AFTER, before)]
                .map(|(role, name)| Spot { line, ..spot(it.handle, role, name, it.container) })
        });
        let parts = seen.containers.iter().map(move |it| {
            let name = if it.label.is_empty() { &it.hints } else { &it.label };
            spot(it.handle, PART, name, it.parent)
        });
        controls.chain(parts).chain(texts)
    }

    fn section(self, spot: &Spot) -> Option<&'a str> {
        let seen = self.seen;
        let around = seen.ancestry(spot.container).map(|(_, container)| container);
        let mut labels =
            around.filter(|it| it.kind != ContainerKind::Frame).map(|it| it.label.as_str());
        labels.find(|label| !label.is_empty())
    }

    /// The innermost row or card that says more than its buttons do, and what it says.
    fn row(self, spot: &Spot) -> Option<(&'a Container, Vec<String>)> {
        let seen = self.seen;
        let mut records = seen.ancestry(spot.container).map(|(_, container)| container);
        records.find_map(|record| {
            if !matches!(record.kind, ContainerKind::Row | ContainerKind::Card) {
                return None;
            }
            let first = seen.controls.partition_point(|it| it.line < record.first_line);
            let inside = seen.controls[first..].iter().take_while(|it| it.line < record.end_line);
            let buttons: Vec<_> =
                inside.filter(|it| it.role == Role::Button).map(Control::label).collect();
            let bare = lines(seen, record).iter().map(|line| {
                let strip = |text: &'a str, label: &&str| {
                    text.trim_end().strip_suffix(label).unwrap_or(text)
                };
                buttons.iter().rev().fold(line.text.as_str(), strip).trim().to_owned()
            });
            let said: Vec<_> = bare.filter(|line| !line.is_empty()).collect();
            (!said.is_empty()).then_some((record, said))
        })
    }

    /// The rows beside its own, or else the things of its kind beside it.
    fn peers(self, spot: &Spot) -> String {
        let seen = self.seen;
        let innermost = || spot.container.and_then(|id| seen.container(id));
        let listed = || innermost().filter(|it| it.kind == ContainerKind::Row);
        match self.row(spot).map(|(record, _)| record).or_else(listed) {
            Some(own) => {
                let all = seen.containers.iter();
                let rows = all.filter(|it| (it.parent, it.kind) == (own.parent, own.kind));
                let texts = rows.flat_map(|row| lines(seen, row));
                self.wording.digest(texts.map(|line| line.text.as_str()))
            }
            None => {
                let is_peer = |it: &Spot| (it.role, it.container) == (spot.role, spot.container);
                self.wording.digest(self.spots().filter(is_peer).map(|it| it.name))
            }
        }
    }
}

impl Spot<'_> {
    pub fn is_on(&self) -> bool {
        self.control.is_some_and(|it| {
            it.checked.or(it.expanded).unwrap_or(it.role == Role::Button && it.selected)
        })
    }
}

/// Whether using either comes to the same: the same link twice, or one form's button above and below it.
fn is_equivalent(a: &Spot, b: &Spot) -> bool {
    let (Some(one), Some(other)) = (a.control, b.control) else {
        return (a.id, a.line) == (b.id, b.line);
    };
    let leads_somewhere =
        one.href.as_ref().is_some_and(|it| it.starts_with("http") && !it.ends_with('#'));
    one.id == other.id
        || leads_somewhere && one.href == other.href
        || one.submits
            && other.submits
            && one.form == other.form
            && one.container == one.form
            && other.container == other.form
}

impl std::fmt::Display for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {:?}", self.role.replace('_', " "), self.name)?;
        self.row
            .first()
            .or(self.section.as_ref())
            .map_or(Ok(()), |place| write!(f, " in {place:?}"))
    }
}
