//! Named sessions, driven from the shell. A background process ends when its home is deleted.

mod acting;
#[cfg(target_os = "linux")]
mod background;
mod fields;
mod journeys;
mod limits;
mod reach;

use surefoot_testkit::Server;

use crate::project::{Project, Ran};

/// One session of a project.
pub struct Shell<'a> {
    project: &'a Project,
    name: String,
}

impl<'a> Shell<'a> {
    pub fn new(project: &'a Project, name: &str) -> Self {
        Self { project, name: name.to_owned() }
    }

    pub async fn open(project: &'a Project, url: &str, flags: &[&str]) -> Self {
        let shell = Self::new(project, "work");
        shell.ok(&[&["browser", "open", "default", url], flags].concat()).await;
        shell
    }

    pub fn command(&self, arguments: &[&str]) -> tokio::process::Command {
        self.project.command(&[&["--session", &self.name], arguments].concat())
    }

    pub async fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(&mut self.command(arguments)).await
    }

    /// The stdout of a command that succeeds.
    pub async fn ok(&self, arguments: &[&str]) -> String {
        self.run(arguments).await.exited(0).stdout
    }

    /// The stderr of a command that ends with `code`.
    pub async fn fails(&self, code: i32, arguments: &[&str]) -> String {
        self.run(arguments).await.exited(code).stderr
    }

    /// The number of the control whose line in `state` holds `part`.
    pub async fn number(&self, part: &str) -> String {
        number_in(&self.ok(&["state", "--all"]).await, part)
    }

    pub async fn input(&self, part: &str, text: &str) -> String {
        self.ok(&["input", &self.number(part).await, text]).await
    }

    pub async fn click(&self, part: &str) -> String {
        self.ok(&["click", &self.number(part).await]).await
    }
}

/// Each call of a page's `hit`, as `name` or `name=body`.
pub fn sent(server: &Server) -> Vec<String> {
    let sent = server.log().into_iter().filter_map(|hit| {
        let name = hit.path.strip_prefix("/hit/")?;
        Some(if hit.body.is_empty() { name.to_owned() } else { format!("{name}={}", hit.body) })
    });
    sent.collect()
}

#[track_caller]
pub fn number_in(listing: &str, part: &str) -> String {
    let numbered =
        listing.lines().filter_map(|line| line.trim().strip_prefix('[')?.split_once(']'));
    let found = numbered.into_iter().find(|(_, rest)| rest.contains(part));
    found.unwrap_or_else(|| panic!("no control with {part} in:\n{listing}")).0.to_owned()
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
