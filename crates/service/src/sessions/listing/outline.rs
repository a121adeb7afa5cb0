//! Puts a page's controls and text in one reading order, without saying anything twice.

use surefoot_domain::observation::{
    Container, ContainerId, ContainerKind, Control, ControlId, Observation, TextBlock, TextKind,
};

use super::line;

/// A row's own text goes on the row's line until that holds this many bytes.
const RECORD_TEXT: usize = 240;

#[derive(Clone, Copy)]
pub enum Item<'a> {
    Control(&'a Control),
    Text(&'a TextBlock),
    /// A row or a card, whose own line holds its text.
    Record(ContainerId),
}

pub struct Outline<'a> {
    pub seen: &'a Observation,
    pub items: Vec<Item<'a>>,
    /// By container: the text that stands on a row's or a card's own line.
    summaries: Vec<String>,
    is_brief: bool,
    has_draggables: bool,
}

impl<'a> Outline<'a> {
    /// `is_brief` cuts long text and long lists of options.
    pub fn of(seen: &'a Observation, is_brief: bool) -> Self {
        let mut outline = Self {
            seen,
            items: Vec::with_capacity(seen.controls.len() + seen.containers.len()),
            summaries: vec![String::new(); seen.containers.len()],
            is_brief,
            has_draggables: seen.controls.iter().any(|control| control.draggable),
        };
        let mut rest = &seen.controls[..];
        let mut previous: &[Control] = &[];
        for (index, text) in seen.texts.iter().enumerate() {
            let (here, later) = rest.split_at(count_up_to(rest, index));
            let next = &later[..count_up_to(later, index + 1)];
            let is_in_line = |control: &Control| {
                !control.name.is_empty()
                    && control.value.is_none()
                    && text.text.contains(&control.name)
            };
            let (before, within) =
                here.split_at(here.iter().position(is_in_line).unwrap_or(here.len()));
            outline.items.extend(before.iter().map(Item::Control));
            let labels_field = |field: &Control| {
                (field.value.is_some() || field.checked.is_some()) && field.label() == text.text
            };
            let neighbours = [previous.last(), here.last(), next.first()];
            if !is_only_labels(&text.text, here)
                && !neighbours.into_iter().flatten().any(labels_field)
            {
                outline.add_text(text);
            }
            outline.items.extend(within.iter().map(Item::Control));
            (previous, rest) = (here, later);
        }
        outline.items.extend(rest.iter().map(Item::Control));
        outline
    }

    fn add_text(&mut self, text: &'a TextBlock) {
        let Some((id, container)) = self.seen.ancestry(text.container).next() else {
            return self.items.push(Item::Text(text));
        };
        let summary = &mut self.summaries[id.0 as usize];
        let is_notice = matches!(text.kind, TextKind::Alert | TextKind::Status);
        if is_record(container) && !is_notice && summary.len() + text.text.len() <= RECORD_TEXT {
            if summary.is_empty() {
                self.items.push(Item::Record(id));
            } else {
                summary.push_str(" | ");
            }
            summary.push_str(&text.text);
        } else if text.text == container.label && !is_notice && !is_record(container) {
            self.items.push(Item::Record(id));
        } else {
            self.items.push(Item::Text(text));
        }
    }

    pub fn innermost(&self, item: &Item) -> Option<ContainerId> {
        match item {
            Item::Control(control) => control.container,
            Item::Text(text) => text.container,
            Item::Record(id) => Some(*id),
        }
    }

    /// The containers around `item` that get a line, from the outside in.
    pub fn path(&self, item: &Item, path: &mut Vec<ContainerId>) {
        let around = self.seen.ancestry(self.innermost(item));
        path.clear();
        path.extend(around.filter(|(id, it)| self.has_line(*id, it)).map(|(id, _)| id));
        path.reverse();
    }

    fn has_line(&self, id: ContainerId, container: &Container) -> bool {
        !self.title(id).is_empty()
            || self.handle(id).is_some()
            || match container.kind {
                ContainerKind::Row => container.end_line > container.first_line + 1,
                ContainerKind::Section | ContainerKind::List | ContainerKind::Pane => false,
                _ => true,
            }
    }

    /// What stands in quotes on a container's line.
    pub fn title(&self, id: ContainerId) -> &str {
        match &self.summaries[id.0 as usize] {
            summary if summary.is_empty() => &self.seen.containers[id.0 as usize].label,
            summary => summary,
        }
    }

    /// Only a container that can be scrolled, or dropped on, is worth a number.
    pub fn handle(&self, id: ContainerId) -> Option<ControlId> {
        let container = self.seen.container(id)?;
        let takes_drops = self.has_draggables && container.kind != ContainerKind::Row;
        (container.scroll.is_some() || takes_drops).then_some(container.handle)
    }

    pub fn write_container(&self, out: &mut String, id: ContainerId) {
        line::write_container(out, &self.seen.containers[id.0 as usize], self.title(id));
    }

    pub fn write_item(&self, out: &mut String, item: &Item) {
        match item {
            Item::Control(control) => line::write_control(out, self.seen, control, self.is_brief),
            Item::Text(text) => line::write_text(out, text, self.is_brief),
            Item::Record(_) => {}
        }
    }
}

pub fn is_record(container: &Container) -> bool {
    matches!(container.kind, ContainerKind::Row | ContainerKind::Card)
}

/// How many of the first `controls` stand in or before that line.
fn count_up_to(controls: &[Control], line: usize) -> usize {
    controls.iter().take_while(|control| control.line as usize <= line).count()
}

/// Whether `text` holds nothing but the labels of `controls`, and signs between them.
fn is_only_labels(text: &str, controls: &[Control]) -> bool {
    let is_sign = |c: char| !c.is_alphanumeric();
    let mut rest = text;
    for control in controls {
        let labels =
            [&control.name, &control.caption].map(|label| label.trim_start_matches(is_sign));
        let trimmed = rest.trim_start_matches(is_sign);
        let after = labels.iter().filter_map(|label| trimmed.strip_prefix(label));
        rest = after.min_by_key(|after| after.len()).unwrap_or(rest);
    }
    !controls.is_empty() && rest.chars().all(is_sign)
}
