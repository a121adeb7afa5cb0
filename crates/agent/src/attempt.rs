//! One attempt at a Scenario, from its start page to its verdict.

use std::sync::Arc;
use std::time::{Duration, Instant};

use surefoot_browser::{ActError, BrowserError, Page};
use surefoot_checks::Checker;
use surefoot_deciders::Models;
use surefoot_domain::action::Action;
use surefoot_domain::check::Check;
use surefoot_domain::event::{Phase, Progress};
use surefoot_domain::observation::Observation;
use surefoot_domain::policy::Origin;
use surefoot_domain::report::{
    Claim, Fault, FaultKind, ScenarioReport, Status, StepReport, StepStatus,
};
use surefoot_domain::scenario::{Scenario, Step, StepKind};
use surefoot_domain::values::Values;
use tokio_util::sync::CancellationToken;
use url::Url;

use crate::film::Film;
use crate::guard::{Approver, Guard};
use crate::language::dates::is_month_first;
use crate::plan::Planner;
use crate::run::{Errand, Halt, PENDING_LIMIT, Runner, Stage};
use crate::verdict::{Verdict, judge, status_of};
use crate::warnings::{missing_fonts, on_arrival};

/// What the teardown gets once the run has been interrupted.
const HURRIED_TEARDOWN: Duration = Duration::from_secs(5);

pub struct Attempt<'a> {
    pub scenario: &'a Scenario,
    pub values: Values,
    /// `None` stays on the page that is shown.
    pub start: Option<Url>,
    pub page: &'a Page,
    pub planner: Box<dyn Planner>,
    /// Those that the planner asks, for their log, and the one for `judge` checks.
    pub models: Models,
    pub progress: &'a (dyn Fn(Progress) + Send + Sync),
    pub cancel: CancellationToken,
    /// Without one, whatever needs a person is blocked.
    pub approver: Option<Arc<dyn Approver>>,
}

impl Attempt<'_> {
    /// Leaves its guard on the page.
    pub async fn run(self) -> ScenarioReport {
        self.run_filmed(Film::default()).await
    }

    /// As [`Self::run`], with pictures of its actions and outcomes.
    pub async fn run_filmed(self, film: Film) -> ScenarioReport {
        self.run_with(film, None).await
    }

    /// An errand follows the route, and gives the verdict in place of outcomes.
    pub async fn run_with(self, film: Film, errand: Option<&mut dyn Errand>) -> ScenarioReport {
        let started = Instant::now();
        let Self { scenario, values, start, page, planner, models, progress, cancel, approver } =
            self;
        let mut report = ScenarioReport::unstarted(scenario, "interrupted");
        report.setup = not_run(&scenario.setup);
        report.steps = not_run(scenario.route());
        report.teardown = not_run(&scenario.teardown);

        let first_request = page.requests().len();
        let opened =
            cancel.run_until_cancelled(open(page, scenario, start, &mut report.warnings)).await;
        match opened {
            Some(Ok((home, guard, observation))) => {
                if let Some(approver) = approver {
                    guard.set_approver(approver);
                }
                guard.set_judge(&models);
                let month_first = is_month_first(scenario.locale.as_deref());
                let mut runner = Runner::new(
                    page,
                    guard,
                    Checker::new(scenario, home),
                    values,
                    planner,
                    progress,
                    month_first,
                );
                runner.models = models.clone();
                runner.troubles.began_signed_in = scenario.login.is_some();
                let checks = all_checks(scenario);
                let mut course = Course {
                    scenario,
                    runner,
                    report: &mut report,
                    checks: &checks,
                    progress,
                    first_request,
                };
                course.runner.film = film;
                let verdict = match cancel
                    .run_until_cancelled(Box::pin(course.reach_verdict(observation, errand)))
                    .await
                {
                    Some(Ok(verdict)) => verdict,
                    Some(Err(error)) => {
                        course.runner.troubles.note_browser(&error);
                        Verdict::new(Status::Error, error.to_string())
                    }
                    None => Verdict::new(Status::Error, "interrupted"),
                };
                if verdict.status != Status::Error {
                    course.report.warnings.extend(missing_fonts(page).await);
                    course.report.screenshot = course.runner.last_picture(course.report).await;
                }
                course.tear_down(&cancel).await;
                course.runner.report_troubles(course.report);
                report.retries += course.runner.refusals();
                (report.status, report.reason) = (verdict.status, verdict.reason);
            }
            Some(Err(verdict)) => (report.status, report.reason) = (verdict.status, verdict.reason),
            None => {}
        }
        (report.usage, report.model_log) = (models.usage(), models.log());
        report.model_calls = report.usage.calls;
        report.warnings.extend(models.notices());
        if report.status == Status::Passed
            && let Err(error) = models.tuning().keep(&scenario.name)
        {
            report.warnings.push(format!("its decisions were not kept for fitting: {error}"));
        }
        let unchecked = scenario.outcomes.iter().skip(report.outcomes.len());
        report.outcomes.extend(unchecked.map(surefoot_checks::not_checked));
        report.duration_ms = started.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
        report
    }
}

/// Confines the page to its origins and shows the start.
async fn open(
    page: &Page,
    scenario: &Scenario,
    start: Option<Url>,
    warnings: &mut Vec<String>,
) -> Result<(Url, Guard, Observation), Verdict> {
    let error = |reason: String| Verdict::new(Status::Error, reason);
    let Some(start) = start else {
        let seen = page.observe().await.map_err(|cause| error(cause.to_string()))?;
        let home = Url::parse(&seen.url).ok().filter(|_| Origin::of(&seen.url).is_some());
        let home =
            home.ok_or_else(|| error("no web page is open; navigate to one first".to_owned()))?;
        return Ok((home, Guard::install(page, &scenario.policy, Origin::of(&seen.url)), seen));
    };
    let guard = Guard::install(page, &scenario.policy, Origin::of(start.as_str()));
    match page.act(&Observation::default(), &Action::Navigate { url: start.to_string() }).await {
        Ok(acted) => match guard.review(&acted.effect) {
            Ok(()) => {
                warnings.extend(on_arrival(&acted.effect));
                Ok((start, guard, acted.observation))
            }
            Err(fault) => Err(Verdict::new(
                Status::Blocked,
                format!(
                    "the start page redirects: {}; {}",
                    fault.message,
                    fault.help.unwrap_or_default()
                ),
            )),
        },
        Err(ActError::Unreachable { error: cause, .. }) => Err(error(format!(
            "the start URL {start} is unreachable ({cause}); check that the app is running there"
        ))),
        Err(other) => Err(error(other.to_string())),
    }
}

/// An attempt once its start page is open.
struct Course<'a, 'r> {
    scenario: &'a Scenario,
    runner: Runner<'a>,
    report: &'r mut ScenarioReport,
    checks: &'r [&'a Check],
    progress: &'a (dyn Fn(Progress) + Send + Sync),
    first_request: usize,
}

impl Course<'_, '_> {
    async fn reach_verdict(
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
    async fn tear_down(&mut self, cancel: &CancellationToken) {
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

pub(crate) fn first_fault(steps: &[StepReport]) -> Option<(&StepReport, &Fault)> {
    steps.iter().find_map(|step| Some((step, step.fault.as_ref()?)))
}

fn not_run(steps: &[Step]) -> Vec<StepReport> {
    steps.iter().map(StepReport::not_run).collect()
}

fn all_checks(scenario: &Scenario) -> Vec<&Check> {
    let steps = scenario.setup.iter().chain(scenario.route()).chain(&scenario.teardown);
    let expected = steps.flat_map(|step| match &step.kind {
        StepKind::Do { expect, .. } => &expect[..],
        StepKind::Read { .. } => &[],
    });
    expected.chain(&scenario.outcomes).collect()
}
