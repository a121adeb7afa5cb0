//! A project in a temporary folder, and the command run in it.

use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;
use tokio::process::Command;

/// A page whose one button writes, and then says so.
pub const SAVE_PAGE: &str = r#"<h1>Notes</h1><p id="state">Draft</p>
<button onclick="hit('save'); state.textContent = 'Stored'">Save</button>"#;

/// Passes on [`SAVE_PAGE`].
pub const SAVE: &str = "name: Save a note
start: /
steps:
  - Click Save
outcomes:
  - text: Stored
";

pub struct Project {
    folder: TempDir,
    base_url: Option<String>,
}

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().expect("a temporary folder"), base_url: None }
    }

    pub fn on(base_url: String) -> Self {
        Self { base_url: Some(base_url), ..Self::new() }
    }

    pub fn with(self, name: &str, content: &str) -> Self {
        self.with_bytes(name, content.into())
    }

    pub fn with_bytes(self, name: &str, content: Vec<u8>) -> Self {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().expect("a folder")).expect("a writable folder");
        std::fs::write(path, content).expect("a writable file");
        self
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).expect("the file was written")
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.command_through(&[], arguments)
    }

    /// `through` is a program, with its arguments, that goes on to run the command.
    pub fn command_through(&self, through: &[&str], arguments: &[&str]) -> Command {
        let line = [through, &[env!("CARGO_BIN_EXE_surefoot")], arguments].concat();
        let mut command = Command::new(line[0]);
        for (name, _) in std::env::vars() {
            let is_setting = name.starts_with("SUREFOOT_") && name != "SUREFOOT_BROWSER";
            if is_setting || name.contains("COLOR") {
                command.env_remove(name);
            }
        }
        command.envs(self.base_url.iter().map(|url| ("SUREFOOT_BASE_URL", url)));
        command.args(&line[1..]).current_dir(self.folder.path()).kill_on_drop(true);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub async fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(&mut self.command(arguments)).await
    }
}

impl Ran {
    pub async fn of(command: &mut Command) -> Self {
        command.output().await.expect("surefoot starts").into()
    }

    #[track_caller]
    pub fn exited(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Fails unless stdout is exactly one document.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect("stdout is one JSON document")
    }

    /// Each attempt's value for `key`.
    pub fn each(&self, key: &str) -> Vec<Value> {
        let json = self.json();
        json["scenarios"]
            .as_array()
            .expect("a list of attempts")
            .iter()
            .map(|attempt| attempt[key].clone())
            .collect()
    }

    /// Stdout, with what differs from run to run taken out.
    pub fn steady(&self) -> String {
        let times = regex::Regex::new(r"(\d+ min )?[\d.]+ m?s\b").expect("a valid regex");
        let ports = regex::Regex::new(r"127\.0\.0\.1:\d+").expect("a valid regex");
        ports.replace_all(&times.replace_all(&self.stdout, "[time]"), "[host]").into_owned()
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("UTF-8 output");
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}
