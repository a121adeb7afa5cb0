//! A thin client for the Chrome DevTools Protocol. It knows messages, and nothing about pages.
//!
//! Events go to the listener in the order received, so by the time that a call returns, every
//! event sent before its reply has been heard. The listener must therefore never block.

mod json;
mod session;
pub(crate) mod transport;

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

pub(crate) use self::json::parse;
pub(crate) use self::session::Session;
use self::transport::Transport;
use crate::BrowserError;

type Reply = Result<Box<RawValue>, BrowserError>;

pub(crate) struct Event<'a> {
    /// Empty for an event of the browser itself.
    pub session: &'a str,
    pub method: &'a str,
    params: &'a RawValue,
}

impl Event<'_> {
    /// `None` for a shape that we don't know, which is ignored like an event that we don't know.
    pub fn params<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(self.params.get()).ok()
    }
}

pub(crate) struct Connection {
    outgoing: mpsc::UnboundedSender<String>,
    waiting: Mutex<Waiting>,
    closed: CancellationToken,
}

#[derive(Default)]
struct Waiting {
    last_id: u64,
    calls: HashMap<u64, Call>,
    subscribers: Vec<Subscriber>,
}

struct Call {
    session: Arc<str>,
    method: &'static str,
    reply: oneshot::Sender<Reply>,
}

struct Subscriber {
    session: Arc<str>,
    method: &'static str,
    events: mpsc::UnboundedSender<Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Message<'a> {
    id: Option<u64>,
    result: Option<Box<RawValue>>,
    error: Option<Failure>,
    #[serde(default)]
    session_id: &'a str,
    #[serde(default)]
    method: &'a str,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Failure {
    message: String,
}

impl Connection {
    pub fn open(
        transport: Transport,
        listener: impl Fn(&Arc<Self>, &Event) + Send + 'static,
    ) -> Arc<Self> {
        let (outgoing, queue) = mpsc::unbounded_channel();
        let closed = CancellationToken::new();
        let connection = Arc::new(Self { outgoing, waiting: Mutex::default(), closed });
        let this = connection.clone();
        tokio::spawn(async move {
            let receiver = this.clone();
            let run = transport.run(queue, move |text| receiver.receive(text, &listener));
            this.closed.run_until_cancelled(run).await;
            this.close();
        });
        connection
    }

    /// Fails every call that is waiting, and every later one.
    pub fn close(&self) {
        self.closed.cancel();
        let mut waiting = self.waiting.lock();
        waiting.calls.clear();
        waiting.subscribers.clear();
    }

    pub fn is_open(&self) -> bool {
        !self.closed.is_cancelled()
    }

    pub async fn closed(&self) {
        self.closed.cancelled().await;
    }

    /// The browser never answers the calls of a session that has detached or crashed.
    pub fn fail_calls(&self, session: &str, error: &BrowserError) {
        let mut waiting = self.waiting.lock();
        for (_, call) in waiting.calls.extract_if(|_, call| &*call.session == session) {
            call.reply.send(Err(error.clone())).ok();
        }
    }

    fn start(
        &self,
        session: &Arc<str>,
        method: &'static str,
        params: Value,
    ) -> oneshot::Receiver<Reply> {
        let (reply, receiver) = oneshot::channel();
        let mut waiting = self.waiting.lock();
        waiting.last_id += 1;
        let id = waiting.last_id;
        let mut message = json!({ "id": id, "method": method });
        message["params"] = params;
        if !session.is_empty() {
            message["sessionId"] = json!(&**session);
        }
        if self.is_open() && self.outgoing.send(message.to_string()).is_ok() {
            waiting.calls.insert(id, Call { session: session.clone(), method, reply });
        }
        receiver
    }

    fn receive(self: &Arc<Self>, text: &str, listener: &impl Fn(&Arc<Self>, &Event)) {
        let text = json::mend_surrogates(text);
        let Ok(message) = serde_json::from_str::<Message>(&text) else { return };
        if let Some(id) = message.id {
            let Some(call) = self.waiting.lock().calls.remove(&id) else { return };
            let reason = message.error.map(|failure| failure.message).unwrap_or_default();
            call.reply.send(message.result.ok_or_else(|| classify(call.method, reason))).ok();
        } else if let Some(params) = message.params {
            let event = Event { session: message.session_id, method: message.method, params };
            listener(self, &event);
            self.waiting.lock().subscribers.retain(|subscriber| subscriber.offer(&event));
        }
    }
}

impl Subscriber {
    /// Returns whether it is still listening.
    fn offer(&self, event: &Event) -> bool {
        if &*self.session == event.session && self.method == event.method {
            self.events.send(event.params().unwrap_or_default()).ok();
        }
        !self.events.is_closed()
    }
}

/// The protocol gives nearly all failures one code, so their wording is all there is to go by.
fn classify(method: &str, message: String) -> BrowserError {
    const GONE: [&str; 11] = [
        "Cannot find context",
        "Cannot find default execution context",
        "Could not find object with given id",
        "Execution context was destroyed",
        "Frame with the given id was not found",
        "Inspected target navigated or closed",
        "No frame for given id",
        "Not attached to an active page",
        "Session with given id not found",
        "Target closed",
        "uniqueContextId not found",
    ];
    if GONE.iter().any(|wording| message.contains(wording)) {
        BrowserError::Gone
    } else if message.contains("Target crashed") {
        BrowserError::Crashed
    } else {
        BrowserError::Protocol { method: method.to_owned(), message }
    }
}
