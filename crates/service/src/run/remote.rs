//! A run that a cluster's workers carry out, in place of the local scheduler.

use surefoot_domain::event::Event;
use surefoot_domain::report::{RunReport, SCHEMA_VERSION, ScenarioReport, Status};
use surefoot_domain::scenario::{Diagnostic, Scenario};
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

use super::Run;
use crate::cluster::{Cluster, Draft};
use crate::job::{Job, short_id};
use crate::login::Logins;
use crate::record::copy_pictures;
use crate::{ServiceError, Settings};

/// Finds every mistake that a local run would, but reads no secret: those are the workers'.
pub(super) fn prepare(settings: &Settings, mut scenario: Scenario) -> Result<Job, Vec<Diagnostic>> {
    if let Some(name) = &scenario.login {
        prepare(settings, Logins::new(settings).load(name, &scenario.location)?)?;
    }
    let secrets = std::mem::take(&mut scenario.secrets);
    let mut job = Job::prepare(scenario, settings.base_url.as_ref(), &|_| None)?;
    job.scenario.secrets = secrets;
    Ok(job)
}

impl Run {
    pub fn is_for_cluster(&self) -> bool {
        self.settings.cluster.is_some()
    }

    /// Gives the run's id, and leaves it to the workers.
    pub async fn submit(&self) -> Result<String, ServiceError> {
        self.settings.on_cluster()?.submit(&self.draft()).await
    }

    pub(crate) fn draft(&self) -> Draft<'_> {
        Draft {
            settings: &self.settings,
            kind: self.kind(),
            title: self.title(),
            planned: self.planned(),
            scenarios: self.jobs.iter().map(|job| &job.scenario).collect(),
            replays: self.replays,
            mission: None,
        }
    }

    /// It returns early, with `approval_required`, once nothing can go on without a person.
    pub(super) async fn execute_on(
        &self,
        cluster: &Cluster,
        events: UnboundedSender<Event>,
        cancel: CancellationToken,
    ) -> RunReport {
        let report = match self.submit().await {
            Err(error) => self.without_verdicts(short_id(), &error.to_string()),
            Ok(id) => self.follow(cluster, &id, &events, &cancel).await.unwrap_or_else(|error| {
                let reason = format!(
                    "{error}; the run may go on, as `surefoot runs show {id} --cluster` tells"
                );
                self.without_verdicts(id.clone(), &reason)
            }),
        };
        events.send(Event::RunFinished(report.clone())).ok();
        report
    }

    async fn follow(
        &self,
        cluster: &Cluster,
        id: &str,
        events: &UnboundedSender<Event>,
        cancel: &CancellationToken,
    ) -> Result<RunReport, ServiceError> {
        events.send(Event::RunStarted { run_id: id.to_owned(), attempts: self.attempts() }).ok();
        let mut report = cluster.follow(id, events.clone(), cancel).await?;
        // The report of a lost attempt is made of its events, which name no file.
        for (attempt, job) in report.scenarios.iter_mut().zip(self.jobs.iter().cycle()) {
            attempt.location.clone_from(&job.scenario.location);
        }
        if let Some(folder) = &self.screenshots
            && let Err(error) = copy_pictures(cluster.store().await?, &report, folder).await
            && let Some(first) = report.scenarios.first_mut()
        {
            first.warnings.push(format!("the report lacks pictures: {error}"));
        }
        Ok(report)
    }

    fn without_verdicts(&self, run_id: String, reason: &str) -> RunReport {
        let scenarios = self.rounds().map(|(job, repeat)| ScenarioReport {
            repeat,
            ..ScenarioReport::unstarted(&job.scenario, reason)
        });
        let (schema_version, status) = (SCHEMA_VERSION, Status::Error);
        RunReport { schema_version, run_id, status, duration_ms: 0, scenarios: scenarios.collect() }
    }
}
