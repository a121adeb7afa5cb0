//! What the page script read in one frame. Everything in it has a stamp, which grows in reading order.

use serde::Deserialize;
use surefoot_domain::observation::{ContainerKind, ControlId};
use surefoot_domain::redact::Redactor;

use crate::observe::part::redact;
use crate::observe::sight::Walked;

#[derive(Deserialize)]
pub(super) struct Document {
    /// A stamp, the text as written, and the text as shown if that differs.
    lines: Vec<(f64, String, Option<String>)>,
    controls: Vec<(f64, ControlId)>,
    pub containers: Vec<Container>,
    pub matches: Vec<Match>,
    /// Lists of which only a part is in the document.
    partial: Vec<Span>,
    is_loading: bool,
    pub frames: Vec<Slot>,
    may_hide_roots: bool,
    next_id: u32,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Span {
    start: f64,
    end: f64,
}

#[derive(Deserialize)]
pub(super) struct Container {
    pub kind: ContainerKind,
    pub label: String,
    pub heading: String,
    pub span: Span,
}

/// A visible element that a selector matches. It brings its own text, which may be part of a line.
#[derive(Deserialize)]
pub(super) struct Match {
    pub selector: String,
    pub has_area: bool,
    pub span: Span,
    written: String,
    shown: String,
}

#[derive(Deserialize)]
pub(super) struct Slot {
    pub id: Option<String>,
    pub has_source: bool,
    at: f64,
    #[serde(skip)]
    pub document: Option<Document>,
}

impl Walked for Document {
    fn next_id(&self) -> u32 {
        self.next_id
    }

    fn may_hide_roots(&self) -> bool {
        self.may_hide_roots
    }
}

impl Span {
    pub fn holds(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// The items within, of a list in reading order.
    fn of<T>(self, items: &[T], stamp: impl Fn(&T) -> f64) -> &[T] {
        let rest = &items[items.partition_point(|item| stamp(item) < self.start)..];
        &rest[..rest.partition_point(|item| stamp(item) <= self.end)]
    }
}

impl Document {
    pub fn redact(&mut self, redactor: &Redactor) {
        // A secret that CSS shows in capitals is no longer recognised, so such text stays as written.
        let redact_both = |written: &mut String, shown: Option<&mut String>| {
            let had_secret = !redactor.is_empty() && redactor.redact(written) != *written;
            redact(written, redactor);
            match shown {
                Some(shown) if had_secret => shown.clone_from(written),
                Some(shown) => redact(shown, redactor),
                None => {}
            }
        };
        for (_, written, shown) in &mut self.lines {
            redact_both(written, shown.as_mut());
        }
        for found in &mut self.matches {
            redact_both(&mut found.written, Some(&mut found.shown));
        }
    }

    pub fn whole(&self) -> Area<'_> {
        Area { document: self, span: Span { start: 0.0, end: f64::INFINITY }, matched: None }
    }
}

/// A part of one document, with the frames in it.
#[derive(Clone, Copy)]
pub(super) struct Area<'a> {
    pub document: &'a Document,
    pub span: Span,
    pub matched: Option<&'a Match>,
}

impl<'a> Area<'a> {
    fn slots(self) -> &'a [Slot] {
        self.span.of(&self.document.frames, |slot| slot.at)
    }

    /// Itself, and the whole of each frame within it, at any depth.
    pub fn with_frames(self) -> Vec<Self> {
        let frames = self.slots().iter().filter_map(|slot| slot.document.as_ref());
        std::iter::once(self).chain(frames.flat_map(|inner| inner.whole().with_frames())).collect()
    }

    pub fn holds(self, other: Self) -> bool {
        std::ptr::eq(self.document, other.document) && self.span.holds(other.span)
    }

    pub fn own_controls(self) -> impl Iterator<Item = ControlId> {
        self.span.of(&self.document.controls, |control| control.0).iter().map(|control| control.1)
    }

    /// Gives each line as written and as shown.
    pub fn each_line(self, take: &mut dyn FnMut(&'a str, &'a str)) {
        let mut slots = self.slots().iter().peekable();
        let mut frames_before = |at: f64, take: &mut dyn FnMut(&'a str, &'a str)| {
            while let Some(slot) = slots.next_if(|slot| slot.at < at) {
                slot.document.iter().for_each(|inner| inner.whole().each_line(take));
            }
        };
        if let Some(Match { written, shown, .. }) = self.matched {
            written.lines().for_each(|line| take(line.trim(), ""));
            shown.lines().for_each(|line| take("", line.trim()));
        } else {
            for (at, written, shown) in self.span.of(&self.document.lines, |line| line.0) {
                frames_before(*at, take);
                take(written, shown.as_ref().unwrap_or(written));
            }
        }
        frames_before(f64::INFINITY, take);
    }

    pub fn is_complete(self) -> bool {
        self.with_frames().into_iter().all(|area| {
            !area.document.is_loading
                && !area.document.partial.iter().any(|list| area.span.holds(*list))
                && area.slots().iter().all(|slot| slot.document.is_some())
        })
    }
}
