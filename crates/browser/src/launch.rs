//! Finds Chromium and owns its process. Chromium quits when its pipe closes, so it can't outlive us.

mod find;

use std::fs::File;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use command_fds::{CommandFdExt, FdMapping};
use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;
use tokio::net::unix::pipe;

use crate::BrowserError;
use crate::cdp::transport::Transport;

const FLAGS: &str = include_str!("launch/flags.txt");
const PREFERENCES: &str = include_str!("launch/preferences.json");
const LOG_FILE: &str = "stderr.log";
const LOG_LINES_SHOWN: usize = 8;
const NO_SANDBOX_SIGNS: [&str; 3] =
    ["No usable sandbox", "Failed to move to new namespace", "The SUID sandbox helper binary"];

#[derive(Debug, Clone, Default)]
pub struct LaunchOptions {
    /// A path, or a name on PATH. Without it, the usual names are tried.
    pub executable: Option<PathBuf>,
    pub headed: bool,
}

impl LaunchOptions {
    /// The browser that these options would start.
    pub fn find_executable(&self) -> Result<PathBuf, BrowserError> {
        if let Some(named) = &self.executable {
            return which::which(named).map_err(|_| BrowserError::Launch {
                executable: named.clone(),
                reason: "there is no such program".to_owned(),
            });
        }
        find::find(self.headed).ok_or(BrowserError::NotFound)
    }
}

/// Dropping it ends the browser and its helpers, and removes the profile.
pub(crate) struct Process {
    child: Child,
    profile: TempDir,
}

impl Process {
    pub fn start(
        executable: &Path,
        headed: bool,
        sandboxed: bool,
    ) -> io::Result<(Self, Transport)> {
        let profile = private_folder("surefoot-")?;
        std::fs::create_dir(profile.path().join("Default"))?;
        std::fs::write(profile.path().join("Default/Preferences"), PREFERENCES)?;
        let (their_input, our_output) = io::pipe()?;
        let (our_input, their_output) = io::pipe()?;
        let transport = Transport::Pipe(
            pipe::Sender::from_owned_fd(our_output.into())?,
            pipe::Receiver::from_owned_fd(our_input.into())?,
        );
        let child = Command::new(executable)
            .args(FLAGS.lines().filter(|line| line.starts_with("--")))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .args((!headed).then_some("--headless"))
            .args((!headed).then_some("--disable-gpu"))
            .args((!sandboxed).then_some("--no-sandbox"))
            // Its own temporary files then go when the profile does.
            .env("TMPDIR", profile.path())
            // Or else its crash handler needs a user's folder that can be written to.
            .env("BREAKPAD_DUMP_LOCATION", profile.path())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(File::create(profile.path().join(LOG_FILE))?)
            // Out of reach of a terminal's Ctrl-C, so that teardown can still use it.
            .process_group(0)
            .fd_mappings(vec![
                FdMapping { parent_fd: their_input.into(), child_fd: 3 },
                FdMapping { parent_fd: their_output.into(), child_fd: 4 },
            ])
            .map_err(io::Error::other)?
            .spawn()?;
        Ok((Self { child, profile }, transport))
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    fn log(&self) -> String {
        let log = std::fs::read(self.profile.path().join(LOG_FILE)).unwrap_or_default();
        String::from_utf8_lossy(&log).into_owned()
    }

    /// Whether it quit because this system lets it make no sandbox, as containers often don't.
    pub fn found_no_sandbox(&self) -> bool {
        let log = self.log();
        NO_SANDBOX_SIGNS.iter().any(|sign| log.contains(sign))
    }

    /// The end of what it wrote to stderr.
    pub fn last_words(&self) -> String {
        let log = self.log();
        let lines: Vec<_> = log.lines().filter(|line| !line.trim().is_empty()).collect();
        lines[lines.len().saturating_sub(LOG_LINES_SHOWN)..].join("\n")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Nothing in the profile is worth a graceful exit.
        kill_process_group(Pid::from_child(&self.child), Signal::KILL).ok();
        self.child.wait().ok();
        // A helper that is still dying may add a file while the folder is being emptied.
        for _ in 0..20 {
            if std::fs::remove_dir_all(self.profile.path()).is_ok() {
                break;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

/// A temporary folder that only its owner can enter.
pub(crate) fn private_folder(prefix: &str) -> io::Result<TempDir> {
    let owner_only = std::os::unix::fs::PermissionsExt::from_mode(0o700);
    tempfile::Builder::new().prefix(prefix).permissions(owner_only).tempdir()
}
