//! Calls to one target. Every call ends: with its reply, or with the reason why none will come.

use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::{mpsc, watch};

use super::{Connection, Subscriber};
use crate::BrowserError;

const CALL_LIMIT: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub(crate) struct Session {
    connection: Arc<Connection>,
    id: Arc<str>,
    /// Holds an error for as long as the target can't answer, as while a dialog is open.
    obstacle: Option<watch::Receiver<Option<BrowserError>>>,
}

impl Session {
    /// The session of the browser itself.
    pub fn root(connection: &Arc<Connection>) -> Self {
        Self { connection: connection.clone(), id: "".into(), obstacle: None }
    }

    pub fn child(&self, id: &str, obstacle: Option<watch::Receiver<Option<BrowserError>>>) -> Self {
        Self { connection: self.connection.clone(), id: id.into(), obstacle }
    }

    /// For calls that the browser answers without the page's help.
    pub fn unobstructed(&self) -> Self {
        Self { obstacle: None, ..self.clone() }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn connection(&self) -> &Connection {
        &self.connection
    }

    pub async fn send(&self, method: &'static str, params: Value) -> Result<Value, BrowserError> {
        self.call(method, params).await
    }

    pub async fn call<T: DeserializeOwned>(
        &self,
        method: &'static str,
        params: Value,
    ) -> Result<T, BrowserError> {
        if let Some(error) = self.obstacle.as_ref().and_then(|now| now.borrow().clone()) {
            return Err(error);
        }
        let reply = tokio::select! {
            biased;
            reply = self.connection.start(&self.id, method, params) => {
                reply.map_err(|_| BrowserError::Disconnected)??
            }
            Some(error) = self.obstructed() => return Err(error),
            () = tokio::time::sleep(CALL_LIMIT) => {
                let seconds = CALL_LIMIT.as_secs();
                return Err(BrowserError::Timeout { method: method.to_owned(), seconds });
            }
        };
        serde_json::from_str(reply.get()).map_err(|error| BrowserError::Protocol {
            method: method.to_owned(),
            message: format!("its reply was not understood ({error})"),
        })
    }

    /// Sends a command at once, and ignores its reply. Commands are carried out in order.
    pub fn post(&self, method: &'static str, params: Value) {
        drop(self.connection.start(&self.id, method, params));
    }

    /// The parameters of each such event from now on, until the receiver is dropped.
    pub fn subscribe(&self, method: &'static str) -> mpsc::UnboundedReceiver<Value> {
        let (events, receiver) = mpsc::unbounded_channel();
        let subscriber = Subscriber { session: self.id.clone(), method, events };
        self.connection.waiting.lock().subscribers.push(subscriber);
        receiver
    }

    async fn obstructed(&self) -> Option<BrowserError> {
        self.obstacle.clone()?.wait_for(Option::is_some).await.ok()?.clone()
    }
}
