//! Why an evaluation could not begin or go on. None of it is a score.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum EvalError {
    /// A mistake in the request or in the suite.
    #[error("{cause}; {fix}")]
    Usage { cause: String, fix: String },
    #[error("could not {attempted} {}: {source}", path.display())]
    File { attempted: &'static str, path: PathBuf, source: io::Error },
    #[error("could not serve a task's pages on loopback: {0}")]
    Serve(io::Error),
    /// Every later attempt would end alike, as with a missing key.
    #[error("the task {task} could not be run: {message}")]
    Unrunnable { task: String, message: String },
}

impl EvalError {
    pub(crate) fn usage(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::Usage { cause: cause.into(), fix: fix.into() }
    }

    /// For `map_err`.
    pub(crate) fn file(attempted: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::File { attempted, path: path.to_owned(), source }
    }
}
