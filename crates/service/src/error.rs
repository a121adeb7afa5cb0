//! Why an operation could not begin. None of it is a verdict on the app.

use std::io;
use std::path::{Path, PathBuf};

use surefoot_browser::BrowserError;
use surefoot_domain::location::Location;
use surefoot_domain::scenario::{Diagnostic, Invalid};
use surefoot_store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum ServiceError {
    /// Mistakes in files, each with its line.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// A mistake in the request itself.
    #[error("{cause}; {fix}")]
    Usage { cause: String, fix: String },
    #[error("could not write {}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error(
        "could not use the home folder {}: {source}; \
         set SUREFOOT_HOME to a folder that can be written to",
        path.display()
    )]
    Home { path: PathBuf, source: io::Error },
    #[error(transparent)]
    Browser(#[from] BrowserError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Cluster(surefoot_cluster::ClusterError),
}

impl ServiceError {
    pub fn usage(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::Usage { cause: cause.into(), fix: fix.into() }
    }

    /// For `map_err`.
    pub fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Write { path: path.to_owned(), source }
    }

    /// Whether the user's input is at fault, rather than the machine.
    pub fn is_usage(&self) -> bool {
        matches!(self, Self::Invalid(_) | Self::Usage { .. })
    }
}

impl From<Diagnostic> for ServiceError {
    fn from(diagnostic: Diagnostic) -> Self {
        if diagnostic.location.file.is_empty() {
            Self::usage(diagnostic.cause, diagnostic.fix)
        } else {
            Self::Invalid(diagnostic.into())
        }
    }
}

pub(crate) fn mistake(
    at: &Location,
    cause: impl Into<String>,
    fix: impl Into<String>,
) -> Diagnostic {
    Diagnostic { location: at.clone(), cause: cause.into(), fix: fix.into() }
}
