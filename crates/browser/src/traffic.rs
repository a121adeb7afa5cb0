//! The log of what a page has sent, from all its tabs, frames and workers.

mod divert;
mod events;
mod fence;
mod gate;
mod hold;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use surefoot_domain::action::ActionId;
use surefoot_domain::redact::Redactor;
use surefoot_domain::request::{Request, RequestKind, RequestOutcome};
use tokio::time::Instant;

use self::divert::Diversions;
pub use self::divert::{Diversion, Diverter, Reply};
use self::events::Wire;
pub use self::fence::Fence;
use self::fence::Fenced;
pub use self::gate::Gate;
pub(crate) use self::gate::intercept;
use self::gate::{Held, Paused};
use self::hold::Waiting;
use crate::Page;
use crate::cause::{Cause, Tracer};

#[derive(Default)]
pub(crate) struct Traffic {
    redactor: Arc<Redactor>,
    log: Vec<Entry>,
    /// The latest hop of each request, by the protocol's id.
    by_id: HashMap<String, usize>,
    /// By index in the log.
    flights: BTreeMap<usize, Flight>,
    /// The addresses of workers' sockets. A document's tracer reports its own messages.
    sockets: HashMap<String, String>,
    gate: Option<Gate>,
    diversions: Diversions,
    /// Images, scripts and the like are put to the gate too.
    pub gates_resources: bool,
    hold: Option<Gate>,
    waiting: Vec<Waiting>,
    fenced: Option<Fenced>,
    /// What this action loads is not taken from the cache unasked.
    pub fresh_for: Option<ActionId>,
    /// The last document that was sought by going back or forward.
    revisited: String,
    /// Paused before the page had told of them.
    early: Vec<Paused>,
    undecided: Vec<(usize, Held)>,
}

struct Entry {
    request: Request,
    /// Not redacted.
    url: String,
    frame: String,
    /// The last action when it was sent.
    during: ActionId,
    is_gated: bool,
    /// The gate has been asked about it, perhaps as its preflight left.
    is_decided: bool,
    /// As the browser has it, even when the answer can only come from its history.
    is_post: bool,
    /// The protocol has announced it, and not merely paused it.
    is_announced: bool,
    /// The page itself gave it up, so that its failure is no problem.
    is_cancelled: bool,
    /// How long its answer asked for before it is made again.
    retry_after: Option<std::time::Duration>,
}

/// A request that the page still waits for.
pub(crate) struct Flight {
    pub since: Instant,
    /// A script or a style sheet, without which the page may not go on.
    pub is_code: bool,
    session: String,
}

impl Traffic {
    pub fn set_redactor(&mut self, redactor: Arc<Redactor>) {
        for Entry { request, url, .. } in &mut self.log {
            request.url = redactor.redact(url);
            request.body = request.body.as_deref().map(|body| redactor.redact(body));
        }
        self.redactor = redactor;
    }

    pub fn len(&self) -> usize {
        self.log.len()
    }

    pub fn since(&self, index: usize) -> impl Iterator<Item = &Request> {
        self.log.iter().skip(index).map(|entry| &entry.request)
    }

    pub fn by_id(&self, id: &str) -> Option<&Request> {
        Some(&self.log[*self.by_id.get(id)?].request)
    }

    pub fn was_posted(&self, id: &str) -> bool {
        self.by_id.get(id).is_none_or(|index| self.log[*index].is_post)
    }

    pub fn in_flight(&self) -> impl Iterator<Item = (&Request, &Flight)> {
        self.flights.iter().map(|(index, flight)| (&self.log[*index].request, flight))
    }

    pub fn is_decided(&self, request: &Request) -> bool {
        self.log[request.index].is_decided
    }

    pub fn has_document_for(&self, frame: &str) -> bool {
        self.log.iter().any(|entry| entry.frame == frame && entry.request.kind == RequestKind::Page)
    }

    /// Those that `action` caused, and those without a cause that were sent in its time.
    pub fn failures(&self, action: ActionId) -> impl Iterator<Item = &Request> {
        let entries = self.log.iter().filter(move |entry| {
            let has_failed = match entry.request.outcome {
                RequestOutcome::Answered { status } => status >= 400,
                RequestOutcome::Failed { .. } => !entry.is_cancelled,
                _ => false,
            };
            has_failed
                && entry.request.cause.unwrap_or(entry.during) == action
                && !entry.url.ends_with("/favicon.ico")
        });
        entries.map(|entry| &entry.request)
    }

    pub fn add_message(
        &mut self,
        url: &str,
        body: Option<String>,
        cause: Cause,
        held: Option<(Tracer, u64)>,
    ) {
        let index = self.add(RequestKind::Message, "WS", url, cause);
        self.set_body(index, body);
        self.log[index].request.outcome = RequestOutcome::Sent;
        if let Some((tracer, ticket)) = held {
            self.undecided.push((index, Held::Message { tracer, ticket }));
        }
    }

    fn add(&mut self, kind: RequestKind, method: &str, url: &str, cause: Cause) -> usize {
        let index = self.log.len();
        self.log.push(Entry {
            request: Request {
                index,
                kind,
                method: method.to_ascii_uppercase(),
                url: self.redactor.redact(url),
                body: None,
                outcome: RequestOutcome::Pending,
                cause: cause.action,
                on_load: cause.on_load,
            },
            url: url.to_owned(),
            frame: String::new(),
            during: ActionId::default(),
            is_gated: false,
            is_decided: false,
            is_post: false,
            is_announced: false,
            is_cancelled: false,
            retry_after: None,
        });
        index
    }

    /// Finds the request that a service worker is passing on. The server sees the two as one.
    fn link_relayed(&mut self, session: &str, id: &str, relayed: &Wire) -> Option<usize> {
        let (index, _) = self.flights.iter().find(|(index, flight)| {
            let entry = &self.log[**index];
            let is_same = entry.url == relayed.url && entry.request.method == relayed.method;
            is_same && flight.session != session && !entry.is_gated
        })?;
        self.by_id.insert(id.to_owned(), *index);
        Some(*index)
    }

    fn set_body(&mut self, index: usize, body: Option<String>) {
        let Some(body) = body else { return };
        // Cut after redacting, since half of a secret would not be recognised.
        let mut body = self.redactor.redact(&body);
        body.truncate(body.floor_char_boundary(Request::KEPT_OF_BODY));
        body.shrink_to_fit();
        self.log[index].request.body = Some(body);
    }

    fn conclude(&mut self, index: usize, outcome: RequestOutcome) {
        let known = &mut self.log[index].request.outcome;
        if matches!(known, RequestOutcome::Pending | RequestOutcome::Sent) {
            *known = outcome;
        }
    }

    /// Nothing more will be heard of these requests, since what sent them has gone.
    fn abandon(&mut self, is_orphan: impl Fn(&Entry, &Flight) -> bool) {
        let orphans = self.flights.extract_if(.., |index, it| is_orphan(&self.log[*index], it));
        for index in orphans.map(|(index, _)| index).collect::<Vec<_>>() {
            self.conclude(index, RequestOutcome::Sent);
        }
    }
}

impl Page {
    /// What the answer to `request` said in `Retry-After`, if that was a number of seconds.
    pub fn retry_after(&self, request: &Request) -> Option<std::time::Duration> {
        self.state().traffic.log.get(request.index)?.retry_after
    }
    /// Everything sent so far, oldest first.
    pub fn requests(&self) -> Vec<Request> {
        self.state().traffic.since(0).cloned().collect()
    }
}
