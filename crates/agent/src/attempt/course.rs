//! An attempt once its start page is open: setup, route, outcomes and teardown.

use std::time::Duration;

use surefoot_browser::BrowserError;
use surefoot_domain::action::Action;
use surefoot_domain::check::Check;
use surefoot_domain::event::{Phase, Progress};
use surefoot_domain::observation::Observation;
use surefoot_domain::report::{Claim, Fault, FaultKind, ScenarioReport, StepReport, StepStatus};
use surefoot_domain::scenario::Scenario;
use tokio_util::sync::CancellationToken;

use super::first_fault;
use crate::run::{Errand, Halt, PENDING_LIMIT, Runner, Stage};
use crate::verdict::{Verdict, judge, status_of};

/// What the teardown gets once the run has been interrupted.
const HURRIED_TEARDOWN: Duration = Duration::from_secs(5);

pub(super) struct Course<'a, 'r> {
    pub(super) scenario: &'a Scenario,
    pub(super) runner: Runner<'a>,
    pub(super) report: &'r mut ScenarioReport,
    pub(super) checks: &'r [&'a Check],
    pub(super) progress: &'a (dyn Fn(Progress) + Send + Sync),
    pub(super) first_request: usize,
}

impl Course<'_, '_> {
    pub(super) async fn reach_verdict(
        &mut self,
        start: Observation,
        errand: Option<&mut dyn Errand>,
    ) -> Result<Verdict, BrowserError> {
        let deadline = self.runner.guard.clock.now().checked_add(self.scenario.policy.timeout);
        let page = self.runner.page;
        self.runner.see(start).await?;

        if !self.scenario.setup.is_empty() {
            self.run(Phase::Setup, deadline).await?;
            self.finish_writes(Phase::Setup, 0).await?;
            if let Some((step, fault)) = first_fault(&self.report.setup) {
                self.report.agent_claim = Claim::Blocked;
                return Ok(Verdict::new(
                    status_of(fault),
                    format!("setup stopped at {:?}: {}", step.text, fault.message),
                ));
            }
            // What the setup sent is no evidence of what the route did.
            self.first_request = page.requests().len();
        }

        self.runner.checker.begin_route(page);
        let first_turn = self.runner.turns_made();
        self.run(Phase::Route, deadline).await?;
        let is_finished = first_fault(&self.report.steps).is_none();
        let is_sure = self.report.steps.iter().all(|step| step.status != StepStatus::Unconfirmed);
        self.report.agent_claim = if is_finished && is_sure { Claim::Done } else { Claim::Blocked };
        let mut unjudged = None;
        if is_finished {
            if !self.runner.is_suggesting() {
                page.commit_field().await?;
            }
            for outcome in &self.scenario.outcomes {
                let mut checked = match self
                    .runner
                    .verifier()
                    .verify(outcome, &self.runner.values, self.first_request)
                    .await
                {
                    Ok(checked) => checked,
                    Err(Halt::Browser(error)) => return Err(error),
                    // The other outcomes may still show that the app is at fault.
                    Err(Halt::Fault(fault)) => {
                        unjudged.get_or_insert(fault);
                        surefoot_checks::not_checked(outcome)
                    }
                };
                checked.picture = self.runner.picture_outcome(outcome).await;
                (self.progress)(Progress::OutcomeChecked(checked.clone()));
                self.report.outcomes.push(checked);
            }
            self.finish_writes(Phase::Route, first_turn).await?;
        }
        if let Some(errand) = errand.filter(|_| first_fault(&self.report.steps).is_none()) {
            let verdict = self.runner.run_errand(errand, &mut self.report.steps, deadline).await?;
            let is_finished = first_fault(&self.report.steps).is_none();
            self.report.agent_claim = if is_finished { Claim::Done } else { Claim::Blocked };
            return Ok(verdict);
        }
        Ok(judge(self.scenario, self.report, unjudged))
    }

    async fn run(
        &mut self,
        phase: Phase,
        deadline: Option<tokio::time::Instant>,
    ) -> Result<(), BrowserError> {
        let scenario = self.scenario;
        let steps = match phase {
            Phase::Setup => &scenario.setup[..],
            Phase::Route => scenario.route(),
            Phase::Teardown => &scenario.teardown[..],
        };
        let reports = reports_of(self.report, phase);
        let stage = Stage {
            phase,
            steps,
            is_goal: phase == Phase::Route && scenario.steps.is_empty(),
            checks: self.checks,
        };
        let clock = self.runner.guard.clock.clone();
        let running = self.runner.run_stage(&stage, reports);
        let Some(deadline) = deadline else { return running.await };
        if let Some(ended) = clock.until(deadline, running).await {
            return ended;
        }
        if let Some(step) = reports.iter_mut().rfind(|step| step.status != StepStatus::NotRun) {
            self.runner.close_report(step);
            let message =
                format!("the time limit of {} s has passed", scenario.policy.timeout.as_secs_f32());
            step.fault =
                Some(Fault::new(FaultKind::Budget, message).with_help("raise `policy.timeout`"));
            (self.progress)(Progress::StepFinished { phase, step: Box::new(step.clone()) });
        }
        Ok(())
    }

    /// Waits for late writes, and fails the step whose write went wrong.
    async fn finish_writes(&mut self, phase: Phase, first_turn: usize) -> Result<(), BrowserError> {
        let page = self.runner.page;
        page.drain(PENDING_LIMIT).await?;
        let reports = reports_of(self.report, phase);
        for action in reports.iter_mut().flat_map(|step| &mut step.actions) {
            action.effect.problems = page.problems(action.effect.action);
        }
        if first_fault(reports).is_none()
            && let Some((action, fault)) = self.runner.failed_write(first_turn, self.checks)
            && let Some(step) = reports
                .iter_mut()
                .rfind(|step| step.actions.iter().any(|made| made.effect.action == action))
        {
            (step.status, step.fault) = (StepStatus::Failed, Some(fault));
        }
        Ok(())
    }

    /// Whatever goes wrong here is a warning.
    pub(super) async fn tear_down(&mut self, cancel: &CancellationToken) {
        if self.scenario.teardown.is_empty() {
            return;
        }
        let hurried = async {
            cancel.cancelled().await;
            tokio::time::sleep(HURRIED_TEARDOWN).await;
        };
        let trouble = tokio::select! {
            ended = Box::pin(self.clean_up()) => ended.err().map(|error| error.to_string()),
            () = hurried => Some("interrupted".to_owned()),
        };
        let stopped = first_fault(&self.report.teardown)
            .map(|(step, fault)| format!("{:?}: {}", step.text, fault.message));
        self.report
            .warnings
            .extend(trouble.or(stopped).map(|why| format!("the teardown did not finish: {why}")));
    }

    async fn clean_up(&mut self) -> Result<(), BrowserError> {
        let (page, policy) = (self.runner.page, &self.scenario.policy);
        self.runner.observe().await?;
        if self.runner.observation.dialog.is_some() {
            let dismissed = page
                .act(&self.runner.observation, &Action::AnswerDialog { accept: false, text: None })
                .await;
            if let Ok(acted) = dismissed {
                self.runner.see(acted.observation).await?;
            }
        }
        self.runner.budget = policy.max_steps;
        self.runner.models.renew_limits();
        let first_turn = self.runner.turns_made();
        self.run(Phase::Teardown, self.runner.guard.clock.now().checked_add(policy.timeout))
            .await?;
        self.finish_writes(Phase::Teardown, first_turn).await
    }
}

fn reports_of(report: &mut ScenarioReport, phase: Phase) -> &mut [StepReport] {
    match phase {
        Phase::Setup => &mut report.setup,
        Phase::Route => &mut report.steps,
        Phase::Teardown => &mut report.teardown,
    }
}
