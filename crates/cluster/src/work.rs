//! What a worker is asked to do. The types here are all that Temporal's history holds.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use tokio::sync::Notify;

/// A run that the store holds, ready for workers.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Ticket {
    pub run: String,
    pub attempts: usize,
    /// The most that may run at once, on all workers together.
    pub at_once: Option<usize>,
    /// How long a worker may be silent before its attempt counts as lost.
    pub lost_after: Duration,
}

/// One attempt of a run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Turn {
    pub run: String,
    pub attempt: usize,
    pub lost_after: Duration,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The store has its verdict.
    Ended,
    /// Its run was cancelled, so the others need not be handed out.
    Cancelled,
    /// It has no verdict yet, and is to be offered to a worker again.
    Open,
}

/// It names no cause, since Temporal would keep that. The worker logs the cause.
#[derive(Debug, thiserror::Error)]
#[error("the store failed; the worker's log says why")]
pub struct Unavailable;

/// Temporal may ask for anything more than once, so each of these must be safe to repeat.
#[async_trait]
pub trait Work: Send + Sync + 'static {
    /// Carries the attempt out, if the store allows. It notifies `waiting` when it pauses for a person.
    async fn attempt(self: Arc<Self>, turn: Turn, waiting: Arc<Notify>) -> Ending;

    /// Stores a run with this id, made from a schedule's template. `None` when that is gone.
    async fn begin(&self, template: &str, run: &str) -> Result<Option<Ticket>, Unavailable>;

    async fn cancel(&self, run: &str) -> Result<(), Unavailable>;

    /// Ends a run of which no more is handed out. `false` while an attempt is still going on.
    async fn conclude(&self, run: &str) -> Result<bool, Unavailable>;
}
