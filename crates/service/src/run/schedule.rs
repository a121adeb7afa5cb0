//! The local scheduler: one browser, a fresh context for each attempt, and one stream of events.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::{StreamExt, stream};
use surefoot_agent::Attempt;
use surefoot_browser::{ImageFormat, Page, ScreenshotOptions};
use surefoot_deciders::Deciders;
use surefoot_domain::event::{Event, Progress};
use surefoot_domain::report::{RunReport, SCHEMA_VERSION, ScenarioReport, Status};
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::browsers::Browsers;
use super::{Run, attempt_of};
use crate::approvals::{Desk, Places, attend};
use crate::job::{Job, short_id};

const INTERRUPTED: &str = "interrupted";
const SCREENSHOT_LIMIT: Duration = Duration::from_secs(10);

/// What the attempts of a run share.
struct Shared {
    browsers: Browsers,
    deciders: Deciders,
    events: UnboundedSender<Event>,
    cancel: CancellationToken,
    screenshots: Option<PathBuf>,
    desk: Option<Desk>,
}

impl Run {
    /// Every attempt gets a report, even one that never began. The browser is gone on return.
    pub async fn execute(
        self,
        events: UnboundedSender<Event>,
        cancel: CancellationToken,
    ) -> RunReport {
        let started = Instant::now();
        let run_id = short_id();
        events.send(Event::RunStarted { run_id: run_id.clone(), attempts: self.attempts() }).ok();
        let desk = self.desk.map(|desk| desk.for_run(&run_id));
        let scenarios = (0..self.repeat.get()).flat_map(|_| &self.jobs).map(|job| &job.scenario);
        let (places, events) = Places::new(desk.clone(), scenarios, self.at_once.get(), events);
        let shared = Arc::new(Shared {
            desk,
            browsers: Browsers::new(self.launch),
            deciders: self.deciders,
            events,
            cancel,
            screenshots: self.screenshots,
        });

        // Round by round, so that repeats of one Scenario overlap as little as they can.
        let rounds = (1..=self.repeat.get())
            .flat_map(|repeat| self.jobs.iter().map(move |job| (job.clone(), repeat)));
        let turns: Vec<_> = rounds.enumerate().collect();
        let running = stream::iter(turns).map(|(index, (job, repeat))| {
            places.seat(index, take_turn(shared.clone(), index, job, repeat))
        });
        let mut finished: Vec<_> =
            places.watch(running.buffer_unordered(places.most_in_hand()).collect()).await;
        shared.browsers.close().await;

        finished.sort_by_key(|(index, _)| *index);
        let mut scenarios: Vec<_> = finished.into_iter().map(|(_, report)| report).collect();
        if !shared.cancel.is_cancelled() {
            mark_flaky(&mut scenarios, self.jobs.len());
        }
        let status = scenarios.iter().map(|report| report.status).max().unwrap_or(Status::Error);
        let duration_ms = started.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
        let report =
            RunReport { schema_version: SCHEMA_VERSION, run_id, status, duration_ms, scenarios };
        places.finish(&report);
        report
    }
}

async fn take_turn(
    shared: Arc<Shared>,
    index: usize,
    job: Arc<Job>,
    repeat: u32,
) -> (usize, ScenarioReport) {
    let unstarted =
        |reason| ScenarioReport { repeat, ..ScenarioReport::unstarted(&job.scenario, reason) };
    if shared.cancel.is_cancelled() {
        return (index, unstarted(INTERRUPTED.to_owned()));
    }
    shared.tell(index, Progress::Started { name: job.scenario.name.clone(), repeat });
    // A task of its own, so that attempts use several cores and a panic ends only one.
    let task =
        AbortOnDropHandle::new(tokio::spawn(in_fresh_context(shared.clone(), index, job.clone())));
    let report = match task.await {
        Ok(Ok(report)) => ScenarioReport { repeat, ..report },
        Ok(Err(reason)) => unstarted(reason),
        Err(panic) => unstarted(format!("Surefoot has a bug: {panic}")),
    };
    shared.tell(index, Progress::Finished(Box::new(report.clone())));
    (index, report)
}

/// An error is the reason why the attempt could not begin.
async fn in_fresh_context(
    shared: Arc<Shared>,
    index: usize,
    job: Arc<Job>,
) -> Result<ScenarioReport, String> {
    let outset = job.outset().map_err(|mistake| mistake.cause)?;
    let opening = async { job.open_page(&shared.browsers.living().await?).await };
    let page = match shared.cancel.run_until_cancelled(opening).await.ok_or(INTERRUPTED)? {
        Ok(page) => page,
        Err(refusal) => return Ok(refusal.report(&job.scenario)),
    };
    let progress = |progress| shared.tell(index, progress);
    let attendant = shared.desk.as_ref().map(|desk| {
        let shared = shared.clone();
        desk.attendant(&job.scenario.name, move |progress| shared.tell(index, progress))
    });
    let attempt = attempt_of(
        &job.scenario,
        outset.values,
        Some(outset.start),
        &page,
        &shared.deciders,
        &progress,
        shared.cancel.clone(),
    );
    let mut report = attend(attendant, attempt, Attempt::run).await;
    if let Some(folder) = shared.screenshots.as_ref().filter(|_| report.status != Status::Error) {
        report.screenshot = photograph(&page, folder, index).await;
    }
    page.close().await;
    Ok(report)
}

/// A page that can't be pictured, as behind an open dialog, costs the report nothing but the picture.
async fn photograph(page: &Page, folder: &Path, index: usize) -> Option<String> {
    let taking = page.screenshot(ScreenshotOptions { full_page: false, format: ImageFormat::Jpeg });
    let picture = tokio::time::timeout(SCREENSHOT_LIMIT, taking).await.ok()?.ok()?;
    let name = format!("attempt-{}.jpg", index + 1);
    tokio::fs::write(folder.join(&name), picture).await.ok()?;
    Some(name)
}

impl Shared {
    fn tell(&self, attempt: usize, progress: Progress) {
        self.events.send(Event::Attempt { attempt, progress }).ok();
    }
}

/// `reports` holds whole rounds of `round` attempts.
fn mark_flaky(reports: &mut [ScenarioReport], round: usize) {
    for first in 0..round {
        let status = reports[first].status;
        let is_mixed =
            reports.iter().skip(first).step_by(round).any(|report| report.status != status);
        reports.iter_mut().skip(first).step_by(round).for_each(|report| report.flaky = is_mixed);
    }
}
