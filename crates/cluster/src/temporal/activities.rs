//! The activities: each passes ids on to the [`Work`], and tells Temporal that it is alive.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use temporalio_client::{ActivityIdentifier, AsyncActivityHandle, Client};
use temporalio_macros::activities;
use temporalio_sdk::activities::{ActivityContext, ActivityError};
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};
use tokio::task::JoinHandle;
use tokio_util::task::TaskTracker;

use crate::{Ending, Ticket, Turn, Work};

pub struct Activities {
    pub work: Arc<dyn Work>,
    pub heartbeat: Duration,
    /// Room for attempts that wait for a person.
    pub waiting_room: Arc<Semaphore>,
    /// The attempts that have given up their slot.
    pub parked: TaskTracker,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Firing {
    pub template: String,
    pub run: String,
}

#[activities]
impl Activities {
    /// Temporal's cancellation is not passed on. It also cancels an activity that it has merely lost
    /// sight of, as after its own restart, and only the store says whether an attempt may go on.
    #[activity(name = "SurefootAttempt")]
    pub async fn attempt(
        self: Arc<Self>,
        ctx: ActivityContext,
        turn: Turn,
    ) -> Result<Ending, ActivityError> {
        let waiting = Arc::new(Notify::new());
        let mut running = tokio::spawn(self.work.clone().attempt(turn, waiting.clone()));
        loop {
            tokio::select! {
                ended = &mut running => return Ok(ended.unwrap_or(Ending::Open)),
                () = tokio::time::sleep(self.heartbeat) => drop(ctx.record_heartbeat(()).await),
                () = waiting.notified() => {
                    if let Ok(seat) = self.waiting_room.clone().try_acquire_owned() {
                        let token = ctx.info().task_token.clone().into();
                        let activity = ActivityIdentifier::from_task_token(token);
                        let activity = ctx.client().get_async_activity_handle(activity);
                        self.parked.spawn(park(running, activity, self.heartbeat, seat));
                        return Err(ActivityError::WillCompleteAsync);
                    }
                }
            }
        }
    }

    #[activity(name = "SurefootBegin")]
    pub async fn begin(
        self: Arc<Self>,
        _ctx: ActivityContext,
        firing: Firing,
    ) -> Result<Option<Ticket>, ActivityError> {
        Ok(self.work.begin(&firing.template, &firing.run).await?)
    }

    #[activity(name = "SurefootCancel")]
    pub async fn cancel(
        self: Arc<Self>,
        _ctx: ActivityContext,
        run: String,
    ) -> Result<(), ActivityError> {
        Ok(self.work.cancel(&run).await?)
    }

    #[activity(name = "SurefootConclude")]
    pub async fn conclude(
        self: Arc<Self>,
        _ctx: ActivityContext,
        run: String,
    ) -> Result<bool, ActivityError> {
        Ok(self.work.conclude(&run).await?)
    }
}

/// Heartbeats for an attempt whose slot is free again, and completes its activity.
///
/// Should Temporal miss either, it offers the attempt again, and the store tells how it stands.
async fn park(
    running: JoinHandle<Ending>,
    activity: AsyncActivityHandle<Client>,
    heartbeat: Duration,
    _seat: OwnedSemaphorePermit,
) {
    let beating = async {
        loop {
            activity.heartbeat(None::<()>, Default::default()).await.ok();
            tokio::time::sleep(heartbeat).await;
        }
    };
    let ending = tokio::select! {
        ended = running => ended.unwrap_or(Ending::Open),
        () = beating => Ending::Open,
    };
    activity.complete(Some(ending), Default::default()).await.ok();
}
