//! Lets an input or a write out of the browser only once the store has it under a current token.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use surefoot_agent::{Stake, describe};
use surefoot_browser::Fence;
use surefoot_domain::action::Action;
use surefoot_domain::observation::Observation;
use surefoot_domain::policy::Policy;
use surefoot_domain::request::Request;
use surefoot_domain::text::shorten;
use surefoot_store::{Lease, StoreError};
use tokio_util::sync::CancellationToken;

const LONGEST_NOTE: usize = 200;
const RETRY_PAUSE: Duration = Duration::from_millis(500);
/// Well under the time after which an attempt blames the app for a write without an answer.
const LONGEST_HOLD: Duration = Duration::from_secs(15);

pub(super) struct LeaseFence {
    lease: Lease,
    policy: Policy,
    /// For how long a store that fails is tried again.
    patience: Duration,
    /// Whether an intent is stored and still matters, as it no longer does after a write.
    has_intent: AtomicBool,
    kept_back: OnceLock<String>,
    /// The attempt's.
    cancel: CancellationToken,
}

impl LeaseFence {
    pub fn new(
        lease: Lease,
        policy: Policy,
        patience: Duration,
        cancel: CancellationToken,
    ) -> Self {
        let (has_intent, kept_back) = Default::default();
        Self { lease, policy, patience, has_intent, kept_back, cancel }
    }

    /// The first request that it stopped. What the page showed after that is no verdict on the app.
    pub fn kept_back(&self) -> Option<&str> {
        self.kept_back.get().map(String::as_str)
    }

    async fn note(&self, stake: Stake, what: &str) -> Result<(), StoreError> {
        let what = &shorten(what, LONGEST_NOTE);
        match stake {
            Stake::None => return persist(self.patience, || self.lease.renew()).await,
            Stake::Possible => {
                persist(self.patience, || self.lease.note_intent(Some(what))).await?
            }
            Stake::Likely => persist(self.patience, || self.lease.note_write(what)).await?,
        }
        self.has_intent.store(stake == Stake::Possible, Ordering::SeqCst);
        Ok(())
    }
}

#[async_trait]
impl Fence for LeaseFence {
    async fn before_input(&self, input: Option<(&Observation, &Action)>) -> Result<(), String> {
        let (stake, what) = match input {
            Some((seen, action)) => (Stake::of_input(seen, action), describe(seen, action)),
            None => (Stake::Possible, "leave the field".to_owned()),
        };
        self.note(stake, &format!("the input `{what}`")).await.map_err(|error| error.to_string())
    }

    async fn at_rest(&self) {
        if self.has_intent.swap(false, Ordering::SeqCst) {
            // An intent that stays only keeps the attempt from starting again.
            self.lease.note_intent(None).await.ok();
        }
    }

    async fn admits(&self, request: &Request) -> bool {
        let what = format!("{} {}", request.method, request.path());
        let noting = self.note(Stake::of_request(request, &self.policy), &what);
        let is_noted = matches!(tokio::time::timeout(LONGEST_HOLD, noting).await, Ok(Ok(())));
        if !is_noted {
            self.kept_back.set(shorten(&what, LONGEST_NOTE)).ok();
            self.cancel.cancel();
        }
        is_noted
    }
}

/// Tries again while the store fails, as during its restart. The token is asked for each time.
pub(super) async fn persist<F: Future<Output = Result<(), StoreError>>>(
    patience: Duration,
    attempt: impl Fn() -> F,
) -> Result<(), StoreError> {
    let started = Instant::now();
    loop {
        match attempt().await {
            Err(StoreError::Database(_)) if started.elapsed() < patience => {}
            settled => return settled,
        }
        tokio::time::sleep(RETRY_PAUSE).await;
    }
}
