//! The background process: one for each home, for as long as that has a session.
//!
//! An operation runs in a task of its own and belongs to no connection, so work can outlive the
//! command that asked for it.

mod browsers;
mod host;
mod roll;
mod session;

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::net::UnixStream;
use tokio::signal::unix::{SignalKind, signal};
use tokio::task::JoinSet;

use self::host::Host;
use super::SessionError;
use super::door::Door;
use super::folder::Folder;
use crate::Home;

const SWEEP_PERIOD: Duration = Duration::from_millis(500);
/// How long it stays with no session, for the command that usually follows.
const LINGER: Duration = Duration::from_secs(3);

struct Daemon {
    door: Door,
    host: Arc<Host>,
}

/// Returns at once if `home` already has a background process.
pub async fn serve(home: &Home) -> Result<(), SessionError> {
    let folder = Folder::create(home)?;
    let failed = |error| SessionError::file(&folder.socket(), error);
    let Some(_lock) = folder.lock().map_err(failed)? else { return Ok(()) };
    // Out of reach of the terminal that started it, and of that terminal's Ctrl-C.
    rustix::process::setsid().ok();
    let mut terminated = signal(SignalKind::terminate()).map_err(failed)?;
    let daemon = Arc::new(Daemon { door: Door::new(), host: Arc::new(Host::new(home, &folder)) });
    let listener = folder.listen().map_err(failed)?;

    let mut tasks = JoinSet::new();
    let mut sweeps = tokio::time::interval(SWEEP_PERIOD);
    let mut last_needed = Instant::now();
    loop {
        tokio::select! {
            Ok((stream, _)) = listener.accept() => {
                last_needed = Instant::now();
                tasks.spawn(daemon.clone().attend(stream));
            }
            Some(_) = tasks.join_next() => {}
            _ = terminated.recv() => break,
            _ = sweeps.tick() => {
                if !tasks.is_empty() || !daemon.host.is_empty() {
                    last_needed = Instant::now();
                }
                // Without its socket, as when the home is deleted, nobody can reach it again.
                if last_needed.elapsed() > LINGER || !folder.socket().exists() {
                    break;
                }
                daemon.host.sweep();
            }
        }
    }
    drop(listener);
    daemon.door.closing.cancel();
    daemon.host.stop().await;
    Ok(())
}

impl Daemon {
    async fn attend(self: Arc<Self>, stream: UnixStream) -> io::Result<()> {
        let host = self.host.clone();
        let work = |operation, caller| async move { host.carry_out(operation, &caller).await };
        self.door.attend(stream, work).await
    }
}

/// Its stderr is a file in the home, and `eprintln!` would panic once that disk is full.
fn log(error: &SessionError) {
    use std::io::Write;
    writeln!(std::io::stderr(), "{error}").ok();
}
