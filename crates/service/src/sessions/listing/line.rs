//! The wording of one line of a listing.

use std::fmt::{Arguments, Write};

use surefoot_domain::observation::{
    Container, ContainerKind, Control, FieldValue, Observation, TextBlock, TextKind,
};
use surefoot_domain::text::shorten;

use crate::sessions::numbers::{Numbers, record_name};

const BRIEF_TEXT: usize = 300;
const BRIEF_LABEL: usize = 120;
const BRIEF_OPTIONS: usize = 12;

pub fn put(out: &mut String, text: Arguments) {
    // Writing to a String can't fail.
    out.write_fmt(text).ok();
}

/// Page text in quotes, on one line, with nothing in it that a terminal would obey.
pub fn quoted(text: &str, limit: usize) -> String {
    let mut out = String::new();
    quote(&mut out, text, limit);
    out
}

fn quote(out: &mut String, text: &str, limit: usize) {
    let cut = (text.len() > limit).then(|| shorten(text, limit));
    out.push('"');
    for c in cut.as_deref().unwrap_or(text).chars() {
        let moves_text = matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        if matches!(c, '"' | '\\') || c.is_control() || moves_text {
            out.extend(c.escape_default());
        } else {
            out.push(c);
        }
    }
    out.push('"');
}

fn attribute(out: &mut String, name: &str, value: &str, limit: usize) {
    put(out, format_args!(" {name}="));
    quote(out, value, limit);
}

/// A control on its own, with its number and its row. That counts as showing it.
pub fn control_line(seen: &Observation, control: &Control, numbers: &mut Numbers) -> String {
    let mut out = format!("[{}] ", numbers.show(seen, control));
    write_control(&mut out, seen, control, true);
    if let Some(record) = record_name(seen, control) {
        attribute(&mut out, "in", record, BRIEF_LABEL);
    }
    out
}

pub fn write_control(out: &mut String, seen: &Observation, control: &Control, is_brief: bool) {
    let limit = if is_brief { BRIEF_LABEL } else { usize::MAX };
    out.push_str(control.role.as_str());
    out.push(' ');
    quote(out, control.label(), limit);
    let caption = &control.caption;
    if !caption.is_empty() && !control.label().contains(caption) {
        attribute(out, "caption", caption, BRIEF_LABEL);
    }
    // With no label, its place is all that ties it to a screenshot.
    if control.label().is_empty() {
        put(out, format_args!(" at={:.0},{:.0}", control.rect.x, control.rect.y));
    }
    let is_telling = |kind: &&str| {
        !matches!(*kind, "text" | "select" | "submit" | "button" | "search" | "number" | "range")
            && *kind != control.role.as_str()
    };
    if let Some(kind) = control.input_type.as_deref().filter(is_telling) {
        put(out, format_args!(" type={}", kind.escape_default()));
    }
    match &control.value {
        Some(FieldValue::Text(value)) if !value.is_empty() => attribute(out, "value", value, limit),
        Some(FieldValue::Secret { filled: true }) => out.push_str(" filled"),
        _ => {}
    }
    if control.value.is_some()
        && !control.description.is_empty()
        && control.description != control.label()
    {
        attribute(out, "hint", &control.description, BRIEF_LABEL);
    }
    if let Some(range) = control.range {
        put(out, format_args!(" range={}..{}", range.min, range.max));
    }
    for state in states(control) {
        out.push(' ');
        out.push_str(state);
    }
    if let Some(reason) = &control.invalid {
        attribute(out, "invalid", reason, BRIEF_LABEL);
    }
    // Where a link leads is only worth its tokens when nothing else says so.
    if let Some(href) = control.href.as_ref().filter(|_| control.name.is_empty()) {
        let origin_end = seen.url.match_indices('/').nth(2).map_or(0, |(at, _)| at);
        let path = href.strip_prefix(&seen.url[..origin_end]).filter(|path| path.starts_with('/'));
        attribute(out, "href", path.unwrap_or(href), BRIEF_LABEL);
    }
    write_options(out, control, if is_brief { BRIEF_OPTIONS } else { usize::MAX });
}

pub fn states(control: &Control) -> impl Iterator<Item = &'static str> {
    let states = [
        ("checked", control.checked == Some(true)),
        ("unchecked", control.checked == Some(false)),
        ("expanded", control.expanded == Some(true)),
        ("collapsed", control.expanded == Some(false)),
        ("selected", control.selected),
        ("disabled", control.disabled),
        ("read-only", control.read_only),
        ("required", control.required),
        ("multiple", control.multiple),
        ("draggable", control.draggable),
        ("focused", control.focused),
        ("inert", control.inert),
    ];
    states.into_iter().filter_map(|(state, holds)| holds.then_some(state))
}

fn write_options(out: &mut String, control: &Control, most: usize) {
    for (index, option) in control.options.iter().take(most).enumerate() {
        out.push_str(if index == 0 { " options=" } else { "," });
        quote(out, &option.label, BRIEF_LABEL);
    }
    if control.options.len() > most {
        put(out, format_args!(" and {} more", control.options.len() - most));
    }
}

pub fn write_text(out: &mut String, text: &TextBlock, is_brief: bool) {
    out.push_str(match text.kind {
        TextKind::Plain | TextKind::Term => "",
        TextKind::Heading => "heading ",
        TextKind::Alert => "alert ",
        TextKind::Status => "status ",
    });
    quote(out, &text.text, if is_brief { BRIEF_TEXT } else { usize::MAX });
}

pub fn write_container(out: &mut String, container: &Container, title: &str) {
    out.push_str(match container.kind {
        ContainerKind::Row => "row",
        ContainerKind::Card => "card",
        ContainerKind::Section => "section",
        ContainerKind::Form => "form",
        ContainerKind::Dialog => "dialog",
        ContainerKind::Menu => "menu",
        ContainerKind::List => "list",
        ContainerKind::Navigation => "navigation",
        ContainerKind::Pane => "pane",
        ContainerKind::Frame => "frame",
    });
    if !title.is_empty() {
        out.push(' ');
        quote(out, title, BRIEF_TEXT);
    }
    if container.modal {
        out.push_str(" modal");
    }
    if let Some(scroll) = container.scroll {
        put(out, format_args!(" scroll={:.0}/{:.0}", scroll.top, scroll.max));
    }
}
