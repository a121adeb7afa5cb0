//! A command that ended without a result, and how that is told.

use std::process::ExitCode;

use serde_json::json;
use surefoot_domain::report::Status;
use surefoot_service::ServiceError;
use surefoot_service::approvals::InboxError;
use surefoot_service::sessions::SessionError;

use crate::output::{Output, snippet};

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Service(#[from] ServiceError),
    #[error(transparent)]
    Session(#[from] SessionError),
    #[error(transparent)]
    Inbox(#[from] InboxError),
    /// Arguments that make no sense.
    #[error("{0}")]
    Usage(String),
    /// Something on this machine is at fault.
    #[error("could not {attempted}: {source}")]
    Machine { attempted: &'static str, source: std::io::Error },
    #[error("interrupted again, so the teardown was given up")]
    Interrupted,
}

impl From<surefoot_store::StoreError> for Failure {
    fn from(error: surefoot_store::StoreError) -> Self {
        Self::Service(error.into())
    }
}

impl Failure {
    pub const USAGE: u8 = 2;
    pub const CTRL_C: u8 = 130;

    /// Explains it on stderr and, with `--json`, as the one document on stdout.
    pub fn report(&self, output: Output) -> ExitCode {
        let diagnostics = match self {
            Self::Service(ServiceError::Invalid(invalid)) => &invalid.diagnostics[..],
            _ => &[],
        };
        output.note(&match self {
            Self::Service(ServiceError::Invalid(_)) => {
                diagnostics.iter().map(snippet::invalid).collect::<Vec<_>>().join("\n\n")
            }
            Self::Service(ServiceError::Usage { cause, fix }) => snippet::error(cause, Some(fix)),
            other => snippet::error(&other.to_string(), None),
        });
        output.document(&json!({
            "status": self.status().map_or("invalid", Status::as_str),
            "error": { "message": self.to_string(), "diagnostics": diagnostics },
        }));
        ExitCode::from(match self {
            Self::Interrupted => Self::CTRL_C,
            _ => self.status().map_or(Self::USAGE, Status::exit_code),
        })
    }

    /// `None` for bad usage.
    fn status(&self) -> Option<Status> {
        match self {
            Self::Service(error) if error.is_usage() => None,
            Self::Usage(_) => None,
            Self::Session(error) | Self::Inbox(InboxError::Page(error)) => error.status(),
            Self::Inbox(InboxError::Unknown { .. } | InboxError::TooLong) => None,
            Self::Inbox(InboxError::Answered(_)) => Some(Status::Blocked),
            _ => Some(Status::Error),
        }
    }
}
