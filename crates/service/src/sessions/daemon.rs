//! The background process: one for each home, for as long as that has a session.
//!
//! An operation runs in a task of its own and belongs to no connection, so work can outlive the
//! command that asked for it.

mod browsers;
mod host;
mod replies;
mod roll;

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::io::{AsyncReadExt, BufReader};
use tokio::net::UnixStream;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use self::host::Host;
use self::replies::Replies;
use super::SessionError;
use super::folder::{self, Folder};
use super::window::Caller;
use super::wire::{self, Hello, Reply, Request};
use crate::Home;

const SWEEP_PERIOD: Duration = Duration::from_millis(500);
/// How long it stays with no session, for the command that usually follows.
const LINGER: Duration = Duration::from_secs(3);
const REQUEST_LIMIT: Duration = Duration::from_secs(30);

struct Daemon {
    hello: Hello,
    host: Arc<Host>,
    replies: Replies,
    stopping: CancellationToken,
}

/// Returns at once if `home` already has a background process.
pub async fn serve(home: &Home) -> Result<(), SessionError> {
    let folder = Folder::create(home)?;
    let failed = |error| SessionError::file(&folder.socket(), error);
    let Some(_lock) = folder.lock().map_err(failed)? else { return Ok(()) };
    // Out of reach of the terminal that started it, and of that terminal's Ctrl-C.
    rustix::process::setsid().ok();
    let mut terminated = signal(SignalKind::terminate()).map_err(failed)?;
    let daemon = Arc::new(Daemon {
        hello: Hello { version: wire::VERSION.into(), instance: uuid::Uuid::new_v4().to_string() },
        host: Arc::new(Host::new(&folder)),
        replies: Replies::default(),
        stopping: CancellationToken::new(),
    });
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
    daemon.stopping.cancel();
    daemon.host.stop().await;
    Ok(())
}

impl Daemon {
    async fn attend(self: Arc<Self>, stream: UnixStream) -> io::Result<()> {
        if !folder::is_own(&stream) {
            return Ok(());
        }
        let (reader, mut writer) = stream.into_split();
        let mut reader = BufReader::new(reader);
        wire::send(&mut writer, &self.hello).await?;
        let request = wire::receive(&mut reader, wire::LONGEST_REQUEST);
        let request: Request = tokio::time::timeout(REQUEST_LIMIT, request).await??;

        let (progress, mut events) = mpsc::unbounded_channel();
        let cancel = self.stopping.child_token();
        let _interrupts = cancel.clone().drop_guard();
        let host = self.host.clone();
        let outcome = self.replies.once(request, |Request { ceiling, operation, .. }| async move {
            host.carry_out(operation, &Caller { ceiling, progress, cancel }).await
        });
        tokio::pin!(outcome);
        loop {
            tokio::select! {
                biased;
                Some(event) = events.recv() => wire::send(&mut writer, &Reply::Progress(event)).await?,
                outcome = &mut outcome => return wire::send(&mut writer, &Reply::Done(outcome)).await,
                // A client says nothing more, so this is the end of its connection.
                _ = reader.read_u8() => return Ok(()),
            }
        }
    }
}
