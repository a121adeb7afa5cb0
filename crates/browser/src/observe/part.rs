//! One frame's share of an observation: cleaned of secrets, then put in its place in its parent's.

use serde::Deserialize;
use surefoot_domain::observation::{
    Container, ContainerId, Control, ControlId, FieldValue, Observation, Scrollable, TextBlock,
    TextKind,
};
use surefoot_domain::redact::Redactor;

use super::hints;
use super::sight::Walked;

/// The page script's reply, not yet redacted.
#[derive(Deserialize)]
pub(super) struct Walk {
    title: String,
    scroll: Scrollable,
    controls: Vec<Control>,
    containers: Vec<Container>,
    texts: Vec<(String, TextKind, Option<ContainerId>, ControlId)>,
    pub frames: Vec<Slot>,
    may_hide_roots: bool,
    next_id: u32,
}

impl Walked for Walk {
    fn next_id(&self) -> u32 {
        self.next_id
    }

    fn may_hide_roots(&self) -> bool {
        self.may_hide_roots
    }
}

/// Where a child frame stands.
#[derive(Deserialize)]
pub(super) struct Slot {
    pub id: Option<String>,
    container: ContainerId,
    /// How many controls come before it.
    control: usize,
    /// The label of the field that the frame stands in for, as a rich-text editor's does.
    pub caption: String,
    inert: bool,
}

pub(super) struct Part {
    title: String,
    scroll: Scrollable,
    controls: Vec<Control>,
    containers: Vec<Container>,
    texts: Vec<TextBlock>,
}

pub(super) fn redact(text: &mut String, redactor: &Redactor) {
    if !redactor.is_empty() && !text.is_empty() {
        *text = redactor.redact(text);
    }
}

pub(super) fn clean_control(control: &mut Control, redactor: &Redactor) {
    let Control { name, caption, description, hints, href, invalid, options, .. } = control;
    let choices = options.iter_mut().flat_map(|option| [&mut option.label, &mut option.value]);
    let texts = [name, caption, description, hints].into_iter();
    for text in texts.chain(href).chain(invalid).chain(choices) {
        redact(text, redactor);
    }
    control.hints = hints::words(&control.hints);
    if matches!(&control.value, Some(FieldValue::Text(text)) if redactor.redact(text) != *text) {
        control.value = Some(FieldValue::Secret { filled: true });
    }
}

impl Part {
    pub fn new(walk: Walk, redactor: &Redactor) -> Self {
        let Walk { mut title, scroll, mut controls, mut containers, texts, .. } = walk;
        redact(&mut title, redactor);
        for control in &mut controls {
            clean_control(control, redactor);
        }
        for container in &mut containers {
            redact(&mut container.label, redactor);
            redact(&mut container.hints, redactor);
            container.hints = hints::words(&container.hints);
        }
        let block = |(mut text, kind, container, handle)| {
            redact(&mut text, redactor);
            TextBlock { text, kind, container, handle }
        };
        Self { title, scroll, controls, containers, texts: texts.into_iter().map(block).collect() }
    }

    pub fn into_observation(self, outline: Observation) -> Observation {
        let Self { title, scroll, controls, containers, texts } = self;
        Observation { title, scroll, controls, containers, texts, ..outline }
    }

    pub fn splice(&mut self, slot: &Slot, url: String, mut inner: Self) {
        let index = slot.container.0;
        let Some(frame) = self.containers.get_mut(index as usize) else { return };
        frame.label = url;
        frame.scroll = Some(inner.scroll).filter(|scroll| scroll.max > 0.0);
        let first_line = frame.first_line;
        let (lines, containers) = (inner.texts.len() as u32, inner.containers.len() as u32);

        let mut around = Some(slot.container);
        while let Some(container) = around.and_then(|id| self.containers.get_mut(id.0 as usize)) {
            container.end_line += lines;
            around = container.parent;
        }
        self.renumber(|id| {
            id.map(|id| ContainerId(id.0 + if id.0 > index { containers } else { 0 }))
        });
        self.move_down(lines, index as usize + 1, slot.control);

        inner.renumber(|id| Some(ContainerId(id.map_or(index, |id| id.0 + index + 1))));
        inner.move_down(first_line, 0, 0);
        for control in &mut inner.controls {
            control.inert |= slot.inert;
            if control.value.is_some() && control.caption.is_empty() {
                control.caption.clone_from(&slot.caption);
            }
        }
        insert(&mut self.containers, index as usize + 1, inner.containers);
        insert(&mut self.controls, slot.control, inner.controls);
        insert(&mut self.texts, first_line as usize, inner.texts);
    }

    fn renumber(&mut self, new: impl Fn(Option<ContainerId>) -> Option<ContainerId>) {
        for container in &mut self.containers {
            container.parent = new(container.parent);
        }
        for text in &mut self.texts {
            text.container = new(text.container);
        }
        for control in &mut self.controls {
            control.container = new(control.container);
            control.form = control.form.and_then(|form| new(Some(form)));
        }
    }

    fn move_down(&mut self, lines: u32, first_container: usize, first_control: usize) {
        for container in self.containers.iter_mut().skip(first_container) {
            container.first_line += lines;
            container.end_line += lines;
        }
        for control in self.controls.iter_mut().skip(first_control) {
            control.line += lines;
        }
    }
}

fn insert<T>(list: &mut Vec<T>, at: usize, items: Vec<T>) {
    let at = at.min(list.len());
    list.splice(at..at, items);
}
