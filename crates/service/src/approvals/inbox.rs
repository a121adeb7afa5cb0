//! The pauses of a home, as the people who answer them see them.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use surefoot_browser::Gesture;
use surefoot_domain::approval::{Approval, ApprovalState};
use tokio::time::sleep;

use super::Sequel;
use super::case::{Case, POLL, Ruling};
use crate::Home;
use crate::sessions::{self, Answer, PageOperation, SessionError};

const LONGEST_NOTE: usize = 2000;

#[derive(Debug, Clone)]
pub struct Inbox {
    home: Home,
    /// With one, the pauses are those of a cluster's workers instead.
    counter: Option<crate::cluster::relay::Counter>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    /// For a rescue: the page is handed back.
    Approve,
    Reject,
    /// Also ends every other pause of the same run, and it asks for no more.
    Cancel,
}

#[derive(Debug, thiserror::Error)]
pub enum InboxError {
    #[error("there is no approval {id:?}; `surefoot approvals list` shows them")]
    Unknown { id: String },
    #[error("{}, and an approval is answered only once", .0.ending())]
    Answered(Box<Approval>),
    #[error("a name or a note may have at most {LONGEST_NOTE} characters")]
    TooLong,
    #[error("could not use {path}: {reason}")]
    File { path: String, reason: String },
    #[error(transparent)]
    Page(#[from] SessionError),
    #[error(transparent)]
    Store(#[from] surefoot_store::StoreError),
}

impl InboxError {
    pub(super) fn file(path: &Path, reason: impl ToString) -> Self {
        Self::File { path: path.display().to_string(), reason: reason.to_string() }
    }
}

impl Inbox {
    pub fn new(home: &Home) -> Self {
        Self { home: home.clone(), counter: None }
    }

    /// That of the cluster, if the settings are for one.
    pub fn of(settings: &crate::Settings) -> Self {
        let counter = settings.cluster.clone().map(crate::cluster::relay::Counter);
        Self { counter, ..Self::new(&settings.home) }
    }

    /// Newest first. One that can't be read keeps no other from being answered.
    pub async fn list(&self) -> Result<Vec<Approval>, InboxError> {
        if let Some(counter) = &self.counter {
            return counter.list().await;
        }
        let cases = Case::all(&self.home);
        let mut approvals: Vec<_> = cases.iter().filter_map(|case| case.approval().ok()).collect();
        approvals.sort_by(|a, b| b.requested_at.cmp(&a.requested_at));
        Ok(approvals)
    }

    pub async fn get(&self, id: &str) -> Result<Approval, InboxError> {
        match &self.counter {
            Some(counter) => counter.get(id).await,
            None => self.case(id)?.approval(),
        }
    }

    /// Returns once the run has taken the answer, which it may have found to be void.
    pub async fn decide(
        &self,
        id: &str,
        decision: Decision,
        by: &str,
        note: Option<String>,
    ) -> Result<Approval, InboxError> {
        if by.chars().count().max(note.iter().flat_map(|note| note.chars()).count()) > LONGEST_NOTE
        {
            return Err(InboxError::TooLong);
        }
        if let Some(counter) = &self.counter {
            return counter.decide(id, decision, by, note).await;
        }
        let case = self.case(id)?;
        let state = match decision {
            Decision::Approve => ApprovalState::Approved,
            Decision::Reject => ApprovalState::Rejected,
            Decision::Cancel => ApprovalState::Cancelled,
        };
        let is_first = case.approval()?.state == ApprovalState::Pending
            && case.rule(&Ruling::now(state, Some(by), note))?;
        let settled = self.settled(id).await?;
        if is_first { Ok(settled) } else { Err(InboxError::Answered(Box::new(settled))) }
    }

    /// Waits until it is no longer pending, whoever answers it.
    pub async fn settled(&self, id: &str) -> Result<Approval, InboxError> {
        loop {
            let approval = self.get(id).await?;
            if approval.state != ApprovalState::Pending {
                return Ok(approval);
            }
            sleep(POLL).await;
        }
    }

    /// Waits for the answer, and then for the work to end or to pause again.
    pub async fn sequel(&self, id: &str) -> Result<Sequel, InboxError> {
        if let Some(counter) = &self.counter {
            return counter.sequel(id).await;
        }
        let case = self.case(id)?;
        loop {
            let is_attended = case.is_attended();
            match case.sequel()? {
                Some(sequel) => return Ok(sequel),
                None if is_attended => sleep(POLL).await,
                None => {
                    let ending = case.approval()?.ending();
                    let reason = format!("{ending}, and its process left no result");
                    return Err(SessionError::Browser { reason }.into());
                }
            }
        }
    }

    /// A JPEG of the page as it was at the pause.
    pub async fn picture(&self, id: &str) -> Result<Vec<u8>, InboxError> {
        if let Some(counter) = &self.counter {
            return counter.picture(id).await;
        }
        let path = self.case(id)?.picture();
        tokio::fs::read(&path).await.map_err(|error| InboxError::file(&path, error))
    }

    /// A PNG of the paused page as it is now.
    pub async fn live_view(&self, id: &str) -> Result<Vec<u8>, InboxError> {
        if let Some(counter) = &self.counter {
            return counter.live_view(id).await;
        }
        let answer = self.visit(id, PageOperation::Screenshot { full: false }).await?;
        let Answer::Screenshot { png_base64 } = answer else {
            return Err(SessionError::Unanswered.into());
        };
        STANDARD.decode(png_base64).map_err(|_| SessionError::Unanswered.into())
    }

    /// Only a page that waits for a rescue takes it.
    pub async fn operate(&self, id: &str, gesture: Gesture) -> Result<(), InboxError> {
        if let Some(counter) = &self.counter {
            return counter.operate(id, gesture).await;
        }
        self.visit(id, PageOperation::Gesture(gesture)).await.map(drop)
    }

    async fn visit(&self, id: &str, operation: PageOperation) -> Result<Answer, InboxError> {
        Ok(sessions::visit(&self.case(id)?, operation).await?)
    }

    fn case(&self, id: &str) -> Result<Case, InboxError> {
        let unknown = || InboxError::Unknown { id: surefoot_domain::text::shorten(id, 64) };
        Case::find(&self.home, id).ok_or_else(unknown)
    }
}
