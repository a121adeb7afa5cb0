//! Follows the browsers that a command starts, to see that they end.

use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use rustix::process::Pid;
use surefoot_browser::LaunchOptions;

use crate::project::Project;

const PATIENCE: Duration = Duration::from_secs(120);

/// Adds `browser`, which notes its process id, lifts any limit on files, and then becomes the real browser.
pub fn with_traced_browser(project: Project) -> Project {
    let named = std::env::var_os("SUREFOOT_BROWSER").map(Into::into);
    let real =
        LaunchOptions { executable: named, headed: false }.find_executable().expect("a browser");
    let script = format!(
        "#!/bin/sh\nulimit -S -f unlimited\necho $$ >> \"$0.ids\"\nexec '{}' \"$@\"\n",
        real.display()
    );
    let project = project.with("browser", &script);
    std::fs::set_permissions(project.path("browser"), PermissionsExt::from_mode(0o755))
        .expect("our own file");
    project
}

pub fn browsers(project: &Project) -> Vec<Pid> {
    project.read("browser.ids").lines().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
}

/// The browser leads a process group. A zombie that nobody has reaped does not count.
pub fn members(group: Pid) -> Vec<Pid> {
    let member = |process: std::fs::DirEntry| {
        let stat = std::fs::read_to_string(process.path().join("stat")).ok()?;
        let fields: Vec<_> = stat.rsplit(')').next()?.split_whitespace().collect();
        let [state, _parent, id, ..] = fields[..] else { return None };
        let is_member = state != "Z" && id == group.as_raw_nonzero().to_string();
        Pid::from_raw(process.file_name().to_str().filter(|_| is_member)?.parse().ok()?)
    };
    std::fs::read_dir("/proc").expect("a process list").flatten().filter_map(member).collect()
}

pub fn has_running_members(group: Pid) -> bool {
    !members(group).is_empty()
}

pub async fn until(what: &str, holds: impl Fn() -> bool) {
    let waiting = async {
        while !holds() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    assert!(tokio::time::timeout(PATIENCE, waiting).await.is_ok(), "waited in vain until {what}");
}

pub async fn assert_no_browser_is_left(project: &Project) {
    until("every browser is gone", || !browsers(project).into_iter().any(has_running_members))
        .await;
}
