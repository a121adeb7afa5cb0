//! `surefoot do --session`: the background process pursues the goal, and its events come back.

use std::time::Instant;

use surefoot_domain::event::{Event, Progress};
use surefoot_domain::report::{RunReport, SCHEMA_VERSION, ScenarioReport};
use surefoot_service::goal::Goal;
use surefoot_service::job::short_id;
use surefoot_service::sessions::{
    self, Answer, NamedSecret, Operation, PageOperation, SessionError,
};
use surefoot_service::settings::process_variable;
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

use super::Remote;
use crate::failure::Failure;

impl Remote {
    pub async fn pursue(
        &self,
        goal: &Goal,
        events: UnboundedSender<Event>,
        cancel: CancellationToken,
    ) -> Result<RunReport, Failure> {
        let scenario = goal.to_scenario()?;
        let read = |(name, variable)| {
            NamedSecret::read(&format!("{name}={variable}"), Vec::new(), &process_variable)
        };
        let secrets = goal.secrets.iter().map(read).collect::<Result<_, _>>()?;
        let interrupted = ScenarioReport::unstarted(&scenario, "interrupted");
        let (started, run_id) = (Instant::now(), short_id());
        let tell = |progress| drop(events.send(Event::Attempt { attempt: 0, progress }));
        events.send(Event::RunStarted { run_id: run_id.clone(), attempts: 1 }).ok();
        tell(Progress::Started { name: scenario.name.clone(), repeat: 1 });

        let operation = PageOperation::Do(Box::new(sessions::Goal { scenario, secrets }));
        let operation = Operation::Page(self.session.clone(), operation);
        let pursued = self.client.request(self.request_id.clone(), operation, &tell);
        let report = match cancel.run_until_cancelled(pursued).await.transpose()? {
            Some(Answer::Ran(report)) => *report,
            Some(_) => return Err(SessionError::Unanswered.into()),
            None => interrupted,
        };
        tell(Progress::Finished(Box::new(report.clone())));
        let report = RunReport {
            schema_version: SCHEMA_VERSION,
            run_id,
            status: report.status,
            duration_ms: started.elapsed().as_millis().try_into().unwrap_or(u64::MAX),
            scenarios: vec![report],
        };
        events.send(Event::RunFinished(report.clone())).ok();
        Ok(report)
    }
}
