//! A tab of the page's context that the app never sees, for work on an origin without loading it.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use crate::cdp::{self, Session};
use crate::frame::{Evaluated, function_source};
use crate::{BrowserError, Page};

const GET: &str = include_str!("aside/get.js");
/// Answered here, so that it never reaches a server.
const EMPTY_PATH: &str = "/.surefoot-empty";

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Fetched {
    pub status: u16,
    /// After any redirects. Redacted, like the body.
    pub url: String,
    pub body: String,
}

/// Closes when dropped.
pub(crate) struct Aside {
    root: Session,
    session: Session,
    target: Value,
}

impl Page {
    /// A fresh GET with the context's cookies. It is not logged, and stays on the origin of `url`.
    pub async fn get(&self, url: &str) -> Result<Fetched, BrowserError> {
        let redactor = self.redactor();
        let failed = |reason: &str| BrowserError::Fetch {
            url: redactor.redact(url),
            reason: reason.to_owned(),
        };
        let origin = surefoot_domain::policy::Origin::of(url)
            .ok_or_else(|| failed("it is not an http or https address"))?;
        let aside = self.aside().await?;
        aside.visit(origin.as_str()).await?;
        let answer: Result<Fetched, String> = aside.run(GET, json!(url)).await?;
        let Fetched { status, url, body } = answer.map_err(|reason| failed(&reason))?;
        Ok(Fetched { status, url: redactor.redact(&url), body: redactor.redact(&body) })
    }

    pub(crate) async fn aside(&self) -> Result<Aside, BrowserError> {
        let _one_at_a_time = self.inner.context.making_tab.lock().await;
        let (adopt, adopted) = oneshot::channel();
        self.state().awaited_aside = Some(adopt);
        let blank = self.inner.context.within(json!({ "url": "about:blank", "background": true }));
        let target = self.root().send("Target.createTarget", blank).await?;
        let session = self.root().connection().closed();
        let session = tokio::select! {
            session = adopted => session.map_err(|_| BrowserError::Closed)?,
            () = session => return Err(BrowserError::Disconnected),
        };
        session.post("Network.enable", json!({}));
        session.post("Network.setBypassServiceWorker", json!({ "bypass": true }));
        session.post("Page.enable", json!({}));
        session.post("Fetch.enable", json!({ "patterns": [{ "resourceType": "Document" }] }));
        session.post("Runtime.runIfWaitingForDebugger", json!({}));
        Ok(Aside { root: self.root().clone(), session, target })
    }
}

impl Aside {
    /// Shows an empty document of that origin.
    pub async fn visit(&self, origin: &str) -> Result<(), BrowserError> {
        let mut paused = self.session.subscribe("Fetch.requestPaused");
        let answer = async {
            while let Some(request) = paused.recv().await {
                let empty = json!({
                    "requestId": request["requestId"],
                    "responseCode": 200,
                    "responseHeaders": [{ "name": "Content-Type", "value": "text/html" }],
                    "body": "",
                });
                self.session.post("Fetch.fulfillRequest", empty);
            }
        };
        let address = json!({ "url": format!("{origin}{EMPTY_PATH}") });
        tokio::select! {
            arrived = self.session.send("Page.navigate", address) => arrived.map(drop),
            () = answer => Err(BrowserError::Disconnected),
        }
    }

    pub async fn run<T: DeserializeOwned>(
        &self,
        module: &str,
        argument: Value,
    ) -> Result<T, BrowserError> {
        run_module(&self.session, None, module, &argument).await
    }
}

impl Drop for Aside {
    fn drop(&mut self) {
        self.root.post("Target.closeTarget", self.target.take());
    }
}

/// An expression that calls the function that `module` exports.
pub(crate) fn call_source(module: &str, argument: &Value) -> String {
    // As a literal, a `__proto__` key would not be data.
    format!("({})(JSON.parse({}))", function_source(module), Value::from(argument.to_string()))
}

pub(crate) async fn run_module<T: DeserializeOwned>(
    session: &Session,
    context: Option<i64>,
    module: &str,
    argument: &Value,
) -> Result<T, BrowserError> {
    let expression =
        format!("Promise.resolve({}).then(JSON.stringify)", call_source(module, argument));
    let mut call = json!({ "expression": expression, "awaitPromise": true });
    if let Some(context) = context {
        call["contextId"] = json!(context);
    }
    let json = session.call::<Evaluated>("Runtime.evaluate", call).await?.returned()?.value;
    cdp::parse(json.as_str().unwrap_or("null"))
        .map_err(|_| BrowserError::Script { message: "its result was not understood".to_owned() })
}
