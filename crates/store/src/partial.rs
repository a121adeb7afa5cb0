//! The report of an attempt that has not ended, or never will, from its events.

use surefoot_domain::event::{Phase, Progress};
use surefoot_domain::report::{ScenarioReport, Status, StepReport};
use surefoot_domain::scenario::{Scenario, Step};

use crate::AttemptSummary;

impl AttemptSummary {
    /// A report with no steps, as of an attempt that has not begun.
    pub fn bare_report(&self) -> ScenarioReport {
        report(self, Vec::new())
    }
}

/// The step in hand stays `not_run`, with the actions that it has made.
pub(crate) fn report(summary: &AttemptSummary, events: Vec<Progress>) -> ScenarioReport {
    let scenario = Scenario { name: summary.name.clone(), ..Scenario::default() };
    let mut report = ScenarioReport::unstarted(&scenario, &summary.reason);
    (report.repeat, report.status) = (summary.repeat, summary.status.unwrap_or(Status::Error));
    let mut current = Phase::Route;
    for event in events {
        match event {
            Progress::StepStarted { phase, text } => {
                current = phase;
                steps(&mut report, phase).push(StepReport::not_run(&Step::sentence(text)));
            }
            Progress::Acted(action) => {
                if let Some(step) = steps(&mut report, current).last_mut() {
                    step.actions.push(*action);
                }
            }
            Progress::StepFinished { phase, step } => {
                steps(&mut report, phase).pop();
                steps(&mut report, phase).push(*step);
            }
            Progress::Spent(usage) => (report.usage, report.model_calls) = (usage, usage.calls),
            Progress::OutcomeChecked(outcome) => report.outcomes.push(outcome),
            Progress::Paused(approval) | Progress::Resumed(approval) => {
                report.approvals.retain(|earlier| earlier.id != approval.id);
                report.approvals.push(*approval);
            }
            _ => {}
        }
    }
    report
}

fn steps(report: &mut ScenarioReport, phase: Phase) -> &mut Vec<StepReport> {
    match phase {
        Phase::Setup => &mut report.setup,
        Phase::Route => &mut report.steps,
        Phase::Teardown => &mut report.teardown,
    }
}
