//! One attempt at a Scenario, from its start page to its verdict.

mod course;

use std::sync::Arc;
use std::time::Instant;

use surefoot_browser::{ActError, Page};
use surefoot_checks::Checker;
use surefoot_deciders::Models;
use surefoot_domain::action::Action;
use surefoot_domain::event::Progress;
use surefoot_domain::observation::Observation;
use surefoot_domain::policy::Origin;
use surefoot_domain::report::{Fault, ScenarioReport, Status, StepReport};
use surefoot_domain::scenario::{Scenario, Step};
use surefoot_domain::values::Values;
use tokio_util::sync::CancellationToken;
use url::Url;

use self::course::Course;
use crate::film::Film;
use crate::guard::{Approver, Guard};
use crate::language::dates::is_month_first;
use crate::plan::Planner;
use crate::run::{Errand, Runner};
use crate::verdict::Verdict;
use crate::warnings::{missing_fonts, on_arrival};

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
                let checks: Vec<_> = scenario.all_checks().collect();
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

pub(crate) fn first_fault(steps: &[StepReport]) -> Option<(&StepReport, &Fault)> {
    steps.iter().find_map(|step| Some((step, step.fault.as_ref()?)))
}

fn not_run(steps: &[Step]) -> Vec<StepReport> {
    steps.iter().map(StepReport::not_run).collect()
}
