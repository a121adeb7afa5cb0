//! How long a check waits for the page to agree.

use std::time::Duration;

use parking_lot::Mutex;
use surefoot_browser::{BrowserError, Page};
use surefoot_domain::action::ActionId;
use surefoot_domain::check::CheckKind;
use surefoot_domain::request::{Request, RequestKind, RequestOutcome};
use tokio::time::{Instant, sleep};

use crate::finding::{Finding, Miss};

/// While something that an action began is unfinished, or the page says that it is loading.
pub(crate) const WHILE_BUSY: Duration = Duration::from_secs(20);
/// While the page only changes or polls on its own, as one with a clock does for ever.
const WHILE_ACTIVE: Duration = Duration::from_secs(10);
/// After the last sign of life. A pushed message or a long timer gives no warning.
const WHILE_IDLE: Duration = Duration::from_secs(3);
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);
const BETWEEN_GETS: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(crate) struct Patience {
    /// The action after which a check has already waited in vain. The next need not wait again.
    spent_on: Mutex<Option<ActionId>>,
    /// Requests that were waited for in vain, and are taken for long polls.
    long_polls: Mutex<Vec<String>>,
}

impl Patience {
    pub async fn until_it_holds<Look: Future<Output = Finding>>(
        &self,
        page: &Page,
        kind: &CheckKind,
        look: impl Fn() -> Look,
    ) -> Finding {
        let needs_rest = could_hold_early(kind);
        if needs_rest {
            self.await_first_data(page).await;
        }
        let started = Instant::now();
        let mut last_sign = started;
        let mut requests = page.requests().len();
        loop {
            // Asked first: what finishes during a look may not be in it.
            let was_busy = needs_rest && is_busy(page).await?;
            let (observed, is_unsettled) = match look().await {
                Ok(observed) if was_busy || (needs_rest && is_busy(page).await?) => {
                    (format!("{observed}, but the page never came to rest"), true)
                }
                Err(Miss::Differs(observed)) => (observed, was_busy || is_busy(page).await?),
                Err(Miss::Unsettled(observed)) => (observed, true),
                decided => return decided,
            };
            let log = page.requests();
            let has_traffic = log.len() > requests || log.iter().any(is_awaited);
            if is_unsettled || has_traffic || has_changed(page).await? {
                last_sign = Instant::now();
            }
            requests = log.len();

            let action = Some(page.last_action());
            let is_over = if is_unsettled {
                started.elapsed() > WHILE_BUSY
            } else {
                *self.spent_on.lock() == action
                    || last_sign.elapsed() > WHILE_IDLE
                    || started.elapsed() > WHILE_ACTIVE
            };
            if is_over {
                *self.spent_on.lock() = action;
                // The page may have caught up since the last look.
                return if needs_rest { Err(Miss::Differs(observed)) } else { look().await };
            }
            let is_get = matches!(kind, CheckKind::Http(_));
            sleep(if is_get { BETWEEN_GETS } else { BETWEEN_LOOKS + started.elapsed() / 20 }).await;
        }
    }

    /// An action soon stops waiting for what a page asks for as it loads, which may be a long poll.
    /// It may as well be the page's data.
    async fn await_first_data(&self, page: &Page) {
        let unanswered = || -> Vec<String> {
            let log = page.requests().into_iter();
            let pending = log.filter(|sent| sent.on_load && is_awaited(sent));
            pending
                .map(|sent| sent.path())
                .filter(|p| !self.long_polls.lock().contains(p))
                .collect()
        };
        let started = Instant::now();
        while !unanswered().is_empty() && started.elapsed() < WHILE_ACTIVE {
            sleep(BETWEEN_LOOKS).await;
        }
        let left = unanswered();
        self.long_polls.lock().extend(left);
    }
}

/// Lets writes that are under way, or that a timer is about to send, reach the server.
pub(crate) async fn finish_writes(page: &Page) -> Result<(), Miss> {
    or_false(page.drain(WHILE_BUSY).await.map(|()| true)).map(drop)
}

/// Whether a page that is only half way there could satisfy it.
fn could_hold_early(kind: &CheckKind) -> bool {
    match kind {
        CheckKind::NoText(_) | CheckKind::Unchanged(_) | CheckKind::Count { .. } => true,
        CheckKind::Field { .. } | CheckKind::Judge(_) => true,
        CheckKind::Request(pattern) => pattern.times.is_some(),
        _ => false,
    }
}

fn is_awaited(sent: &Request) -> bool {
    sent.outcome == RequestOutcome::Pending
        && !matches!(sent.kind, RequestKind::Resource | RequestKind::Beacon)
}

async fn is_busy(page: &Page) -> Result<bool, Miss> {
    match page.is_busy().await {
        Err(BrowserError::Gone) => Ok(true),
        answer => or_false(answer),
    }
}

async fn has_changed(page: &Page) -> Result<bool, Miss> {
    // A change is measured from the last observation, so each is followed by a new one.
    Ok(or_false(page.wait_for_change(Duration::ZERO).await)?
        && or_false(page.observe().await.map(|_| true))?)
}

/// A page that a dialog has frozen does nothing.
fn or_false(answer: Result<bool, BrowserError>) -> Result<bool, Miss> {
    match answer {
        Err(BrowserError::DialogOpen | BrowserError::Gone) => Ok(false),
        answer => answer.map_err(Miss::Broken),
    }
}
