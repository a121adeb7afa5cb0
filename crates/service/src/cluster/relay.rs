//! Carries a pause from the worker that holds its browser to whoever answers it, through the store.
//!
//! The worker's own inbox still decides: that an answer counts once, and whether it has become void.

mod counter;
mod porter;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use surefoot_browser::Gesture;
use surefoot_domain::approval::{Approval, ApprovalState};
use surefoot_store::{Store, StoreError, artifact_key, now_ms};

pub(crate) use self::counter::Counter;
pub(super) use self::porter::Porter;
use crate::approvals::Decision;
use crate::sessions::SessionError;

const PAUSES: &str = "pauses";
/// By run: who cancelled one of its pauses, and with it all the others.
const WITHDRAWALS: &str = "withdrawals";
const VERSION: u32 = 1;
const POLL: Duration = Duration::from_millis(150);
const KEPT_FOR_MS: i64 = 30 * 24 * 60 * 60 * 1000;

#[derive(Serialize, Deserialize)]
struct Pause {
    version: u32,
    run: String,
    attempt: usize,
    approval: Approval,
    /// Its worker moves this on for as long as it waits.
    attended_until_ms: i64,
}

/// One request to a paused attempt. Each state replaces the last, so typed text is stored only briefly.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Errand {
    Asked(Question),
    Taken,
    Answered(Box<Reply>),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Question {
    Decide { decision: Decision, by: String, note: Option<String> },
    LiveView,
    Operate(Gesture),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Reply {
    Decided(Approval),
    AnsweredBefore(Approval),
    View { png_base64: String },
    Done,
    Failed(SessionError),
}

impl Pause {
    fn approval(self) -> Approval {
        if self.approval.state != ApprovalState::Pending || self.attended_until_ms > now_ms() {
            return self.approval;
        }
        let note = Some("the worker that waited for it was lost".to_owned());
        Approval { state: ApprovalState::Cancelled, note, ..self.approval }
    }
}

fn errands_of(id: &str) -> String {
    format!("errands/{id}")
}

fn picture_key(run: &str, attempt: usize, id: &str) -> String {
    artifact_key(run, attempt, &format!("pause-{id}.jpg"))
}

pub(super) async fn approval(store: &Store, id: &str) -> Result<Option<Approval>, StoreError> {
    Ok(store.document(PAUSES, id).await?.map(Pause::approval))
}

pub(super) async fn forget_old_pauses(store: &Store) -> Result<(), StoreError> {
    for space in [PAUSES, WITHDRAWALS] {
        store.delete_documents_before(space, now_ms() - KEPT_FOR_MS).await?;
    }
    Ok(())
}
