//! Work for a worker that is no Scenario, such as a discovery. It is a run of one attempt.

use async_trait::async_trait;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use surefoot_domain::event::{Event, Progress};
use surefoot_domain::report::Status;
use surefoot_domain::scenario::Scenario;
use surefoot_store::{Planned, RunKind, StoreError};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::order::Shelf;
use super::{Cluster, Draft};
use crate::{ServiceError, Settings};

pub(super) const REPLY: &str = "reply.json";

pub struct Mission<T> {
    pub kind: RunKind,
    pub title: String,
    pub login: Option<String>,
    /// It sends no write, so it may start again if its worker is lost.
    pub is_read_only: bool,
    /// What the [`Specialist`] is given.
    pub request: T,
}

pub struct Debriefing {
    pub status: Status,
    pub reason: String,
    pub reply: Value,
}

/// Carries missions out on a worker.
#[async_trait]
pub trait Specialist: Send + Sync {
    /// Every page that is opened with `settings` is fenced. `doing` takes a line on what goes on.
    async fn carry_out(
        &self,
        settings: Settings,
        request: Value,
        doing: Box<dyn Fn(String) + Send + Sync>,
        cancel: CancellationToken,
    ) -> Result<Debriefing, ServiceError>;
}

impl Cluster {
    /// Gives the specialist's reply, or else the reason why there is none.
    pub async fn send_on<R: DeserializeOwned>(
        &self,
        settings: &Settings,
        mission: Mission<impl Serialize>,
        doing: &(dyn Fn(String) + Send + Sync),
        cancel: &CancellationToken,
    ) -> Result<Result<R, String>, ServiceError> {
        let Mission { kind, title, login, is_read_only, request } = mission;
        let mut stand_in = Scenario { name: title.clone(), login, ..Scenario::default() };
        stand_in.policy.safe_to_repeat = is_read_only;
        let draft = Draft {
            settings,
            kind,
            planned: vec![Planned { scenario: String::new(), name: title.clone(), repeat: 1 }],
            title,
            scenarios: vec![&stand_in],
            replays: false,
            mission: Some(serde_json::to_value(request).map_err(StoreError::from)?),
        };
        let id = self.submit(&draft).await?;
        let (sender, mut events) = mpsc::unbounded_channel();
        let telling = async {
            while let Some(event) = events.recv().await {
                if let Event::Attempt { progress: Progress::StepStarted { text, .. }, .. } = event {
                    doing(text);
                }
            }
        };
        let (report, ()) = tokio::join!(self.follow(&id, sender, cancel), telling);
        let reason = report?.scenarios.pop().map(|attempt| attempt.reason).unwrap_or_default();
        Ok(Shelf::of_run(self.store().await?, &id).get(REPLY).await?.ok_or(reason))
    }
}
