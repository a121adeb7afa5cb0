//! Runs that workers on other machines carry out.
//!
//! A command leaves an order in the shared store, has Temporal hand its attempts to workers, and
//! follows the store. Only the store says how a run stands; Temporal only sees that it goes on.

mod follow;
pub mod mission;
mod order;
mod parcel;
mod posting;
pub(crate) mod relay;
pub mod schedules;
mod settings;
mod submit;
pub mod worker;

use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};
pub use surefoot_cluster::Cadence;
use surefoot_cluster::{ClusterError, Endpoint, Temporal};
use surefoot_domain::report::Status;
use surefoot_store::{Bucket, Copied, Store, StoreError, now_ms};
use tokio::sync::OnceCell;

use self::order::Choices;
pub use self::posting::Posting;
pub(crate) use self::posting::SharedFence;
pub(crate) use self::settings::ClusterTable;
pub(crate) use self::submit::Draft;
use crate::{Home, ServiceError, Settings};

/// The servers of a cluster. Each is connected to when it is first needed.
#[derive(Debug)]
pub struct Cluster {
    endpoint: Endpoint,
    database_url: SecretString,
    bucket: Bucket,
    /// How long a worker may be silent before its attempts count as lost.
    lost_after: Duration,
    choices: Choices,
    store: OnceCell<Store>,
    temporal: OnceCell<Temporal>,
}

impl Settings {
    pub fn on_cluster(&self) -> Result<&Cluster, ServiceError> {
        self.cluster
            .as_deref()
            .ok_or_else(|| ServiceError::usage("this needs a cluster", "pass --cluster"))
    }
}

impl Cluster {
    pub async fn store(&self) -> Result<&Store, StoreError> {
        let opening = || Store::shared(self.database_url.expose_secret(), &self.bucket);
        self.store.get_or_try_init(opening).await
    }

    pub fn task_queue(&self) -> &str {
        &self.endpoint.task_queue
    }

    /// How many workers Temporal has heard from in the last few minutes.
    pub async fn workers(&self) -> Result<usize, ServiceError> {
        Ok(self.temporal().await?.workers().await?)
    }

    /// Copies the store of `home` into the cluster's.
    pub async fn copy_store(&self, home: &Home) -> Result<Copied, ServiceError> {
        if !Store::exists(home.path()) {
            let cause = format!("there is no store in {}", home.path().display());
            return Err(ServiceError::usage(
                cause,
                "run this in the project's folder, or set SUREFOOT_HOME",
            ));
        }
        Ok(Store::open(home.path()).await?.copy_to(self.store().await?).await?)
    }

    async fn temporal(&self) -> Result<&Temporal, ClusterError> {
        self.temporal.get_or_try_init(|| Temporal::connect(&self.endpoint)).await
    }

    /// Whether Temporal says that it hands out no more of a run, as when its workflow was terminated.
    async fn has_dropped(&self, run: &str) -> bool {
        let asking = async { self.temporal().await?.is_running(run).await };
        matches!(asking.await, Ok(false))
    }
}

/// Ends a run of which no more is to be started. `false` while a living worker holds an attempt.
async fn conclude(store: &Store, id: &str) -> Result<bool, StoreError> {
    let Some(run) = store.run(id).await?.filter(|run| run.status.is_none()) else {
        return Ok(true);
    };
    let reason = if run.is_cancelled {
        "interrupted"
    } else {
        "no worker could carry it out; the workers' logs say why"
    };
    if !store.end_unheld_attempts(id, reason).await? {
        return Ok(false);
    }
    let statuses = store.attempts(id).await?.into_iter().filter_map(|attempt| attempt.status);
    let duration_ms = (now_ms() - run.started_ms).try_into().unwrap_or(0);
    store.end_run(id, statuses.max().unwrap_or(Status::Error), duration_ms).await?;
    Ok(true)
}
