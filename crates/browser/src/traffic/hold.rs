//! Keeps a request waiting inside the browser until someone has said whether it may leave.

use surefoot_domain::request::{Request, RequestOutcome};
use tokio::time::Instant;

use super::events::is_document;
use super::gate::Held;
use super::{Gate, Traffic};
use crate::Page;

/// `held` is `None` for a document. Chromium freezes a page while it navigates, so that one is
/// stopped at once, and only remembered.
pub(super) struct Waiting {
    index: usize,
    held: Option<Held>,
}

impl Traffic {
    pub fn has_waiting(&self) -> bool {
        self.waiting.iter().any(|waiting| waiting.held.is_some())
    }

    pub(super) fn keep_waiting(&mut self, index: usize, held: Held) {
        let kind = self.log[index].request.kind;
        let held = if is_document(kind) {
            self.conclude(index, RequestOutcome::Stopped);
            held.stop(kind);
            None
        } else {
            Some(held)
        };
        self.waiting.push(Waiting { index, held });
    }

    /// Chromium lets a paused request go when its debugger leaves, so each is ended before that.
    pub fn stop_waiting(&mut self) {
        for Waiting { index, held } in std::mem::take(&mut self.waiting) {
            self.conclude(index, RequestOutcome::Stopped);
            held.into_iter().for_each(|held| held.stop(self.log[index].request.kind));
        }
    }
}

impl Page {
    /// From now on, a request for which `hold` returns true waits, before the gate is asked.
    pub fn set_hold(&self, hold: Gate) {
        self.state().traffic.hold = Some(hold);
    }

    /// What is waiting, oldest first. A document among them has been stopped, and can't be released.
    pub fn held(&self) -> Vec<Request> {
        let traffic = &self.state().traffic;
        traffic.waiting.iter().map(|waiting| traffic.log[waiting.index].request.clone()).collect()
    }

    /// Everything that is waiting fails, as if the network had refused it.
    pub fn stop_held(&self) {
        self.state().traffic.stop_waiting();
    }

    /// Asks again about each waiting request, since the answer may have changed.
    pub(crate) fn reconsider_held(&self) {
        {
            let traffic = &mut self.state().traffic;
            for Waiting { index, held } in std::mem::take(&mut traffic.waiting) {
                if let Some(flight) = traffic.flights.get_mut(&index) {
                    flight.since = Instant::now();
                }
                traffic.undecided.extend(held.map(|held| (index, held)));
            }
        }
        self.decide_held();
    }
}
