//! A command that ended without a result, and how that is told.

use std::process::ExitCode;

use serde_json::json;
use surefoot_domain::report::Status;
use surefoot_service::ServiceError;

use crate::output::{Output, snippet};

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Service(#[from] ServiceError),
    /// Arguments that make no sense.
    #[error("{0}")]
    Usage(String),
    /// Something on this machine is at fault.
    #[error("could not {attempted}: {source}")]
    Machine { attempted: &'static str, source: std::io::Error },
    #[error("interrupted again, so the teardown was given up")]
    Interrupted,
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
            "status": if self.is_usage() { "invalid" } else { Status::Error.as_str() },
            "error": { "message": self.to_string(), "diagnostics": diagnostics },
        }));
        ExitCode::from(match self {
            Self::Interrupted => Self::CTRL_C,
            _ if self.is_usage() => Self::USAGE,
            _ => Status::Error.exit_code(),
        })
    }

    fn is_usage(&self) -> bool {
        match self {
            Self::Service(error) => error.is_usage(),
            Self::Usage(_) => true,
            Self::Machine { .. } | Self::Interrupted => false,
        }
    }
}
