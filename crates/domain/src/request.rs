//! What the browser sent, and which action caused it. Secrets are already redacted.

use serde::{Deserialize, Serialize};

use crate::action::ActionId;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// Its place in the page's log. Each hop of a redirect is a request of its own.
    pub index: usize,
    pub kind: RequestKind,
    /// `WS` for a WebSocket message.
    pub method: String,
    pub url: String,
    pub body: Option<String>,
    pub outcome: RequestOutcome,
    /// `None` for what the app does on its own: polling, or traffic that no input led to.
    pub cause: Option<ActionId>,
    /// Sent by a document that was still starting up, not by the handlers of an input.
    pub on_load: bool,
}

impl Request {
    /// The part of a body that is kept, in bytes.
    pub const KEPT_OF_BODY: usize = 1 << 20;

    /// Whether more may have been sent than [`Self::body`] holds. It is cut between characters.
    pub fn is_body_cut(&self) -> bool {
        self.body.as_ref().is_some_and(|body| body.len() + 3 >= Self::KEPT_OF_BODY)
    }

    /// Whether its method may change data. Policy and the ledger decide whether it counts as a write.
    pub fn may_write(&self) -> bool {
        !matches!(self.method.as_str(), "GET" | "HEAD" | "OPTIONS")
    }

    pub fn status(&self) -> Option<u16> {
        match self.outcome {
            RequestOutcome::Answered { status } => Some(status),
            _ => None,
        }
    }

    /// Without the query.
    pub fn path(&self) -> String {
        url::Url::parse(&self.url).map_or_else(|_| self.url.clone(), |url| url.path().to_owned())
    }
}

impl std::fmt::Display for Request {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.method, crate::text::shorten(&self.path(), 120))?;
        match &self.outcome {
            RequestOutcome::Pending => f.write_str(" (no answer yet)"),
            RequestOutcome::Answered { status } => write!(f, " → {status}"),
            RequestOutcome::Sent => Ok(()),
            RequestOutcome::Failed { error } => write!(f, " (no answer: {error})"),
            RequestOutcome::Stopped => f.write_str(" (stopped before it left)"),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RequestKind {
    /// The document of a tab.
    Page,
    /// The document of a frame.
    Frame,
    /// `fetch` or `XMLHttpRequest`.
    Script,
    /// `sendBeacon`, a link's `ping`, or a report.
    Beacon,
    Message,
    /// An image, a style sheet, a script file, an event stream and the like.
    Resource,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum RequestOutcome {
    Pending,
    Answered {
        status: u16,
    },
    /// A WebSocket message, which has no answer of its own.
    Sent,
    Failed {
        error: String,
    },
    /// The gate kept it from leaving the browser.
    Stopped,
}
