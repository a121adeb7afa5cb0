//! Why an operation gave no answer. It crosses the socket, so it owns its data.

use std::path::Path;

use serde::{Deserialize, Serialize};
use surefoot_browser::BrowserError;
use surefoot_domain::report::{Fault, Status};
use surefoot_domain::scenario::Diagnostic;

use super::Name;
use crate::ServiceError;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SessionError {
    #[error("{reason}")]
    Usage { reason: String },
    #[error(
        "there is no session `{session}`; open it with `surefoot --session {session} browser open default URL`"
    )]
    NoSession { session: Name },
    #[error("there is no browser `{browser}`; make it with `surefoot browser create {browser}`")]
    NoBrowser { browser: Name },
    #[error(
        "the session `{session}` ended: {ending}; \
         open it again with `surefoot --session {session} browser open {browser} URL`"
    )]
    Ended { session: Name, browser: Name, ending: Ending },
    #[error("{id} is no longer paused; `surefoot approvals show {id}` says what came of it")]
    PauseOver { id: String },
    /// No input was sent.
    #[error("did not {action}: {reason}")]
    Refused { action: String, reason: String },
    #[error("{reason}")]
    Forbidden { reason: String },

    #[error("waited {seconds} s, but {reason}")]
    TimedOut { seconds: f32, reason: String },
    #[error("{reason}")]
    Script { reason: String },
    #[error("{reason}")]
    Browser { reason: String },
    #[error("could not use {path}: {reason}")]
    File { path: String, reason: String },
    #[error("could not reach the background process: {reason}")]
    Unreachable { reason: String },
    #[error(
        "the background process is version {theirs}, and this is {ours}; \
         end it, and its sessions, with `surefoot session stop`"
    )]
    Version { ours: String, theirs: String },
    #[error(
        "the background process ended before it answered, and its sessions with it; \
         the command may have acted, so it was not sent again"
    )]
    Unanswered,
    #[error("interrupted")]
    Interrupted,
}

/// How a session came to an end that nobody asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    #[error("it was idle for too long, and expired")]
    Expired,
    #[error("the background process was killed or crashed, and the browser went with it")]
    Killed,
    #[error("the background process was stopped")]
    Stopped,
    #[error("its browser quit, or its last tab was closed")]
    BrowserQuit,
}

impl SessionError {
    pub fn usage(reason: impl Into<String>) -> Self {
        Self::Usage { reason: reason.into() }
    }

    pub fn of_mistakes(mistakes: Vec<Diagnostic>) -> Self {
        let lines = mistakes.into_iter().map(|mistake| ServiceError::from(mistake).to_string());
        Self::usage(lines.collect::<Vec<_>>().join("\n"))
    }

    pub fn file(path: &Path, reason: impl ToString) -> Self {
        Self::File { path: path.display().to_string(), reason: reason.to_string() }
    }

    /// `None` for bad usage, which is no verdict.
    pub fn status(&self) -> Option<Status> {
        match self {
            Self::Usage { .. }
            | Self::NoSession { .. }
            | Self::NoBrowser { .. }
            | Self::PauseOver { .. } => None,
            Self::Refused { .. } | Self::Forbidden { .. } => Some(Status::Blocked),

            Self::TimedOut { .. } | Self::Script { .. } => Some(Status::Failed),
            _ => Some(Status::Error),
        }
    }
}

impl From<BrowserError> for SessionError {
    fn from(error: BrowserError) -> Self {
        match error {
            BrowserError::DialogOpen => Self::Refused {
                action: "read the page".to_owned(),
                reason: format!("{error}; accept or dismiss it first"),
            },
            _ => Self::Browser { reason: error.to_string() },
        }
    }
}

/// A fault's own help speaks of a Scenario's policy, which a session does not have.
impl From<Fault> for SessionError {
    fn from(fault: Fault) -> Self {
        Self::Forbidden { reason: fault.message }
    }
}

impl From<ServiceError> for SessionError {
    fn from(error: ServiceError) -> Self {
        match error {
            ServiceError::Write { path, source } | ServiceError::Home { path, source } => {
                Self::file(&path, source)
            }
            ServiceError::Browser(error) => error.into(),
            other => Self::usage(other.to_string()),
        }
    }
}
