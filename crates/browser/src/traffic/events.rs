//! Keeps the log up to date from the protocol's network events.

use std::collections::HashMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde_json::Value;
use surefoot_domain::request::{RequestKind, RequestOutcome};
use tokio::time::Instant;

use super::Flight;
use crate::cause::Cause;
use crate::cdp::Event;
use crate::page::{FrameEvent, Navigated, State};

/// What `Network.requestWillBeSent` and `Fetch.requestPaused` both tell.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Outgoing {
    pub request_id: String,
    pub network_id: Option<String>,
    pub request: Wire,
    #[serde(default, rename = "type", alias = "resourceType")]
    resource: String,
    #[serde(default)]
    frame_id: String,
    redirect_response: Option<Response>,
    redirected_request_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Wire {
    pub url: String,
    pub method: String,
    #[serde(default)]
    pub headers: HashMap<String, String>,
    post_data_entries: Option<Vec<BodyPart>>,
}

#[derive(Deserialize)]
struct BodyPart {
    /// Empty for a file.
    #[serde(default)]
    bytes: String,
}

#[derive(Deserialize)]
struct Response {
    status: u16,
    #[serde(default)]
    headers: HashMap<String, String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Update {
    request_id: String,
    response: Option<Response>,
    status_code: Option<u16>,
    #[serde(default)]
    error_text: String,
    #[serde(default)]
    canceled: bool,
}

impl Wire {
    pub fn is_preflight(&self) -> bool {
        self.headers.keys().any(|name| name.eq_ignore_ascii_case("Access-Control-Request-Method"))
    }

    pub fn body(&self) -> Option<String> {
        let parts = self.post_data_entries.as_ref()?.iter();
        let bytes: Vec<_> = parts.flat_map(|part| STANDARD.decode(&part.bytes)).flatten().collect();
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }
}

impl State {
    pub(crate) fn hear_traffic(&mut self, event: &Event) -> Option<()> {
        match event.method {
            "Network.requestWillBeSent" => self.hear_request(event.session, &event.params()?),
            "Network.responseReceived"
            | "Network.responseReceivedExtraInfo"
            | "Network.loadingFinished"
            | "Network.loadingFailed" => self.hear_update(event.method, event.params()?)?,
            "Network.webSocketCreated" | "Network.webSocketFrameSent" => self.hear_socket(event)?,
            "Page.frameNavigated" => {
                let Navigated { frame } = event.params()?;
                let document = self.traffic.by_id.get(&frame.loader_id).copied();
                let cause = match document {
                    Some(index) => self.traffic.log[index].request.cause,
                    None => self.causes.of_open_action(true).action,
                };
                self.causes.note_document(&frame.id, cause);
                self.traffic.flights.retain(|index, _| Some(*index) != document);
                self.traffic.abandon(|entry, _| {
                    let is_next = is_document(entry.request.kind) && entry.frame == frame.id;
                    let is_gone =
                        entry.frame == frame.id || self.tabs.frame(&entry.frame).is_none();
                    is_gone && !is_next && !entry.frame.is_empty()
                });
            }
            "Page.frameStartedNavigating" => {
                let started: Value = event.params()?;
                if started["navigationType"] == "historyDifferentDocument" {
                    started["loaderId"].as_str()?.clone_into(&mut self.traffic.revisited);
                }
            }
            "Page.frameDetached" => {
                let FrameEvent { frame_id, reason, .. } = event.params()?;
                self.traffic.abandon(|entry, _| entry.frame == frame_id && reason != "swap");
            }
            "Target.detachedFromTarget" => {
                self.traffic.abandon(|_, flight| self.tabs.target(&flight.session).is_none());
            }
            _ => {}
        }
        Some(())
    }

    fn hear_request(&mut self, session: &str, outgoing: &Outgoing) {
        let Outgoing { request_id: id, request, .. } = outgoing;
        if !request.url.starts_with("http") || request.is_preflight() {
            return;
        }
        if self.tabs.may_relay(session) && outgoing.redirect_response.is_none() {
            // A write may be heard of here before the page tells of it, so it is left to the gate.
            if self.traffic.link_relayed(session, id, request).is_some() || request.method != "GET"
            {
                return;
            }
        }
        let known = self.traffic.by_id.get(id).copied();
        let logged = known.filter(|index| !self.traffic.log[*index].is_announced);
        if let Some(Response { status, .. }) = outgoing.redirect_response
            && let Some(hop) = known.filter(|_| logged.is_none())
        {
            self.traffic.conclude(hop, RequestOutcome::Answered { status });
        }
        let index = logged.unwrap_or_else(|| self.log_request(session, id, outgoing));
        self.traffic.log[index].is_announced = true;
        self.traffic.claim_paused();
    }

    /// Returns its index in the log.
    pub(super) fn log_request(&mut self, session: &str, id: &str, outgoing: &Outgoing) -> usize {
        let Outgoing { request, frame_id, resource, .. } = outgoing;
        let is_worker = self.tabs.target(session).is_some_and(|target| target.is_worker);
        let kind = match resource.as_str() {
            "Document" if self.tabs.is_tab(frame_id) => RequestKind::Page,
            "Document" => RequestKind::Frame,
            "XHR" | "Fetch" => RequestKind::Script,
            "Ping" | "CSPViolationReport" => RequestKind::Beacon,
            _ => RequestKind::Resource,
        };
        let is_hop =
            outgoing.redirect_response.is_some() || outgoing.redirected_request_id.is_some();
        let cause = match self.traffic.by_id(id).filter(|_| is_hop) {
            Some(hop) => Cause { action: hop.cause, on_load: hop.on_load },
            None if is_worker => self.causes.of_worker(),
            None => self.cause_of(kind, outgoing),
        };
        // History never sends a form again: it shows the answer that it kept, or an error.
        let method = if self.traffic.revisited == id { "GET" } else { &request.method };
        let index = self.traffic.add(kind, method, &request.url, cause);
        self.traffic.log[index].is_post = request.method == "POST";
        self.traffic.set_body(index, request.body());
        self.traffic.log[index].frame.clone_from(frame_id);
        self.traffic.log[index].during = self.causes.last;
        if let Some(hop) = self.traffic.by_id.insert(id.to_owned(), index) {
            self.traffic.flights.remove(&hop);
        }
        let is_code = matches!(resource.as_str(), "Script" | "Stylesheet");
        let flight = Flight { since: Instant::now(), is_code, session: session.to_owned() };
        self.traffic.flights.insert(index, flight);
        index
    }

    fn cause_of(&mut self, kind: RequestKind, outgoing: &Outgoing) -> Cause {
        let announced = match kind {
            RequestKind::Resource => None,
            _ => self.causes.take_announced(&outgoing.request.url),
        };
        announced.unwrap_or_else(|| {
            let tab = self.tabs.tab_of(&outgoing.frame_id);
            let on_load = tab.is_some_and(|tab| self.loading.is_starting_up(&tab.target));
            match (kind, outgoing.resource.as_str()) {
                (RequestKind::Page, _) => self.causes.of_open_action(false),
                (RequestKind::Resource, "Script" | "Stylesheet") => {
                    self.causes.of_open_action(on_load)
                }
                (RequestKind::Resource, _) => Cause { action: None, on_load },
                _ => self.causes.of_open_action(on_load),
            }
        })
    }

    fn hear_update(&mut self, method: &str, update: Update) -> Option<()> {
        let index = *self.traffic.by_id.get(&update.request_id)?;
        let entry = &mut self.traffic.log[index];
        let kind = entry.request.kind;
        match method {
            "Network.responseReceived" => {
                let Response { status, headers } = update.response?;
                let pause =
                    headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("Retry-After"));
                let seconds = pause.and_then(|(_, seconds)| seconds.trim().parse().ok());
                entry.retry_after = seconds.map(std::time::Duration::from_secs);
                self.traffic.conclude(index, RequestOutcome::Answered { status });
                // A body that no script reads never finishes.
                if !is_document(kind) && !self.traffic.flights.get(&index)?.is_code {
                    self.traffic.flights.remove(&index);
                }
            }
            // All that is heard of an answer whose document has gone, or that CORS keeps from it.
            "Network.responseReceivedExtraInfo" => {
                let status = update.status_code.filter(|status| !(300..400).contains(status))?;
                if entry.request.may_write() {
                    self.traffic.conclude(index, RequestOutcome::Answered { status });
                }
            }
            "Network.loadingFinished" if !is_document(kind) => {
                self.traffic.flights.remove(&index);
            }
            "Network.loadingFailed" => {
                entry.is_cancelled = update.canceled;
                if update.canceled && is_document(kind) && entry.request.status() == Some(200) {
                    self.downloads.expect_from_response(&entry.url, self.causes.last);
                }
                let is_left =
                    update.canceled && !is_document(kind) && self.loading.is_leaving(&entry.frame);
                let error = update.error_text;
                let outcome =
                    if is_left { RequestOutcome::Sent } else { RequestOutcome::Failed { error } };
                self.traffic.conclude(index, outcome);
                self.traffic.flights.remove(&index);
            }
            _ => {}
        }
        Some(())
    }

    fn hear_socket(&mut self, event: &Event) -> Option<()> {
        self.tabs.target(event.session).filter(|target| target.is_worker)?;
        let params: Value = event.params()?;
        let id = params["requestId"].as_str()?;
        if let Some(url) = params["url"].as_str() {
            self.traffic.sockets.insert(id.to_owned(), url.to_owned());
        } else {
            let url = self.traffic.sockets.get(id)?.clone();
            // Binary data comes as Base64, in which a secret might not be recognised.
            let frame = &params["response"];
            let text = frame["payloadData"].as_str().filter(|_| frame["opcode"] == 1);
            self.traffic.add_message(&url, text.map(str::to_owned), self.causes.of_worker(), None);
        }
        Some(())
    }
}

pub(super) fn is_document(kind: RequestKind) -> bool {
    matches!(kind, RequestKind::Page | RequestKind::Frame)
}
