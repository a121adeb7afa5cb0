//! Which items of an outline are wanted, as their indices, most wanted first.

use std::cmp::Reverse;
use std::collections::HashSet;

use surefoot_domain::observation::{ContainerKind, Control, ControlId, FieldValue, TextKind};
use surefoot_domain::text::{comparable, contains_whole};

use super::outline::{Item, Outline, is_record};

/// Words to look for, in any case and order.
pub struct Query {
    phrase: String,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// Each word is somewhere in it or around it, perhaps inside another.
    Loose,
    WordsAround,
    PhraseAround,
    Phrase,
    Exact,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    /// An open dialog, an alert or the focused control.
    Pressing,
    OnScreen,
    /// What stands outside every list, such as the Save button under a long table.
    Singular,
    Elsewhere,
    Inert,
}

impl Query {
    pub fn new(text: &str) -> Self {
        Self { phrase: fold(text) }
    }

    pub fn matches(&self, control: &Control) -> bool {
        self.fit(control.label(), &details(control), "").is_some()
    }

    fn fit(&self, label: &str, details: &str, around: &str) -> Option<Fit> {
        let label = fold(label);
        let everything = format!("{label} {} {around}", fold(details));
        let words = || self.phrase.split(' ');
        if !words().all(|word| everything.contains(word)) {
            return None;
        }
        Some(if label == self.phrase {
            Fit::Exact
        } else if contains_whole(&label, &self.phrase) {
            Fit::Phrase
        } else if contains_whole(&everything, &self.phrase) {
            Fit::PhraseAround
        } else if words().all(|word| contains_whole(&everything, word)) {
            Fit::WordsAround
        } else {
            Fit::Loose
        })
    }
}

fn fold(text: &str) -> String {
    comparable(text).to_lowercase()
}

fn details(control: &Control) -> String {
    let value = match &control.value {
        Some(FieldValue::Text(value)) => value,
        _ => "",
    };
    let own = [&control.caption, &control.description, value, control.role.as_str()];
    let options = control.options.iter().map(|option| option.label.as_str());
    own.into_iter().chain(options).collect::<Vec<_>>().join(" ")
}

pub fn matching(outline: &Outline, query: &Query) -> Vec<usize> {
    let seen = outline.seen;
    // The row's whole text, which holds the names of its links too, or else the nearest title.
    let around = |item: &Item| {
        let ancestry = || seen.ancestry(outline.innermost(item));
        match ancestry().find(|(_, container)| is_record(container)) {
            Some((_, record)) => {
                let lines = seen.texts.get(record.first_line as usize..record.end_line as usize);
                let lines = lines.into_iter().flatten().take(24).map(|line| line.text.as_str());
                fold(&lines.collect::<Vec<_>>().join(" "))
            }
            None => {
                let mut titles = ancestry().map(|(id, _)| outline.title(id));
                fold(titles.find(|title| !title.is_empty()).unwrap_or_default())
            }
        }
    };
    let fit = |item: &Item| match item {
        Item::Control(control) => query.fit(control.label(), &details(control), &around(item)),
        Item::Text(text) => query.fit(&text.text, "", ""),
        Item::Record(id) => query.fit("", outline.title(*id), ""),
    };
    let fits = outline.items.iter().enumerate();
    let mut found: Vec<_> = fits.filter_map(|(at, item)| Some((Reverse(fit(item)?), at))).collect();
    found.sort_unstable();
    found.into_iter().map(|(_, index)| index).collect()
}

pub fn these(outline: &Outline, controls: &[ControlId]) -> Vec<usize> {
    let wanted: HashSet<_> = controls.iter().collect();
    let is_wanted = |item: &Item| matches!(item, Item::Control(it) if wanted.contains(&it.id));
    (0..outline.items.len()).filter(|index| is_wanted(&outline.items[*index])).collect()
}

pub fn nearby(outline: &Outline, screen_height: f32) -> Vec<usize> {
    /// Singular controls off the screen may not crowd out everything else.
    const MOST_SINGULAR: usize = 40;
    let seen = outline.seen;
    let (top, bottom) = (seen.scroll.top, seen.scroll.top + screen_height);
    let has_modal = seen.containers.iter().any(|container| container.modal);
    // Text has no position, and a frame's are its own: both borrow the last that is known.
    let mut y = 0.0;
    let mut ranked = Vec::with_capacity(outline.items.len());
    for (index, item) in outline.items.iter().enumerate() {
        let is_in = |kind| seen.ancestry(outline.innermost(item)).any(|(_, it)| it.kind == kind);
        let (control, kind) = match item {
            Item::Control(control) => (Some(control), None),
            Item::Text(text) => (None, Some(text.kind)),
            Item::Record(_) => (None, None),
        };
        if let Some(control) = control.filter(|_| !is_in(ContainerKind::Frame)) {
            y = control.rect.y;
        }
        let distance = (top - y).max(y - bottom).max(0.0) as u32;
        let is_notice = matches!(kind, Some(TextKind::Alert | TextKind::Status));
        let is_repeated = is_in(ContainerKind::Row) || is_in(ContainerKind::Card);
        let urgency = if control.is_some_and(|it| it.inert) {
            Urgency::Inert
        } else if is_in(ContainerKind::Dialog)
            || control.is_some_and(|it| it.focused)
            || is_notice && !is_repeated
        {
            Urgency::Pressing
        } else if has_modal && control.is_none() {
            Urgency::Inert
        } else if distance == 0 && control.is_some() {
            Urgency::OnScreen
        } else if control.is_some_and(|it| it.href.is_none()) && !is_repeated {
            Urgency::Singular
        } else {
            Urgency::Elsewhere
        };
        ranked.push((urgency, distance, index));
    }
    ranked.sort_unstable();
    let singular = ranked.iter_mut().filter(|(urgency, ..)| *urgency == Urgency::Singular);
    singular.skip(MOST_SINGULAR).for_each(|(urgency, ..)| *urgency = Urgency::Elsewhere);
    ranked.sort();
    ranked.into_iter().map(|(.., index)| index).collect()
}
