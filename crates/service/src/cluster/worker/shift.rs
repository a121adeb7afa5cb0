//! One attempt on a worker, from its claim to its stored verdict.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use surefoot_cluster::{Ending, Turn as Offer};
use surefoot_domain::event::{Event, Phase, Progress};
use surefoot_domain::report::{ScenarioReport, Status};
use surefoot_domain::scenario::Scenario;
use surefoot_store::{Bid, Claim, Journal, Lease, StoreError};
use tokio::sync::{Notify, mpsc};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::commission::{Commission, Kit, scratch};
use super::fence::{LeaseFence, persist};
use super::{Worker, WorkerEvent};
use crate::approvals::{Desk, Inbox};
use crate::cluster::mission::{Debriefing, REPLY};
use crate::cluster::order::Shelf;
use crate::cluster::parcel::Parcel;
use crate::cluster::relay::Porter;
use crate::cluster::{Posting, SharedFence};
use crate::job::Job;
use crate::routes::RouteFile;
use crate::run::Turn;
use crate::{ServiceError, Settings};

const LONGEST_BEAT: Duration = Duration::from_secs(1);
/// How long a verdict waits for a store that fails.
const VERDICT_PATIENCE: Duration = Duration::from_secs(10 * 60);
const ROUTES: &str = "routes";

/// An attempt that this worker holds.
struct Shift<'a> {
    worker: &'a Worker,
    offer: &'a Offer,
    lease: Lease,
    journal: Journal,
    cancel: CancellationToken,
    waiting: &'a Notify,
}

/// The text of a route file, which carries its own version.
#[derive(Serialize, Deserialize)]
struct SharedRoute {
    text: String,
}

impl Worker {
    pub(super) async fn work_shift(
        &self,
        offer: &Offer,
        waiting: &Notify,
    ) -> Result<Ending, ServiceError> {
        if self.store.is_cancelled(&offer.run).await? {
            return Ok(Ending::Cancelled);
        }
        if let Err(error) = self.browsers.living().await {
            // Or it would turn every attempt in the queue into an error.
            self.breakdown.set(error.clone()).ok();
            self.stop.drain.cancel();
            return Err(error.into());
        }
        let Some(commission) = self.commissions.of(self, &offer.run).await? else {
            let cause = "the bucket has no order for this run";
            return Err(ServiceError::usage(cause, "give every machine the same `bucket`"));
        };
        let count = commission.order.task.count;
        let Some(parcel) = commission.parcel(offer.attempt % count).await? else {
            return Ok(Ending::Ended);
        };
        let uploads = scratch()?;
        let scenario =
            parcel.unpack(&commission.shelf, &self.settings.project, uploads.path()).await?;
        let (lease, lost) = match self.claim(offer, &scenario, waiting).await? {
            Claim::Won { lease, lost } => (*lease, lost),
            Claim::Held => return Ok(Ending::Open),
            Claim::Ended => return Ok(Ending::Ended),
        };
        let (run, attempt, name) = (offer.run.clone(), offer.attempt, scenario.name.clone());
        self.tell(WorkerEvent::Began { run: run.clone(), attempt, name: name.clone() });

        let journal = lease.store().journal(&run);
        let shift = Shift {
            worker: self,
            offer,
            lease,
            journal,
            cancel: CancellationToken::new(),
            waiting,
        };
        let working =
            async {
                let mut report = shift.carry_out(&commission, &parcel, scenario).await;
                report.repeat = u32::try_from(attempt / count + 1).unwrap_or(u32::MAX);
                report.warnings.extend(lost.map(|lost| {
                    format!("it was started again, after the worker {lost} had left it")
                }));
                shift.store_verdict(report).await
            };
        let (status, duration_ms) = tokio::select! {
            stored = working => stored?,
            never = shift.keep_lease() => match never {},
        };
        self.tell(WorkerEvent::Ended { run, attempt, name, status, duration_ms });
        Ok(if shift.was_cancelled().await { Ending::Cancelled } else { Ending::Ended })
    }

    /// Waits while a living worker has it: Temporal may lose sight of one, as in its own restart.
    async fn claim(
        &self,
        offer: &Offer,
        scenario: &Scenario,
        waiting: &Notify,
    ) -> Result<Claim, StoreError> {
        let started = Instant::now();
        loop {
            // Its holder has outlived a whole term, and may wait for a person for hours.
            if started.elapsed() > 2 * offer.lost_after {
                waiting.notify_one();
            }
            let bid = Bid {
                run: offer.run.clone(),
                attempt: offer.attempt,
                token: uuid::Uuid::new_v4().to_string(),
                worker: self.name.clone(),
                term: offer.lost_after,
                is_repeatable: scenario.policy.safe_to_repeat,
            };
            match self.store.claim(bid).await? {
                Claim::Held if !self.stop.drain.is_cancelled() => {
                    tokio::time::sleep(beat(offer)).await
                }
                claim => return Ok(claim),
            }
        }
    }
}

impl Shift<'_> {
    /// Renews the lease, and stops the attempt once its run is cancelled or it is no longer this worker's.
    async fn keep_lease(&self) -> Infallible {
        let Worker { store, stop, .. } = self.worker;
        loop {
            tokio::time::sleep(beat(self.offer)).await;
            let is_superseded = matches!(self.lease.renew().await, Err(StoreError::Superseded));
            if stop.abort.is_cancelled() && !self.cancel.is_cancelled() {
                self.lease.hand_back().await.ok();
                self.cancel.cancel();
            } else if is_superseded || store.is_cancelled(&self.offer.run).await.unwrap_or(false) {
                self.cancel.cancel();
            }
        }
    }

    async fn was_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
            && self.worker.store.is_cancelled(&self.offer.run).await.unwrap_or(false)
    }

    async fn carry_out(
        &self,
        commission: &Commission,
        parcel: &Parcel,
        scenario: Scenario,
    ) -> ScenarioReport {
        let unable = |why: &str| {
            let reason = format!("on the worker {}, {why}", self.worker.name);
            ScenarioReport::unstarted(&parcel.scenario, reason)
        };
        let kit = match &commission.kit {
            Ok(kit) => kit,
            Err(why) => return unable(why),
        };
        let (lease, policy) = (self.lease.clone(), scenario.policy.clone());
        let own =
            Arc::new(LeaseFence::new(lease, policy, self.offer.lost_after, self.cancel.clone()));
        let fence = Some(SharedFence(own.clone()));
        let report = if let Some(request) = commission.order.task.mission.clone() {
            let posting = kit.settings.posting.clone().map(|posting| Posting { fence, ..posting });
            let settings = Settings { posting, ..kit.settings.clone() };
            let sent = self.go_on_mission(settings, &scenario, request).await;
            sent.unwrap_or_else(|error| unable(&error.to_string()))
        } else {
            match kit.job(scenario) {
                Ok(mut job) => {
                    job.fence = fence;
                    self.take_turn(kit, parcel, job).await
                }
                Err(why) => unable(&why),
            }
        };
        let Some(request) = own.kept_back() else { return report };
        let why = format!("{request} was not sent, since the cluster's database did not answer");
        ScenarioReport { status: Status::Error, reason: unable(&why).reason, ..report }
    }

    async fn go_on_mission(
        &self,
        settings: Settings,
        stand_in: &Scenario,
        request: serde_json::Value,
    ) -> Result<ScenarioReport, ServiceError> {
        if !stand_in.policy.safe_to_repeat {
            // It has many pages open, so that one's rest says nothing of the others.
            self.lease.note_write("it had begun with leave to write").await?;
        }
        let (journal, attempt, started) =
            (self.journal.clone(), self.offer.attempt, Instant::now());
        journal.tell(attempt, Progress::Started { name: stand_in.name.clone(), repeat: 1 });
        let (sender, mut dispatches) = mpsc::unbounded_channel();
        let shelf = Shelf::of_run(&self.lease.store(), &self.offer.run);
        let going =
            self.worker.specialist.carry_out(settings, request, sender, self.cancel.clone());
        let doing =
            |text| journal.tell(attempt, Progress::StepStarted { phase: Phase::Route, text });
        let (debriefing, ()) = tokio::join!(going, shelf.post_news(&mut dispatches, doing));
        let Debriefing { status, reason, reply } = debriefing?;
        shelf.put(REPLY, &reply).await?;
        let duration_ms = started.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
        Ok(ScenarioReport { status, duration_ms, ..ScenarioReport::unstarted(stand_in, reason) })
    }

    async fn take_turn(&self, kit: &Kit, parcel: &Parcel, job: Job) -> ScenarioReport {
        let known = self.lay_route_out(kit, parcel).await;
        let (events, heard) = mpsc::unbounded_channel();
        let turn = Turn {
            index: self.offer.attempt,
            repeat: 1,
            job: Arc::new(job),
            journal: Some(self.journal.clone()),
            events,
            cancel: self.cancel.clone(),
            desk: Some(Desk::new(&kit.settings).for_run(&self.offer.run)),
        };
        let mut porters = JoinSet::new();
        let report = tokio::select! {
            report = kit.stage.clone().reach_verdict(turn) => report,
            never = self.relay_pauses(heard, &mut porters) => match never {},
        };
        // So that each pause is on record as it ended.
        porters.join_all().await;
        let route = RouteFile::of(&kit.settings, &parcel.scenario).and_then(|file| file.text());
        if let Some(text) =
            route.filter(|text| report.status == Status::Passed && Some(text) != known.as_ref())
        {
            self.worker.store.put_document(ROUTES, &parcel.path, &SharedRoute { text }).await.ok();
        }
        report
    }

    /// Puts the committed route, or else the last that any worker verified, where the attempt looks for it.
    async fn lay_route_out(&self, kit: &Kit, parcel: &Parcel) -> Option<String> {
        let file = RouteFile::of(&kit.settings, &parcel.scenario)?;
        let text = match &parcel.route {
            Some(committed) => committed.clone(),
            None => {
                self.worker.store.document::<SharedRoute>(ROUTES, &parcel.path).await.ok()??.text
            }
        };
        // A route only saves time, so one that can't be laid out is done without.
        file.replace(&text).ok()?;
        Some(text)
    }

    async fn relay_pauses(
        &self,
        mut events: mpsc::UnboundedReceiver<Event>,
        porters: &mut JoinSet<()>,
    ) -> Infallible {
        while let Some(event) = events.recv().await {
            if let Event::Attempt { progress: Progress::Paused(approval), .. } = event {
                self.waiting.notify_one();
                let porter = Porter {
                    store: self.worker.store.clone(),
                    lease: self.lease.clone(),
                    inbox: Inbox::new(&self.worker.settings.home),
                    run: self.offer.run.clone(),
                    attempt: self.offer.attempt,
                    term: self.offer.lost_after,
                };
                porters.spawn(porter.attend(approval.id));
            }
        }
        std::future::pending().await
    }

    /// The evidence goes first, so that whoever sees the verdict can open it.
    async fn store_verdict(&self, mut report: ScenarioReport) -> Result<(Status, u64), StoreError> {
        if let Err(error) = self.journal.flush().await {
            report.warnings.push(format!("some of its evidence was not kept: {error}"));
        }
        let (store, ended) = (self.lease.store(), (report.status, report.duration_ms));
        let verdict = [(self.offer.attempt, Progress::Finished(Box::new(report)))];
        persist(VERDICT_PATIENCE, || store.append(&self.offer.run, &verdict)).await?;
        Ok(ended)
    }
}

fn beat(offer: &Offer) -> Duration {
    LONGEST_BEAT.min(offer.lost_after / 5)
}
