//! One browser, and attempts on it that are kept out of the project's history of runs.

use std::sync::Arc;

use parking_lot::Mutex;
use surefoot_agent::{Attempt, Planner};
use surefoot_browser::{Browser, Page};
use surefoot_deciders::Models;
use surefoot_domain::event::Progress;
use surefoot_domain::report::ScenarioReport;
use surefoot_domain::scenario::{Invalid, Scenario};
use surefoot_domain::usage::Usage;
use surefoot_domain::values::{Value, Values};
use surefoot_service::job::Job;
use surefoot_service::login::Logins;
use surefoot_service::settings::process_variable;
use surefoot_service::{ServiceError, Settings};
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;
use url::Url;

pub struct Rig<'a> {
    pub settings: &'a Settings,
    pub cancel: CancellationToken,
    pub usage: Mutex<Usage>,
    logins: Mutex<Logins<'a>>,
    browser: OnceCell<Browser>,
}

/// A fresh context, signed in if its Scenario names a login.
pub struct Stage {
    pub page: Page,
    pub values: Values,
    pub start: Url,
}

/// Puts something between the loop and its decider.
pub type Wrap<'w> = &'w (dyn Fn(Box<dyn Planner>) -> Box<dyn Planner> + Send + Sync);

impl<'a> Rig<'a> {
    pub fn new(settings: &'a Settings, cancel: CancellationToken) -> Self {
        let logins = Mutex::new(Logins::new(settings));
        Self { settings, cancel, logins, usage: Mutex::default(), browser: OnceCell::new() }
    }

    pub fn prepare(&self, mut scenario: Scenario) -> Result<Job, ServiceError> {
        self.settings.narrow(&mut scenario.policy);
        self.settings.deciders_for([&scenario])?;
        let job = Job::prepare(scenario, self.settings.base_url.as_ref(), &process_variable);
        job.and_then(|job| self.logins.lock().attach(job)).map_err(|mut diagnostics| {
            match diagnostics.first() {
                Some(first) if first.location.file.is_empty() => diagnostics.remove(0).into(),
                _ => Invalid { diagnostics }.into(),
            }
        })
    }

    /// An error is the report of an attempt that could not begin.
    pub async fn open(&self, job: &Job) -> Result<Stage, Box<ScenarioReport>> {
        let unstarted = |reason: String| Box::new(ScenarioReport::unstarted(&job.scenario, reason));
        let outset = job.outset().map_err(|mistake| unstarted(mistake.cause))?;
        let launched = self.browser.get_or_try_init(|| Browser::launch(&self.settings.launch));
        let browser = launched.await.map_err(|error| unstarted(error.to_string()))?;
        let page = Box::pin(job.open_page(browser))
            .await
            .map_err(|refusal| refusal.report(&job.scenario))?;
        Ok(Stage { page, values: outset.values, start: outset.start })
    }

    /// With no `start`, it begins on what the page shows.
    pub async fn attempt(
        &self,
        scenario: &Scenario,
        stage: &Stage,
        start: Option<Url>,
        wrap: Wrap<'_>,
        progress: &(dyn Fn(Progress) + Send + Sync),
        cancel: CancellationToken,
    ) -> ScenarioReport {
        let (page, values) = (&stage.page, stage.values.clone());
        let models = self.models(page);
        let planner = wrap(surefoot_agent::planner_for(&models, page, scenario));
        let attempt = Attempt {
            scenario,
            values,
            start,
            page,
            planner,
            models,
            progress,
            cancel,
            approver: None,
        };
        let report = Box::pin(attempt.run()).await;
        *self.usage.lock() += report.usage;
        report
    }

    pub fn models(&self, page: &Page) -> Models {
        let redacting = page.clone();
        self.settings.deciders.for_attempt(Some(Arc::new(move |text| redacting.redact(text))))
    }

    pub async fn close(&self) {
        if let Some(browser) = self.browser.get() {
            browser.close().await;
        }
    }
}

impl Stage {
    pub fn run_id(&self) -> String {
        match self.values.get(Values::RUN_ID) {
            Some(Value::Plain(id)) => id.clone(),
            _ => String::new(),
        }
    }
}
