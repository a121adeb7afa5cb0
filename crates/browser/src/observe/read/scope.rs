//! Finds the parts of a page that a scope names.

use surefoot_domain::check::Scope;
use surefoot_domain::observation::ContainerKind;
use surefoot_domain::text::{comparable, contains_whole};

use super::document::{Area, Container, Document, Match};
use super::{Count, ReadError};

/// A part that a scope may mean. An exact one is preferred to any that isn't.
struct Candidate<'a> {
    area: Area<'a>,
    is_exact: bool,
}

pub(super) fn find_one<'a>(
    document: &'a Document,
    scope: Option<&Scope>,
) -> Result<Area<'a>, ReadError> {
    let Some(scope) = scope else { return Ok(document.whole()) };
    let mut found = candidates(document.whole(), scope);
    if found.iter().any(|candidate| candidate.is_exact) {
        found.retain(|candidate| candidate.is_exact);
    }
    match &found[..] {
        [] => Err(ReadError::NoMatch),
        [only] => Ok(only.area),
        several => Err(ReadError::Ambiguous { matches: several.len() }),
    }
}

pub(super) fn count(within: Area, of: &Scope) -> Count {
    let counts = |candidate: &&Candidate| candidate.is_exact || !matches!(of, Scope::Css(_));
    let matches = candidates(within, of).iter().filter(counts).count();
    Count { matches, complete: within.is_complete() }
}

fn candidates<'a>(within: Area<'a>, scope: &Scope) -> Vec<Candidate<'a>> {
    let in_area = |area| match scope {
        Scope::Row(text) => rows(area, text),
        Scope::Region(label) => regions(area, label),
        Scope::Css(selector) => elements(area, selector),
    };
    within.with_frames().into_iter().flat_map(in_area).collect()
}

fn containers(within: Area<'_>) -> impl Iterator<Item = (&Container, Area<'_>)> {
    let inside = within.document.containers.iter().filter(move |it| within.span.holds(it.span));
    inside.map(move |it| (it, Area { document: within.document, span: it.span, matched: None }))
}

/// The innermost rows that show the text. It is exact in one where it makes up a whole cell or line.
fn rows<'a>(within: Area<'a>, text: &str) -> Vec<Candidate<'a>> {
    let wanted = comparable(text);
    let mut found: Vec<Candidate> = Vec::new();
    for (container, area) in containers(within) {
        if !matches!(container.kind, ContainerKind::Row | ContainerKind::Card) {
            continue;
        }
        let (mut written, mut shown) = (Vec::new(), Vec::new());
        area.each_line(&mut |as_written, as_shown| {
            written.push(as_written);
            shown.push(as_shown);
        });
        let shows = |lines: &[&str]| contains_whole(&lines.join("\n"), text);
        if shows(&written) || (shown != written && shows(&shown)) {
            found.pop_if(|outer| outer.area.holds(area));
            let is_exact = written.iter().chain(&shown).any(|line| comparable(line) == wanted);
            found.push(Candidate { area, is_exact });
        }
    }
    found
}

/// The parts with that heading or label, in any case, since CSS often changes a heading's.
fn regions<'a>(within: Area<'a>, label: &str) -> Vec<Candidate<'a>> {
    let plain = |text: &str| comparable(text).trim_end_matches(':').to_lowercase();
    let wanted = plain(label);
    let mut found: Vec<Candidate> = Vec::new();
    for (container, area) in containers(within) {
        let names = [plain(&container.label), plain(&container.heading)];
        if !names.iter().any(|name| !name.is_empty() && contains_whole(name, &wanted)) {
            continue;
        }
        let is_exact = names.contains(&wanted);
        // A section, and the form or table in it that repeats its name, are one region.
        let repeats = found.last().is_some_and(|it| it.area.holds(area) && it.is_exact == is_exact);
        if !repeats {
            found.push(Candidate { area, is_exact });
        }
    }
    found
}

/// An element that takes up no room, such as an empty list, can be read but isn't counted.
fn elements<'a>(within: Area<'a>, selector: &str) -> Vec<Candidate<'a>> {
    let document = within.document;
    let matches = document.matches.iter().filter(|found| {
        let is_scope_itself = within.matched.is_some() && found.span.holds(within.span);
        found.selector == selector && within.span.holds(found.span) && !is_scope_itself
    });
    let area = |found: &'a Match| Area { document, span: found.span, matched: Some(found) };
    matches.map(|found| Candidate { area: area(found), is_exact: found.has_area }).collect()
}
