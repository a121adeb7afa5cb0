//! The owner-only folder that holds the socket, the lock and what sessions store.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use serde::Serialize;
use tempfile::TempDir;
use tokio::net::{UnixListener, UnixStream};

use super::SessionError;
use crate::Home;

const NAME: &str = "sessions";
const BROWSERS: &str = "browsers";
const SOCKET: &str = "socket";
/// A socket's address holds 104 bytes on macOS, and 108 on Linux.
const LONGEST_ADDRESS: usize = 100;

#[derive(Debug, Clone)]
pub struct Folder(PathBuf);

impl Folder {
    /// For a socket and a lock other than the background process's.
    pub fn at(path: PathBuf) -> Self {
        Self(path)
    }

    pub fn in_home(home: &Home) -> Self {
        Self(home.path().join(NAME))
    }

    pub fn create(home: &Home) -> Result<Self, SessionError> {
        home.folder(NAME)?;
        home.folder(&format!("{NAME}/{BROWSERS}"))?;
        Ok(Self::in_home(home))
    }

    pub fn browsers(&self) -> PathBuf {
        self.0.join(BROWSERS)
    }

    pub fn roll(&self) -> PathBuf {
        self.0.join("sessions.json")
    }

    pub fn log(&self) -> PathBuf {
        self.0.join("log")
    }

    pub fn socket(&self) -> PathBuf {
        self.0.join(SOCKET)
    }

    /// `None` while a background process holds it. The system lets go of it however that one ends.
    pub fn lock(&self) -> io::Result<Option<File>> {
        let file = File::create(self.0.join("lock"))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(fs::TryLockError::WouldBlock) => Ok(None),
            Err(fs::TryLockError::Error(error)) => Err(error),
        }
    }

    pub fn is_locked(&self) -> bool {
        let file = File::open(self.0.join("lock"));
        file.is_ok_and(|file| matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock)))
    }

    /// For the holder of the lock, to whom any socket that is already there is a stale one.
    pub fn listen(&self) -> io::Result<UnixListener> {
        fs::remove_file(self.socket()).ok();
        let (address, _link) = self.address()?;
        let listener = UnixListener::bind(address)?;
        fs::set_permissions(self.socket(), Permissions::from_mode(0o600))?;
        Ok(listener)
    }

    pub async fn connect(&self) -> io::Result<UnixStream> {
        let (address, _link) = self.address()?;
        let stream = UnixStream::connect(address).await?;
        if is_own(&stream) { Ok(stream) } else { Err(io::ErrorKind::PermissionDenied.into()) }
    }

    /// A path that is too long is reached through a short link, which lasts as long as the guard.
    fn address(&self) -> io::Result<(PathBuf, Option<TempDir>)> {
        if self.socket().as_os_str().len() <= LONGEST_ADDRESS {
            return Ok((self.socket(), None));
        }
        // Not TMPDIR, which may be just as long.
        let short = tempfile::Builder::new()
            .prefix("surefoot-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in("/tmp")?;
        let link = short.path().join("sessions");
        symlink(&self.0, &link)?;
        Ok((link.join(SOCKET), Some(short)))
    }
}

/// Whether the other end runs as the same user.
pub fn is_own(stream: &UnixStream) -> bool {
    stream.peer_cred().is_ok_and(|peer| peer.uid() == rustix::process::geteuid().as_raw())
}

/// Replaces a file in one step, so that a crash leaves the old content or the new. Owner-only.
pub fn store(path: &Path, content: &impl Serialize) -> Result<(), SessionError> {
    let write = || -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        file.write_all(&serde_json::to_vec(content)?)?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(|error| SessionError::file(path, error))
}
