//! The worker's side of a pause: keeps it on record, and passes each errand to the local inbox.

use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use surefoot_domain::approval::{Approval, ApprovalState};
use surefoot_store::{Lease, Store, StoreError, now_ms};

use super::{
    Errand, PAUSES, POLL, Pause, Question, Reply, VERSION, WITHDRAWALS, errands_of, picture_key,
};
use crate::approvals::{Decision, Inbox, InboxError};
use crate::sessions::SessionError;

pub(in crate::cluster) struct Porter {
    pub store: Store,
    pub lease: Lease,
    pub inbox: Inbox,
    pub run: String,
    pub attempt: usize,
    /// How long the pause counts as attended after each sign of life.
    pub term: Duration,
}

impl Porter {
    /// Returns once the pause has ended. What the store fails at is tried again in the next round.
    pub async fn attend(self, id: String) {
        if let Ok(picture) = self.inbox.picture(&id).await {
            let key = picture_key(&self.run, self.attempt, &id);
            self.store.put_artifact(&key, picture.into()).await.ok();
        }
        let mut published: Option<Instant> = None;
        while let Ok(approval) = self.inbox.get(&id).await {
            if approval.state != ApprovalState::Pending {
                self.publish(approval).await.ok();
                return;
            }
            if published.is_none_or(|at| at.elapsed() > self.term / 5) {
                published = self.publish(approval).await.ok().map(|()| Instant::now());
            }
            self.run_errands(&id).await.ok();
            tokio::time::sleep(POLL).await;
        }
    }

    async fn publish(&self, approval: Approval) -> Result<(), StoreError> {
        let id = approval.id.clone();
        let pause = Pause {
            version: VERSION,
            run: self.run.clone(),
            attempt: self.attempt,
            // The path would be one on this machine.
            approval: Approval { screenshot: None, is_on_cluster: true, ..approval },
            attended_until_ms: now_ms() + self.term.as_millis() as i64,
        };
        self.store.put_document(PAUSES, &id, &pause).await
    }

    async fn run_errands(&self, id: &str) -> Result<(), StoreError> {
        if let Some(by) = self.store.document::<String>(WITHDRAWALS, &self.run).await? {
            self.inbox.decide(id, Decision::Cancel, &by, None).await.ok();
        }
        let space = errands_of(id);
        for errand in self.store.documents::<Errand>(&space).await? {
            let Errand::Asked(question) = &errand.body else { continue };
            // Its asker may give it up at any moment, and is then told that nothing was done.
            if self.store.swap_document(&space, &errand.name, &errand.body, &Errand::Taken).await? {
                let reply = Errand::Answered(Box::new(self.answer(id, question.clone()).await));
                self.store.swap_document(&space, &errand.name, &Errand::Taken, &reply).await?;
            }
        }
        Ok(())
    }

    async fn answer(&self, id: &str, question: Question) -> Reply {
        let answering = async {
            Ok::<_, InboxError>(match question {
                Question::Decide { decision, by, note } => {
                    self.lease.renew().await?;
                    let approval = self.inbox.decide(id, decision, &by, note).await?;
                    self.publish(approval.clone()).await.ok();
                    Reply::Decided(Approval { screenshot: None, ..approval })
                }
                Question::LiveView => {
                    Reply::View { png_base64: STANDARD.encode(self.inbox.live_view(id).await?) }
                }
                Question::Operate(gesture) => {
                    self.lease.note_write("a person had used its page").await?;
                    self.inbox.operate(id, gesture).await?;
                    Reply::Done
                }
            })
        };
        answering.await.unwrap_or_else(|error| match error {
            InboxError::Answered(approval) => Reply::AnsweredBefore(*approval),
            InboxError::Page(error) => Reply::Failed(error),
            other => Reply::Failed(SessionError::Browser { reason: other.to_string() }),
        })
    }
}
