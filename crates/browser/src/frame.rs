//! One document of a tab, and calls to the page script in it.
//!
//! The script runs in an isolated world, which the page can neither see nor tamper with.

mod listeners;

use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::OnceCell;

pub(crate) use self::listeners::PagesOwn;
use crate::cdp::{self, Session};
use crate::{BrowserError, Page, script};

const CALL: &str = include_str!("frame/call.js");

/// A frame as it was when listed. Once its document is replaced, calls fail with `Gone`.
#[derive(Clone)]
pub(crate) struct Frame {
    pub id: String,
    pub parent: Option<String>,
    /// Its parent's, unless it is from another site.
    pub session: Session,
    /// Not redacted.
    pub url: String,
    /// Never given to another document of the same page.
    pub document: u64,
    world: Arc<OnceCell<World>>,
}

#[derive(Clone)]
pub(crate) struct World {
    pub context: i64,
    /// The id of the object that the page script evaluates to.
    pub api: String,
}

#[derive(Clone)]
pub(crate) enum Arg {
    Value(Value),
    /// The id of a remote object in the frame's isolated world.
    Object(String),
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct RemoteObject {
    pub value: Value,
    pub object_id: Option<String>,
    pub description: Option<String>,
    class_name: String,
}

impl RemoteObject {
    /// As a console would show it.
    pub fn into_text(self) -> String {
        match (self.description, self.value) {
            (Some(text), _) | (None, Value::String(text)) => text,
            (None, value) => value.to_string(),
        }
    }
}

#[derive(Deserialize)]
pub(crate) struct Exception {
    pub text: String,
    exception: Option<RemoteObject>,
}

impl Exception {
    pub fn into_text(self) -> String {
        self.exception.map_or(self.text, RemoteObject::into_text)
    }
}

/// The reply to `Runtime.evaluate` and `Runtime.callFunctionOn`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Evaluated {
    result: RemoteObject,
    exception_details: Option<Exception>,
}

impl Evaluated {
    pub fn returned(self) -> Result<RemoteObject, BrowserError> {
        match self.exception_details {
            Some(_) if self.result.class_name == "PageTooLarge" => Err(BrowserError::TooLarge),
            Some(exception) => Err(BrowserError::Script { message: exception.into_text() }),
            None => Ok(self.result),
        }
    }
}

impl Frame {
    pub fn new(id: String, parent: Option<String>, session: Session, document: u64) -> Self {
        Self { id, parent, session, url: "about:blank".to_owned(), document, world: Arc::default() }
    }

    /// Calls the script's function at `path`, such as `input.hit`, with an array of arguments.
    pub async fn call<T: DeserializeOwned>(
        &self,
        path: &str,
        args: Value,
    ) -> Result<T, BrowserError> {
        let args: Vec<_> = match args {
            Value::Array(values) => values.into_iter().map(Arg::Value).collect(),
            value => vec![Arg::Value(value)],
        };
        self.call_with(path, &args).await
    }

    pub async fn call_with<T: DeserializeOwned>(
        &self,
        path: &str,
        args: &[Arg],
    ) -> Result<T, BrowserError> {
        let json = self.invoke(path, true, args).await?.value;
        cdp::parse(json.as_str().unwrap_or("null")).map_err(|error| BrowserError::Script {
            // Not the error's own text, which may quote the page.
            message: format!("{path} gave an unexpected result, at column {}", error.column()),
        })
    }

    /// The id of the object that the function returns, if it returns one.
    pub async fn call_for_object(
        &self,
        path: &str,
        args: &[Arg],
    ) -> Result<Option<String>, BrowserError> {
        Ok(self.invoke(path, false, args).await?.object_id)
    }

    /// The id, in the isolated world, of a node that the protocol has named.
    pub async fn resolve(&self, backend_node_id: i64) -> Result<String, BrowserError> {
        #[derive(Deserialize)]
        struct Resolved {
            object: RemoteObject,
        }
        let context = self.world().await?.context;
        let node = json!({ "backendNodeId": backend_node_id, "executionContextId": context });
        match self.session.call::<Resolved>("DOM.resolveNode", node).await {
            Ok(resolved) => resolved.object.object_id.ok_or(BrowserError::Gone),
            Err(BrowserError::Protocol { .. }) => Err(BrowserError::Gone),
            Err(error) => Err(error),
        }
    }

    /// Injects the page script, the first time that a document needs it.
    pub async fn world(&self) -> Result<World, BrowserError> {
        let inject = || async {
            let context = self.isolated_context("surefoot").await?;
            let source = json!({ "expression": script::SOURCE, "contextId": context });
            let api = self.session.call::<Evaluated>("Runtime.evaluate", source).await?;
            Ok(World { context, api: api.returned()?.object_id.ok_or(BrowserError::Gone)? })
        };
        self.world.get_or_try_init(inject).await.cloned()
    }

    pub async fn isolated_context(&self, name: &str) -> Result<i64, BrowserError> {
        let world = json!({ "frameId": self.id, "worldName": name });
        let created = self.session.send("Page.createIsolatedWorld", world).await?;
        created["executionContextId"].as_i64().ok_or(BrowserError::Gone)
    }

    async fn invoke(
        &self,
        path: &str,
        as_json: bool,
        args: &[Arg],
    ) -> Result<RemoteObject, BrowserError> {
        let mut arguments = vec![json!({ "value": path }), json!({ "value": as_json })];
        arguments.extend(args.iter().map(|arg| match arg {
            Arg::Value(value) => json!({ "value": value }),
            Arg::Object(id) => json!({ "objectId": id }),
        }));
        let call = json!({
            "objectId": self.world().await?.api,
            "functionDeclaration": function_source(CALL),
            "arguments": arguments,
            "awaitPromise": true,
        });
        self.session.call::<Evaluated>("Runtime.callFunctionOn", call).await?.returned()
    }
}

/// The function that a module exports by default, as an expression. The module holds nothing else.
pub(crate) fn function_source(module: &str) -> &str {
    module.split_once("export default ").map_or(module, |(_, function)| function)
}

impl Page {
    /// A frame's parent, and the id there of the `<iframe>` that shows it.
    pub(crate) async fn owner_element(
        &self,
        frame: &Frame,
    ) -> Result<(Frame, String), BrowserError> {
        let parent = frame.parent.as_ref().and_then(|id| self.frame(id));
        let parent = parent.ok_or(BrowserError::Gone)?;
        let owner = parent.session.send("DOM.getFrameOwner", json!({ "frameId": frame.id })).await;
        let node = match owner {
            Ok(owner) => owner["backendNodeId"].as_i64().ok_or(BrowserError::Gone)?,
            Err(BrowserError::Protocol { .. }) => return Err(BrowserError::Gone),
            Err(error) => return Err(error),
        };
        let element = parent.resolve(node).await?;
        Ok((parent, element))
    }
}
