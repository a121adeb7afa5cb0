//! Which worker may carry an attempt out, and whether a lost attempt may start again.
//!
//! Whatever a worker sends or stores, it first notes under its token. Whoever presumes it lost takes
//! the token away in the transaction that reads those notes, so neither can miss the other. Clocks
//! only decide when a worker is presumed lost.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use sqlx::AnyConnection;

use crate::database::{Query, Transaction, query};
use crate::{Store, StoreError, now_ms};

/// An attempt that takes its worker down must not take them all.
const MOST_TRIES: u32 = 3;

/// A worker's bid for an attempt.
#[derive(Debug, Clone)]
pub struct Bid {
    pub run: String,
    pub attempt: usize,
    /// Unique to this bid.
    pub token: String,
    pub worker: String,
    /// How long the lease lasts without a sign of life.
    pub term: Duration,
    /// It may start again even after a write.
    pub is_repeatable: bool,
}

#[derive(Debug)]
pub enum Claim {
    /// `lost` names the worker that had begun it.
    Won { lease: Box<Lease>, lost: Option<String> },
    /// Another worker has it, and is alive.
    Held,
    /// It has a verdict, perhaps the `error` that this claim gave it.
    Ended,
}

/// Each method fails with [`StoreError::Superseded`] once the token has been taken away.
#[derive(Debug, Clone)]
pub struct Lease {
    store: Store,
    bid: Bid,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Holder {
    pub attempt: usize,
    /// The last that had it.
    pub worker: String,
    pub tries: u32,
}

#[derive(Deserialize)]
struct Row {
    worker: String,
    tries: u32,
    expires_ms: i64,
    is_repeatable: bool,
    intent: Option<String>,
    written: Option<String>,
}

impl Store {
    pub async fn claim(&self, bid: Bid) -> Result<Claim, StoreError> {
        let of = |name| query(name).text(&bid.run).number(bid.attempt);
        let (mut transaction, row) = self.lock_lease(&bid.run, bid.attempt).await?;
        let Some(row) = row else { return Ok(Claim::Ended) };
        if row.expires_ms > now_ms() {
            return Ok(Claim::Held);
        }
        if let Some(reason) = row.why_not_again() {
            lose(transaction, &bid.run, bid.attempt, &reason).await?;
            return Ok(Claim::Ended);
        }
        if of("claim_attempt").within(&mut transaction).await? == 0 {
            return Ok(Claim::Ended);
        }
        let taking = of("take_lease").text(&bid.token).text(&bid.worker).number(bid.expiry());
        taking.number(bid.is_repeatable).within(&mut transaction).await?;
        transaction.commit().await?;
        let lost = Some(row.worker).filter(|worker| !worker.is_empty());
        Ok(Claim::Won { lease: Box::new(Lease { store: self.clone(), bid }), lost })
    }

    /// Ends as errors the attempts that no living worker holds: for `reason`, if they had not begun.
    /// `false` while a living worker holds one.
    pub async fn end_unheld_attempts(&self, run: &str, reason: &str) -> Result<bool, StoreError> {
        self.database.execute(query("end_queued_attempts").text(run).text(reason)).await?;
        let mut is_settled = true;
        for attempt in self.database.values(query("open_attempts").text(run)).await? {
            match self.lock_lease(run, attempt).await? {
                (_, None) => {}
                (_, Some(row)) if row.expires_ms > now_ms() => is_settled = false,
                (transaction, Some(row)) => {
                    let reason = row.unknown_effect().unwrap_or_else(|| reason.to_owned());
                    lose(transaction, run, attempt, &reason).await?;
                }
            }
        }
        Ok(is_settled)
    }

    /// Which worker has, or had, each attempt that one has begun.
    pub async fn holders(&self, run: &str) -> Result<Vec<Holder>, StoreError> {
        self.database.rows(query("lease_holders").text(run)).await
    }

    /// The row is `None` for an attempt that has ended, or never was.
    async fn lock_lease(
        &self,
        run: &str,
        attempt: usize,
    ) -> Result<(Transaction, Option<Row>), StoreError> {
        let of = |name| query(name).text(run).number(attempt);
        let mut transaction = self.database.begin().await?;
        self.limit_idling(&mut transaction).await?;
        of("lock_lease").within(&mut transaction).await?;
        let row = of("open_lease").rows_within(&mut transaction).await?.pop();
        Ok((transaction, row))
    }

    /// For a store of [`Lease::store`]: the transaction goes on only under a current token.
    pub(crate) async fn fence(&self, transaction: &mut AnyConnection) -> Result<(), StoreError> {
        let Some(bid) = &self.bid else { return Ok(()) };
        self.limit_idling(transaction).await?;
        current(bid.renewal("renew_lease").within(transaction).await?)
    }

    /// The same for a file, which no transaction covers.
    pub(crate) async fn fence_file(&self) -> Result<(), StoreError> {
        let Some(bid) = &self.bid else { return Ok(()) };
        current(self.database.execute(bid.renewal("renew_lease")).await?)
    }

    /// A worker that freezes inside a transaction would keep its lease locked for good.
    async fn limit_idling(&self, transaction: &mut AnyConnection) -> Result<(), StoreError> {
        if !self.database.is_sqlite {
            query("postgres_limit_idling").within(transaction).await?;
        }
        Ok(())
    }
}

impl Lease {
    /// A store that takes events and files only while this lease is current.
    pub fn store(&self) -> Store {
        Store { bid: Some(self.bid.clone().into()), ..self.store.clone() }
    }

    pub async fn renew(&self) -> Result<(), StoreError> {
        self.note(self.bid.renewal("renew_lease")).await
    }

    /// Before an input that may cause a write. `None` once all that the inputs began is known.
    pub async fn note_intent(&self, input: Option<&str>) -> Result<(), StoreError> {
        self.note(self.bid.renewal("note_intent").maybe_text(input)).await
    }

    /// Before a write leaves.
    pub async fn note_write(&self, write: &str) -> Result<(), StoreError> {
        self.note(self.bid.renewal("note_write").text(write)).await
    }

    /// Leaves the attempt to another worker, unless it may have written. `true` if it did so.
    pub async fn hand_back(&self) -> Result<bool, StoreError> {
        let Bid { run, attempt, token, .. } = &self.bid;
        let handing = query("hand_lease_back").text(run).number(*attempt).text(token);
        Ok(self.store.database.execute(handing).await? > 0)
    }

    async fn note(&self, statement: Query) -> Result<(), StoreError> {
        current(self.store.database.execute(statement).await?)
    }
}

impl Bid {
    fn expiry(&self) -> i64 {
        now_ms().saturating_add(self.term.as_millis().try_into().unwrap_or(i64::MAX))
    }

    fn renewal(&self, name: &str) -> Query {
        query(name).text(&self.run).number(self.attempt).text(&self.token).number(self.expiry())
    }
}

impl Row {
    fn why_not_again(&self) -> Option<String> {
        let worn_out = || format!("its worker was lost {MOST_TRIES} times, last {}", self.worker);
        let unsafe_to_repeat = self.unknown_effect().filter(|_| !self.is_repeatable);
        unsafe_to_repeat.or_else(|| (self.tries >= MOST_TRIES).then(worn_out))
    }

    fn unknown_effect(&self) -> Option<String> {
        let after = self.written.as_ref().map(|write| format!("after {write}"));
        let when = after.or_else(|| Some(format!("during {}", self.intent.as_ref()?)))?;
        Some(format!(
            "effect unknown: the worker {} was lost {when}; look in the app before you run it again",
            self.worker
        ))
    }
}

async fn lose(
    mut transaction: Transaction,
    run: &str,
    attempt: usize,
    reason: &str,
) -> Result<(), StoreError> {
    let of = |name| query(name).text(run).number(attempt);
    of("revoke_lease").within(&mut transaction).await?;
    of("lose_attempt").text(reason).within(&mut transaction).await?;
    Ok(transaction.commit().await?)
}

fn current(rows_changed: u64) -> Result<(), StoreError> {
    if rows_changed == 0 { Err(StoreError::Superseded) } else { Ok(()) }
}
