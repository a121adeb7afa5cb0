//! A run: every Scenario is read and resolved first, and only then does a browser start.

mod browsers;
mod outline;
mod remote;
mod schedule;
mod share;
mod turn;

use std::collections::{BTreeSet, HashMap};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;

use surefoot_agent::{Attempt, planner_for};
use surefoot_browser::Page;
use surefoot_deciders::Deciders;
use surefoot_domain::event::Progress;
use surefoot_domain::report::ScenarioReport;
use surefoot_domain::scenario::{Diagnostic, Invalid, Scenario};
use surefoot_domain::text::comparable;
use surefoot_domain::values::Values;
use tokio_util::sync::CancellationToken;
use url::Url;

pub use self::browsers::Browsers;
pub(crate) use self::schedule::mark_flaky;
pub use self::turn::{Stage, Turn};
use crate::approvals::Desk;
use crate::goal::Goal;
use crate::job::Job;
use crate::login::Logins;
use crate::settings::process_variable;
use crate::{ServiceError, Settings, files};

const MAX_ATTEMPTS: usize = 100_000;

/// Ready to [`execute`](Self::execute).
#[derive(Debug)]
pub struct Run {
    jobs: Vec<Arc<Job>>,
    repeat: NonZeroU32,
    settings: Settings,
    replays: bool,
    deciders: Deciders,
    screenshots: Option<PathBuf>,
    desk: Option<Desk>,
}

impl Run {
    /// The Scenarios in these files and folders that have one of `tags`, or all when there is none.
    pub fn of_files(
        settings: &Settings,
        paths: &[PathBuf],
        tags: &[String],
    ) -> Result<Self, ServiceError> {
        let (mut scenarios, mut diagnostics) = (Vec::new(), Vec::new());
        let mut found = files::find(paths)?;
        let logins = Logins::new(settings);
        if found.iter().any(|path| !logins.has_file(path)) {
            found.retain(|path| paths.contains(path) || !logins.has_file(path));
        }
        for path in found {
            match files::load(&path) {
                Ok(parsed) => scenarios.push(parsed.scenario),
                Err(invalid) => diagnostics.extend(invalid.diagnostics),
            }
        }
        refuse(diagnostics)?;
        tell_apart(&mut scenarios, settings);
        Self::of_scenarios(settings, select(scenarios, tags)?)
    }

    pub fn of_goal(settings: &Settings, goal: &Goal) -> Result<Self, ServiceError> {
        if goal.url.is_none() && settings.base_url.is_none() {
            let fix = "pass --url, or set `base_url` in surefoot.toml";
            return Err(ServiceError::usage("the goal has no page to start on", fix));
        }
        Self::of_scenarios(settings, vec![goal.to_scenario()?])
    }

    pub fn of_scenarios(
        settings: &Settings,
        scenarios: Vec<Scenario>,
    ) -> Result<Self, ServiceError> {
        let (mut jobs, mut diagnostics) = (Vec::new(), Vec::new());
        let mut logins = Logins::new(settings);
        for scenario in scenarios {
            let job = match settings.cluster {
                Some(_) => remote::prepare(settings, scenario),
                None => Job::prepare(scenario, settings.base_url.as_ref(), &process_variable)
                    .and_then(|job| logins.attach(job)),
            };
            match job {
                Ok(job) => jobs.push(job),
                Err(mistakes) => diagnostics.extend(mistakes),
            }
        }
        // One missing base URL or variable is one mistake, however many Scenarios need it.
        let mut causes = BTreeSet::new();
        diagnostics.retain(|diagnostic| causes.insert(diagnostic.cause.clone()));
        refuse(diagnostics)?;
        Self::of_jobs(settings, jobs)
    }

    pub fn of_jobs(settings: &Settings, mut jobs: Vec<Job>) -> Result<Self, ServiceError> {
        jobs.iter_mut().for_each(|job| settings.narrow(&mut job.scenario.policy));
        let deciders = settings.deciders_for(jobs.iter().map(|job| &job.scenario))?;
        let jobs = jobs.into_iter().map(Arc::new).collect();
        Ok(Self {
            jobs,
            deciders,
            repeat: NonZeroU32::MIN,
            settings: settings.clone(),
            replays: true,
            screenshots: None,
            desk: None,
        })
    }

    pub fn repeated(self, repeat: NonZeroU32) -> Result<Self, ServiceError> {
        let run = Self { repeat, ..self };
        if run.attempts() > MAX_ATTEMPTS {
            let cause = format!(
                "that makes {} attempts, and a run may have {MAX_ATTEMPTS}",
                run.attempts()
            );
            return Err(ServiceError::usage(cause, "repeat less often"));
        }
        Ok(run)
    }

    /// Whether stored routes are followed, as they are by default. An attempt that passes stores
    /// its route either way.
    #[must_use]
    pub fn replaying(self, replays: bool) -> Self {
        Self { replays, ..self }
    }

    /// Saves each attempt's pictures in `folder` too, for an HTML report.
    #[must_use]
    pub fn with_screenshots(self, folder: Option<PathBuf>) -> Self {
        Self { screenshots: folder, ..self }
    }

    /// Lets it pause for a person. Without a desk, what needs one is blocked.
    #[must_use]
    pub fn attended(self, desk: Desk) -> Self {
        Self { desk: Some(desk), ..self }
    }

    /// Whether a policy or a step of it asks for a person.
    pub fn may_pause(&self) -> bool {
        let logins = self.jobs.iter().filter_map(|job| Some(job.login.as_ref()?.scenario()));
        self.jobs.iter().map(|job| &job.scenario).chain(logins).any(|scenario| {
            let mut steps = scenario.all_steps();
            !scenario.policy.approval_required.is_empty()
                || steps.any(|step| step.help_wanted().is_some())
        })
    }

    pub fn attempts(&self) -> usize {
        self.jobs.len().saturating_mul(self.repeat.get() as usize)
    }
}

/// One attempt on a page that the caller owns. With no `start`, it begins on what the page shows.
pub async fn attempt(
    scenario: &Scenario,
    values: Values,
    start: Option<Url>,
    page: &Page,
    deciders: &Deciders,
    progress: &(dyn Fn(Progress) + Send + Sync),
    cancel: CancellationToken,
) -> ScenarioReport {
    attempt_of(scenario, values, start, page, deciders, progress, cancel).run().await
}

pub(crate) fn attempt_of<'a>(
    scenario: &'a Scenario,
    values: Values,
    start: Option<Url>,
    page: &'a Page,
    deciders: &Deciders,
    progress: &'a (dyn Fn(Progress) + Send + Sync),
    cancel: CancellationToken,
) -> Attempt<'a> {
    let redacting = page.clone();
    let models = deciders.for_attempt(Some(Arc::new(move |text| redacting.redact(text))));
    let planner = planner_for(&models, page, scenario);
    Attempt { scenario, values, start, page, planner, models, progress, cancel, approver: None }
}

fn refuse(mut diagnostics: Vec<Diagnostic>) -> Result<(), ServiceError> {
    // A file that several Scenarios `use` would report its mistakes once for each.
    let mut seen = BTreeSet::new();
    diagnostics.retain(|diagnostic| seen.insert(diagnostic.to_string()));
    match diagnostics.first() {
        None => Ok(()),
        // A goal has no lines to point at.
        Some(first) if first.location.file.is_empty() => Err(first.clone().into()),
        Some(_) => Err(Invalid { diagnostics }.into()),
    }
}

/// Reports and scripts know a Scenario by its name, so one that another shares gets its file added.
fn tell_apart(scenarios: &mut [Scenario], settings: &Settings) {
    let mut bearers = HashMap::<_, usize>::new();
    for scenario in &*scenarios {
        *bearers.entry(comparable(&scenario.name)).or_default() += 1;
    }
    for scenario in scenarios.iter_mut().filter(|it| bearers[&comparable(&it.name)] > 1) {
        let file = settings.path_in_project(scenario.location.file.as_ref());
        scenario.name = format!("{} ({file})", scenario.name);
    }
}

fn select(mut scenarios: Vec<Scenario>, tags: &[String]) -> Result<Vec<Scenario>, ServiceError> {
    if tags.is_empty() {
        return Ok(scenarios);
    }
    let known: BTreeSet<_> = scenarios.iter().flat_map(|scenario| scenario.tags.clone()).collect();
    scenarios.retain(|scenario| scenario.tags.iter().any(|tag| tags.contains(tag)));
    if !scenarios.is_empty() {
        return Ok(scenarios);
    }
    let fix = if known.is_empty() {
        "none of them has `tags`".to_owned()
    } else {
        format!("their tags are: {}", Vec::from_iter(known).join(", "))
    };
    Err(ServiceError::usage(format!("no Scenario has the tag {}", tags.join(" or ")), fix))
}
