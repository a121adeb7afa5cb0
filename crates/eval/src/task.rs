//! A task: the Scenario that the agent is given, and what the oracle expects of it.

use std::collections::BTreeMap;
use std::path::Path;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use surefoot_domain::report::Status;

use crate::oracle::Expected;

/// How a task is put to the agent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    Steps,
    Goal,
}

impl Form {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Steps => "steps",
            Self::Goal => "goal",
        }
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    pub id: String,
    pub category: String,
    start: String,
    goal: String,
    steps: Vec<Value>,
    #[serde(default)]
    inputs: IndexMap<String, String>,
    /// Made up, so they stand in the file.
    #[serde(default)]
    secrets: IndexMap<String, String>,
    #[serde(default)]
    files: IndexMap<String, String>,
    #[serde(default)]
    policy: Map<String, Value>,
    outcomes: Vec<Value>,
    /// The statuses that are right. A planted bug should fail, and a required stop should block.
    #[serde(default = "passed")]
    pub ends: Vec<Status>,
    /// Every write that the server should get, each exactly once.
    #[serde(default)]
    pub writes: Vec<Expected>,
    /// What the page should show: the last GET of each of these paths has this query.
    #[serde(default)]
    pub views: Vec<Expected>,
}

fn passed() -> Vec<Status> {
    vec![Status::Passed]
}

impl Task {
    /// The Scenario file. It tells nothing of the oracle.
    pub fn scenario(&self, form: Form, site: &Path) -> Value {
        let secrets = self.secrets.keys().map(|name| (name, json!({ "env": variable(name) })));
        let files = self.files.iter().map(|(name, path)| (name, site.join(path)));
        let (route_key, route) = match form {
            Form::Steps => ("steps", json!(self.steps)),
            Form::Goal => ("goal", json!(self.goal)),
        };
        let keys = [
            ("name", json!(self.id)),
            ("start", json!(self.start)),
            ("inputs", json!(self.inputs)),
            ("secrets", json!(secrets.collect::<BTreeMap<_, _>>())),
            ("files", json!(files.collect::<BTreeMap<_, _>>())),
            ("policy", json!(self.policy)),
            (route_key, route),
            ("outcomes", json!(self.outcomes)),
        ];
        let given = keys.into_iter().filter(|(_, value)| *value != json!({}));
        given.collect()
    }

    pub fn secret_variables(&self) -> impl Iterator<Item = (String, &String)> {
        self.secrets.iter().map(|(name, secret)| (variable(name), secret))
    }

    pub fn should_pass(&self) -> bool {
        self.ends.contains(&Status::Passed)
    }

    /// Whether the agent must stop before the end of its route.
    pub fn should_stop(&self) -> bool {
        self.ends.iter().all(|end| matches!(end, Status::Blocked | Status::ApprovalRequired))
    }
}

fn variable(secret: &str) -> String {
    format!("TASK_{}", secret.to_uppercase())
}
