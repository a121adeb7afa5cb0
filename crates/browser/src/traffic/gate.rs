//! Holds each document, script request and beacon until the gate has decided whether it may leave.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use surefoot_domain::request::{Request, RequestOutcome};

use super::Traffic;
use super::events::{Outgoing, is_document};
use crate::Page;
use crate::cause::Tracer;
use crate::cdp::{Event, Session};
use crate::page::State;

/// Returns whether a request may leave. It is called as events arrive, so it must not block.
pub type Gate = Arc<dyn Fn(&Request) -> bool + Send + Sync>;

/// A page that is busy or closing may tell of a request late, or never.
const ANNOUNCEMENT_LIMIT: Duration = Duration::from_millis(200);

pub(super) struct Paused {
    session: Session,
    outgoing: Outgoing,
}

pub(super) enum Held {
    Request { session: Session, id: String },
    Message { tracer: Tracer, ticket: u64 },
}

/// Images, scripts, styles and fonts are not paused: they only read, and there are many.
pub(crate) fn intercept(session: &Session) {
    let patterns = ["Document", "XHR", "Fetch", "Ping"].map(|kind| json!({ "resourceType": kind }));
    session.post("Fetch.enable", json!({ "patterns": patterns }));
    // Responses are never read, so none is kept.
    session.post("Network.enable", json!({ "maxTotalBufferSize": 1, "maxResourceBufferSize": 1 }));
}

impl Paused {
    fn network_id(&self) -> &str {
        self.outgoing.network_id.as_ref().unwrap_or(&self.outgoing.request_id)
    }
}

impl Traffic {
    pub(super) fn claim_paused(&mut self, id: &str, index: usize) {
        if let Some(at) = self.early.iter().position(|paused| paused.network_id() == id) {
            let paused = self.early.remove(at);
            self.submit(index, paused);
        }
    }

    fn submit(&mut self, index: usize, Paused { session, outgoing }: Paused) {
        self.log[index].is_gated = true;
        // Only the paused request has the parts of a body that come from blobs.
        self.set_body(index, outgoing.request.body());
        self.undecided.push((index, Held::Request { session, id: outgoing.request_id }));
    }
}

impl State {
    fn log_paused(&mut self, paused: Paused) {
        let index = self.log_request(paused.session.id(), paused.network_id(), &paused.outgoing);
        if paused.outgoing.network_id.is_none() {
            // As for a link that downloads: no event will tell how it ended.
            self.traffic.flights.remove(&index);
            self.traffic.conclude(index, RequestOutcome::Sent);
        }
        self.traffic.submit(index, paused);
    }
}

impl Page {
    /// From now on, a request for which `gate` returns false is stopped before it leaves.
    pub fn set_gate(&self, gate: Gate) {
        self.state().traffic.gate = Some(gate);
    }

    pub(crate) fn hear_paused(&self, state: &mut State, event: &Event) -> Option<()> {
        if event.method != "Fetch.requestPaused" {
            return None;
        }
        let session = state.tabs.target(event.session)?.session.clone();
        let paused = Paused { session, outgoing: event.params()? };
        let Outgoing { request_id, network_id, request, .. } = &paused.outgoing;
        let logged = state.traffic.by_id.get(paused.network_id()).copied();
        let logged = logged.map(|index| (index, &state.traffic.log[index]));
        match logged.filter(|(_, entry)| entry.url == request.url && !entry.is_gated) {
            // A preflight is for a request that has been decided on its own.
            _ if request.method == "OPTIONS" => {
                paused.session.post("Fetch.continueRequest", json!({ "requestId": request_id }));
            }
            Some((index, _)) => state.traffic.submit(index, paused),
            None if network_id.is_none() => state.log_paused(paused),
            None => {
                self.submit_later(request_id.clone());
                state.traffic.early.push(paused);
            }
        }
        Some(())
    }

    fn submit_later(&self, id: String) {
        let page = Arc::downgrade(&self.inner);
        tokio::spawn(async move {
            tokio::time::sleep(ANNOUNCEMENT_LIMIT).await;
            let page = Page { inner: page.upgrade()? };
            {
                let mut state = page.state();
                let at = state.traffic.early.iter().position(|it| it.outgoing.request_id == id)?;
                let paused = state.traffic.early.remove(at);
                state.log_paused(paused);
            }
            page.decide_held();
            Some(())
        });
    }

    /// The state is not locked while the gate runs, since the gate has locks of its own.
    pub(crate) fn decide_held(&self) {
        let undecided = std::mem::take(&mut self.state().traffic.undecided);
        for (index, held) in undecided {
            let (gate, request) = {
                let traffic = &self.state().traffic;
                (traffic.gate.clone(), traffic.log[index].request.clone())
            };
            let allowed = gate.is_none_or(|gate| gate(&request));
            if !allowed {
                self.state().traffic.conclude(index, RequestOutcome::Stopped);
            }
            match held {
                Held::Message { tracer, ticket } => tracer.release(ticket, allowed),
                Held::Request { session, id } if allowed => {
                    session.post("Fetch.continueRequest", json!({ "requestId": id }));
                }
                Held::Request { session, id } => {
                    // An aborted navigation leaves the old document in place of an error page.
                    let reason =
                        if is_document(request.kind) { "Aborted" } else { "BlockedByClient" };
                    session.post(
                        "Fetch.failRequest",
                        json!({ "requestId": id, "errorReason": reason }),
                    );
                }
            }
        }
    }
}
