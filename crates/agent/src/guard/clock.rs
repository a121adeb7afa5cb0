//! The time that an attempt has used. It stands still while a person is being waited for.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::{Instant, timeout};

/// How often a time limit is looked at during a pause.
const RECHECK: Duration = Duration::from_millis(100);

#[derive(Clone, Default)]
pub struct Clock(Arc<Mutex<Pauses>>);

#[derive(Default)]
struct Pauses {
    past: Duration,
    since: Option<Instant>,
}

/// The clock goes on when this is dropped.
pub(super) struct Stopped<'a>(&'a Clock);

impl Clock {
    /// Behind the real time by all the pauses so far.
    pub fn now(&self) -> Instant {
        let pauses = self.0.lock();
        pauses.since.unwrap_or_else(Instant::now) - pauses.past
    }

    /// `None` if this clock reaches `deadline` first.
    pub async fn until<T>(&self, deadline: Instant, work: impl Future<Output = T>) -> Option<T> {
        let mut work = std::pin::pin!(work);
        loop {
            let left = deadline.saturating_duration_since(self.now());
            match timeout(if self.is_stopped() { RECHECK } else { left }, &mut work).await {
                Ok(done) => return Some(done),
                Err(_) if !self.is_stopped() && self.now() >= deadline => return None,
                Err(_) => {}
            }
        }
    }

    fn is_stopped(&self) -> bool {
        self.0.lock().since.is_some()
    }

    pub(super) fn stop(&self) -> Stopped<'_> {
        self.0.lock().since = Some(Instant::now());
        Stopped(self)
    }
}

impl Drop for Stopped<'_> {
    fn drop(&mut self) {
        let pauses = &mut *self.0.0.lock();
        pauses.past += pauses.since.take().map(|since| since.elapsed()).unwrap_or_default();
    }
}
