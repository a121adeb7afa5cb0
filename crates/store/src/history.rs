//! Each Scenario across runs and revisions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use surefoot_domain::report::{CheckReport, Status};

use crate::database::{Query, query};
use crate::{Store, StoreError, Tally};

/// How many of a Scenario's latest attempts are shown, and looked at for flakiness.
const RECENT: usize = 20;
/// Ends a revision that has changes of its own, and so names no one state of the app.
pub const DIRTY: &str = "-dirty";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ScenarioHistory {
    /// Its path in the project.
    pub scenario: String,
    pub name: String,
    /// It has both passed and not, in one run or on one revision and environment.
    #[serde(default)]
    pub is_flaky: bool,
    /// Newest first.
    #[serde(default)]
    pub attempts: Vec<PastAttempt>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PastAttempt {
    pub run_id: String,
    pub attempt: usize,
    #[schemars(with = "String")]
    pub status: Status,
    pub reason: String,
    pub started_ms: i64,
    pub duration_ms: u64,
    pub environment: Option<String>,
    pub revision: Option<String>,
    /// Filled in only when one Scenario is asked for.
    pub outcomes: Vec<OutcomeMark>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OutcomeMark {
    pub name: String,
    /// Its line as written, which is the same in every run, as its name may not be.
    #[serde(default)]
    pub source: String,
    /// Null when the attempt did not get as far as it.
    pub passed: Option<bool>,
}

impl OutcomeMark {
    pub(crate) fn of(check: &CheckReport) -> Self {
        Self {
            name: check.name.clone(),
            source: check.location.source_line.trim().to_owned(),
            passed: check.was_checked().then_some(check.passed),
        }
    }
}

impl Store {
    /// A page of those that have run and have `search` in their name or path, by name.
    pub async fn scenarios(
        &self,
        search: &str,
        offset: u32,
        limit: u32,
    ) -> Result<Vec<ScenarioHistory>, StoreError> {
        let literal = search.replace('!', "!!").replace('%', "!%").replace('_', "!_");
        let listing = query("scenarios").text(&format!("%{literal}%"));
        self.histories(listing.number(limit).number(offset), false).await
    }

    /// Some of those that did not pass the last time, the latest first.
    pub async fn troubled_scenarios(&self, limit: u32) -> Result<Vec<ScenarioHistory>, StoreError> {
        self.histories(query("troubled_scenarios").number(limit), false).await
    }

    pub async fn scenario(&self, path: &str) -> Result<Option<ScenarioHistory>, StoreError> {
        Ok(self.histories(query("scenario").text(path), true).await?.pop())
    }

    /// How many Scenarios last ended with each status.
    pub async fn latest_statuses(&self) -> Result<Tally, StoreError> {
        self.end_lost_runs().await?;
        self.tally(query("latest_statuses")).await
    }

    async fn histories(
        &self,
        listing: Query,
        with_outcomes: bool,
    ) -> Result<Vec<ScenarioHistory>, StoreError> {
        self.end_lost_runs().await?;

        let mut histories: Vec<ScenarioHistory> = self.database.rows(listing).await?;
        for history in &mut histories {
            let past = query("scenario_history").text(&history.scenario).number(RECENT);
            history.attempts = self.database.rows(past.number(with_outcomes)).await?;
            history.is_flaky = is_flaky(&history.attempts);
        }
        Ok(histories)
    }
}

/// An `error` is not the app's verdict, so it counts on neither side.
fn is_flaky(attempts: &[PastAttempt]) -> bool {
    let with = |wanted: &'static [Status]| attempts.iter().filter(|it| wanted.contains(&it.status));
    with(&[Status::Passed]).any(|good| {
        let is_pinned = good.revision.as_ref().is_some_and(|revision| !revision.ends_with(DIRTY));
        with(&[Status::Failed, Status::Blocked]).any(|bad| {
            good.run_id == bad.run_id
                || is_pinned && good.revision == bad.revision && good.environment == bad.environment
        })
    })
}
