//! One step: its condition, its checklist, then its own checks.

use std::time::Instant;

use surefoot_browser::BrowserError;
use surefoot_domain::check::Check;
use surefoot_domain::event::{Phase, Progress};
use surefoot_domain::observation::TextKind;
use surefoot_domain::report::{CheckReport, Fault, FaultKind, StepReport, StepStatus};
use surefoot_domain::scenario::{Step, StepKind};
use surefoot_domain::text::shorten;
use surefoot_domain::values::{ValueError, Values};

use super::item::PENDING_LIMIT;
use super::{Halt, Runner};
use crate::checklist::{Checklist, Item};
use crate::language::Discourse;

/// How many later steps a decider is told of.
const LOOK_AHEAD: usize = 30;

/// The steps of the setup, the route or the teardown.
pub struct Stage<'s> {
    pub phase: Phase,
    pub steps: &'s [Step],
    pub is_goal: bool,
    /// Every check of the Scenario, since any of them may expect a write to fail.
    pub checks: &'s [&'s Check],
}

impl Runner<'_> {
    /// Fills in `reports`, one per step, and stops at the first that is blocked or fails.
    /// They are kept up to date throughout, because a time-out may drop this future.
    pub async fn run_stage(
        &mut self,
        stage: &Stage<'_>,
        reports: &mut [StepReport],
    ) -> Result<(), BrowserError> {
        let first_turn = self.turns_made();
        for (index, report) in reports.iter_mut().enumerate() {
            (self.progress)(Progress::StepStarted {
                phase: stage.phase,
                text: report.text.clone(),
            });
            let started = Instant::now();
            report.status = StepStatus::Blocked;
            self.actions.clear();
            self.calls_reported = self.models.log().len();
            let ended = self.run_step(stage, index, first_turn, &mut report.checks).await;
            self.guard.ledger.lock().close();
            self.close_report(report);
            report.duration_ms = started.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
            match ended {
                Ok(status) => report.status = status,
                Err(Halt::Fault(fault)) => {
                    // A write that failed is the cause of whatever could not be done after it.
                    self.page.drain(PENDING_LIMIT).await.ok();
                    let fault = self
                        .failed_write(first_turn, stage.checks)
                        .map_or(fault, |(_, failed)| failed);
                    if matches!(fault.kind, FaultKind::WriteFailed | FaultKind::CheckFailed) {
                        report.status = StepStatus::Failed;
                    }
                    report.fault = Some(self.with_page_notices(fault));
                }
                Err(Halt::Browser(error)) => return Err(error),
            }
            (self.progress)(Progress::StepFinished {
                phase: stage.phase,
                step: Box::new(report.clone()),
            });
            if report.fault.is_some() {
                break;
            }
        }
        Ok(())
    }

    /// Moves the actions of the step in hand into its report.
    pub fn close_report(&mut self, report: &mut StepReport) {
        report.actions.append(&mut self.actions);
        let log = self.models.log();
        report.usage += log[self.calls_reported..].iter().map(|call| call.usage).sum();
        self.calls_reported = log.len();
    }

    async fn run_step(
        &mut self,
        stage: &Stage<'_>,
        index: usize,
        first_turn: usize,
        checks: &mut Vec<CheckReport>,
    ) -> Result<StepStatus, Halt> {
        let step = &stage.steps[index];
        let mut values = self.values.bound(&step.bindings).map_err(missing_input)?;
        let first_request = self.page.requests().len();
        if self.page.wait_for_change(std::time::Duration::ZERO).await? {
            self.observe().await?;
        }
        if let StepKind::Do { if_visible: Some(text), .. } = &step.kind
            && !self
                .checker
                .is_visible(self.page, &values.expand(text).map_err(missing_input)?)
                .await?
        {
            return Ok(StepStatus::Skipped);
        }

        let labels = Checklist::labels(&self.observation);
        let Checklist { mut items, missing } =
            checklist(step, &values, &labels, &mut self.discourse, stage.is_goal);
        if let Some(name) = missing.into_iter().next() {
            return Err(missing_input(ValueError::Missing(name)).into());
        }
        if let Some(wanted) = step.help_wanted() {
            let wanted = values.expand(wanted).map_err(missing_input)?;
            // What the last input has yet to send is not the person's to answer for.
            self.guard.finish(self.page, PENDING_LIMIT).await?;
            self.guard.request_human(self.page, &wanted).await?;
            self.page.drain(PENDING_LIMIT).await?;
            self.observe().await?;
        } else if items.is_empty() {
            return Err(Fault::new(FaultKind::NotUnderstood, "this step asks for nothing").into());
        }
        let own = items.len();
        let mut discourse = self.discourse.clone();
        for later in stage.steps[index + 1..].iter().take(LOOK_AHEAD) {
            let values = self.values.bound(&later.bindings).unwrap_or_else(|_| self.values.clone());
            items.extend(checklist(later, &values, &[], &mut discourse, false).items);
        }

        let mut status = StepStatus::Verified;
        for at in 0..own {
            if self.carry_out(&items[at], &items[at + 1..], &mut values).await?
                == StepStatus::Unconfirmed
            {
                status = StepStatus::Unconfirmed;
            }
            // The last item is left to the verdict, which reports the outcomes beside it.
            if at + 1 < items.len() && self.failed_write(first_turn, stage.checks).is_some() {
                self.page.drain(PENDING_LIMIT).await?;
                if let Some((_, fault)) = self.failed_write(first_turn, stage.checks) {
                    return Err(fault.into());
                }
                self.observe().await?;
            }
        }

        if index + 1 == stage.steps.len() && !self.guard.policy().approval_required.is_empty() {
            // A write that comes late, or when the last field is left, still needs its approval.
            if !self.is_suggesting() {
                self.page.commit_field().await?;
            }
            self.guard.finish(self.page, PENDING_LIMIT).await?;
        }

        let StepKind::Do { expect, .. } = &step.kind else { return Ok(status) };
        for check in expect {
            let report = self.verifier().verify(check, &values, first_request).await?;
            checks.push(report.clone());
            if !report.passed {
                let fault = Fault::new(
                    FaultKind::CheckFailed,
                    format!("this step's check does not hold: {}", report.name),
                );
                return Err(fault.comparing(report.expected, report.observed).into());
            }
            self.observe().await?;
        }
        Ok(if expect.iter().any(Check::is_positive) { StepStatus::Verified } else { status })
    }

    /// Adds what the page itself says is wrong, which is often the real cause.
    fn with_page_notices(&self, mut fault: Fault) -> Fault {
        let seen = &self.observation;
        let alerts = seen.texts.iter().filter(|line| line.kind == TextKind::Alert).take(3);
        let mut notices: Vec<_> =
            alerts.map(|line| format!("it says {:?}", shorten(&line.text, 120))).collect();
        notices.extend(
            seen.status
                .filter(|status| *status >= 400)
                .map(|status| format!("it was answered with {status}")),
        );
        if fault.kind == FaultKind::NoSuchControl && !notices.is_empty() {
            let page = fault.observed.take().unwrap_or_else(|| "the page".to_owned());
            fault.observed = Some(format!("{page}; {}", notices.join("; ")));
        }
        fault
    }
}

fn checklist(
    step: &Step,
    values: &Values,
    labels: &[&str],
    discourse: &mut Discourse,
    is_goal: bool,
) -> Checklist {
    match &step.kind {
        _ if step.help_wanted().is_some() => Checklist { items: Vec::new(), missing: Vec::new() },
        StepKind::Do { sentence, .. } => {
            Checklist::read(sentence, values, labels, discourse, is_goal)
        }
        StepKind::Read { what, into } => {
            Checklist { items: vec![Item::capture(what, into, values)], missing: Vec::new() }
        }
    }
}

fn missing_input(error: ValueError) -> Fault {
    Fault::new(FaultKind::MissingInput, error.to_string())
}
