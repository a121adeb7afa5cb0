//! Which tabs, frames and workers a page has, and which tab is active.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::Deserialize;
use surefoot_domain::observation::{self, TabId};
use surefoot_domain::redact::Redactor;
use tokio::sync::watch;

use crate::BrowserError;
use crate::cdp::{Event, Session};
use crate::frame::Frame;

#[derive(Default)]
pub(crate) struct Tabs {
    /// The active one is last.
    tabs: Vec<Tab>,
    frames: IndexMap<String, Frame>,
    /// By session.
    targets: HashMap<String, Target>,
    tabs_opened: u32,
    documents_shown: u64,
}

pub(crate) struct Tab {
    pub id: TabId,
    /// Also the id of its main frame.
    pub target: String,
    pub opener: Option<String>,
    pub title: String,
    /// It has not yet shown a document that came from a server.
    pub blank: bool,
}

/// A tab, a frame from another site, or a worker.
pub(crate) struct Target {
    pub id: String,
    pub session: Session,
    /// The session that it was attached through.
    pub parent: String,
    pub is_worker: bool,
    pub obstacle: watch::Sender<Option<BrowserError>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FrameEvent {
    pub frame_id: String,
    parent_frame_id: Option<String>,
    #[serde(default)]
    pub url: String,
    #[serde(default)]
    pub reason: String,
}

#[derive(Deserialize)]
pub(crate) struct Navigated {
    pub frame: FrameInfo,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FrameInfo {
    pub id: String,
    parent_id: Option<String>,
    pub loader_id: String,
    url: String,
    #[serde(default)]
    url_fragment: String,
    /// Set when the browser shows its own error page instead.
    pub unreachable_url: Option<String>,
}

impl Tabs {
    pub fn active(&self) -> Option<&Tab> {
        self.tabs.last()
    }

    pub fn all(&self) -> &[Tab] {
        &self.tabs
    }

    pub fn main_frame(&self) -> Option<&Frame> {
        self.frame(&self.active()?.target)
    }

    pub fn frame(&self, id: &str) -> Option<&Frame> {
        self.frames.get(id)
    }

    pub fn target(&self, session: &str) -> Option<&Target> {
        self.targets.get(session)
    }

    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.targets.values()
    }

    /// Whether the session is that of a worker that belongs to no one tab, as a service worker does.
    pub fn may_relay(&self, session: &str) -> bool {
        self.target(session).is_some_and(|target| target.is_worker && target.parent.is_empty())
    }

    pub fn is_tab(&self, frame: &str) -> bool {
        self.tabs.iter().any(|tab| tab.target == frame)
    }

    pub fn tab_of(&self, frame: &str) -> Option<&Tab> {
        let parent = |frame: &&Frame| self.frame(frame.parent.as_ref()?);
        let main = std::iter::successors(self.frame(frame), parent).last()?;
        self.tabs.iter().find(|tab| tab.target == main.id)
    }

    /// A frame and those inside it, each after its parent.
    pub fn subtree(&self, id: &str) -> Vec<Frame> {
        let children = self.frames.values().filter(|frame| frame.parent.as_deref() == Some(id));
        let descendants = children.flat_map(|child| self.subtree(&child.id));
        self.frame(id).cloned().into_iter().chain(descendants).collect()
    }

    pub fn describe(&self, redactor: &Redactor) -> Vec<observation::Tab> {
        let active = self.active().map(|tab| tab.id);
        let describe = |tab: &Tab| observation::Tab {
            id: tab.id,
            url: redactor.redact(self.frame(&tab.target).map_or("", |frame| &frame.url)),
            title: redactor.redact(&tab.title),
            active: Some(tab.id) == active,
        };
        let mut tabs: Vec<_> = self.tabs.iter().map(describe).collect();
        tabs.sort_by_key(|tab| tab.id.0);
        tabs
    }

    pub fn activate(&mut self, target: &str) {
        if let Some(index) = self.tabs.iter().position(|tab| tab.target == target) {
            self.tabs[index..].rotate_left(1);
        }
    }

    pub fn set_title(&mut self, target: &str, title: String) {
        if let Some(tab) = self.tabs.iter_mut().find(|tab| tab.target == target) {
            tab.title = title;
        }
    }

    pub fn add_target(&mut self, target: Target) {
        self.targets.insert(target.session.id().to_owned(), target);
    }

    /// The new tab stays in the background, unless it is the only one.
    pub fn add_tab(&mut self, target: &str, opener: Option<String>, session: &Session) {
        self.tabs_opened += 1;
        let id = TabId(self.tabs_opened);
        let title = String::new();
        self.tabs.insert(0, Tab { id, target: target.to_owned(), opener, title, blank: true });
        self.show_document(target, None, session);
    }

    /// Gives a frame a new, empty document.
    pub fn show_document(&mut self, id: &str, parent: Option<String>, session: &Session) {
        let parent = parent.or_else(|| self.frame(id)?.parent.clone());
        for inner in self.subtree(id).iter().skip(1) {
            self.frames.shift_remove(&inner.id);
        }
        self.documents_shown += 1;
        let frame = Frame::new(id.to_owned(), parent, session.clone(), self.documents_shown);
        self.frames.insert(id.to_owned(), frame);
    }

    /// Forgets a session and those attached through it, and returns them.
    pub fn remove_target(&mut self, session: &str) -> Vec<Target> {
        let Some(target) = self.targets.remove(session) else { return Vec::new() };
        if let Some(index) = self.tabs.iter().position(|tab| tab.target == target.id) {
            let closed = self.tabs.remove(index);
            self.remove_frame(&closed.target);
            if let Some(opener) = closed.opener.filter(|_| index == self.tabs.len()) {
                self.activate(&opener);
            }
        }
        let inner = self.targets().filter(|inner| inner.parent == session);
        let inner: Vec<_> = inner.map(|inner| inner.session.id().to_owned()).collect();
        inner.iter().flat_map(|inner| self.remove_target(inner)).chain([target]).collect()
    }

    fn remove_frame(&mut self, id: &str) {
        for frame in self.subtree(id) {
            self.frames.shift_remove(&frame.id);
        }
    }

    pub fn hear(&mut self, event: &Event) -> Option<()> {
        let session = self.target(event.session)?.session.clone();
        match event.method {
            "Page.frameAttached" => {
                let attached: FrameEvent = event.params()?;
                self.show_document(&attached.frame_id, attached.parent_frame_id, &session);
            }
            "Page.frameNavigated" => {
                let Navigated { frame } = event.params()?;
                self.show_document(&frame.id, frame.parent_id, &session);
                if let Some(tab) = self.tabs.iter_mut().find(|tab| tab.target == frame.id) {
                    tab.blank &= frame.url == "about:blank";
                }
                let url = frame.unreachable_url.unwrap_or(frame.url + &frame.url_fragment);
                self.frames.get_mut(&frame.id)?.url = url;
            }
            "Page.navigatedWithinDocument" => {
                let moved: FrameEvent = event.params()?;
                self.frames.get_mut(&moved.frame_id)?.url = moved.url;
            }
            "Page.frameDetached" => {
                let detached: FrameEvent = event.params()?;
                // A swapped frame lives on in another process.
                if detached.reason != "swap" {
                    self.remove_frame(&detached.frame_id);
                }
            }
            _ => {}
        }
        Some(())
    }
}
