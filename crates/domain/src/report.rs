//! What a run concluded. Serialised as it stands, this is the `--json` document.

use serde::{Deserialize, Serialize};

use crate::approval::Approval;
use crate::contract::Extraction;
use crate::effect::Effect;
use crate::evidence::{Choice, Picture, Repair};
use crate::location::Location;
use crate::recovery::Recovery;
use crate::usage::{ModelCall, Usage};

pub const SCHEMA_VERSION: u32 = 1;

/// Ordered so that the greatest is the status of a run that holds them all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Passed,
    /// The route finished, and there was no check to judge it by.
    Unverified,
    Blocked,
    ApprovalRequired,
    Error,
    Failed,
}

impl Status {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Passed | Self::Unverified => 0,
            Self::Failed => 1,
            Self::Blocked => 3,
            Self::ApprovalRequired => 4,
            Self::Error => 5,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Unverified => "unverified",
            Self::Blocked => "blocked",
            Self::ApprovalRequired => "approval_required",
            Self::Error => "error",
            Self::Failed => "failed",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RunReport {
    pub schema_version: u32,
    pub run_id: String,
    pub status: Status,
    pub duration_ms: u64,
    /// One entry per attempt, so a repeated Scenario has several.
    pub scenarios: Vec<ScenarioReport>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ScenarioReport {
    pub name: String,
    pub location: Location,
    /// Which repeat this is, from 1.
    pub repeat: u32,
    pub status: Status,
    /// Its repeats did not all end alike.
    pub flaky: bool,
    /// One line that says why it has that status.
    pub reason: String,
    pub agent_claim: Claim,
    pub duration_ms: u64,
    pub model_calls: u32,
    #[serde(default)]
    pub usage: Usage,
    #[serde(default)]
    pub model_log: Vec<ModelCall>,
    pub replayed: bool,
    /// The last of `approvals`.
    pub approval_id: Option<String>,
    /// Each pause for a person, oldest first.
    #[serde(default)]
    pub approvals: Vec<Approval>,
    /// Where the stored route no longer fitted the page.
    #[serde(default)]
    pub repairs: Vec<Repair>,
    /// How often a move had to be chosen again, or the attempt had to recover.
    #[serde(default)]
    pub retries: u32,
    pub setup: Vec<StepReport>,
    pub steps: Vec<StepReport>,
    pub teardown: Vec<StepReport>,
    pub outcomes: Vec<CheckReport>,
    pub warnings: Vec<String>,
    /// Each trouble that was met, oldest first.
    #[serde(default)]
    pub recoveries: Vec<Recovery>,
    /// Something that it did may have changed data, so it must not simply be begun again.
    #[serde(default)]
    pub may_have_written: bool,
    /// For a contract.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extraction: Option<Extraction>,
    /// The picture of the page on which it reached its status, as a name among its evidence.
    pub screenshot: Option<String>,
}

impl ScenarioReport {
    /// The report of an attempt that has done nothing yet, or never could.
    pub fn unstarted(scenario: &crate::scenario::Scenario, reason: impl Into<String>) -> Self {
        Self {
            name: scenario.name.clone(),
            location: scenario.location.clone(),
            repeat: 1,
            status: Status::Error,
            flaky: false,
            reason: reason.into(),
            agent_claim: Claim::None,
            duration_ms: 0,
            model_calls: 0,
            usage: Usage::default(),
            model_log: Vec::new(),
            replayed: false,
            approval_id: None,
            approvals: Vec::new(),
            repairs: Vec::new(),
            retries: 0,
            setup: Vec::new(),
            steps: Vec::new(),
            teardown: Vec::new(),
            outcomes: Vec::new(),
            warnings: Vec::new(),
            recoveries: Vec::new(),
            may_have_written: false,
            extraction: None,
            screenshot: None,
        }
    }

    /// Those of its setup, its route and its teardown, in order.
    pub fn all_steps(&self) -> impl Iterator<Item = &StepReport> {
        self.setup.iter().chain(&self.steps).chain(&self.teardown)
    }

    pub fn actions(&self) -> impl Iterator<Item = &ActionReport> {
        self.all_steps().flat_map(|step| &step.actions)
    }
}

/// What the agent said of its own work. It passes nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Claim {
    Done,
    Blocked,
    /// The attempt ended before the agent could say.
    None,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StepReport {
    pub text: String,
    pub status: StepStatus,
    pub location: Location,
    pub duration_ms: u64,
    #[serde(default)]
    pub usage: Usage,
    pub actions: Vec<ActionReport>,
    /// The step's own `expect` checks.
    pub checks: Vec<CheckReport>,
    /// Why it is `failed` or `blocked`.
    pub fault: Option<Fault>,
}

impl StepReport {
    pub fn not_run(step: &crate::scenario::Step) -> Self {
        Self {
            text: step.text(),
            status: StepStatus::NotRun,
            location: step.location.clone(),
            duration_ms: 0,
            usage: Usage::default(),
            actions: Vec::new(),
            checks: Vec::new(),
            fault: None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StepStatus {
    /// Carried out with evidence, or found to be so already.
    Verified,
    /// Its input was delivered, and nothing was seen to come of it.
    Unconfirmed,
    /// Its `if_visible` text was not there.
    Skipped,
    Failed,
    Blocked,
    NotRun,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ActionReport {
    /// Such as `click button "Save" in row "Dock"`.
    pub description: String,
    /// The named skill that it was a part of.
    pub skill: String,
    pub decider: String,
    pub effect: Effect,
    #[serde(default)]
    pub choice: Choice,
    pub before: Option<Picture>,
    pub after: Option<Picture>,
}

/// Why a step stopped, in the parts that a compiler-style message needs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub kind: FaultKind,
    pub message: String,
    pub expected: Option<String>,
    pub observed: Option<String>,
    /// The controls that came closest.
    pub nearest: Vec<NearMiss>,
    pub help: Option<String>,
}

impl Fault {
    pub fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { kind, message, expected: None, observed: None, nearest: Vec::new(), help: None }
    }

    #[must_use]
    pub fn comparing(self, expected: impl Into<String>, observed: impl Into<String>) -> Self {
        Self { expected: Some(expected.into()), observed: Some(observed.into()), ..self }
    }

    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    NotUnderstood,
    NoSuchControl,
    Ambiguous,
    MissingInput,
    /// The control is there but can't be used: disabled, read-only or covered.
    Unusable,
    /// The control does not hold what it was given, or the app turned a form down.
    Rejected,
    UnansweredDialog,
    Policy,
    NeedsApproval,
    RepeatedWrite,
    Loop,
    Budget,
    /// The decider said that it was done, with no evidence for it.
    NoEvidence,
    /// A model declined to answer, or answered with something that was not offered.
    Refused,
    /// A model service failed, which is no verdict on the app.
    ModelService,
    WriteFailed,
    CheckFailed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NearMiss {
    pub control: String,
    pub why_not: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CheckReport {
    /// The check's `name`, or a description of it.
    pub name: String,
    pub passed: bool,
    pub expected: String,
    pub observed: String,
    pub location: Location,
    /// The page as it was checked. Only an outcome has one.
    pub picture: Option<Picture>,
}

impl CheckReport {
    /// What is `observed` for a check that the attempt never got as far as.
    pub const NOT_CHECKED: &str = "not checked";

    pub fn was_checked(&self) -> bool {
        self.observed != Self::NOT_CHECKED
    }
}
