//! Which action a request descends from. A script in the page's own world traces that, and reports.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use surefoot_domain::action::ActionId;
use tokio::time::Instant;

use crate::BrowserError;
use crate::cdp::{self, Event, Session};
use crate::frame::Evaluated;
use crate::page::State;

const BINDING: &str = "surefootReport";
const TRACER: &str = concat!(
    "(() => { 'use strict';",
    include_str!("../script/cause/trace.js"),
    include_str!("../script/cause/timers.js"),
    include_str!("../script/cause/requests.js"),
    include_str!("../script/cause/messages.js"),
    include_str!("../script/cause/api.js"),
    "installTracer() })()"
);
/// An announced request that has not been seen by then was never made.
const ANNOUNCEMENT_LIFE: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Cause {
    pub action: Option<ActionId>,
    pub on_load: bool,
}

#[derive(Default)]
pub(crate) struct Causes {
    pub last: ActionId,
    /// The last action has not yet settled.
    is_open: bool,
    /// By frame.
    tracers: HashMap<String, Tracer>,
    /// By frame: the action that led to its document.
    loaded_by: HashMap<String, Option<ActionId>>,
    announced: VecDeque<(Instant, String, Cause)>,
    /// Of the last message to a worker, since the last action began.
    delegated: Cause,
}

/// The tracing script of one document.
#[derive(Clone)]
pub(crate) struct Tracer {
    session: Session,
    context: Context,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Context {
    id: i64,
    unique_id: String,
    aux_data: ContextOwner,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ContextOwner {
    is_default: bool,
    frame_id: String,
}

#[derive(Deserialize)]
struct ContextCreated {
    context: Context,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct BindingCalled {
    payload: String,
    execution_context_id: i64,
}

/// A `cause` is an action's id, 0 for the app itself, or negative for the document's loading.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Report {
    Request { cause: i64, url: String },
    Download { cause: i64, url: String },
    Message { cause: i64, url: String, body: Option<String>, ticket: Option<u64> },
    Delegated { cause: i64 },
    Closing,
    Progress,
}

pub(crate) fn install(session: &Session) {
    session.post("Runtime.addBinding", json!({ "name": BINDING }));
    let script = json!({ "source": TRACER, "runImmediately": true });
    session.post("Page.addScriptToEvaluateOnNewDocument", script);
}

impl Tracer {
    pub async fn time_left(&self, patience: &str) -> Result<Duration, BrowserError> {
        let call = self.call("timeLeft", json!([patience]));
        let left = self.session.call::<Evaluated>("Runtime.evaluate", call).await?.returned()?;
        Ok(Duration::from_millis(left.value.as_u64().unwrap_or(0)))
    }

    pub fn release(&self, ticket: u64, allowed: bool) {
        self.session.post("Runtime.evaluate", self.call("release", json!([ticket, allowed])));
    }

    fn call(&self, name: &str, args: Value) -> Value {
        let expression = format!("this[Symbol.for('surefoot')]?.{name}(...{args})");
        json!({ "expression": expression, "uniqueContextId": self.context.unique_id, "silent": true })
    }
}

impl Causes {
    pub fn begin_action(&mut self) {
        self.last.0 += 1;
        self.delegated = Cause::default();
        self.open();
    }

    /// Until `close`, whatever is not known to be the app's own doing is the last action's.
    pub fn open(&mut self) {
        self.is_open = true;
        self.broadcast(self.last.0);
    }

    pub fn close(&mut self) {
        self.is_open = false;
        self.broadcast(0);
    }

    pub fn is_open(&self) -> bool {
        self.is_open
    }

    fn broadcast(&self, cause: u32) {
        for tracer in self.tracers.values() {
            tracer.session.post("Runtime.evaluate", tracer.call("open", json!([cause])));
        }
    }

    pub fn tracer(&self, frame: &str) -> Option<&Tracer> {
        self.tracers.get(frame)
    }

    pub fn of_open_action(&self, on_load: bool) -> Cause {
        Cause { action: self.is_open.then_some(self.last), on_load }
    }

    pub fn of_worker(&self) -> Cause {
        if self.is_open { self.delegated } else { Cause::default() }
    }

    pub fn take_announced(&mut self, url: &str) -> Option<Cause> {
        self.forget_stale();
        let index = self.announced.iter().position(|(_, announced, _)| announced == url)?;
        self.announced.remove(index).map(|(.., cause)| cause)
    }

    pub fn note_document(&mut self, frame: &str, action: Option<ActionId>) {
        self.loaded_by.insert(frame.to_owned(), action);
    }

    fn announce(&mut self, url: &str, cause: Cause) {
        self.forget_stale();
        let url = url.split('#').next().unwrap_or_default().to_owned();
        self.announced.push_back((Instant::now(), url, cause));
    }

    fn forget_stale(&mut self) {
        while self.announced.pop_front_if(|(at, ..)| at.elapsed() > ANNOUNCEMENT_LIFE).is_some() {}
    }

    fn resolve(&self, frame: &str, cause: i64) -> Cause {
        match u32::try_from(cause) {
            Ok(id) => Cause { action: (id > 0).then_some(ActionId(id)), on_load: false },
            Err(_) => Cause { action: self.loaded_by.get(frame).copied().flatten(), on_load: true },
        }
    }
}

impl State {
    pub(crate) fn hear_cause(&mut self, event: &Event) -> Option<()> {
        match event.method {
            "Runtime.executionContextCreated" => {
                let ContextCreated { context } = event.params()?;
                if context.aux_data.is_default {
                    let session = self.tabs.target(event.session)?.session.clone();
                    let Causes { tracers, loaded_by, .. } = &mut self.causes;
                    tracers.retain(|frame, _| self.tabs.frame(frame).is_some());
                    loaded_by.retain(|frame, _| self.tabs.frame(frame).is_some());
                    tracers.insert(context.aux_data.frame_id.clone(), Tracer { session, context });
                }
            }
            "Runtime.bindingCalled" => {
                let called: BindingCalled = event.params()?;
                let tracer = self.causes.tracers.values().find(|tracer| {
                    tracer.session.id() == event.session
                        && tracer.context.id == called.execution_context_id
                })?;
                self.take_report(tracer.clone(), cdp::parse(&called.payload).ok()?);
            }
            _ => {}
        }
        Some(())
    }

    fn take_report(&mut self, tracer: Tracer, report: Report) {
        let frame = tracer.context.aux_data.frame_id.clone();
        let resolve = |cause| self.causes.resolve(&frame, cause);
        match report {
            Report::Request { cause, url } => self.causes.announce(&url, resolve(cause)),
            Report::Download { cause, url } => {
                self.causes.announce(&url, resolve(cause));
                self.downloads.expect_from_link();
            }
            Report::Message { cause, url, body, ticket } => {
                let held = ticket.map(|ticket| (tracer, ticket));
                self.traffic.add_message(&url, body, resolve(cause), held);
            }
            Report::Delegated { cause } => self.causes.delegated = resolve(cause),
            Report::Closing => self.loading.expect_closing(&frame),
            Report::Progress => self.progress += 1,
        }
    }
}
