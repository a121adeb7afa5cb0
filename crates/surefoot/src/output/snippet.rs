//! Messages in the manner of a compiler: a title, the line that is meant, and notes under it.

use annotate_snippets::renderer::Renderer;
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Snippet};
use surefoot_domain::location::Location;
use surefoot_domain::scenario::Diagnostic;

use super::style::{inert, inert_line};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Error,
    Warning,
}

pub struct Message<'a> {
    pub tone: Tone,
    /// The word before the title, such as `error` or `blocked`.
    pub label: &'a str,
    pub title: String,
    pub location: Option<&'a Location>,
    /// Each with its name, such as `expected` or `help`.
    pub notes: Vec<(&'a str, String)>,
}

impl Message<'_> {
    pub fn render(&self) -> String {
        let level = match self.tone {
            Tone::Error => Level::ERROR,
            Tone::Warning => Level::WARNING,
        };
        let mut group =
            Group::with_title(level.with_name(self.label).primary_title(inert(&self.title)));
        if let Some(location) = self.location.filter(|location| !location.file.is_empty()) {
            group = point_at(group, location);
        }
        let notes =
            self.notes.iter().map(|(name, text)| Level::NOTE.with_name(*name).message(inert(text)));
        Renderer::styled().render(&[group.elements(notes)])
    }
}

/// For a mistake that is in no file.
pub fn error(cause: &str, fix: Option<&str>) -> String {
    let titled = |level: Level<'static>, text| {
        Renderer::styled().render(&[Group::with_title(level.primary_title(inert(text)))])
    };
    let help = fix.map(|fix| format!("\n {}", titled(Level::HELP, fix)));
    titled(Level::ERROR, cause) + &help.unwrap_or_default()
}

pub fn warning(title: &str) -> String {
    Message {
        tone: Tone::Warning,
        label: "warning",
        title: title.to_owned(),
        location: None,
        notes: Vec::new(),
    }
    .render()
}

pub fn invalid(diagnostic: &Diagnostic) -> String {
    diagnose(Tone::Error, "error", diagnostic)
}

pub fn suspect(diagnostic: &Diagnostic) -> String {
    diagnose(Tone::Warning, "warning", diagnostic)
}

fn diagnose(tone: Tone, label: &str, diagnostic: &Diagnostic) -> String {
    let Diagnostic { location, cause, fix } = diagnostic;
    Message {
        tone,
        label,
        title: cause.to_owned(),
        location: Some(location),
        notes: vec![("help", fix.clone())],
    }
    .render()
}

fn point_at<'a>(group: Group<'a>, location: &Location) -> Group<'a> {
    let file = inert_line(&location.file);
    if location.line == 0 {
        return group.element(Origin::path(file));
    }
    let before: String =
        location.source_line.chars().take(location.column.saturating_sub(1) as usize).collect();
    let line = inert(location.source_line.trim_end());
    let span = inert(&before).len().min(line.len())..line.len();
    let snippet = Snippet::source(line).line_start(location.line as usize).path(file);
    group.element(snippet.annotation(AnnotationKind::Primary.span(span)))
}
