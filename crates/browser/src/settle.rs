//! Waits for what actions have started: never for a quiet network, and never for a fixed time.

use std::time::Duration;

use futures_util::future::join_all;
use surefoot_domain::request::{Request, RequestKind};
use tokio::time::{Instant, timeout, timeout_at};

use crate::page::State;
use crate::traffic::Flight;
use crate::{BrowserError, Page, input, observe};

pub(crate) const SETTLE_LIMIT: Duration = Duration::from_secs(30);
const REQUEST_LIMIT: Duration = Duration::from_secs(10);
const PART_LIMIT: Duration = Duration::from_secs(3);
const GATE_LIMIT: Duration = Duration::from_secs(1);
/// A frame that is stuck, such as an advertisement's, must not hold up its page.
const FRAME_ANSWER_LIMIT: Duration = Duration::from_secs(1);
const CHANGE_POLL: Duration = Duration::from_millis(20);

/// How much is waited for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Patience {
    /// As `Settle`, without the animations, which around a field are decoration.
    Input,
    /// What the last action started and will soon finish.
    Settle,
    /// What any input started and may still lead to a write.
    Drain,
    /// Whatever an action started and may still change the page.
    Busy,
}

impl Patience {
    fn as_str(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Settle => "settle",
            Self::Drain => "drain",
            Self::Busy => "busy",
        }
    }
}

impl Page {
    /// Whether something that an action started is still under way.
    pub async fn is_busy(&self) -> Result<bool, BrowserError> {
        if self.state().deadline(Patience::Busy).is_some() {
            return Ok(true);
        }
        Ok(!self.time_left(Patience::Busy).await?.is_zero())
    }

    /// Waits for the writes that inputs have caused, or may be about to, for at most `limit`.
    pub async fn drain(&self, limit: Duration) -> Result<(), BrowserError> {
        self.settle(Patience::Drain, limit).await
    }

    /// Leaves the last field typed in, so that it reports its change, and waits for what follows.
    pub async fn commit_field(&self) -> Result<(), BrowserError> {
        if !input::has_uncommitted_field(self) || self.state().dialogs.first().is_some() {
            return Ok(());
        }
        self.announce(None).await?;
        self.state().causes.open();
        let action = OpenAction(self);
        input::commit_field(self).await?;
        self.settle(Patience::Input, SETTLE_LIMIT).await?;
        drop(action);
        self.announce_rest().await;
        Ok(())
    }

    /// Whether [`Self::drain`] would have anything to wait for.
    pub(crate) async fn may_yet_write(&self) -> Result<bool, BrowserError> {
        let is_sending = self.state().deadline(Patience::Drain).is_some();
        Ok(is_sending || !self.time_left(Patience::Drain).await?.is_zero())
    }

    /// Whether the page differs, within `limit`, from its last observation.
    pub async fn wait_for_change(&self, limit: Duration) -> Result<bool, BrowserError> {
        let start = Instant::now();
        loop {
            if observe::has_changed(self).await? {
                return Ok(true);
            }
            match limit.saturating_sub(start.elapsed()) {
                Duration::ZERO => return Ok(false),
                left => tokio::time::sleep(left.min(CHANGE_POLL)).await,
            }
        }
    }

    /// Running out of time is no error: the page is then taken as it is.
    pub(crate) async fn settle(
        &self,
        patience: Patience,
        limit: Duration,
    ) -> Result<(), BrowserError> {
        timeout(limit, self.come_to_rest(patience)).await.unwrap_or(Ok(()))
    }

    async fn come_to_rest(&self, patience: Patience) -> Result<(), BrowserError> {
        loop {
            if self.state().traffic.has_waiting() {
                return Ok(());
            }
            // The browser's side comes first, since a document that is being left does not answer.
            let deadline = self.state().deadline(patience);
            if let Some(deadline) = deadline {
                let has_moved = |state: &State| state.deadline(patience) != Some(deadline);
                self.wait_until(deadline - Instant::now(), has_moved).await?;
                continue;
            }
            let before = self.state().milestone();
            let left = self.time_left(patience).await?;
            if !left.is_zero() {
                let has_moved =
                    |state: &State| state.milestone() != before || state.traffic.has_waiting();
                self.wait_until(left, has_moved).await?;
                continue;
            }
            let state = self.state();
            if state.milestone() == before && state.deadline(patience).is_none() {
                return Ok(());
            }
        }
    }

    /// For how long, at most, the scripts of the active tab have work left.
    async fn time_left(&self, patience: Patience) -> Result<Duration, BrowserError> {
        let frames = self.frames()?;
        let impatient = Instant::now() + FRAME_ANSWER_LIMIT;
        let ask = async |frame: &crate::frame::Frame| {
            let tracer = self.state().causes.tracer(&frame.id).cloned();
            let Some(tracer) = tracer else { return Ok(Duration::ZERO) };
            let answer = tracer.time_left(patience.as_str());
            match frame.parent {
                None => answer.await,
                Some(_) => timeout_at(impatient, answer).await.unwrap_or(Ok(Duration::ZERO)),
            }
        };
        let mut longest = Duration::ZERO;
        for answer in join_all(frames.iter().map(ask)).await {
            match answer {
                Ok(left) => longest = longest.max(left),
                Err(BrowserError::Gone | BrowserError::DialogOpen) => {}
                Err(BrowserError::Script { .. } | BrowserError::Protocol { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(longest)
    }
}

/// Ends the time in which untraced work is put down to the last action, however that action ends.
pub(crate) struct OpenAction<'a>(pub &'a Page);

impl Drop for OpenAction<'_> {
    fn drop(&mut self) {
        let mut state = self.0.state();
        // The answer to a dialog carries on the action that opened it.
        if state.dialogs.first().is_none() {
            state.causes.close();
        }
    }
}

impl State {
    /// Changes when a script finishes some work, another document is shown, or a dialog opens.
    fn milestone(&self) -> (u64, Option<u64>, bool) {
        let document = self.tabs.main_frame().map(|frame| frame.document);
        (self.progress, document, self.dialogs.first().is_some())
    }

    /// Until when, at most, to wait for what the browser itself has under way.
    fn deadline(&self, patience: Patience) -> Option<Instant> {
        if self.dialogs.first().is_some() || self.traffic.has_waiting() {
            return None;
        }
        let requests = self.traffic.in_flight().filter_map(|(request, flight)| {
            Some(flight.since + self.limit_for(request, flight, patience)?)
        });
        let deadline = requests
            .chain(self.loading.deadline(&self.tabs))
            .chain(self.downloads.deadline())
            .max();
        deadline.filter(|deadline| *deadline > Instant::now())
    }

    fn limit_for(
        &self,
        request: &Request,
        flight: &Flight,
        patience: Patience,
    ) -> Option<Duration> {
        let is_settling = matches!(patience, Patience::Input | Patience::Settle);
        if request.kind == RequestKind::Page {
            return Some(SETTLE_LIMIT);
        }
        if is_settling && request.cause? != self.causes.last {
            return None;
        }
        request.cause?;
        match request.kind {
            RequestKind::Resource => flight.is_code.then_some(PART_LIMIT),
            // Nothing follows from its answer, but the gate may yet hold it for approval.
            RequestKind::Beacon => (!self.traffic.is_decided(request)).then_some(GATE_LIMIT),
            _ if request.on_load => (patience != Patience::Drain).then_some(PART_LIMIT),
            RequestKind::Frame if !request.may_write() => Some(PART_LIMIT),
            _ if is_settling => Some(REQUEST_LIMIT),
            _ if request.may_write() => Some(2 * SETTLE_LIMIT),
            _ => Some(SETTLE_LIMIT),
        }
    }
}
