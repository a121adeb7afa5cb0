//! A strict stand-in for every model service. A test scripts its answers, so it measures no model.
//!
//! A request that the real service would turn down gets a 400, and fails the test.

mod asked;
mod reply;
mod rules;

use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::http::HeaderMap;
use axum::routing::post;
use parking_lot::Mutex;
use serde_json::Value;

pub use self::asked::{Asked, Kind, Question};
pub use self::reply::Reply;
use crate::Server;

/// The only key that it accepts.
pub const KEY: &str = "sk-loopback-0123456789";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Api {
    Decisions,
    Responses,
    Chat,
    Messages,
    SystemOne,
}

const PATHS: [(&str, Api); 5] = [
    ("/v1/decisions", Api::Decisions),
    ("/v1/responses", Api::Responses),
    ("/v1/chat/completions", Api::Chat),
    ("/v1/messages", Api::Messages),
    ("/v1/systemone", Api::SystemOne),
];

type Script = Box<dyn FnMut(&Asked) -> Reply + Send>;

struct State {
    script: Script,
    asked: Vec<Asked>,
    violations: Vec<String>,
}

pub struct ModelService {
    server: Server,
    state: Arc<Mutex<State>>,
}

impl ModelService {
    pub async fn start(script: impl FnMut(&Asked) -> Reply + Send + 'static) -> Self {
        let state = State { script: Box::new(script), asked: Vec::new(), violations: Vec::new() };
        let state = Arc::new(Mutex::new(state));
        let router = PATHS.into_iter().fold(Router::new(), |router, (path, api)| {
            let state = state.clone();
            let answer = move |headers: HeaderMap, body: String| async move {
                let (asked, reply) = state.lock().take(api, &headers, &body);
                reply.send(&asked).await
            };
            router.route(path, post(answer))
        });
        Self { server: Server::start(router).await, state }
    }

    /// What points every decider here, and none at a vendor.
    pub fn variables(&self) -> Vec<(String, String)> {
        let bases =
            [("OPENAI", "/v1"), ("OPENAI_COMPATIBLE", "/v1"), ("ANTHROPIC", ""), ("TYPESAFE", "")];
        let of_vendor = |(vendor, path)| {
            [
                (format!("{vendor}_BASE_URL"), self.server.url(path)),
                (format!("{vendor}_API_KEY"), KEY.to_owned()),
            ]
        };
        bases.into_iter().flat_map(of_vendor).collect()
    }

    pub fn variable(&self, name: &str) -> Option<String> {
        self.variables().into_iter().find(|(it, _)| it == name).map(|(_, value)| value)
    }

    /// The requests that were valid and had the key.
    pub fn asked(&self) -> Vec<Asked> {
        self.state.lock().asked.clone()
    }

    pub fn server(&self) -> &Server {
        &self.server
    }

    /// For a test that sends invalid requests on purpose.
    pub fn take_violations(&self) -> Vec<String> {
        std::mem::take(&mut self.state.lock().violations)
    }
}

impl State {
    fn take(&mut self, api: Api, headers: &HeaderMap, body: &str) -> (Asked, Reply) {
        let request: Value = serde_json::from_str(body).unwrap_or_default();
        let asked = Asked::read(api, &request);
        let given =
            headers.get("authorization").and_then(|it| it.to_str().ok()).unwrap_or_default();
        if given != format!("Bearer {KEY}") {
            // Real services quote the key back.
            return (
                asked,
                Reply::error(401, "invalid_api_key", &format!("Incorrect API key: {given}")),
            );
        }
        if let Err(violation) = rules::check(&asked, headers) {
            self.violations.push(format!("{api:?}: {violation}"));
            return (asked, Reply::error(400, "invalid_request_error", &violation));
        }
        self.asked.push(asked.clone());
        let reply = (self.script)(&asked);
        (asked, reply)
    }
}

impl Drop for ModelService {
    fn drop(&mut self) {
        let violations = self.take_violations();
        assert!(
            std::thread::panicking() || violations.is_empty(),
            "invalid requests: {violations:#?}"
        );
    }
}

struct Schema(boon::Schemas, boon::SchemaIndex);

static DECISIONS_REQUEST: LazyLock<Schema> =
    LazyLock::new(|| Schema::new(include_str!("models/decisions-request.json")));
static DECISIONS_RESPONSE: LazyLock<Schema> =
    LazyLock::new(|| Schema::new(include_str!("models/decisions-response.json")));

impl Schema {
    fn new(text: &str) -> Self {
        let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
        compiler
            .add_resource("urn:schema", serde_json::from_str(text).expect("JSON"))
            .expect("a resource");
        let index = compiler.compile("urn:schema", &mut schemas).expect("a schema");
        Self(schemas, index)
    }

    fn check(&self, value: &Value) -> Result<(), String> {
        self.0.validate(value, self.1).map_err(|error| format!("{error:#}"))
    }
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}
