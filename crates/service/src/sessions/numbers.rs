//! The numbers that a caller knows controls by. One is given when a control is first shown, and
//! never to another, so a number from an earlier page can't act on this one.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use parking_lot::Mutex;
use surefoot_domain::observation::{ContainerKind, Control, ControlId, Observation};

/// A clone gives the same numbers, now and later.
#[derive(Clone, Default)]
pub struct Numbers {
    given: Arc<Mutex<Given>>,
    hasher: RandomState,
}

#[derive(Default)]
struct Given {
    by_id: HashMap<ControlId, u32>,
    /// Number `n` is at `n - 1`, with a hash of how it looked when it was last shown.
    shown: Vec<(ControlId, u64)>,
}

impl Numbers {
    pub fn show(&mut self, seen: &Observation, control: &Control) -> u32 {
        self.given.lock().enter(control.id, self.look(seen, control))
    }

    /// For a pane or another part of the page that is no control.
    pub fn show_part(&mut self, handle: ControlId) -> u32 {
        let given = &mut *self.given.lock();
        given.by_id.get(&handle).copied().unwrap_or_else(|| given.enter(handle, 0))
    }

    pub fn id(&self, number: u32) -> Option<ControlId> {
        Some(self.given.lock().shown.get(number.checked_sub(1)? as usize)?.0)
    }

    /// Whether the caller knows it by another name, or in another row, as when a list reuses its
    /// elements. Later observations than the caller's have no say in that.
    pub fn is_outdated(&self, seen: &Observation, control: &Control) -> bool {
        let given = self.given.lock();
        let shown = given.by_id.get(&control.id).map(|number| given.shown[*number as usize - 1].1);
        shown.is_some_and(|look| look != self.look(seen, control))
    }

    fn look(&self, seen: &Observation, control: &Control) -> u64 {
        self.hasher.hash_one((control.role, control.label(), record_name(seen, control)))
    }
}

impl Given {
    fn enter(&mut self, id: ControlId, look: u64) -> u32 {
        let number = *self.by_id.entry(id).or_insert_with(|| {
            self.shown.push((id, look));
            self.shown.len() as u32
        });
        self.shown[number as usize - 1].1 = look;
        number
    }
}

/// The first line of the row or card around `control` that is not the control's own.
pub fn record_name<'a>(seen: &'a Observation, control: &Control) -> Option<&'a str> {
    let (_, record) = seen
        .ancestry(control.container)
        .find(|(_, around)| matches!(around.kind, ContainerKind::Row | ContainerKind::Card))?;
    let lines = seen.texts.get(record.first_line as usize..record.end_line as usize)?;
    lines.iter().map(|line| line.text.as_str()).find(|text| *text != control.label())
}
