//! The side of a pause at which people ask: what the inbox does for a cluster.

use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use surefoot_browser::Gesture;
use surefoot_domain::approval::{Approval, ApprovalState};
use surefoot_domain::text::shorten;
use surefoot_store::now_ms;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::{Errand, PAUSES, POLL, Pause, Question, Reply, WITHDRAWALS, errands_of, picture_key};
use crate::approvals::{Decision, InboxError, Sequel};
use crate::cluster::Cluster;
use crate::job::short_id;
use crate::sessions::SessionError;

const LONGEST_WAIT: Duration = Duration::from_secs(60);

#[derive(Debug, Clone)]
pub(crate) struct Counter(pub Arc<Cluster>);

impl Counter {
    /// Newest first.
    pub async fn list(&self) -> Result<Vec<Approval>, InboxError> {
        let pauses = self.0.store().await?.documents::<Pause>(PAUSES).await?;
        let mut approvals: Vec<_> = pauses.into_iter().map(|it| it.body.approval()).collect();
        approvals.sort_by(|a, b| b.requested_at.cmp(&a.requested_at));
        Ok(approvals)
    }

    pub async fn get(&self, id: &str) -> Result<Approval, InboxError> {
        Ok(self.pause(id).await?.approval())
    }

    pub async fn decide(
        &self,
        id: &str,
        decision: Decision,
        by: &str,
        note: Option<String>,
    ) -> Result<Approval, InboxError> {
        let question = Question::Decide { decision, by: by.to_owned(), note };
        let Reply::Decided(approval) = self.ask(id, question).await? else {
            return Err(SessionError::Unanswered.into());
        };
        if decision == Decision::Cancel {
            self.0
                .store()
                .await?
                .put_document(WITHDRAWALS, &self.pause(id).await?.run, &by)
                .await?;
        }
        Ok(approval)
    }

    pub async fn sequel(&self, id: &str) -> Result<Sequel, InboxError> {
        while self.get(id).await?.state == ApprovalState::Pending {
            tokio::time::sleep(POLL).await;
        }
        let run = self.pause(id).await?.run;
        Ok(Sequel::Run(
            self.0.follow(&run, mpsc::unbounded_channel().0, &CancellationToken::new()).await?,
        ))
    }

    pub async fn picture(&self, id: &str) -> Result<Vec<u8>, InboxError> {
        let Pause { run, attempt, approval, .. } = self.pause(id).await?;
        let picture =
            self.0.store().await?.artifact(&picture_key(&run, attempt, &approval.id)).await?;
        picture.map(Vec::from).ok_or_else(|| unknown(id))
    }

    pub async fn live_view(&self, id: &str) -> Result<Vec<u8>, InboxError> {
        let Reply::View { png_base64 } = self.ask(id, Question::LiveView).await? else {
            return Err(SessionError::Unanswered.into());
        };
        STANDARD.decode(png_base64).map_err(|_| SessionError::Unanswered.into())
    }

    pub async fn operate(&self, id: &str, gesture: Gesture) -> Result<(), InboxError> {
        self.ask(id, Question::Operate(gesture)).await.map(drop)
    }

    async fn pause(&self, id: &str) -> Result<Pause, InboxError> {
        self.0.store().await?.document(PAUSES, id.trim()).await?.ok_or_else(|| unknown(id))
    }

    /// A task of its own, so that the errand is cleared away even if its asker hangs up.
    async fn ask(&self, id: &str, question: Question) -> Result<Reply, InboxError> {
        let (counter, approval) = (self.clone(), self.get(id).await?);
        if approval.state != ApprovalState::Pending {
            return Err(InboxError::Answered(Box::new(approval)));
        }
        let asking = tokio::spawn(async move {
            let (store, space) = (counter.0.store().await?, errands_of(&approval.id));
            // Errands are run in the order of their names.
            let name = format!("{}-{}", now_ms(), short_id());
            let asked = Errand::Asked(question);
            store.put_document(&space, &name, &asked).await?;
            let reply = counter.reply(&approval.id, &name, &asked).await;
            store.delete_documents(&space, Some(&name)).await.ok();
            reply
        });
        match asking.await.map_err(|_| SessionError::Unanswered)?? {
            Reply::AnsweredBefore(approval) => Err(InboxError::Answered(Box::new(approval))),
            Reply::Failed(error) => Err(error.into()),
            reply => Ok(reply),
        }
    }

    async fn reply(&self, id: &str, name: &str, asked: &Errand) -> Result<Reply, InboxError> {
        let (store, space, started) = (self.0.store().await?, errands_of(id), Instant::now());
        while started.elapsed() < LONGEST_WAIT {
            tokio::time::sleep(POLL).await;
            if let Some(Errand::Answered(reply)) = store.document(&space, name).await? {
                return Ok(*reply);
            }
            let approval = self.get(id).await?;
            let is_over = approval.state != ApprovalState::Pending;
            if is_over && store.swap_document(&space, name, asked, &Errand::Taken).await? {
                return Ok(Reply::AnsweredBefore(approval));
            }
        }
        Err(SessionError::Unanswered.into())
    }
}

fn unknown(id: &str) -> InboxError {
    InboxError::Unknown { id: shorten(id, 64) }
}
