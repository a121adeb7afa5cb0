//! The local scheduler: one browser, a fresh context for each attempt, and one stream of events.

use std::sync::Arc;
use std::time::Instant;

use futures_util::{StreamExt, stream};
use surefoot_domain::event::Event;
use surefoot_domain::report::{RunReport, SCHEMA_VERSION, ScenarioReport, Status};
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

use super::{Browsers, Run, Turn};
use crate::approvals::Places;
use crate::job::short_id;
use crate::record::Recording;

impl Run {
    /// Every attempt gets a report, even one that never began. The browser is gone on return.
    pub async fn execute(
        self,
        events: UnboundedSender<Event>,
        cancel: CancellationToken,
    ) -> RunReport {
        if let Some(cluster) = &self.settings.cluster {
            return self.execute_on(cluster, events, cancel).await;
        }
        let started = Instant::now();
        let run_id = short_id();
        let recording =
            Recording::begin(&self.settings, &run_id, self.kind(), &self.title(), self.planned())
                .await;
        events.send(Event::RunStarted { run_id: run_id.clone(), attempts: self.attempts() }).ok();
        let cancel = cancel.child_token();
        let _listening = recording.cancel_when_asked(cancel.clone());
        let browsers = Arc::new(Browsers::new(self.settings.launch.clone()));
        let stage = self.stage(browsers.clone());

        let desk = self.desk.clone().map(|desk| desk.for_run(&run_id));
        let scenarios = (0..self.repeat.get()).flat_map(|_| &self.jobs).map(|job| &job.scenario);
        let (places, events) =
            Places::new(desk.clone(), scenarios, self.settings.jobs.get(), events);

        let turns: Vec<_> = self.rounds().enumerate().collect();
        let running = stream::iter(turns).map(|(index, (job, repeat))| {
            let (journal, desk) = (recording.journal().cloned(), desk.clone());
            let (events, cancel) = (events.clone(), cancel.clone());
            let taking =
                stage.clone().take(Turn { index, repeat, job, journal, desk, events, cancel });
            places.seat(index, async move { (index, taking.await) })
        });
        let mut finished: Vec<_> =
            places.watch(running.buffer_unordered(places.most_in_hand()).collect()).await;
        browsers.close().await;

        finished.sort_by_key(|(index, _)| *index);
        let mut scenarios: Vec<_> = finished.into_iter().map(|(_, report)| report).collect();
        if !cancel.is_cancelled() {
            mark_flaky(&mut scenarios, self.jobs.len());
        }
        let status = scenarios.iter().map(|report| report.status).max().unwrap_or(Status::Error);
        let duration_ms = started.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
        let warning = recording.end(status, duration_ms).await;
        if let Some(first) = scenarios.first_mut() {
            first.warnings.extend(warning);
        }
        let report =
            RunReport { schema_version: SCHEMA_VERSION, run_id, status, duration_ms, scenarios };
        places.finish(&report);
        report
    }
}

/// `reports` holds whole rounds of `round` attempts.
pub(crate) fn mark_flaky(reports: &mut [ScenarioReport], round: usize) {
    for first in 0..round {
        let status = reports[first].status;
        let is_mixed =
            reports.iter().skip(first).step_by(round).any(|report| report.status != status);
        reports.iter_mut().skip(first).step_by(round).for_each(|report| report.flaky = is_mixed);
    }
}
