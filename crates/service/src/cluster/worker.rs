//! A worker: carries out the attempts that Temporal offers it, as far as the store allows.

mod commission;
mod fence;
mod shift;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;

use surefoot_browser::BrowserError;
use surefoot_cluster::{Capacity, Ending, Ticket, Turn, Unavailable, Work};
use surefoot_domain::report::Status;
use surefoot_store::{RunFilter, Store, now_ms};
use tokio::sync::Notify;
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

use self::commission::Commissions;
use super::mission::Specialist;
use super::{Cluster, conclude, relay, schedules};
use crate::run::Browsers;
use crate::settings::MAX_JOBS;
use crate::{ServiceError, Settings};

/// Each keeps a browser context alive, so only this many let another attempt take their slot.
const MOST_PAUSED: usize = 16;
const TIDY_EVERY: Duration = Duration::from_secs(60);
const MOST_PRUNED: usize = 20;

/// A line of a worker's log.
#[derive(Debug, Clone)]
pub enum WorkerEvent {
    Ready { worker: String, slots: usize, task_queue: String },
    Began { run: String, attempt: usize, name: String },
    Ended { run: String, attempt: usize, name: String, status: Status, duration_ms: u64 },
    Trouble { message: String },
}

/// How a worker is told to stop.
#[derive(Debug, Clone, Default)]
pub struct Stop {
    /// It takes nothing new.
    pub drain: CancellationToken,
    /// It hands back the attempts that have written nothing, and interrupts the others.
    pub abort: CancellationToken,
}

struct Worker {
    name: String,
    settings: Settings,
    store: Store,
    browsers: Arc<Browsers>,
    specialist: Box<dyn Specialist>,
    commissions: Commissions,
    stop: Stop,
    events: UnboundedSender<WorkerEvent>,
    /// Why it can't go on.
    breakdown: std::sync::OnceLock<BrowserError>,
}

impl Cluster {
    /// Returns once it has drained. `settings` give the browser, the home and the secrets' files.
    pub async fn work(
        &self,
        settings: &Settings,
        slots: NonZeroUsize,
        specialist: Box<dyn Specialist>,
        stop: Stop,
        events: UnboundedSender<WorkerEvent>,
    ) -> Result<(), ServiceError> {
        if slots.get() > MAX_JOBS {
            let cause = format!("{slots} slots are more than one browser can serve");
            return Err(ServiceError::usage(
                cause,
                format!("use at most {MAX_JOBS}, and more workers"),
            ));
        }
        settings.home.create()?;
        // It also finds a wrong namespace or key, which the worker itself would only keep trying.
        self.workers().await?;
        let host = tokio::process::Command::new("uname").arg("-n").output().await;
        let host = host.map(|said| said.stdout).unwrap_or_default();
        let worker = Arc::new(Worker {
            name: format!("{}@{}", std::process::id(), String::from_utf8_lossy(&host).trim()),
            settings: settings.clone(),
            store: self.store().await?.clone(),
            browsers: Arc::new(Browsers::new(settings.launch.clone())),
            specialist,
            commissions: Commissions::default(),
            stop: stop.clone(),
            events,
            breakdown: std::sync::OnceLock::new(),
        });
        worker.browsers.living().await?;
        let (slots, task_queue) = (slots.get(), self.task_queue().to_owned());
        worker.tell(WorkerEvent::Ready { worker: worker.name.clone(), slots, task_queue });

        let capacity = Capacity { slots, waiting: MOST_PAUSED, heartbeat: self.lost_after / 5 };
        let tidying = async {
            loop {
                tokio::time::sleep(TIDY_EVERY).await;
                worker.logged(self.tidy(&worker.store).await).ok();
            }
        };
        let worked = tokio::select! {
            worked = self.temporal().await?.work(worker.clone(), capacity, stop.drain) => worked,
            never = tidying => never,
        };
        worker.browsers.close().await;
        worker.breakdown.get().cloned().map_or(Ok(worked?), |error| Err(error.into()))
    }

    /// Ends the runs whose workflow is gone, which nobody else would.
    async fn tidy(&self, store: &Store) -> Result<(), ServiceError> {
        let running = RunFilter { status: Some("running".to_owned()), ..RunFilter::default() };
        for run in store.runs(&running).await? {
            let has_had_time = now_ms() - run.started_ms > 5 * TIDY_EVERY.as_millis() as i64;
            if has_had_time && self.has_dropped(&run.id).await {
                store.cancel_run(&run.id).await?;
                conclude(store, &run.id).await?;
            }
        }
        Ok(relay::forget_old_pauses(store).await?)
    }
}

impl Worker {
    fn tell(&self, event: WorkerEvent) {
        self.events.send(event).ok();
    }

    fn logged<T>(&self, result: Result<T, impl ToString>) -> Result<T, Unavailable> {
        result.map_err(|error| {
            self.tell(WorkerEvent::Trouble { message: error.to_string() });
            Unavailable
        })
    }

    /// By the limits of the run's project, as a local run does.
    async fn prune_after(&self, run: &str) -> Result<(), ServiceError> {
        let commission = self.commissions.of(self, run).await?;
        self.commissions.forget(run);
        if let Some(settings) = commission.as_ref().and_then(|it| it.settings()) {
            self.store.prune(settings.retention, MOST_PRUNED).await?;
        }
        Ok(())
    }
}

#[async_trait]
impl Work for Worker {
    async fn attempt(self: Arc<Self>, turn: Turn, waiting: Arc<Notify>) -> Ending {
        let worked = self.work_shift(&turn, &waiting).await;
        let named = worked.map_err(|error| format!("{}/{}: {error}", turn.run, turn.attempt));
        self.logged(named).unwrap_or(Ending::Open)
    }

    async fn begin(&self, template: &str, run: &str) -> Result<Option<Ticket>, Unavailable> {
        self.logged(schedules::begin(&self.store, template, run).await)
    }

    async fn cancel(&self, run: &str) -> Result<(), Unavailable> {
        self.logged(self.store.cancel_run(run).await).map(drop)
    }

    async fn conclude(&self, run: &str) -> Result<bool, Unavailable> {
        let has_ended = self.logged(conclude(&self.store, run).await)?;
        if has_ended {
            self.logged(self.prune_after(run).await).ok();
        }
        Ok(has_ended)
    }
}
