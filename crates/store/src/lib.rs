//! What Surefoot keeps: runs, their evidence, findings and documents, in SQL and an object store.
//!
//! Internal to Surefoot, with no stable API. It decides no verdict. Any number of processes may
//! share a store, and every statement suits both SQLite and Postgres.

mod artifacts;
mod attempts;
mod copy;
mod database;
mod documents;
mod error;
mod findings;
mod format;
mod history;
mod journal;
mod leases;
mod metrics;
mod partial;
mod retention;
mod runs;
#[cfg(feature = "shared")]
mod shared;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use object_store::ObjectStore;
use object_store::local::LocalFileSystem;

pub use self::artifacts::artifact_key;
pub use self::attempts::{AttemptState, AttemptSummary};
pub use self::copy::Copied;
use self::database::Database;
pub use self::documents::Document;
pub use self::error::StoreError;
pub use self::findings::{Finding, Sighting};
pub use self::format::FORMAT;
pub use self::history::{DIRTY, OutcomeMark, PastAttempt, ScenarioHistory};
pub use self::journal::Journal;
pub use self::leases::{Bid, Claim, Holder, Lease};
pub use self::metrics::{Day, Figures, Metrics, Prices, Sums};
pub use self::retention::Retention;
pub use self::runs::{Hold, NewRun, Planned, RunFilter, RunKind, RunSummary, Tally};

const DATABASE_NAME: &str = "surefoot.db";
const EVIDENCE_FOLDER: &str = "evidence";

/// Cheap to clone.
#[derive(Debug, Clone)]
pub struct Store {
    database: Database,
    objects: Arc<dyn ObjectStore>,
    /// Where the processes of this machine hold their runs' lock files.
    locks: Option<PathBuf>,
    /// Events and files are taken only while this bid holds its attempt.
    bid: Option<Arc<Bid>>,
}

/// Where a shared store keeps its files.
#[derive(Debug, Clone)]
pub struct Bucket {
    pub name: String,
    /// What every key begins with. It may be empty.
    pub prefix: String,
    /// For a server other than Amazon's.
    pub endpoint: Option<String>,
}

impl Store {
    /// The store in `folder`, made or migrated if need be. A newer one is refused untouched.
    pub async fn open(folder: &Path) -> Result<Self, StoreError> {
        let folder = std::path::absolute(folder).map_err(StoreError::file(folder))?;
        std::fs::create_dir_all(&folder).map_err(StoreError::file(&folder))?;
        let database = Database::sqlite(&folder.join(DATABASE_NAME)).await?;
        database.migrate().await?;
        let (evidence, locks) = (folder.join(EVIDENCE_FOLDER), folder.join("running"));
        for inner in [&evidence, &locks] {
            std::fs::create_dir_all(inner).map_err(StoreError::file(inner))?;
        }
        let objects = LocalFileSystem::new_with_prefix(evidence)?.with_automatic_cleanup(true);
        Ok(Self { database, objects: Arc::new(objects), locks: Some(locks), bid: None })
    }

    /// A store that several machines share. Its runs are ended by whoever schedules them.
    pub async fn connect(url: &str, objects: Arc<dyn ObjectStore>) -> Result<Self, StoreError> {
        let database = Database::connect(url).await?;
        database.migrate().await?;
        Ok(Self { database, objects, locks: None, bid: None })
    }

    /// A build without the feature has no driver for Postgres or S3.
    #[cfg(not(feature = "shared"))]
    pub async fn shared(_database_url: &str, _bucket: &Bucket) -> Result<Self, StoreError> {
        let cause = "this Surefoot was built without the `cluster` feature".to_owned();
        Err(StoreError::Unreachable { part: "database", cause })
    }

    /// Whether [`Self::open`] would find a store, rather than make one.
    pub fn exists(folder: &Path) -> bool {
        folder.join(DATABASE_NAME).exists()
    }

    /// Fails unless the database answers.
    pub async fn ping(&self) -> Result<(), StoreError> {
        self.database.format().await.map(drop)
    }

    pub async fn close(&self) {
        self.database.close().await;
    }
}

/// Milliseconds since 1970, as every stored time is.
pub fn now_ms() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}
