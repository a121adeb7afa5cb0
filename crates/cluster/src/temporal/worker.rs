//! Takes workflows and attempts from the task queue.

use std::sync::Arc;
use std::time::Duration;

use temporalio_common::worker::WorkerDeploymentOptions;
use temporalio_sdk::runtime::worker_tuner::{FixedSizeSlotSupplier, TunerHolder};
use temporalio_sdk::{Runtime, Worker, WorkerOptions};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::activities::Activities;
use super::workflows::{BatchWorkflow, RunWorkflow, ScheduledWorkflow};
use super::{Temporal, failed};
use crate::{Capacity, ClusterError, Work};

const BOOKKEEPING_SLOTS: usize = 16;
/// How long a run waits for a worker that has its workflow in memory, and may be dead.
const STICKINESS: Duration = Duration::from_secs(2);

impl Temporal {
    /// Once `drain` is cancelled it takes nothing new, and returns when its attempts have ended.
    pub async fn work(
        &self,
        work: Arc<dyn Work>,
        capacity: Capacity,
        drain: CancellationToken,
    ) -> Result<(), ClusterError> {
        let parked = TaskTracker::new();
        let activities = Activities {
            work,
            heartbeat: capacity.heartbeat,
            waiting_room: Arc::new(Semaphore::new(capacity.waiting)),
            parked: parked.clone(),
        };
        let slots = TunerHolder::builder()
            .activity_task_slot_supplier(FixedSizeSlotSupplier::new(capacity.slots))
            .workflow_task_slot_supplier(FixedSizeSlotSupplier::new(BOOKKEEPING_SLOTS))
            .local_activity_task_slot_supplier(FixedSizeSlotSupplier::new(BOOKKEEPING_SLOTS))
            .nexus_task_slot_supplier(FixedSizeSlotSupplier::new(1))
            .build();
        // The default id is a hash of the whole program, which is slow to work out.
        let build = WorkerDeploymentOptions::from_build_id(env!("CARGO_PKG_VERSION").to_owned());
        let options = WorkerOptions::new(&self.task_queue)
            .deployment_options(build)
            .tuner(slots)
            .max_heartbeat_throttle_interval(capacity.heartbeat)
            .sticky_queue_schedule_to_start_timeout(STICKINESS)
            .register_activities(activities)
            .register_workflow::<RunWorkflow>()
            .and_then(|options| options.register_workflow::<ScheduledWorkflow>())
            .and_then(|options| options.register_workflow::<BatchWorkflow>())
            .map_err(|error| failed(&error))?
            .build();
        let runtime = Runtime::from_current_tokio(Default::default());
        let runtime = runtime.map_err(|error| failed(&error))?;
        let worker = Worker::new(&runtime, self.client.clone(), options);
        let mut worker = worker.map_err(|error| failed(&error))?;

        let shut_down = worker.shutdown_handle();
        let mut running = std::pin::pin!(worker.run());
        let ended = match drain.run_until_cancelled(&mut running).await {
            Some(ended) => ended,
            None => {
                shut_down();
                running.await
            }
        };
        parked.close();
        parked.wait().await;
        ended.map_err(|error| failed(&error))
    }
}
