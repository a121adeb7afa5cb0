//! The places of a run's attempts, of which a paused one leaves its own to the next.
//!
//! The run's events pass through here, which is how it tells when nothing can go on without a person.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use surefoot_domain::event::{Event, Progress};
use surefoot_domain::report::{RunReport, SCHEMA_VERSION, Status};
use surefoot_domain::scenario::Scenario;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::provisional::milliseconds;
use super::{Desk, Provisional, Sequel, waiting};

/// Each keeps a browser context alive, so only this many let another attempt take their place.
const MOST_PAUSED: usize = 16;

pub struct Places {
    desk: Option<Desk>,
    started: Instant,
    free: Arc<Semaphore>,
    most_in_hand: usize,
    attempts: Mutex<Attempts>,
    incoming: tokio::sync::Mutex<UnboundedReceiver<Event>>,
    outgoing: UnboundedSender<Event>,
}

#[derive(Default)]
struct Attempts {
    /// Empty for a run that can't pause.
    reports: Vec<Provisional>,
    /// Those that have begun and not ended. One that was resumed runs without a place.
    alive: BTreeMap<usize, Alive>,
    ended: usize,
}

struct Alive {
    place: Option<OwnedSemaphorePermit>,
    is_paused: bool,
    /// Until then it may be signing in, or waiting for another attempt to do so.
    has_begun_a_step: bool,
}

impl Places {
    /// `scenarios` has one entry for each attempt. The attempts send their events to the sender returned.
    pub fn new<'a>(
        desk: Option<Desk>,
        scenarios: impl Iterator<Item = &'a Scenario>,
        at_once: usize,
        outgoing: UnboundedSender<Event>,
    ) -> (Self, UnboundedSender<Event>) {
        let (sender, incoming) = mpsc::unbounded_channel();
        let reports = desk.as_ref().map(|_| scenarios.map(Provisional::of).collect());
        let places = Self {
            started: Instant::now(),
            free: Arc::new(Semaphore::new(at_once)),
            most_in_hand: if desk.is_some() { at_once + MOST_PAUSED - 1 } else { at_once },
            attempts: Attempts { reports: reports.unwrap_or_default(), ..Attempts::default() }
                .into(),
            incoming: incoming.into(),
            outgoing,
            desk,
        };
        (places, sender)
    }

    /// How many attempts to [`seat`](Self::seat) at once.
    pub fn most_in_hand(&self) -> usize {
        self.most_in_hand
    }

    /// Carries an attempt out, once there is a place for it.
    pub async fn seat<T>(&self, attempt: usize, work: impl Future<Output = T>) -> T {
        let place = self.free.clone().acquire_owned().await.ok();
        self.attempts
            .lock()
            .alive
            .insert(attempt, Alive { place, is_paused: false, has_begun_a_step: false });
        let done = work.await;
        self.attempts.lock().alive.remove(&attempt);
        done
    }

    /// Passes the events on for as long as the attempts go on.
    pub async fn watch<T>(&self, attempts: impl Future<Output = T>) -> T {
        let mut incoming = self.incoming.lock().await;
        let mut attempts = std::pin::pin!(attempts);
        let done = loop {
            tokio::select! {
                biased;
                Some(event) = incoming.recv() => self.hear(event),
                done = &mut attempts => break done,
            }
        };
        while let Ok(event) = incoming.try_recv() {
            self.hear(event);
        }
        done
    }

    pub fn finish(&self, report: &RunReport) {
        self.conclude(report);
        self.outgoing.send(Event::RunFinished(report.clone())).ok();
    }

    fn hear(&self, event: Event) {
        let is_at_standstill = match &event {
            Event::Attempt { attempt, progress } if self.desk.is_some() => {
                self.attempts.lock().hear(*attempt, progress, self.most_in_hand)
            }
            _ => false,
        };
        self.outgoing.send(event).ok();
        if !is_at_standstill {
            return;
        }
        let scenarios: Vec<_> =
            self.attempts.lock().reports.iter().map(|it| it.report().clone()).collect();
        let report = RunReport {
            schema_version: SCHEMA_VERSION,
            run_id: self.desk.as_ref().and_then(|desk| desk.run_id.clone()).unwrap_or_default(),
            status: scenarios.iter().map(|it| it.status).max().unwrap_or(Status::ApprovalRequired),
            duration_ms: milliseconds(self.started),
            scenarios,
        };
        self.conclude(&report);
        self.outgoing.send(Event::RunPaused(report)).ok();
    }

    fn conclude(&self, report: &RunReport) {
        if let Some(desk) = self.desk.as_ref().filter(|desk| !desk.is_relayed) {
            desk.conclude(|| Sequel::Run(report.clone()), &waiting(report));
        }
    }
}

impl Attempts {
    /// Whether this brings the run to a standstill.
    fn hear(&mut self, attempt: usize, progress: &Progress, most_alive: usize) -> bool {
        self.reports[attempt].hear(progress);
        match (progress, self.alive.get_mut(&attempt)) {
            (Progress::Paused(_) | Progress::Resumed(_), Some(alive)) => {
                alive.is_paused = matches!(progress, Progress::Paused(_));
                // Whoever came next might only wait for the same login.
                alive.place.take_if(|_| alive.has_begun_a_step);
            }
            (Progress::StepStarted { .. }, Some(alive)) => {
                alive.has_begun_a_step = true;
                return false;
            }
            (Progress::Finished(_), _) => {
                self.alive.remove(&attempt);
                self.ended += 1;
            }
            _ => return false,
        }
        if self.alive.values().any(|alive| alive.is_paused && !alive.has_begun_a_step) {
            return self.alive.values().all(|alive| alive.is_paused || !alive.has_begun_a_step);
        }
        let alive = self.alive.len();
        let is_full = alive >= most_alive || alive + self.ended == self.reports.len();
        alive > 0 && is_full && self.alive.values().all(|alive| alive.is_paused)
    }
}
