//! Removes old runs with their evidence. One that is still going on is never removed.

use std::time::Duration;

use crate::database::query;
use crate::{Store, StoreError, now_ms};

/// A run goes when either limit says so.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Retention {
    pub max_age: Option<Duration>,
    /// How many of the newest are kept.
    pub max_runs: Option<u64>,
}

impl Store {
    /// The ids of at most `limit` runs that are past `retention`, oldest first.
    pub async fn expired_runs(
        &self,
        retention: Retention,
        limit: usize,
    ) -> Result<Vec<String>, StoreError> {
        self.end_lost_runs().await?;
        let age = retention.max_age.and_then(|age| i64::try_from(age.as_millis()).ok());
        let kept = retention.max_runs.unwrap_or(u64::MAX);
        let finding = query("prunable_runs").number(age.map_or(i64::MIN, |age| now_ms() - age));
        let finding = finding.number(kept.saturating_sub(1)).number(kept == 0).number(limit);
        self.database.values(finding).await
    }

    /// Removes those runs, and gives their ids.
    pub async fn prune(
        &self,
        retention: Retention,
        limit: usize,
    ) -> Result<Vec<String>, StoreError> {
        let expired = self.expired_runs(retention, limit).await?;
        for id in &expired {
            // Files first: were this killed in between, the next pruning would find the run again.
            self.delete_artifacts(&format!("runs/{id}")).await?;
            self.database.execute(query("delete_run").text(id)).await?;
        }
        if !expired.is_empty() {
            self.database.execute(query("delete_idle_scenarios")).await?;
        }
        Ok(expired)
    }
}
