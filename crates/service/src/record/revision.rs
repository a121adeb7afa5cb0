//! Which state of the app a run is of.

use std::process::Stdio;
use std::time::Duration;

use surefoot_store::DIRTY;
use tokio::process::Command;

use crate::Settings;

/// A huge repository must not hold the run up.
const GIT_LIMIT: Duration = Duration::from_secs(2);
const COMMIT_DIGITS: usize = 8;

/// The one that is given, or else the commit that the project's folder is on.
pub(super) async fn of(settings: &Settings) -> Option<String> {
    if settings.revision.is_some() {
        return settings.revision.clone();
    }
    let mut git = Command::new("git");
    git.args([
        "--no-optional-locks",
        "status",
        "--porcelain=v2",
        "--branch",
        "--untracked-files=no",
    ]);
    let asking =
        git.current_dir(&settings.project).stdin(Stdio::null()).kill_on_drop(true).output();
    let output = tokio::time::timeout(GIT_LIMIT, asking).await.ok()?.ok()?;
    let status = String::from_utf8_lossy(&output.stdout);
    let commit = status.lines().find_map(|line| line.strip_prefix("# branch.oid "))?;
    // Before the first commit it reads "(initial)".
    let commit = commit.get(..COMMIT_DIGITS).filter(|digits| !digits.starts_with('('))?;
    let has_changes = status.lines().any(|line| !line.starts_with('#'));
    Some(format!("{commit}{}", if has_changes { DIRTY } else { "" }))
}
