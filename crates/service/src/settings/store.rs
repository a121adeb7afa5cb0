//! Where runs are kept, and for how long.

use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use surefoot_store::{Retention, Store};

use super::Settings;
use crate::ServiceError;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// `[retention]`. A limit of 0 is none.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct RetentionTable {
    days: u32,
    runs: u64,
}

impl Default for RetentionTable {
    fn default() -> Self {
        Self { days: 30, runs: 0 }
    }
}

impl From<RetentionTable> for Retention {
    fn from(RetentionTable { days, runs }: RetentionTable) -> Self {
        Self { max_age: (days > 0).then(|| DAY * days), max_runs: (runs > 0).then_some(runs) }
    }
}

impl Settings {
    /// The project's store, made if need be.
    pub async fn store(&self) -> Result<Store, ServiceError> {
        Ok(match (&self.cluster, &self.posting) {
            (Some(cluster), _) => cluster.store().await?.clone(),
            (None, Some(posting)) => posting.store.clone(),
            (None, None) => Store::open(self.home.create()?).await?,
        })
    }

    /// What a Scenario file is known by, from whichever folder it is run. One outside the project
    /// keeps its whole path.
    pub fn path_in_project(&self, file: &Path) -> String {
        let real = |path: &Path| {
            path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_default()
        };
        let file = real(file);
        file.strip_prefix(real(&self.project)).unwrap_or(&file).to_string_lossy().into_owned()
    }
}
