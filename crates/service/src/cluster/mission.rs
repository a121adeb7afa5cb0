//! Work for a worker that is no Scenario, such as a discovery. It is a run of one attempt.

use std::time::Duration;

use async_trait::async_trait;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use surefoot_domain::report::Status;
use surefoot_domain::scenario::Scenario;
use surefoot_store::{Planned, RunKind, StoreError};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio_util::sync::CancellationToken;

use super::order::Shelf;
use super::{Cluster, Draft};
use crate::{ServiceError, Settings};

pub(super) const REPLY: &str = "reply.json";
const NEWS_EVERY: Duration = Duration::from_millis(500);

pub struct Mission<T> {
    pub kind: RunKind,
    pub title: String,
    pub login: Option<String>,
    /// It sends no write, so it may start again if its worker is lost.
    pub is_read_only: bool,
    /// What the [`Specialist`] is given.
    pub request: T,
}

/// Word of a mission's progress.
pub struct Dispatch {
    /// For the dashboard.
    pub line: String,
    /// For whoever sent it on the mission.
    pub news: Value,
}

pub struct Debriefing {
    pub status: Status,
    pub reason: String,
    pub reply: Value,
}

/// Carries missions out on a worker.
#[async_trait]
pub trait Specialist: Send + Sync {
    /// Every page that is opened with `settings` is fenced.
    async fn carry_out(
        &self,
        settings: Settings,
        request: Value,
        dispatches: UnboundedSender<Dispatch>,
        cancel: CancellationToken,
    ) -> Result<Debriefing, ServiceError>;
}

impl Cluster {
    /// Gives the specialist's reply, or else the reason why there is none.
    pub async fn send_on<N: DeserializeOwned, R: DeserializeOwned>(
        &self,
        settings: &Settings,
        mission: Mission<impl Serialize>,
        hear: &(dyn Fn(N) + Send + Sync),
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
        let (shelf, ended) = (Shelf::of_run(self.store().await?, &id), CancellationToken::new());
        let following = async {
            let _ending = ended.drop_guard_ref();
            self.follow(&id, mpsc::unbounded_channel().0, cancel).await
        };
        let (report, ()) = tokio::join!(following, shelf.read_news(hear, &ended));
        let reason = report?.scenarios.pop().map(|attempt| attempt.reason).unwrap_or_default();
        Ok(shelf.get(REPLY).await?.ok_or(reason))
    }
}

/// News only shows progress, so what the bucket fails at is done without.
impl Shelf {
    /// Returns once no more can come.
    pub(super) async fn post_news(
        &self,
        dispatches: &mut UnboundedReceiver<Dispatch>,
        doing: impl Fn(String),
    ) {
        let (mut batch, mut number) = (Vec::new(), 0);
        while dispatches.recv_many(&mut batch, usize::MAX).await > 0 {
            batch.iter().for_each(|dispatch| doing(dispatch.line.clone()));
            let news: Vec<_> = batch.drain(..).map(|dispatch| dispatch.news).collect();
            number += usize::from(self.put(&news_file(number), &news).await.is_ok());
        }
    }

    async fn read_news<N: DeserializeOwned>(&self, hear: impl Fn(N), ended: &CancellationToken) {
        let mut number = 0;
        loop {
            let is_last = ended.run_until_cancelled(tokio::time::sleep(NEWS_EVERY)).await.is_none();
            while let Ok(Some(news)) = self.get::<Vec<N>>(&news_file(number)).await {
                news.into_iter().for_each(&hear);
                number += 1;
            }
            if is_last {
                return;
            }
        }
    }
}

fn news_file(number: usize) -> String {
    format!("news-{number}.json")
}
