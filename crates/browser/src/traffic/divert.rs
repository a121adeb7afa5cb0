//! Keeps a request that the gate has let through from the server, or notes how the server answers it.

use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use surefoot_domain::request::{Request, RequestOutcome};

use super::gate::Held;
use crate::Page;
use crate::cdp::Event;
use crate::page::State;

/// A cookie would carry the server's state over, and the rest describe bytes that have been decoded.
const NOT_REPLAYED: [&str; 4] =
    ["set-cookie", "content-length", "content-encoding", "transfer-encoding"];

/// Says what becomes of a request. It is called as events arrive, so it must not block.
pub type Diverter = Arc<dyn Fn(&Request) -> Diversion + Send + Sync>;

#[derive(Debug)]
pub enum Diversion {
    Pass,
    /// As `Pass`, and the answer is kept for [`Page::reply_to`].
    Watch,
    /// It fails, as if the gate had stopped it.
    Stop,
    /// The server never hears of it, and the page gets this. A WebSocket message just vanishes.
    Answer(Reply),
}

/// An answer to a request. It is not redacted, so its content can only be given back to a page.
#[derive(Clone)]
pub struct Reply {
    status: u16,
    headers: Vec<Header>,
    body: Vec<u8>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Header {
    name: String,
    value: String,
}

#[derive(Default)]
pub(super) struct Diversions {
    diverter: Option<Diverter>,
    /// The log's index, by the protocol's id for the pause.
    watched: HashMap<String, usize>,
    replies: HashMap<usize, Reply>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Answered {
    request_id: String,
    response_status_code: Option<u16>,
    response_error_reason: Option<String>,
    #[serde(default)]
    response_headers: Vec<Header>,
}

impl Reply {
    pub fn json(body: &Value) -> Self {
        let headers = vec![Header::new("Content-Type", "application/json")];
        Self { status: 200, headers, body: body.to_string().into_bytes() }
    }

    /// The page that sent a form stays as it is.
    pub fn no_content() -> Self {
        Self { status: 204, headers: Vec::new(), body: Vec::new() }
    }

    /// The same answer, with `to` wherever its headers or its text have `from`.
    #[must_use]
    pub fn replacing(mut self, from: &str, to: &str) -> Self {
        self.headers.iter_mut().for_each(|header| header.value = header.value.replace(from, to));
        if let Ok(text) = str::from_utf8(&self.body) {
            self.body = text.replace(from, to).into_bytes();
        }
        self
    }

    fn header(&self, name: &str) -> Option<&str> {
        let found = self.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| header.value.as_str())
    }

    /// A redirect has no body to ask for, and a stream's never ends.
    fn has_body(&self) -> bool {
        !(300..400).contains(&self.status)
            && !self.header("content-type").is_some_and(|kind| kind.contains("event-stream"))
    }
}

impl std::fmt::Debug for Reply {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Reply").field("status", &self.status).finish_non_exhaustive()
    }
}

impl Header {
    fn new(name: &str, value: &str) -> Self {
        Self { name: name.to_owned(), value: value.to_owned() }
    }
}

impl Page {
    /// From now on, `diverter` is asked about each request that the gate lets through.
    pub fn set_diverter(&self, diverter: Diverter) {
        self.state().traffic.diversions.diverter = Some(diverter);
    }

    /// How the server answered a request that was watched.
    pub fn reply_to(&self, request: &Request) -> Option<Reply> {
        self.state().traffic.diversions.replies.get(&request.index).cloned()
    }

    /// Gives `held` back if it is still to be let go.
    pub(super) fn divert(&self, request: &Request, held: Held) -> Option<Held> {
        let is_preflight = matches!(&held, Held::Request(it) if it.outgoing.request.is_preflight());
        let diverter = self.state().traffic.diversions.diverter.clone().filter(|_| !is_preflight);
        match (diverter.map_or(Diversion::Pass, |diverter| diverter(request)), held) {
            (Diversion::Stop, held) => {
                self.state().traffic.conclude(request.index, RequestOutcome::Stopped);
                held.stop(request.kind);
            }
            (Diversion::Watch, Held::Request(mut paused)) => {
                let id = paused.outgoing.request_id.clone();
                self.state().traffic.diversions.watched.insert(id, request.index);
                paused.is_watched = true;
                return Some(Held::Request(paused));
            }
            (Diversion::Answer(mut reply), Held::Request(paused)) => {
                if let Some(origin) = paused.outgoing.request.headers.get("Origin")
                    && reply.header("access-control-allow-origin").is_none()
                {
                    reply.headers.push(Header::new("Access-Control-Allow-Origin", origin));
                    reply.headers.push(Header::new("Access-Control-Allow-Credentials", "true"));
                }
                let answer = json!({
                    "requestId": paused.outgoing.request_id,
                    "responseCode": reply.status,
                    "responseHeaders": reply.headers,
                    "body": STANDARD.encode(reply.body),
                });
                paused.session.post("Fetch.fulfillRequest", answer);
            }
            (Diversion::Answer(_), Held::Message { tracer, ticket }) => {
                tracer.release(ticket, false);
            }
            (Diversion::Pass | Diversion::Watch, held) => return Some(held),
        }
        None
    }

    /// `None` unless `event` pauses an answer, rather than a request.
    pub(super) fn hear_answer(&self, state: &mut State, event: &Event) -> Option<()> {
        state.traffic.diversions.diverter.as_ref()?;
        let answered: Answered = event.params()?;
        if answered.response_status_code.is_none() && answered.response_error_reason.is_none() {
            return None;
        }
        let session = state.tabs.target(event.session)?.session.unobstructed();
        let index = state.traffic.diversions.watched.remove(&answered.request_id);
        let page = self.clone();
        tokio::spawn(async move {
            let pause = json!({ "requestId": answered.request_id });
            if let (Some(index), Some(status)) = (index, answered.response_status_code) {
                let mut headers = answered.response_headers;
                headers.retain(|it| !NOT_REPLAYED.contains(&it.name.to_lowercase().as_str()));
                let mut reply = Reply { status, headers, body: Vec::new() };
                if reply.has_body()
                    && let Ok(read) = session.send("Fetch.getResponseBody", pause.clone()).await
                {
                    let body = read["body"].as_str().unwrap_or_default();
                    let decoded = (read["base64Encoded"] == true).then(|| STANDARD.decode(body));
                    reply.body = decoded.and_then(Result::ok).unwrap_or_else(|| body.into());
                }
                page.state().traffic.diversions.replies.insert(index, reply);
            }
            session.post("Fetch.continueRequest", pause);
        });
        Some(())
    }
}
