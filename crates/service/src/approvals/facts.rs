//! What an approval rests on, and whether the page still says so.
//!
//! Where it is unsure whether a change matters, it does: a void approval costs a second question.

#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use regex::Regex;
use surefoot_browser::Page;
use surefoot_domain::observation::{
    ContainerId, ContainerKind, Control, ControlId, FieldValue, Observation, TextBlock, TextKind,
};
use surefoot_domain::redact::MASK;
use surefoot_domain::request::Request;
use surefoot_domain::text::shorten;

static FIRM: LazyLock<Regex> = LazyLock::new(|| regex(include_str!("facts/firm.regex")));
static AGE: LazyLock<Regex> = LazyLock::new(|| regex(include_str!("facts/age.regex")));
static PRIVATE: LazyLock<Regex> = LazyLock::new(|| regex(include_str!("facts/private.regex")));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| regex(r"\d+"));

/// In blocks of text, before the control and after it.
const REACH: usize = 40;
const MOST_SHOWN: usize = 30;
const LONGEST_SHOWN: usize = 300;
const LONGEST_BODY: usize = 1000;
const MOST_CELLS: usize = 12;
/// In CSS pixels.
const LOW_SCREEN: f32 = 600.0;
/// A line whose numbers change this often more within the limit is a clock or a countdown.
const TICKS: usize = 2;
const TICK_LIMIT: Duration = Duration::from_secs(4);
const TICK_PAUSE: Duration = Duration::from_millis(150);

pub struct Facts {
    /// The control may be outside the viewport.
    pub is_off_screen: bool,
    document: u64,
    url: String,
    control: Option<ControlId>,
    lines: Vec<Line>,
}

struct Line {
    text: String,
    bond: Bond,
    distance: usize,
    /// Its words without their numbers, and how many lines before it have the same.
    shape: Shape,
}

type Shape = (String, usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Bond {
    /// An amount, an address, a field's value, a dialog's message.
    Firm,
    /// In the control's own form, dialog, row or section.
    Own,
    /// It may go, as a toast does, but may not come or change.
    Near,
    Far,
}

impl Facts {
    /// With no `target`, as for a key, they are those of what has the focus.
    pub fn of(seen: &Observation, target: Option<ControlId>) -> Self {
        let focused = || seen.controls.iter().find(|control| control.focused);
        Self::around(seen, target.and_then(|id| seen.control(id)).or_else(focused))
    }

    fn around(seen: &Observation, control: Option<&Control>) -> Self {
        let at = control.map_or(0, |control| control.line as usize);
        let own = control.and_then(|control| own_container(seen, control));
        let is_in = |inner, outer| seen.ancestry(inner).any(|(id, _)| Some(id) == outer);
        let mut found = Vec::new();
        if let Some(dialog) = &seen.dialog {
            found.push((0, format!("dialog: {}", dialog.message), Bond::Firm));
        }
        let mut index = 0;
        for blocks in seen.texts.chunk_by(|a, b| belong_together(seen, a, b)) {
            let texts: Vec<_> = blocks.iter().map(|block| block.text.as_str()).collect();
            let (text, first) = (texts.join(" | "), &blocks[0]);
            let is_notice = matches!(first.kind, TextKind::Alert | TextKind::Status);
            let bond = if FIRM.is_match(&text) {
                Bond::Firm
            } else if is_in(first.container, own) && !is_notice {
                Bond::Own
            } else if at.abs_diff(index) <= REACH && !is_navigation(seen, first.container) {
                Bond::Near
            } else {
                Bond::Far
            };
            found.push((index, text, bond));
            index += blocks.len();
        }
        for field in seen.controls.iter().filter(|field| !field.inert) {
            let line = field.line as usize;
            let is_near = at.abs_diff(line) <= REACH && !is_navigation(seen, field.container);
            let value = value(field).filter(|_| is_near || is_in(field.container, own));
            found.extend(value.map(|it| (line, format!("{}: {it}", field.label()), Bond::Firm)));
        }
        found.sort_by_key(|(index, ..)| *index);

        let mut alike = HashMap::new();
        let line = |(index, text, bond): (usize, String, Bond)| {
            let words = NUMBER.replace_all(&text, "#").into_owned();
            let count = *alike.entry(words.clone()).and_modify(|count| *count += 1).or_insert(0);
            Line { text, bond, distance: at.abs_diff(index), shape: (words, count) }
        };
        let on_screen = seen.scroll.top..seen.scroll.top + LOW_SCREEN;
        Self {
            is_off_screen: seen.scroll.max > 0.0
                && control.is_some_and(|it| !on_screen.contains(&it.rect.y)),
            document: seen.document,
            url: seen.url.clone(),
            control: control.map(|control| control.id),
            lines: found.into_iter().map(line).collect(),
        }
    }

    /// The weightiest, in reading order.
    pub fn shown(&self) -> Vec<String> {
        let mut lines: Vec<_> = self.lines.iter().enumerate().collect();
        lines.retain(|(_, line)| line.bond != Bond::Far);
        lines.sort_by_key(|(_, line)| (line.bond, line.distance));
        let more = lines.len().saturating_sub(MOST_SHOWN);
        lines.truncate(MOST_SHOWN);
        lines.sort_by_key(|(index, _)| *index);
        let shown = lines.iter().map(|(_, line)| shorten(&line.text, LONGEST_SHOWN));
        shown.chain((more > 0).then(|| format!("… and {more} more lines"))).collect()
    }

    /// What the page now says otherwise, if anything.
    pub async fn change(&self, page: &Page) -> Option<String> {
        let started = Instant::now();
        let mut ticks = Ticks::default();
        loop {
            let now = match page.observe().await {
                Ok(seen) => Self::around(&seen, self.control.and_then(|id| seen.control(id))),
                Err(error) => return Some(format!("the page could not be read again: {error}")),
            };
            ticks.count(&now);
            let change = self.difference(&now, |line| ticks.explain(line))?;
            let is_firm = self.difference(&now, |_| true).is_some();
            if is_firm || ticks.looks > TICKS && started.elapsed() > TICK_LIMIT {
                return Some(change);
            }
            tokio::time::sleep(TICK_PAUSE).await;
        }
    }

    /// A firm line counts, whatever `is_clock` says of it.
    fn difference(&self, now: &Self, is_clock: impl Fn(&Line) -> bool) -> Option<String> {
        if (self.document, &self.url) != (now.document, &now.url) {
            return Some(format!("the page was left or reloaded, and is now {}", now.url));
        }
        if self.control != now.control {
            return Some("the control is no longer on the page".to_owned());
        }
        let meaning = |line: &Line| AGE.replace_all(&line.text, "#").into_owned();
        let quoted = |line: &Line| format!("{:?}", shorten(&line.text, LONGEST_SHOWN));
        let counts = |line: &Line, loosest| {
            line.bond == Bond::Firm || line.bond <= loosest && !is_clock(line)
        };
        let [old, new] = [self, now].map(|facts| {
            facts.lines.iter().filter(|line| counts(line, Bond::Own)).collect::<Vec<_>>()
        });
        let same = old.iter().zip(&new).take_while(|(a, b)| meaning(a) == meaning(b)).count();
        match (old.get(same), new.get(same)) {
            (None, None) => {}
            (Some(old_line), Some(new_line)) if old.len() == new.len() => {
                return Some(format!("{} is now {}", quoted(old_line), quoted(new_line)));
            }
            (Some(gone), _) if old.len() > new.len() => {
                return Some(format!("{} is gone or has changed", quoted(gone)));
            }
            (_, come) => return come.map(|line| format!("{} has appeared", quoted(line))),
        }
        let mut known = HashMap::<_, usize>::new();
        self.lines.iter().for_each(|line| *known.entry(meaning(line)).or_default() += 1);
        let mut near = now.lines.iter().filter(|line| counts(line, Bond::Near));
        let come = near.find(|line| {
            let left = known.entry(meaning(line)).or_default();
            std::mem::replace(left, left.saturating_sub(1)) == 0
        });
        come.map(|line| format!("{} has appeared", quoted(line)))
    }
}

#[derive(Default)]
struct Ticks {
    /// The different texts that each line has had.
    texts: HashMap<Shape, HashSet<String>>,
    looks: usize,
}

impl Ticks {
    fn count(&mut self, facts: &Facts) {
        self.looks += 1;
        for line in facts.lines.iter().filter(|line| matches!(line.bond, Bond::Own | Bond::Near)) {
            self.texts.entry(line.shape.clone()).or_default().insert(line.text.clone());
        }
    }

    /// Whether it is a line that ticks, or the words of one whose clock had not started.
    fn explain(&self, line: &Line) -> bool {
        let mut ticking = self.texts.iter().filter(|(_, texts)| texts.len() > TICKS);
        ticking.any(|(shape, _)| {
            let label = shape.0.split('#').next().unwrap_or_default();
            *shape == line.shape || label.trim_end() == line.text
        })
    }
}

/// A write that is held back, with its body.
pub fn of_request(request: &Request) -> String {
    let body = request.body.as_deref().unwrap_or_default();
    let body = shorten(&PRIVATE.replace_all(body, format!("${{1}}{MASK}")), LONGEST_BODY);
    format!("{} {} {body}", request.method, shorten(&request.url, LONGEST_SHOWN))
        .trim_end()
        .to_owned()
}

fn own_container(seen: &Observation, control: &Control) -> Option<ContainerId> {
    use ContainerKind::{Card, Dialog, Row, Section};
    let nearest = |kinds: &[ContainerKind]| {
        let mut around = seen.ancestry(control.container);
        around
            .find(|(_, it)| kinds.contains(&it.kind) && it.end_line > it.first_line + 1)
            .map(|(id, _)| id)
    };
    nearest(&[Dialog]).or(control.form).or_else(|| nearest(&[Row, Card, Section]))
}

fn is_navigation(seen: &Observation, container: Option<ContainerId>) -> bool {
    seen.ancestry(container).any(|(_, around)| around.kind == ContainerKind::Navigation)
}

/// The cells of a row, or a term and what it stands for.
fn belong_together(seen: &Observation, first: &TextBlock, second: &TextBlock) -> bool {
    let is_row = first.container.and_then(|id| seen.container(id)).is_some_and(|around| {
        around.kind == ContainerKind::Row
            && (around.end_line - around.first_line) as usize <= MOST_CELLS
    });
    let is_defined = first.kind == TextKind::Term && second.kind == TextKind::Plain;
    first.container == second.container && (is_row || is_defined)
}

fn value(field: &Control) -> Option<String> {
    match (field.checked, &field.value) {
        (Some(checked), _) => Some(if checked { "on" } else { "off" }.to_owned()),
        (_, Some(FieldValue::Text(text))) if !text.is_empty() => Some(text.clone()),
        (_, Some(FieldValue::Secret { filled: true })) => Some(MASK.to_owned()),
        _ => None,
    }
}

fn regex(source: &str) -> Regex {
    Regex::new(source).expect("a valid regex")
}
