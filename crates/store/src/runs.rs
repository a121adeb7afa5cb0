//! Runs: groups of attempts, from their start to their end, however that comes.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use surefoot_domain::report::Status;

use crate::database::{Query, query};
use crate::{Store, StoreError, now_ms};

const LOST: &str = "the process that ran it ended before it did";
const STATUSES: [&str; 6] = ["running", "passed", "unverified", "failed", "blocked", "error"];
const DEFAULT_PAGE: u32 = 50;
const LONGEST_PAGE: u32 = 500;

/// How many there are with each status, or in each state before that.
pub type Tally = BTreeMap<String, u64>;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RunKind {
    #[default]
    Scenarios,
    Goal,
    Contract,
    Discovery,
    Proof,
}

impl RunKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Scenarios => "scenarios",
            Self::Goal => "goal",
            Self::Contract => "contract",
            Self::Discovery => "discovery",
            Self::Proof => "proof",
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct NewRun {
    /// Letters and digits, since it names files.
    pub id: String,
    pub kind: RunKind,
    pub title: String,
    pub environment: Option<String>,
    pub revision: Option<String>,
    pub base_url: Option<String>,
    /// `None` is now.
    pub started_ms: Option<i64>,
    pub attempts: Vec<Planned>,
}

/// An attempt that has yet to begin.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Planned {
    /// What ties the attempts at one Scenario together: its path in the project.
    pub scenario: String,
    pub name: String,
    pub repeat: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RunSummary {
    pub id: String,
    pub kind: RunKind,
    pub title: String,
    pub environment: Option<String>,
    pub revision: Option<String>,
    pub base_url: Option<String>,
    /// Null until it has ended.
    #[schemars(with = "Option<String>")]
    pub status: Option<Status>,
    pub started_ms: i64,
    pub duration_ms: Option<u64>,
    pub is_cancelled: bool,
    /// How many attempts have each status, or are queued, running or paused.
    #[serde(default)]
    pub tally: Tally,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunFilter {
    /// A status, or `running`.
    pub status: Option<String>,
    pub environment: Option<String>,
    pub revision: Option<String>,
    /// The id of a run: only older ones are listed.
    pub before: Option<String>,
    /// 50 unless given, and at most 500.
    pub limit: Option<u32>,
}

impl RunFilter {
    /// A misspelt status would otherwise pass for one that no run has.
    pub fn check(&self) -> Result<(), String> {
        match self.status.as_deref().filter(|status| !STATUSES.contains(status)) {
            Some(status) => {
                Err(format!("{status:?} is no status; use one of {}", STATUSES.join(", ")))
            }
            None => Ok(()),
        }
    }
}

/// Shows that a run's process lives. Once this is gone, a run that has not ended is an `error`.
#[derive(Debug)]
#[must_use = "a run that nobody holds counts as lost"]
pub struct Hold(Option<(File, PathBuf)>);

impl Drop for Hold {
    fn drop(&mut self) {
        if let Some((_, path)) = &self.0 {
            std::fs::remove_file(path).ok();
        }
    }
}

impl Store {
    pub async fn begin_run(&self, run: &NewRun) -> Result<Hold, StoreError> {
        let hold = Hold(match &self.locks {
            Some(folder) => {
                let path = folder.join(&run.id);
                let locked = File::create(&path).and_then(|file| file.lock().map(|()| file));
                Some((locked.map_err(StoreError::file(&path))?, path))
            }
            None => None,
        });
        let started = run.started_ms.unwrap_or_else(now_ms);
        let environment = run.environment.as_deref();
        let mut transaction = self.database.begin().await?;
        let added = query("add_run").text(&run.id).text(run.kind.as_str()).text(&run.title);
        let added = added.maybe_text(environment).maybe_text(run.revision.as_deref());
        let added = added.maybe_text(run.base_url.as_deref()).number(started);
        added.number(hold.0.is_some()).within(&mut transaction).await?;
        for (index, planned) in run.attempts.iter().enumerate() {
            let added = query("add_attempt").text(&run.id).number(index).text(&planned.scenario);
            let added = added.text(&planned.name).number(planned.repeat).maybe_text(environment);
            added.number(started).within(&mut transaction).await?;
            if planned.repeat <= 1 && matches!(run.kind, RunKind::Scenarios | RunKind::Contract) {
                let noted = query("note_scenario").text(&planned.scenario).text(&planned.name);
                noted.number(started).within(&mut transaction).await?;
            }
        }
        transaction.commit().await?;
        Ok(hold)
    }

    /// An attempt that has not ended becomes an `error`. A run ends once: later calls change nothing.
    pub async fn end_run(
        &self,
        id: &str,
        status: Status,
        duration_ms: u64,
    ) -> Result<(), StoreError> {
        let ending = query("end_run").text(id).text(status.as_str()).number(duration_ms);
        self.close_run(id, ending, "the run ended before its verdict was stored").await
    }

    async fn close_run(&self, id: &str, ending: Query, reason: &str) -> Result<(), StoreError> {
        let mut transaction = self.database.begin().await?;
        if ending.within(&mut transaction).await? > 0 {
            query("end_open_attempts").text(id).text(reason).within(&mut transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Ends the runs whose process is gone. Everything that reads runs does this first.
    pub(crate) async fn end_lost_runs(&self) -> Result<(), StoreError> {
        let Some(folder) = &self.locks else { return Ok(()) };
        for id in self.database.values::<String>(query("held_runs")).await? {
            let path = folder.join(&id);
            let is_lost = match File::open(&path) {
                Ok(file) => file.try_lock_shared().is_ok(),
                Err(error) => error.kind() == std::io::ErrorKind::NotFound,
            };
            if is_lost {
                self.close_run(&id, query("lose_run").text(&id), LOST).await?;
                std::fs::remove_file(path).ok();
            }
        }
        Ok(())
    }

    /// Asks whichever process runs it to stop. `false` when no such run is going on.
    pub async fn cancel_run(&self, id: &str) -> Result<bool, StoreError> {
        self.end_lost_runs().await?;
        Ok(self.database.execute(query("cancel_run").text(id)).await? > 0)
    }

    pub async fn is_cancelled(&self, id: &str) -> Result<bool, StoreError> {
        Ok(self.database.value(query("is_cancelled").text(id)).await? == Some(1))
    }

    pub async fn count_active_runs(&self) -> Result<u64, StoreError> {
        self.end_lost_runs().await?;
        Ok(self.database.value(query("count_active_runs")).await?.unwrap_or_default())
    }

    pub async fn run(&self, id: &str) -> Result<Option<RunSummary>, StoreError> {
        Ok(self.summaries(query("run").text(id)).await?.pop())
    }

    /// Newest first.
    pub async fn runs(&self, filter: &RunFilter) -> Result<Vec<RunSummary>, StoreError> {
        let wanted = [&filter.status, &filter.environment, &filter.revision, &filter.before];
        let listing = wanted.iter().fold(query("runs"), |it, text| it.maybe_text(text.as_deref()));
        self.summaries(listing.number(filter.limit.unwrap_or(DEFAULT_PAGE).min(LONGEST_PAGE))).await
    }

    async fn summaries(&self, listing: Query) -> Result<Vec<RunSummary>, StoreError> {
        self.end_lost_runs().await?;
        let mut runs: Vec<RunSummary> = self.database.rows(listing).await?;
        for run in &mut runs {
            run.tally = self.tally(query("tally").text(&run.id)).await?;
        }
        Ok(runs)
    }

    pub(crate) async fn tally(&self, counting: Query) -> Result<Tally, StoreError> {
        #[derive(Deserialize)]
        struct Count {
            name: String,
            count: u64,
        }
        let counts: Vec<Count> = self.database.rows(counting).await?;
        Ok(counts.into_iter().map(|row| (row.name, row.count)).collect())
    }
}
