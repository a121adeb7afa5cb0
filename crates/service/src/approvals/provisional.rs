//! What is known of a run that has not ended.

use std::time::Instant;

use surefoot_domain::approval::{Approval, ApprovalState};
use surefoot_domain::event::{Phase, Progress};
use surefoot_domain::report::{RunReport, ScenarioReport, Status, StepReport};
use surefoot_domain::scenario::Scenario;

/// The pauses of a report that nobody has answered.
pub fn waiting(report: &RunReport) -> Vec<Approval> {
    let approvals = report.scenarios.iter().flat_map(|attempt| &attempt.approvals);
    approvals.filter(|approval| approval.state == ApprovalState::Pending).cloned().collect()
}

/// The report of an attempt as far as its events have told it.
pub struct Provisional {
    report: ScenarioReport,
    started: Instant,
    /// How many steps of the setup, the route and the teardown have ended.
    ended: [usize; 3],
}

impl Provisional {
    pub fn of(scenario: &Scenario) -> Self {
        let mut report =
            ScenarioReport::unstarted(scenario, "it waits for paused attempts to go on");
        report.status = Status::ApprovalRequired;
        report.setup = scenario.setup.iter().map(StepReport::not_run).collect();
        report.steps = scenario.route().iter().map(StepReport::not_run).collect();
        report.teardown = scenario.teardown.iter().map(StepReport::not_run).collect();
        report.outcomes = scenario.outcomes.iter().map(surefoot_checks::not_checked).collect();
        Self { report, started: Instant::now(), ended: [0; 3] }
    }

    pub fn report(&self) -> &ScenarioReport {
        &self.report
    }

    pub fn hear(&mut self, progress: &Progress) {
        let report = &mut self.report;
        match progress {
            Progress::Started { repeat, .. } => {
                (report.repeat, self.started) = (*repeat, Instant::now())
            }
            Progress::StepFinished { phase, step } => {
                let (steps, ended) = match phase {
                    Phase::Setup => (&mut report.setup, &mut self.ended[0]),
                    Phase::Route => (&mut report.steps, &mut self.ended[1]),
                    Phase::Teardown => (&mut report.teardown, &mut self.ended[2]),
                };
                if let Some(place) = steps.get_mut(*ended) {
                    *place = (**step).clone();
                }
                *ended += 1;
            }
            Progress::Spent(usage) => (report.usage, report.model_calls) = (*usage, usage.calls),
            Progress::OutcomeChecked(check) => {
                if let Some(place) = report.outcomes.iter_mut().find(|it| !it.was_checked()) {
                    *place = check.clone();
                }
            }
            Progress::Paused(approval) | Progress::Resumed(approval) => {
                report.approvals.retain(|earlier| earlier.id != approval.id);
                report.approvals.push((**approval).clone());
                report.approval_id = Some(approval.id.clone());
                report.reason = approval.reason();
                report.duration_ms = milliseconds(self.started);
            }
            Progress::Finished(finished) => *report = (**finished).clone(),
            _ => {}
        }
    }
}

pub(super) fn milliseconds(since: Instant) -> u64 {
    since.elapsed().as_millis().try_into().unwrap_or(u64::MAX)
}
