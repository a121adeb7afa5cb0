//! The one stream that a run emits. Reporters read it; the runner never prints.

use serde::{Deserialize, Serialize};

use crate::approval::Approval;
use crate::report::{ActionReport, CheckReport, RunReport, ScenarioReport, StepReport};
use crate::usage::Usage;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    RunStarted {
        run_id: String,
        attempts: usize,
    },
    /// `attempt` is the index that its report has in [`RunReport::scenarios`].
    Attempt {
        attempt: usize,
        progress: Progress,
    },
    /// Every attempt has ended or waits for a person. The run goes on once one is answered.
    RunPaused(RunReport),
    RunFinished(RunReport),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    Started {
        name: String,
        repeat: u32,
    },
    StepStarted {
        phase: Phase,
        text: String,
    },
    /// What its model calls have come to so far.
    Spent(Usage),
    Acted(Box<ActionReport>),
    StepFinished {
        phase: Phase,
        step: Box<StepReport>,
    },
    /// The attempt waits for a person, with its browser alive.
    Paused(Box<Approval>),
    /// The same pause, now with its answer.
    Resumed(Box<Approval>),
    OutcomeChecked(CheckReport),
    Finished(Box<ScenarioReport>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Setup,
    Route,
    Teardown,
}
