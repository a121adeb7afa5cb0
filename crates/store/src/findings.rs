//! Faults of the app that were seen along the way, each kept once however often it recurs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use surefoot_domain::digest::sha256;

use crate::database::query;
use crate::{Store, StoreError, now_ms};

/// One occurrence. Those with the same `app`, `kind` and `title` are one finding.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Sighting {
    /// The app's origin, or the name of its environment.
    pub app: String,
    /// Such as `server_error` or `uncaught_exception`.
    pub kind: String,
    /// One line, with nothing in it that differs between occurrences.
    pub title: String,
    pub detail: String,
    pub url: String,
    /// How to reproduce it.
    pub steps: Vec<String>,
    /// Where its evidence is, for as long as that run is kept.
    pub run_id: Option<String>,
    pub attempt: Option<usize>,
    /// The name of a picture in that attempt's evidence.
    pub picture: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub id: String,
    pub is_dismissed: bool,
    pub times_seen: u64,
    pub first_seen_ms: i64,
    pub last_seen_ms: i64,
    /// The latest.
    pub sighting: Sighting,
}

impl Store {
    /// Gives the finding's id. One that was dismissed stays so.
    pub async fn note_finding(&self, sighting: &Sighting) -> Result<String, StoreError> {
        let identity = serde_json::to_vec(&[&sighting.app, &sighting.kind, &sighting.title])?;
        let id = sha256(identity)[..16].to_owned();
        let noting = query("note_finding").text(&id).number(now_ms()).text(&sighting.app);
        self.database.execute(noting.json(sighting)?).await?;
        Ok(id)
    }

    /// The latest first.
    pub async fn findings(
        &self,
        app: Option<&str>,
        dismissed: bool,
        limit: u32,
    ) -> Result<Vec<Finding>, StoreError> {
        self.database.rows(query("findings").number(dismissed).maybe_text(app).number(limit)).await
    }

    pub async fn count_open_findings(&self) -> Result<u64, StoreError> {
        Ok(self.database.value(query("count_findings")).await?.unwrap_or_default())
    }

    /// `false` when there is no such finding.
    pub async fn dismiss_finding(&self, id: &str, dismissed: bool) -> Result<bool, StoreError> {
        Ok(self.database.execute(query("dismiss_finding").text(id).number(dismissed)).await? > 0)
    }
}
