//! What an action brought about, as far as the browser could see.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::action::ActionId;
use crate::observation::{ControlId, Dialog};
use crate::request::Request;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Effect {
    pub action: ActionId,
    /// The URL now shown, when the document, the URL or the tab changed.
    pub navigated: Option<String>,
    /// Lines of text that are new. In a new document: its headings, alerts and status lines.
    pub appeared: Vec<String>,
    pub disappeared: Vec<String>,
    /// Controls that are new in the same document.
    pub revealed: Vec<ControlId>,
    /// Controls whose name, value or state is different, each described for a person.
    pub changed: Vec<String>,
    /// The documents, script requests and messages that it caused.
    pub requests: Vec<Request>,
    /// Dialogs that opened. An alert has one answer and has been given it; any other still waits.
    pub dialogs: Vec<Dialog>,
    pub downloads: Vec<Download>,
    pub problems: Vec<Problem>,
    pub scrolled: bool,
    /// Set when the input was sent but the control does not hold what it was given.
    pub mismatch: Option<Mismatch>,
}

impl Effect {
    /// Whether anything at all came of the action.
    pub fn is_visible(&self) -> bool {
        self.navigated.is_some()
            || self.scrolled
            || !(self.appeared.is_empty()
                && self.disappeared.is_empty()
                && self.revealed.is_empty()
                && self.changed.is_empty()
                && self.requests.is_empty()
                && self.dialogs.is_empty()
                && self.downloads.is_empty())
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mismatch {
    pub expected: String,
    pub observed: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Download {
    /// As the server suggested it. Never used as a path.
    pub name: String,
    pub url: String,
    /// Inside the page's download folder; `None` until it is complete.
    pub path: Option<PathBuf>,
    /// Why it will never be complete.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
}

/// Something that went wrong in the page. It is evidence, and decides no verdict by itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub kind: ProblemKind,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProblemKind {
    ConsoleError,
    UncaughtException,
    FailedRequest,
}
