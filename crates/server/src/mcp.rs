//! The MCP server, on stdin and stdout. Its [`Setup`] is its whole policy: no tool can change that.

mod approvals;
mod arguments;
mod discovery;
mod inputs;
mod results;
mod runs;
mod tools;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rmcp::ServiceExt;
use surefoot_domain::policy::EffectClass;
use surefoot_service::Settings;
use surefoot_service::sessions::{Client, Limits, Name, NamedSecret, Operation, SessionError};
use tokio::signal::unix::{SignalKind, signal};

pub struct Setup {
    pub settings: Settings,
    pub client: Client,
    pub limits: Limits,
    /// The side effects that a goal need not ask about, unless `limits` says otherwise.
    pub approved: Vec<EffectClass>,
    pub secrets: Vec<NamedSecret>,
    /// The session of a call that names none. Without it the server has one of its own.
    pub session: Option<Name>,
    /// The folder whose Scenarios may be run. Like `uploads`, a path without links.
    pub scenarios: PathBuf,
    pub uploads: Option<PathBuf>,
}

#[derive(Clone)]
struct Server {
    setup: Arc<Setup>,
    session: Name,
    has_opened: Arc<AtomicBool>,
}

/// Serves until the client goes away.
pub async fn serve(setup: Setup) -> io::Result<()> {
    let setup = Setup { client: setup.client.limited_to(setup.limits.clone()), ..setup };
    let own = || format!("mcp-{}", &uuid::Uuid::new_v4().to_string()[..8]).parse();
    let session = setup.session.clone().map_or_else(own, Ok).map_err(io::Error::other)?;
    let server = Server { setup: Arc::new(setup), session, has_opened: Arc::default() };

    let mut terminated = signal(SignalKind::terminate())?;
    let mut interrupted = signal(SignalKind::interrupt())?;
    let serving = async {
        let running =
            server.clone().serve(rmcp::transport::stdio()).await.map_err(io::Error::other)?;
        running.waiting().await.map(drop).map_err(io::Error::other)
    };
    let served = tokio::select! {
        served = serving => served,
        _ = terminated.recv() => Ok(()),
        _ = interrupted.recv() => Ok(()),
    };
    if server.setup.session.is_none() && server.has_opened.load(Ordering::Relaxed) {
        server.setup.client.call(Operation::Close(server.session)).await.ok();
    }
    served
}

impl Setup {
    fn secret(&self, name: &str) -> Result<NamedSecret, SessionError> {
        self.secrets.iter().find(|secret| secret.name == name).cloned().ok_or_else(|| {
            let names: Vec<_> = self.secrets.iter().map(|secret| &secret.name).collect();
            forbidden(format!("the server was not started with that secret; it has {names:?}"))
        })
    }

    fn upload(&self, path: &Path) -> Result<PathBuf, SessionError> {
        let folder = self.uploads.as_deref();
        inside(
            folder.ok_or_else(|| {
                forbidden("the server was started without --uploads, so it uploads nothing")
            })?,
            path,
        )
    }
}

/// `path` from `folder`, if that is where it stays once links are followed. Hidden files don't count.
fn inside(folder: &Path, path: &Path) -> Result<PathBuf, SessionError> {
    let is_hidden = |part: &std::ffi::OsStr| part.as_encoded_bytes().starts_with(b".");
    let is_inside =
        |real: &PathBuf| real.strip_prefix(folder).is_ok_and(|rest| !rest.iter().any(is_hidden));
    // One message for both, so that it tells nothing of what lies outside.
    folder.join(path).canonicalize().ok().filter(is_inside).ok_or_else(|| {
        forbidden(format!("there is no {} inside {}", path.display(), folder.display()))
    })
}

fn forbidden(reason: impl Into<String>) -> SessionError {
    SessionError::Forbidden { reason: reason.into() }
}
