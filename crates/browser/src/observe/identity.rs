//! Notices a target that changed between an older observation and the latest one.
//!
//! The page script checks the time since the latest, and knows of no other.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use surefoot_domain::observation::{ContainerId, ContainerKind, ControlId, Observation};

use crate::Page;

/// Text that changes by itself. The page script has the same pattern.
static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[0-9]:[0-9]{2}:[0-9]{2}|[0-9] ?(?:s|secs?|seconds?)(?-u:\b)")
        .expect("a valid pattern")
});

/// What each control, and each line of text in a row, stood for.
pub(super) struct Identities {
    controls: HashMap<ControlId, (String, Option<usize>)>,
    lines: Vec<(ControlId, usize)>,
    /// By container.
    subjects: Vec<String>,
}

impl Identities {
    pub fn of(seen: &Observation) -> Self {
        let controls = seen.controls.iter();
        let lines = seen.texts.iter();
        Self {
            controls: controls
                .map(|it| (it.id, (it.to_string(), row_of(seen, it.container))))
                .collect(),
            lines: lines.filter_map(|it| Some((it.handle, row_of(seen, it.container)?))).collect(),
            subjects: (0..seen.containers.len()).map(|row| subject_of(seen, row)).collect(),
        }
    }
}

fn row_of(seen: &Observation, container: Option<ContainerId>) -> Option<usize> {
    let is_row = |kind| matches!(kind, ContainerKind::Row | ContainerKind::Card);
    seen.ancestry(container).find(|(_, it)| is_row(it.kind)).map(|(id, _)| id.0 as usize)
}

/// The first words of a row, which say what it stands for.
fn subject_of(seen: &Observation, row: usize) -> String {
    let lines = seen.containers.get(row).map(|it| it.first_line as usize..it.end_line as usize);
    let lines = lines.and_then(|lines| seen.texts.get(lines)).unwrap_or_default();
    let steady = lines.iter().map(|line| line.text.as_str()).filter(|text| !CLOCK.is_match(text));
    steady.take(2).collect::<Vec<_>>().join(" ")
}

/// What the target was when last observed, if that is not what it is in `seen`.
pub(crate) fn change_since(page: &Page, seen: &Observation, id: ControlId) -> Option<String> {
    let latest = page.inner.sight.identities()?;
    let (container, row_now) = match seen.control(id) {
        Some(control) => {
            let (now, row) = latest.controls.get(&id)?;
            if *now != control.to_string() {
                return Some(now.clone());
            }
            (control.container, (*row)?)
        }
        None => {
            let line = seen.texts.iter().find(|line| line.handle == id)?;
            (line.container, latest.lines.iter().find(|(handle, _)| *handle == id)?.1)
        }
    };
    let now = latest.subjects.get(row_now)?;
    let was = subject_of(seen, row_of(seen, container)?);
    (!is_same_subject(&was, now)).then(|| format!("in the row {now:?}"))
}

/// A row may gain a line, such as an error, and still be the same.
fn is_same_subject(was: &str, now: &str) -> bool {
    now.strip_prefix(was)
        .is_some_and(|more| was.is_empty() || more.is_empty() || more.starts_with(' '))
}
