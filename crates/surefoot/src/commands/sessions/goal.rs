//! `surefoot do --session`: the background process pursues the goal, and its events come back.

use std::time::Instant;

use surefoot_domain::event::{Event, Phase, Progress};
use surefoot_domain::report::{RunReport, SCHEMA_VERSION, ScenarioReport};
use surefoot_service::approvals::{Decision, Inbox};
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
use crate::pause::{is_at_terminal, user_name};

impl Remote {
    pub async fn pursue(
        &self,
        goal: &Goal,
        events: UnboundedSender<Event>,
        cancel: CancellationToken,
    ) -> Result<RunReport, Failure> {
        let scenario = goal.to_scenario()?;
        let deciders = self.settings.deciders_for([&scenario])?.recipe();
        let read = |(name, variable)| {
            NamedSecret::read(&format!("{name}={variable}"), Vec::new(), &process_variable)
        };
        let secrets = goal.secrets.iter().map(read).collect::<Result<_, _>>()?;
        let interrupted = ScenarioReport::unstarted(&scenario, "interrupted");
        let (started, run_id) = (Instant::now(), short_id());
        let tell = |progress| drop(events.send(Event::Attempt { attempt: 0, progress }));
        events.send(Event::RunStarted { run_id: run_id.clone(), attempts: 1 }).ok();
        tell(Progress::Started { name: scenario.name.clone(), repeat: 1 });

        let operation = PageOperation::Do(Box::new(sessions::Goal { scenario, secrets, deciders }));
        let operation = Operation::Page(self.session.clone(), operation);
        let pursued = self.client.request(self.request_id.clone(), operation, &tell);
        let of_run = |report: &ScenarioReport| RunReport {
            schema_version: SCHEMA_VERSION,
            run_id: run_id.clone(),
            status: report.status,
            duration_ms: started.elapsed().as_millis().try_into().unwrap_or(u64::MAX),
            scenarios: vec![report.clone()],
        };
        let mut answer = cancel.run_until_cancelled(pursued).await.transpose()?;
        while let Some(paused @ Answer::Ran(report)) = &answer
            && let Some(approval) = paused.waiting().filter(|_| is_at_terminal())
        {
            events.send(Event::RunPaused(of_run(report))).ok();
            let sequel = cancel.run_until_cancelled(self.sequel(&approval.id)).await.transpose()?;
            match &sequel {
                Some(Answer::Ran(later)) => news(report, later).for_each(tell),
                _ => {
                    let inbox = Inbox::new(&self.settings.home);
                    inbox.decide(&approval.id, Decision::Cancel, &user_name(), None).await.ok();
                }
            }
            answer = sequel;
        }
        let report = match answer {
            Some(Answer::Ran(report)) => *report,
            Some(_) => return Err(SessionError::Unanswered.into()),
            None => interrupted,
        };
        tell(Progress::Finished(Box::new(report.clone())));
        let report = of_run(&report);
        events.send(Event::RunFinished(report.clone())).ok();
        Ok(report)
    }
}

/// What has happened since a pause, of which no connection told.
fn news<'a>(
    paused: &'a ScenarioReport,
    later: &'a ScenarioReport,
) -> impl Iterator<Item = Progress> {
    let steps =
        later.steps.iter().zip(&paused.steps).filter(|(now, then)| now.status != then.status);
    let steps = steps.map(|(step, _)| Progress::StepFinished {
        phase: Phase::Route,
        step: Box::new(step.clone()),
    });
    let outcomes = later.outcomes.iter().filter(|outcome| outcome.was_checked());
    steps.chain(outcomes.cloned().map(Progress::OutcomeChecked))
}
