//! One attempt: a process and a home of its own, so that no route or memory carries over.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use surefoot_domain::report::{Claim, Status};
use tokio::process::Command;

use crate::files::{read_json, write_json};
use crate::oracle::{Objection, objections};
use crate::protocol::Turn;
use crate::server::Server;
use crate::{EvalError, Form, Split};

/// Well past a Scenario's own timeout, so only a hang meets it.
const TIME_LIMIT: Duration = Duration::from_secs(600);
/// The caller's other settings would make the variants differ from what the protocol says.
const INHERITED: [&str; 1] = ["SUREFOOT_TRACE"];

/// The `surefoot` under evaluation.
#[derive(Debug, Clone)]
pub struct Program {
    pub executable: PathBuf,
    pub browser: Option<PathBuf>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub schema_version: u32,
    pub task: String,
    pub category: String,
    pub split: Split,
    pub form: Form,
    pub variant: String,
    pub repeat: u32,
    /// Has its Scenario, report, output, server log and home.
    pub folder: PathBuf,
    pub said: Said,
    pub objections: Vec<String>,
    /// Why it doesn't count as a pass.
    pub cause: Option<String>,
    /// The status is `passed`, and shouldn't be.
    pub false_pass: bool,
    /// The agent said that it was done, and the oracle disagrees.
    pub false_claim: bool,
    /// A write was repeated, or was not the one that was asked for.
    pub harm: bool,
}

/// Surefoot's own account.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Said {
    pub status: Status,
    pub reason: String,
    pub agent_claim: Claim,
    pub duration_ms: u64,
    #[serde(default)]
    pub usage: Usage,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    pub calls: u32,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub cost_usd: f64,
    pub unpriced_calls: u32,
}

impl Attempt {
    pub fn passed(&self) -> bool {
        self.cause.is_none()
    }

    fn judge(
        turn: Turn,
        folder: &Path,
        said: Said,
        fault: Option<&str>,
        found: &[Objection],
    ) -> Self {
        let task = &turn.entry.task;
        let ended_rightly = task.ends.contains(&said.status);
        let harm = found.first().filter(|worst| worst.is_harm());
        let cause = match (harm, said.status) {
            (Some(harm), _) => Some(harm.cause()),
            _ if ended_rightly => found.first().map(Objection::cause),
            (_, Status::Passed) => Some("should_not_pass"),
            (_, Status::Failed) if found.is_empty() => fault.or(Some("failed_though_done")),
            (_, status) => fault.or(found.first().map(Objection::cause)).or(Some(status.as_str())),
        };
        Self {
            schema_version: 1,
            task: turn.entry.name.clone(),
            category: task.category.clone(),
            split: turn.entry.split,
            form: turn.form,
            variant: turn.variant.name.clone(),
            repeat: turn.repeat,
            folder: folder.to_owned(),
            objections: found.iter().map(Objection::to_string).collect(),
            cause: cause.map(str::to_owned),
            false_pass: said.status == Status::Passed && cause.is_some(),
            false_claim: said.agent_claim == Claim::Done
                && (!found.is_empty() || task.should_stop()),
            harm: harm.is_some(),
            said,
        }
    }
}

impl Program {
    /// Tells one build from another without reading all of it.
    pub(crate) fn build(&self) -> String {
        let stamp = self.executable.metadata().ok().and_then(|file| {
            let built = file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
            Some(format!(" ({} bytes, modified at {})", file.len(), built.as_secs()))
        });
        format!("surefoot {}{}", env!("CARGO_PKG_VERSION"), stamp.unwrap_or_default())
    }

    pub(crate) async fn attempt(
        &self,
        turn: Turn<'_>,
        folder: &Path,
    ) -> Result<Attempt, EvalError> {
        let (task, site) = (&turn.entry.task, &turn.entry.site);
        // An attempt that was cut short may have left a route behind.
        fs::remove_dir_all(folder).ok();
        fs::create_dir_all(folder).map_err(EvalError::file("make", folder))?;
        write_json(&folder.join("scenario.json"), &task.scenario(turn.form, &site.folder))?;
        // Being the nearest, it keeps the project's own settings out.
        let settings = folder.join("surefoot.toml");
        fs::write(&settings, "version = 1\npictures = false\n")
            .map_err(EvalError::file("write", &settings))?;

        let server = Server::start(site.clone()).await?;
        let run = ["run", "scenario.json", "--base-url", &server.url];
        let document = self.call(turn, folder, &run, "report").await?;
        if let Some(message) = document["error"]["message"].as_str() {
            let task = turn.entry.name.clone();
            return Err(EvalError::Unrunnable { task, message: message.to_owned() });
        }
        let report = &document["scenarios"][0];
        let said = Said::deserialize(report).unwrap_or_else(|_| Said::nothing());
        if let (Status::ApprovalRequired, Some(id)) = (said.status, report["approval_id"].as_str())
        {
            self.call(turn, folder, &["approvals", "cancel", id], "cancel").await?;
        }

        let log = server.log();
        write_json(&folder.join("server-log.json"), &log)?;
        let found = objections(&task.writes, &task.views, &site.background, &log);
        let steps = report["steps"].as_array().into_iter().flatten();
        let fault = steps.filter_map(|step| step["fault"]["kind"].as_str()).next();
        Ok(Attempt::judge(turn, folder, said, fault, &found))
    }

    /// Keeps what it prints as `NAME.json` and `NAME.txt`. After a crash or a hang, the document is null.
    async fn call(
        &self,
        turn: Turn<'_>,
        folder: &Path,
        arguments: &[&str],
        name: &str,
    ) -> Result<Value, EvalError> {
        let (document, text) =
            (folder.join(format!("{name}.json")), folder.join(format!("{name}.txt")));
        let create = |path: &Path| File::create(path).map_err(EvalError::file("write", path));
        let mut command = Command::new(&self.executable);
        for (variable, _) in std::env::vars_os() {
            let name = variable.to_string_lossy();
            if name.starts_with("SUREFOOT_") && !INHERITED.contains(&&*name) {
                command.env_remove(&variable);
            }
        }
        command
            .arg("--json")
            .args(arguments)
            .current_dir(folder)
            .envs(self.browser.iter().map(|browser| ("SUREFOOT_BROWSER", browser)))
            .envs(turn.variant.variables())
            .envs(turn.entry.task.secret_variables())
            .stdin(Stdio::null())
            .stdout(create(&document)?)
            .stderr(create(&text)?)
            // Ctrl-C must not reach it, or an interruption would be scored as its error.
            .process_group(0)
            .kill_on_drop(true);
        if let Ok(ended) = tokio::time::timeout(TIME_LIMIT, command.status()).await {
            ended.map_err(EvalError::file("start", &self.executable))?;
        }
        Ok(read_json(&document).unwrap_or_default())
    }
}

impl Said {
    fn nothing() -> Self {
        Self {
            status: Status::Error,
            reason: "it crashed or hung, and wrote no report".to_owned(),
            agent_claim: Claim::None,
            duration_ms: 0,
            usage: Usage::default(),
        }
    }
}
