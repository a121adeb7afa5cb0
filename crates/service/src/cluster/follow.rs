//! Follows a run that workers carry out, and tells of it as a local run does.

use std::time::{Duration, Instant};

use surefoot_domain::approval::ApprovalState;
use surefoot_domain::event::{Event, Phase, Progress};
use surefoot_domain::report::{
    RunReport, SCHEMA_VERSION, ScenarioReport, Status, StepReport, StepStatus,
};
use surefoot_store::{AttemptState, AttemptSummary, Store, StoreError, now_ms};
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

use super::{Cluster, conclude, relay};
use crate::run::mark_flaky;

const SHORTEST_POLL: Duration = Duration::from_millis(100);
/// How long the store may fail before a follower gives up. The run goes on without it.
const PATIENCE: Duration = Duration::from_secs(120);
const TEMPORAL_POLL: Duration = Duration::from_secs(10);

struct Follower<'a> {
    cluster: &'a Cluster,
    store: &'a Store,
    run: &'a str,
    events: UnboundedSender<Event>,
    seen: Vec<Seen>,
}

#[derive(Default)]
struct Seen {
    /// What it was last doing. `None` until it has begun.
    doing: Option<String>,
    report: Option<ScenarioReport>,
}

impl Cluster {
    /// The report once the run has ended, or once nothing can go on without a person.
    pub(crate) async fn follow(
        &self,
        run: &str,
        events: UnboundedSender<Event>,
        cancel: &CancellationToken,
    ) -> Result<RunReport, StoreError> {
        let store = self.store().await?;
        let mut follower = Follower { cluster: self, store, run, events, seen: Vec::new() };
        let dropped = CancellationToken::new();
        let watching_temporal = async {
            loop {
                tokio::time::sleep(TEMPORAL_POLL).await;
                if self.has_dropped(run).await {
                    dropped.cancel();
                }
            }
        };
        tokio::select! {
            report = follower.poll(cancel, &dropped) => report,
            never = watching_temporal => never,
        }
    }
}

impl Follower<'_> {
    async fn poll(
        &mut self,
        cancel: &CancellationToken,
        dropped: &CancellationToken,
    ) -> Result<RunReport, StoreError> {
        let mut answered = Instant::now();
        loop {
            let asked = Instant::now();
            match self.look(cancel.is_cancelled() || dropped.is_cancelled()).await {
                Ok(Some(report)) => return Ok(report),
                Ok(None) => answered = Instant::now(),
                Err(error) if answered.elapsed() > PATIENCE || cancel.is_cancelled() => {
                    return Err(error);
                }
                Err(_) => {}
            }
            // A large run is looked at less often, so that following it costs the database little.
            let pause = SHORTEST_POLL * (1 + self.seen.len() as u32 / 1000);
            tokio::time::sleep(pause.max(asked.elapsed().min(TEMPORAL_POLL))).await;
        }
    }

    async fn look(&mut self, is_stopping: bool) -> Result<Option<RunReport>, StoreError> {
        if is_stopping {
            self.store.cancel_run(self.run).await?;
            conclude(self.store, self.run).await?;
        }
        let attempts = self.store.attempts(self.run).await?;
        self.seen.resize_with(attempts.len(), Seen::default);
        for attempt in &attempts {
            self.note(attempt).await?;
        }
        let count = |state| attempts.iter().filter(|attempt| attempt.state == state).count();
        let (queued, paused) = (count(AttemptState::Queued), count(AttemptState::Paused));
        let is_full = self.cluster.choices.at_once.is_some_and(|at_once| paused >= at_once.get());
        if count(AttemptState::Running) > 0 || queued > 0 && !is_full || is_stopping && paused > 0 {
            return Ok(None);
        }
        if paused == 0 {
            conclude(self.store, self.run).await?;
        }
        self.report(&attempts).await
    }

    async fn note(&mut self, summary: &AttemptSummary) -> Result<(), StoreError> {
        let (attempt, is_alone) = (summary.attempt, self.seen.len() == 1);
        let Some(seen) = self.seen.get_mut(attempt).filter(|seen| seen.report.is_none()) else {
            return Ok(());
        };
        let tell = |progress| drop(self.events.send(Event::Attempt { attempt, progress }));
        let has_begun = !matches!(summary.state, AttemptState::Queued | AttemptState::Dropped);
        if has_begun && seen.doing.is_none() {
            tell(Progress::Started { name: summary.name.clone(), repeat: summary.repeat });
            seen.doing = Some(String::new());
        }
        if summary.status.is_none() {
            if let Some(doing) = seen.doing.as_mut().filter(|doing| **doing != summary.reason) {
                doing.clone_from(&summary.reason);
                tell(Progress::StepStarted { phase: Phase::Route, text: doing.clone() });
            }
            return Ok(());
        }
        if !has_begun {
            seen.report = Some(summary.bare_report());
            return Ok(());
        }
        let Some((_, report)) = self.store.attempt(self.run, attempt).await? else { return Ok(()) };
        if is_alone {
            recount(&report).for_each(&tell);
        }
        tell(Progress::Finished(Box::new(report.clone())));
        seen.report = Some(report);
        Ok(())
    }

    /// `None` if an attempt that seemed to wait has its answer.
    async fn report(&self, attempts: &[AttemptSummary]) -> Result<Option<RunReport>, StoreError> {
        let mut scenarios = Vec::new();
        for (summary, seen) in attempts.iter().zip(&self.seen) {
            scenarios.push(match (&seen.report, summary.state) {
                (Some(report), _) => report.clone(),
                (None, AttemptState::Paused) => match self.paused(summary.attempt).await? {
                    Some(report) => report,
                    None => return Ok(None),
                },
                (None, _) => ScenarioReport {
                    status: Status::ApprovalRequired,
                    reason: "it waits for paused attempts to go on".to_owned(),
                    ..summary.bare_report()
                },
            });
        }
        let run = self.store.run(self.run).await?;
        if run.as_ref().is_some_and(|run| run.status.is_some() && !run.is_cancelled) {
            mark_flaky(
                &mut scenarios,
                attempts.iter().filter(|attempt| attempt.repeat == 1).count(),
            );
        }
        let so_far = |started: i64| (now_ms() - started).try_into().unwrap_or(0);
        Ok(Some(RunReport {
            schema_version: SCHEMA_VERSION,
            run_id: self.run.to_owned(),
            status: scenarios.iter().map(|attempt| attempt.status).max().unwrap_or(Status::Error),
            duration_ms: run.map_or(0, |run| run.duration_ms.unwrap_or(so_far(run.started_ms))),
            scenarios,
        }))
    }

    async fn paused(&self, attempt: usize) -> Result<Option<ScenarioReport>, StoreError> {
        let Some((_, mut report)) = self.store.attempt(self.run, attempt).await? else {
            return Ok(None);
        };
        let Some(told) = report.approvals.pop() else { return Ok(None) };
        let current = relay::approval(self.store, &told.id).await?;
        let Some(approval) = current.filter(|it| it.state == ApprovalState::Pending) else {
            return Ok(None);
        };
        (report.status, report.approval_id) = (Status::ApprovalRequired, Some(told.id));
        report.approvals.push(approval);
        Ok(Some(report))
    }
}

/// The events that an attempt sent on its worker, as far as its report tells them.
fn recount(report: &ScenarioReport) -> impl Iterator<Item = Progress> {
    let steps = |phase, steps: &[StepReport]| -> Vec<_> {
        let taken = steps.iter().filter(|step| step.status != StepStatus::NotRun);
        taken.map(|step| Progress::StepFinished { phase, step: Box::new(step.clone()) }).collect()
    };
    let checked = report.outcomes.iter().filter(|outcome| outcome.was_checked());
    let parts: [Vec<_>; 4] = [
        steps(Phase::Setup, &report.setup),
        steps(Phase::Route, &report.steps),
        checked.cloned().map(Progress::OutcomeChecked).collect(),
        steps(Phase::Teardown, &report.teardown),
    ];
    parts.into_iter().flatten()
}
