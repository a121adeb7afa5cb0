//! Recurring runs, as Temporal Schedules.

use temporalio_client::schedules::{
    CreateScheduleOptions, ScheduleAction, ScheduleError, ScheduleOverlapPolicy, ScheduleSpec,
};
use temporalio_client::tonic::Code;

use super::workflows::ScheduledWorkflow;
use super::{Temporal, failed, workflow_id};
use crate::{Cadence, ClusterError, ScheduleChange, ScheduleState};

/// Two runs of one suite would share the app's data.
const OVERLAP: ScheduleOverlapPolicy = ScheduleOverlapPolicy::Skip;

impl Temporal {
    pub async fn change_schedule(
        &self,
        name: &str,
        change: ScheduleChange,
    ) -> Result<(), ClusterError> {
        let id = workflow_id(name);
        let schedule = self.client.get_schedule_handle(&id);
        let changed = match change {
            ScheduleChange::Create { template, cadence } => {
                let (run, queue) = (ScheduledWorkflow::run, &self.task_queue);
                let options = CreateScheduleOptions::builder()
                    .action(ScheduleAction::start_workflow(run, template, queue, &id))
                    .spec(spec(cadence))
                    .overlap_policy(OVERLAP)
                    .build();
                self.client.create_schedule(&id, options).await.map(drop)
            }
            ScheduleChange::Pause => schedule.pause(None::<String>, Default::default()).await,
            ScheduleChange::Resume => schedule.unpause(None::<String>, Default::default()).await,
            ScheduleChange::Trigger => schedule.trigger(OVERLAP, Default::default()).await,
            ScheduleChange::Delete => schedule.delete(Default::default()).await,
        };
        changed.map_err(explained)
    }

    pub async fn schedule(&self, name: &str) -> Result<ScheduleState, ClusterError> {
        let schedule = self.client.get_schedule_handle(workflow_id(name));
        let described = schedule.describe(Default::default()).await.map_err(explained)?;
        let next = described.future_action_times().first().copied();
        Ok(ScheduleState { is_paused: described.paused(), next })
    }
}

fn spec(cadence: Cadence) -> ScheduleSpec {
    match cadence {
        Cadence::Every(interval) => ScheduleSpec::from_interval(interval),
        Cadence::Cron { expression, time_zone } => {
            ScheduleSpec::builder().cron_strings(vec![expression]).timezone_name(time_zone).build()
        }
    }
}

fn explained(error: ScheduleError) -> ClusterError {
    let ScheduleError::Rpc(status) = &error else { return failed(&error) };
    match status.code() {
        Code::AlreadyExists => ClusterError::ScheduleExists,
        Code::NotFound => ClusterError::NoSchedule,
        Code::InvalidArgument => ClusterError::BadCadence(status.message().to_owned()),
        _ => failed(&error),
    }
}
