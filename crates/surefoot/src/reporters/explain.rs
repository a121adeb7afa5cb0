//! Why an attempt did not pass, as the messages that every reporter shows.

use surefoot_domain::location::Location;
use surefoot_domain::report::{
    CheckReport, Claim, Fault, FaultKind, ScenarioReport, Status, StepReport, StepStatus,
};

use super::wording::status_word;
use crate::output::snippet::{Message, Tone};

/// Empty for an attempt with nothing to remark on.
pub fn explain(report: &ScenarioReport) -> Vec<Message<'_>> {
    let mut messages = Vec::new();
    let label = status_word(report.status);
    let verdict =
        |location, title, notes| Message { tone: Tone::Error, label, title, location, notes };

    for step in report.setup.iter().chain(&report.steps) {
        if let Some(fault) = &step.fault {
            let (location, notes) = about_step(step, fault);
            messages.push(verdict(Some(location), fault.message.clone(), notes));
        }
    }
    for outcome in report.outcomes.iter().filter(|outcome| outcome.was_checked() && !outcome.passed)
    {
        let title = if outcome.name == outcome.expected {
            "an outcome does not hold".to_owned()
        } else {
            format!("the outcome {:?} does not hold", outcome.name)
        };
        messages.push(verdict(Some(&outcome.location), title, comparison(outcome)));
    }
    match report.status {
        Status::Passed | Status::Unverified => {}
        // A model service that failed has been told with its step.
        Status::Error if messages.iter().any(|it| report.reason.ends_with(&it.title)) => {}
        // Not about any line of the Scenario.
        Status::Error => messages.push(verdict(None, report.reason.clone(), Vec::new())),
        Status::ApprovalRequired => {
            let paused = report.all_steps().find(|step| step.status == StepStatus::NotRun);
            let paused = paused.filter(|_| messages.is_empty() && report.approval_id.is_some());
            let location = paused.map_or(&report.location, |step| &step.location);
            messages.push(verdict(Some(location), report.reason.clone(), Vec::new()));
        }
        _ if messages.is_empty() => {
            messages.push(verdict(Some(&report.location), report.reason.clone(), Vec::new()))
        }
        _ => {}
    }
    let warn = |title: &String| Message {
        tone: Tone::Warning,
        label: "warning",
        title: title.clone(),
        location: Some(&report.location),
        notes: Vec::new(),
    };
    if report.status == Status::Passed && report.agent_claim != Claim::Done {
        messages.push(warn(&report.reason));
    }
    messages.extend(report.repairs.iter().map(|repair| {
        Message {
            tone: Tone::Warning,
            label: "repaired",
            title: format!("the stored route no longer fits {:?}: {}", repair.step, repair.cause),
            location: report
                .all_steps()
                .find(|step| step.text.contains(&repair.step))
                .map(|step| &step.location),
            notes: vec![("was", repair.was.join("\n")), ("now", repair.now.join("\n"))],
        }
    }));
    messages.extend(report.warnings.iter().map(warn));
    messages
}

type Notes = Vec<(&'static str, String)>;

fn about_step<'a>(step: &'a StepReport, fault: &Fault) -> (&'a Location, Notes) {
    let mut notes = Notes::new();
    notes.extend(fault.expected.clone().map(|text| ("expected", text)));
    notes.extend(fault.observed.clone().map(|text| ("observed", text)));
    let misses: Vec<_> = fault
        .nearest
        .iter()
        .map(|miss| format!("{}: {}", miss.control, miss.why_not).replace('\n', " "))
        .collect();
    if !misses.is_empty() {
        notes.push(("nearest", misses.join("\n")));
    }
    notes.extend(fault.help.clone().map(|text| ("help", text)));
    let failed_check =
        step.checks.iter().find(|check| fault.kind == FaultKind::CheckFailed && !check.passed);
    (failed_check.map_or(&step.location, |check| &check.location), notes)
}

fn comparison(check: &CheckReport) -> Notes {
    vec![("expected", check.expected.clone()), ("observed", check.observed.clone())]
}
