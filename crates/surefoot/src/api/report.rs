use surefoot_domain::report::{self, CheckReport, RunReport};

/// How a run ended, and why.
#[derive(Debug, Clone)]
pub struct Report(RunReport);

/// The verdict of a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Every outcome holds on fresh evidence.
    Passed,
    /// The route finished, and there was no check to judge it by.
    Unverified,
    /// An outcome does not hold, or a step's write went wrong.
    Failed,
    /// The route could not be finished.
    Blocked,
    /// Paused for a person.
    ApprovalRequired,
    /// No verdict on the app: the browser failed, the start was unreachable, or it was cancelled.
    Error,
}

/// One check of a Scenario's `outcomes`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// Its `name`, or a description of it.
    pub name: String,
    /// False also when the run never got as far as checking it.
    pub passed: bool,
    /// What it asks for.
    pub expected: String,
    /// What was found.
    pub observed: String,
}

impl Report {
    pub(crate) fn of(report: RunReport) -> Self {
        Self(report)
    }

    /// The verdict.
    pub fn status(&self) -> Status {
        match self.0.status {
            report::Status::Passed => Status::Passed,
            report::Status::Unverified => Status::Unverified,
            report::Status::Failed => Status::Failed,
            report::Status::Blocked => Status::Blocked,
            report::Status::ApprovalRequired => Status::ApprovalRequired,
            report::Status::Error => Status::Error,
        }
    }

    /// One line that says why it has that status.
    pub fn reason(&self) -> &str {
        self.0.scenarios.first().map_or("", |scenario| &scenario.reason)
    }

    /// The outcomes, in the order of the file.
    pub fn outcomes(&self) -> Vec<Outcome> {
        self.0.scenarios.iter().flat_map(|scenario| &scenario.outcomes).map(Outcome::of).collect()
    }

    /// The document that `surefoot run --json` prints, with every step and action.
    pub fn to_json(&self) -> String {
        format!("{:#}", serde_json::json!(self.0))
    }
}

impl Outcome {
    pub(crate) fn of(check: &CheckReport) -> Self {
        let CheckReport { name, passed, expected, observed, .. } = check.clone();
        Self { name, passed, expected, observed }
    }
}
