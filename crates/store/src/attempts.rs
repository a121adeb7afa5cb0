//! Attempts: their events as they happen, and the report that takes their place.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sqlx::AnyConnection;
use surefoot_domain::approval::ApprovalKind;
use surefoot_domain::event::Progress;
use surefoot_domain::report::{Claim, ScenarioReport, Status};

use crate::database::query;
use crate::history::OutcomeMark;
use crate::{Store, StoreError, now_ms, partial};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AttemptState {
    Queued,
    Running,
    /// It waits for a person.
    Paused,
    Ended,
    /// Its run ended before it began. It counts in no history and no metric.
    Dropped,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AttemptSummary {
    /// Its place in the run, from 0.
    pub attempt: usize,
    pub scenario: String,
    pub name: String,
    pub repeat: u32,
    pub state: AttemptState,
    /// Null until it has ended.
    #[schemars(with = "Option<String>")]
    pub status: Option<Status>,
    /// Why it has its status; until then, what it is doing.
    pub reason: String,
    pub started_ms: i64,
    pub duration_ms: u64,
    pub is_replayed: bool,
    pub repairs: u32,
    pub model_calls: u32,
}

impl Store {
    /// Stores each event under its attempt's index, all or none. `Started` begins an attempt afresh.
    pub async fn append(&self, run: &str, events: &[(usize, Progress)]) -> Result<(), StoreError> {
        let mut transaction = self.database.begin().await?;
        self.fence(&mut transaction).await?;
        for (attempt, progress) in events {
            apply(&mut transaction, run, *attempt, progress).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Of the fields that the attempt had an expected value for, how many held it.
    pub async fn score_fields(
        &self,
        run: &str,
        attempt: usize,
        expected: usize,
        right: usize,
    ) -> Result<(), StoreError> {
        let scoring = query("score_fields").text(run).number(attempt);
        self.database.execute(scoring.number(expected).number(right)).await.map(drop)
    }

    /// What a task contract extracted.
    pub async fn put_records(
        &self,
        run: &str,
        attempt: usize,
        records: &impl Serialize,
    ) -> Result<(), StoreError> {
        let putting = query("put_records").text(run).number(attempt).json(records)?;
        self.database.execute(putting).await.map(drop)
    }

    pub async fn records(&self, run: &str, attempt: usize) -> Result<Vec<Value>, StoreError> {
        let records = self.database.value(query("records").text(run).number(attempt)).await?;
        Ok(records.unwrap_or_default())
    }

    pub async fn attempts(&self, run: &str) -> Result<Vec<AttemptSummary>, StoreError> {
        self.end_lost_runs().await?;
        self.database.rows(query("attempts").text(run).number(0).number(i64::MAX)).await
    }

    /// A page of them: those that wait for a person, then those that went wrong.
    pub async fn worst_attempts(
        &self,
        run: &str,
        offset: u32,
        limit: u32,
    ) -> Result<Vec<AttemptSummary>, StoreError> {
        self.database.rows(query("worst_attempts").text(run).number(limit).number(offset)).await
    }

    /// For one that runs, or that was killed, the report is made of the events so far.
    pub async fn attempt(
        &self,
        run: &str,
        attempt: usize,
    ) -> Result<Option<(AttemptSummary, ScenarioReport)>, StoreError> {
        self.end_lost_runs().await?;
        let of = |name| query(name).text(run).number(attempt);
        let summaries = self.database.rows(of("attempts").number(attempt));
        let Some(summary) = summaries.await?.pop() else { return Ok(None) };
        // Events first: should it end between the two reads, its report is found.
        let events = self.database.values(of("events")).await?;
        let report = self.database.value(of("report")).await?;
        let report = report.unwrap_or_else(|| partial::report(&summary, events));
        Ok(Some((summary, report)))
    }
}

async fn apply(
    transaction: &mut AnyConnection,
    run: &str,
    attempt: usize,
    progress: &Progress,
) -> Result<(), StoreError> {
    let of = |name| query(name).text(run).number(attempt);
    let moved = |state, doing: &str| of("move_attempt").text(state).text(doing);
    let added = || of("add_event").json(progress);
    let statements = match progress {
        Progress::Started { .. } => {
            vec![of("delete_events"), of("delete_report"), of("start_attempt").number(now_ms())]
        }
        Progress::Finished(report) => {
            let outcomes: Vec<_> = report.outcomes.iter().map(OutcomeMark::of).collect();
            let ended = of("end_attempt").text(report.status.as_str()).text(&report.reason);
            let ended = measures(report).into_iter().fold(ended, |it, count| it.number(count));
            vec![of("put_report").json(&outcomes)?.json(report)?, ended, of("delete_events")]
        }
        Progress::StepStarted { text, .. } => vec![added()?, moved("running", text)],
        Progress::Paused(approval) => vec![added()?, moved("paused", &approval.reason())],
        Progress::Resumed(approval) => vec![added()?, moved("running", &approval.action)],
        _ => vec![added()?],
    };
    for statement in statements {
        statement.within(transaction).await?;
    }
    Ok(())
}

/// In the order of the statement `end_attempt`.
fn measures(report: &ScenarioReport) -> [u64; 12] {
    let pauses = |kind| report.approvals.iter().filter(|pause| pause.kind == kind).count() as u64;
    [
        report.duration_ms,
        report.replayed.into(),
        report.repairs.len() as u64,
        (report.agent_claim == Claim::Done).into(),
        report.retries.into(),
        pauses(ApprovalKind::Approval),
        pauses(ApprovalKind::Rescue),
        report.actions().count() as u64,
        report.model_calls.into(),
        report.usage.unpriced_calls.into(),
        (report.usage.cost_usd * 1e6).round() as u64,
        is_evidenced(report).into(),
    ]
}

/// Every action and every checked outcome has its picture, but for a page that a dialog has frozen.
fn is_evidenced(report: &ScenarioReport) -> bool {
    let mut outcomes = report.outcomes.iter().filter(|outcome| outcome.was_checked());
    report.screenshot.is_some()
        && report.actions().all(|made| made.after.is_some() || !made.effect.dialogs.is_empty())
        && outcomes.all(|outcome| outcome.picture.is_some())
}
