//! Which frames are on their way to another document, and which tabs are about to open or close.

use std::collections::HashMap;
use std::time::Duration;

use serde_json::Value;
use tokio::time::Instant;

use super::tabs::{FrameEvent, Navigated, Tabs};
use crate::cdp::Event;

/// How long the browser may take to begin what a page has asked for. It may also decline.
const START_LIMIT: Duration = Duration::from_secs(2);
const CLOSE_LIMIT: Duration = Duration::from_millis(500);
const PARSE_LIMIT: Duration = Duration::from_secs(15);
/// A slow image, or a frame, holds up `load` though the page can be used.
const LOAD_LIMIT: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(crate) struct Loading {
    frames: HashMap<String, (Phase, Instant)>,
    /// By frame: the protocol's id for the request of its document.
    documents: HashMap<String, String>,
    opening: Option<Instant>,
    /// The tab that is being opened has no address to load.
    opens_blank: bool,
    closing: Option<(String, Instant)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Requested,
    Started,
    Committed,
    Parsed,
}

impl Loading {
    pub fn expect_document(&mut self, frame: &str) {
        // The page's request can be heard after the browser has begun on it.
        if self.phase(frame) != Some(Phase::Started) {
            self.enter(frame, Phase::Requested);
        }
    }

    pub fn expect_closing(&mut self, tab: &str) {
        self.closing = Some((tab.to_owned(), Instant::now()));
    }

    pub fn document_request(&self, frame: &str) -> Option<&str> {
        self.documents.get(frame).map(String::as_str)
    }

    pub fn is_leaving(&self, frame: &str) -> bool {
        matches!(self.phase(frame), Some(Phase::Requested | Phase::Started))
    }

    pub fn is_starting_up(&self, frame: &str) -> bool {
        matches!(self.phase(frame), Some(Phase::Committed | Phase::Parsed))
    }

    /// Until when, at most, the active tab is worth waiting for.
    pub fn deadline(&self, tabs: &Tabs) -> Option<Instant> {
        let active = &tabs.active()?.target;
        let frames = self.frames.iter().filter_map(|(frame, (phase, since))| {
            let limit = match phase {
                Phase::Requested | Phase::Started => START_LIMIT,
                Phase::Committed if frame == active => PARSE_LIMIT,
                Phase::Committed | Phase::Parsed => LOAD_LIMIT,
            };
            (tabs.tab_of(frame)?.target == *active).then(|| *since + limit)
        });
        let closing = self.closing.iter().filter(|(tab, _)| tab == active);
        let opening = self.opening.map(|since| since + START_LIMIT);
        frames.chain(opening).chain(closing.map(|(_, since)| *since + CLOSE_LIMIT)).max()
    }

    pub(super) fn note_new_tab(&mut self, tab: &str, has_opener: bool) {
        self.opening = None;
        if !std::mem::take(&mut self.opens_blank) && has_opener {
            self.enter(tab, Phase::Requested);
        }
    }

    fn phase(&self, frame: &str) -> Option<Phase> {
        self.frames.get(frame).map(|(phase, _)| *phase)
    }

    fn enter(&mut self, frame: &str, phase: Phase) {
        self.frames.insert(frame.to_owned(), (phase, Instant::now()));
    }

    pub(super) fn hear(&mut self, tabs: &Tabs, event: &Event) -> Option<()> {
        let frame = || event.params::<FrameEvent>().map(|event| event.frame_id);
        match event.method {
            "Page.frameRequestedNavigation" => {
                let asked: Value = event.params()?;
                let url = asked["url"].as_str()?;
                let is_for_browser =
                    ["http", "about:", "blob:"].iter().any(|it| url.starts_with(it));
                if asked["disposition"] == "currentTab" && is_for_browser {
                    self.expect_document(asked["frameId"].as_str()?);
                }
            }
            "Page.frameStartedLoading" => {
                let frame = frame()?;
                if !self.is_starting_up(&frame) {
                    self.enter(&frame, Phase::Started);
                }
            }
            "Page.frameNavigated" => {
                let Navigated { frame } = event.params()?;
                self.frames.retain(|frame, _| tabs.frame(frame).is_some());
                self.documents.retain(|frame, _| tabs.frame(frame).is_some());
                self.enter(&frame.id, Phase::Committed);
                self.documents.insert(frame.id, frame.loader_id);
            }
            "Page.domContentEventFired" => {
                let frame = &tabs.target(event.session)?.id;
                if self.phase(frame)? == Phase::Committed {
                    self.enter(frame, Phase::Parsed);
                }
            }
            "Page.navigatedWithinDocument" => {
                let frame = frame()?;
                if self.phase(&frame)? == Phase::Requested {
                    self.frames.remove(&frame);
                }
            }
            "Page.frameStoppedLoading" => {
                // A document that has asked for another as it loaded has not come to rest.
                let frame = frame()?;
                if self.phase(&frame)? != Phase::Requested {
                    self.frames.remove(&frame);
                }
            }
            "Page.windowOpen" => {
                self.opening = Some(Instant::now());
                self.opens_blank = !event.params::<Value>()?["url"].as_str()?.starts_with("http");
            }
            _ => {}
        }
        Some(())
    }
}
