//! Holds each document, script request and beacon until the gate has decided whether it may leave.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use surefoot_domain::request::{Request, RequestKind, RequestOutcome};

use super::Traffic;
use super::events::{Outgoing, is_document};
use super::fence::Passing;
use crate::Page;
use crate::cause::Tracer;
use crate::cdp::{Event, Session};
use crate::page::State;

/// Returns whether a request may leave. It is called as events arrive, so it must not block.
pub type Gate = Arc<dyn Fn(&Request) -> bool + Send + Sync>;

/// A page that is busy or closing may tell of a request late, or never.
const ANNOUNCEMENT_LIMIT: Duration = Duration::from_millis(200);

pub(super) struct Paused {
    pub session: Session,
    pub outgoing: Outgoing,
    may_be_relayed: bool,
    /// Its answer is to be paused too.
    pub is_watched: bool,
}

pub(super) enum Held {
    Request(Box<Paused>),
    Message { tracer: Tracer, ticket: u64 },
}

impl Held {
    pub(super) fn release(self, is_fresh: bool) {
        match self {
            Self::Message { tracer, ticket } => tracer.release(ticket, true),
            Self::Request(paused) => paused.let_go(is_fresh.then(|| paused.revalidating_headers())),
        }
    }
    pub(super) fn stop(self, kind: RequestKind) {
        match self {
            Self::Message { tracer, ticket } => tracer.release(ticket, false),
            Self::Request(paused) => {
                // An aborted navigation leaves the old document in place of an error page.
                let reason = if is_document(kind) { "Aborted" } else { "BlockedByClient" };
                let failure =
                    json!({ "requestId": paused.outgoing.request_id, "errorReason": reason });
                paused.session.post("Fetch.failRequest", failure);
            }
        }
    }
}

/// Unless `with_resources`, images, scripts, styles and fonts are not paused: they only read, and
/// there are many.
pub(crate) fn intercept(session: &Session, with_resources: bool) {
    let patterns = ["Document", "XHR", "Fetch", "Ping"].map(|kind| json!({ "resourceType": kind }));
    let patterns = if with_resources { json!([{ "urlPattern": "*" }]) } else { json!(patterns) };
    session.post("Fetch.enable", json!({ "patterns": patterns }));
    // Responses are never read, so none is kept.
    session.post("Network.enable", json!({ "maxTotalBufferSize": 1, "maxResourceBufferSize": 1 }));
}

impl Paused {
    fn network_id(&self) -> &str {
        self.outgoing.network_id.as_ref().unwrap_or(&self.outgoing.request_id)
    }

    fn let_go(&self, headers: Option<Vec<Value>>) {
        let mut request = json!({ "requestId": self.outgoing.request_id });
        if let Some(headers) = headers {
            request["headers"] = Value::from(headers);
        }
        if self.is_watched {
            request["interceptResponse"] = Value::from(true);
        }
        self.session.post("Fetch.continueRequest", request);
    }

    /// Its own headers, and one that makes the cache ask the server.
    fn revalidating_headers(&self) -> Vec<Value> {
        let own = self.outgoing.request.headers.iter();
        let own = own.map(|(name, value)| (name.as_str(), value.as_str()));
        let own = own.filter(|(name, _)| !name.eq_ignore_ascii_case("Cache-Control"));
        let headers = own.chain([("Cache-Control", "max-age=0")]);
        headers.map(|(name, value)| json!({ "name": name, "value": value })).collect()
    }
}

impl Traffic {
    /// Submits the paused requests that the log now has.
    pub(super) fn claim_paused(&mut self) {
        for paused in std::mem::take(&mut self.early) {
            match self.index_of(&paused) {
                Some(index) => self.submit(index, paused),
                None => self.early.push(paused),
            }
        }
    }

    /// A preflight has an id of its own, and stands for the request that it asks about.
    fn index_of(&mut self, paused: &Paused) -> Option<usize> {
        let request = &paused.outgoing.request;
        if paused.may_be_relayed
            && let Some(index) =
                self.link_relayed(paused.session.id(), paused.network_id(), request)
        {
            return Some(index);
        }
        let fits =
            |index: &usize| self.log[*index].url == request.url && !self.log[*index].is_gated;
        if request.is_preflight() {
            self.flights.keys().copied().filter(fits).find(|index| !self.log[*index].is_decided)
        } else {
            self.by_id.get(paused.network_id()).copied().filter(fits)
        }
    }

    fn submit(&mut self, index: usize, paused: Paused) {
        self.log[index].is_gated = !paused.outgoing.request.is_preflight();
        // Only the paused request has the parts of a body that come from blobs.
        self.set_body(index, paused.outgoing.request.body());
        self.undecided.push((index, Held::Request(Box::new(paused))));
    }
}

impl State {
    fn log_paused(&mut self, paused: Paused) {
        if paused.outgoing.request.is_preflight() {
            return paused.let_go(None);
        }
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

    /// From now on, the gate is asked about images, scripts, styles and the like too.
    pub fn gate_resources(&self) {
        let mut state = self.state();
        state.traffic.gates_resources = true;
        state.tabs.targets().for_each(|target| intercept(&target.session, true));
    }

    pub(crate) fn hear_paused(&self, state: &mut State, event: &Event) -> Option<()> {
        if event.method != "Fetch.requestPaused" || self.hear_answer(state, event).is_some() {
            return None;
        }
        let session = state.tabs.target(event.session)?.session.clone();
        let paused = Paused {
            session,
            outgoing: event.params()?,
            may_be_relayed: state.tabs.may_relay(event.session),
            is_watched: false,
        };
        match state.traffic.index_of(&paused) {
            Some(index) => state.traffic.submit(index, paused),
            None if paused.outgoing.network_id.is_none() => state.log_paused(paused),
            None => {
                self.submit_later(paused.outgoing.request_id.clone());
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
            let (hold, gate, request, fresh_for) = {
                let traffic = &self.state().traffic;
                let entry = &traffic.log[index];
                let unless_decided = |it: &Option<Gate>| it.clone().filter(|_| !entry.is_decided);
                let (hold, gate) = (unless_decided(&traffic.hold), unless_decided(&traffic.gate));
                (hold, gate, entry.request.clone(), traffic.fresh_for)
            };
            if hold.is_some_and(|hold| hold(&request)) {
                self.state().traffic.keep_waiting(index, held);
                self.inner.changed.send_replace(());
                continue;
            }
            self.state().traffic.log[index].is_decided = true;
            if gate.is_some_and(|gate| !gate(&request)) {
                self.state().traffic.conclude(index, RequestOutcome::Stopped);
                held.stop(request.kind);
                continue;
            }
            let Some(held) = self.divert(&request, held) else { continue };
            let is_fresh =
                fresh_for.is_some() && request.cause == fresh_for && !request.may_write();
            self.let_pass(Passing { request, held, is_fresh });
        }
    }
}
