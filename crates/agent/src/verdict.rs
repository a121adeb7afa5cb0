//! The status of an attempt, from its steps and outcomes alone. The agent's claim is not an input.

use surefoot_domain::check::Check;
use surefoot_domain::report::{Fault, FaultKind, ScenarioReport, Status, StepStatus};
use surefoot_domain::scenario::Scenario;

use crate::attempt::first_fault;

pub struct Verdict {
    pub status: Status,
    pub reason: String,
}

impl Verdict {
    pub fn new(status: Status, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into() }
    }
}

/// Of an attempt that `fault` kept from finishing.
pub fn status_of(fault: &Fault) -> Status {
    if fault.kind == FaultKind::ModelService { Status::Error } else { Status::Blocked }
}

/// `unjudged` says why a `judge` outcome got no answer.
pub fn judge(scenario: &Scenario, report: &ScenarioReport, unjudged: Option<Fault>) -> Verdict {
    if let Some((step, fault)) = first_fault(&report.steps) {
        let status =
            if step.status == StepStatus::Failed { Status::Failed } else { status_of(fault) };
        return Verdict::new(status, format!("{:?}: {}", step.text, fault.message));
    }
    let mut unmet = report.outcomes.iter().filter(|outcome| !outcome.passed);
    if let Some(outcome) = unmet.find(|outcome| unjudged.is_none() || outcome.was_checked()) {
        return Verdict::new(
            Status::Failed,
            format!("expected {}; observed {}", outcome.expected, outcome.observed),
        );
    }
    if let Some(fault) = unjudged {
        let help = fault.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
        return Verdict::new(status_of(&fault), format!("{}{help}", fault.message));
    }
    let unconfirmed = report.steps.iter().find(|step| step.status == StepStatus::Unconfirmed);
    let doubt =
        unconfirmed.map(|step| format!("the agent could not see that {:?} was done", step.text));
    match doubt {
        None if scenario.outcomes.is_empty() => Verdict::new(
            Status::Unverified,
            "the route finished, and there is no check to judge it by",
        ),
        None => Verdict::new(Status::Passed, "every outcome holds"),
        Some(doubt) if scenario.outcomes.is_empty() => Verdict::new(
            Status::Unverified,
            format!("{doubt}, and there is no check to judge it by"),
        ),
        Some(doubt) if scenario.outcomes.iter().any(Check::is_positive) => {
            Verdict::new(Status::Passed, format!("{doubt}, but every outcome holds"))
        }
        Some(doubt) => Verdict::new(
            Status::Blocked,
            format!("{doubt}, and no outcome shows that anything happened"),
        ),
    }
}
