//! What can go wrong with the browser itself. None of it is a verdict on the app.

use std::path::PathBuf;

use surefoot_domain::action::Refusal;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum BrowserError {
    #[error(
        "no Chromium or Chrome was found; install one (on Debian: `apt install chromium`), or name it in SUREFOOT_BROWSER"
    )]
    NotFound,
    #[error(
        "the browser {} did not start: {reason}\nCheck that it runs on its own, or name another in SUREFOOT_BROWSER",
        executable.display()
    )]
    Launch { executable: PathBuf, reason: String },
    #[error(
        "this system lets Chromium make no sandbox; \
         allow user namespaces or, for pages that you trust, set SUREFOOT_NO_SANDBOX=1"
    )]
    NoSandbox,
    #[error(
        "could not attach to a browser at {url}: {reason}; \
         start one with --remote-debugging-port=PORT and give http://127.0.0.1:PORT"
    )]
    Attach { url: String, reason: String },
    #[error("the browser has quit, or the connection to it was lost")]
    Disconnected,
    #[error("the page has been closed")]
    Closed,
    #[error("the tab crashed, perhaps for lack of memory")]
    Crashed,
    #[error(
        "the page did not answer {method} within {seconds} s; a script of its own may be stuck"
    )]
    Timeout { method: String, seconds: u64 },
    #[error("the page has more than 1,000,000 elements; open a filtered or paged view of it")]
    TooLarge,
    /// The page is frozen until a confirm, a prompt or a leave-page question is answered.
    #[error("a dialog is waiting for an answer")]
    DialogOpen,
    /// The document, frame or tab that was addressed has been replaced or removed.
    #[error("the document went away while it was being used")]
    Gone,
    #[error("the browser refused {method}: {message}")]
    Protocol { method: String, message: String },
    #[error("a script failed in the page: {message}")]
    Script { message: String },
    #[error("no input may be made: {reason}")]
    Fenced { reason: String },
    #[error("could not get {url}: {reason}")]
    Fetch { url: String, reason: String },
    #[error("could not make a temporary folder: {reason}; check TMPDIR and the free disk space")]
    TempFolder { reason: String },
    #[error("the saved browser state has version {found}, not {supported}; sign in again")]
    StateVersion { found: u32, supported: u32 },
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ActError {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("could not open {url}: {error}")]
    Unreachable { url: String, error: String },
    #[error(transparent)]
    Browser(#[from] BrowserError),
}
