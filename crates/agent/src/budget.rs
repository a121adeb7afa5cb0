//! Chooses what of a page fits a budget, for a reader that can't take all of it.
//!
//! Only the listing is cut. The observation stays whole, so whatever is left out can be acted on.

mod relevance;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use surefoot_domain::observation::{ContainerId, ContainerKind, Observation, TextKind};

use self::relevance::Relevance;

/// In CSS pixels. An observation doesn't know its viewport, and this is the usual one.
const SCREEN_HEIGHT: f32 = 800.0;
/// A list with more rows than this is data, which gives way to the page's own controls around it.
const LONG_LIST: usize = 30;

/// An index into an observation's `controls` or `texts`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Control(usize),
    Line(usize),
}

/// The indices are in reading order.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Selection {
    pub controls: Vec<usize>,
    pub lines: Vec<usize>,
    pub omitted_controls: usize,
    pub omitted_lines: usize,
}

impl Selection {
    /// Such as `left out: 9950 of 10000 controls`; `None` when all of the page fits.
    pub fn omission(&self) -> Option<String> {
        let share = |omitted: usize, kept: &[usize], what: &str| {
            (omitted > 0).then(|| format!("{omitted} of {} {what}", omitted + kept.len()))
        };
        let controls = share(self.omitted_controls, &self.controls, "controls");
        let lines = share(self.omitted_lines, &self.lines, "lines of text");
        let shares: Vec<_> = controls.into_iter().chain(lines).collect();
        (!shares.is_empty()).then(|| format!("left out: {}", shares.join(" and ")))
    }
}

/// The parts that matter most to `step`, which may be empty, whose costs add up to at most `budget`.
pub fn select(
    seen: &Observation,
    step: &str,
    budget: usize,
    cost: impl Fn(Part) -> usize,
) -> Selection {
    let controls = (0..seen.controls.len()).map(Part::Control);
    let mut parts: Vec<_> = controls.chain((0..seen.texts.len()).map(Part::Line)).collect();
    let fits = parts.iter().try_fold(budget, |left, part| left.checked_sub(cost(*part))).is_some();
    if !fits {
        let ranking = Ranking::new(seen, step);
        parts.sort_by_cached_key(|part| ranking.rank(*part));
    }
    let (mut selection, mut left) = (Selection::default(), budget);
    for part in parts {
        let rest = left.checked_sub(cost(part));
        left = rest.unwrap_or(left);
        match (part, rest) {
            (Part::Control(index), Some(_)) => selection.controls.push(index),
            (Part::Line(index), Some(_)) => selection.lines.push(index),
            (Part::Control(_), None) => selection.omitted_controls += 1,
            (Part::Line(_), None) => selection.omitted_lines += 1,
        }
    }
    selection.controls.sort_unstable();
    selection.lines.sort_unstable();
    selection
}

/// The least comes first, field by field.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_shut_out: bool,
    can_wait: bool,
    relevance: Reverse<u32>,
    is_outside_layers: bool,
    is_off_screen: bool,
    is_in_long_list: bool,
    distance: u32,
    line: u32,
}

struct Ranking<'a> {
    seen: &'a Observation,
    relevance: Relevance<'a>,
    /// For each line, how far down the page it is.
    depths: Vec<f32>,
    /// For each container: it is, or is in, a row of a long list.
    is_listed: Vec<bool>,
    has_modal: bool,
}

impl<'a> Ranking<'a> {
    fn new(seen: &'a Observation, step: &str) -> Self {
        Self {
            seen,
            relevance: Relevance::new(seen, step),
            depths: depths_of_lines(seen),
            is_listed: in_long_lists(seen),
            has_modal: seen.containers.iter().any(|container| container.modal),
        }
    }

    fn rank(&self, part: Part) -> Rank {
        let (container, line, depth, is_pressing, is_shut_out) = match part {
            Part::Control(index) => {
                let it = &self.seen.controls[index];
                (it.container, it.line, it.rect.y, it.focused || it.invalid.is_some(), it.inert)
            }
            Part::Line(index) => {
                let it = &self.seen.texts[index];
                let is_message = matches!(it.kind, TextKind::Alert | TextKind::Status);
                let is_behind = self.has_modal
                    && !is_message
                    && !self.seen.ancestry(it.container).any(|(_, around)| around.modal);
                (it.container, index as u32, self.depths[index], is_message, is_behind)
            }
        };
        let is_in_long_list = container.is_some_and(|id| self.is_listed[id.0 as usize]);
        let mut around = self.seen.ancestry(container);
        let below = depth - self.seen.scroll.top;
        Rank {
            is_shut_out,
            // A status in each of a thousand rows is no news.
            can_wait: !is_pressing || is_in_long_list,
            relevance: Reverse(self.relevance.of(part)),
            is_outside_layers: !around.any(|(_, it)| it.kind == ContainerKind::Dialog),
            is_off_screen: !(0.0..SCREEN_HEIGHT).contains(&below),
            is_in_long_list,
            // What has been scrolled past comes after all that lies ahead.
            distance: if below < 0.0 { u32::MAX / 2 + -below as u32 } else { below as u32 },
            line,
        }
    }
}

/// A line has no box of its own, so it takes that of the next control, or its share of the page.
fn depths_of_lines(seen: &Observation) -> Vec<f32> {
    let height = seen.scroll.max + SCREEN_HEIGHT;
    let mut controls = seen.controls.iter().peekable();
    let depth = |line: usize| {
        while controls.next_if(|control| (control.line as usize) < line).is_some() {}
        let near = controls.peek().filter(|control| control.line as usize - line < LONG_LIST);
        near.map_or(height * line as f32 / seen.texts.len() as f32, |control| control.rect.y)
    };
    (0..seen.texts.len()).map(depth).collect()
}

fn in_long_lists(seen: &Observation) -> Vec<bool> {
    let slot = |parent: Option<ContainerId>| parent.map_or(0, |id| id.0 as usize + 1);
    let mut rows = vec![0; seen.containers.len() + 1];
    for container in seen.containers.iter().filter(|it| is_record(it.kind)) {
        rows[slot(container.parent)] += 1;
    }
    let mut is_listed: Vec<bool> = Vec::with_capacity(seen.containers.len());
    for container in &seen.containers {
        let inherits = container.parent.is_some_and(|id| is_listed[id.0 as usize]);
        let is_row = is_record(container.kind) && rows[slot(container.parent)] > LONG_LIST;
        is_listed.push(inherits || is_row);
    }
    is_listed
}

fn is_record(kind: ContainerKind) -> bool {
    matches!(kind, ContainerKind::Row | ContainerKind::Card)
}
