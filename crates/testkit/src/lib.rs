//! A loopback server for tests. Its log, never the browser's account, says what happened.

pub mod models;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{Html, Response};
use axum::routing::{MethodRouter, any};
use parking_lot::Mutex;
use tokio::task::JoinHandle;

pub use axum;

/// One request as the server received it.
#[derive(Debug, Clone)]
pub struct Hit {
    pub method: String,
    pub path: String,
    pub query: String,
    pub headers: HeaderMap,
    pub body: String,
}

impl Hit {
    /// The fields of the query and of a form-encoded body.
    pub fn fields(&self) -> HashMap<String, String> {
        let parse = |text: &str| -> Vec<_> {
            url::form_urlencoded::parse(text.as_bytes()).into_owned().collect()
        };
        parse(&self.query).into_iter().chain(parse(&self.body)).collect()
    }
}

type Log = Arc<Mutex<Vec<Hit>>>;

/// A site under construction. Any write to a path without a route is answered `200 {}`.
#[derive(Default)]
pub struct Site {
    router: Router,
}

impl Site {
    pub fn new() -> Self {
        Self::default()
    }

    /// Serves `body` as a UTF-8 page. Its script may call `hit(name)`, a POST to `/hit/name`.
    #[must_use]
    pub fn page(self, path: &str, body: &str) -> Self {
        let html = Html(format!("{}{body}", include_str!("head.html")));
        self.route(path, any(move || std::future::ready(html.clone())))
    }

    /// Answers any method with `status` and `{}`, after `delay`.
    #[must_use]
    pub fn answer(self, path: &str, status: u16, delay: Duration) -> Self {
        let status = StatusCode::from_u16(status).expect("a valid status");
        let answer = move || async move {
            tokio::time::sleep(delay).await;
            (status, "{}")
        };
        self.route(path, any(answer))
    }

    #[must_use]
    pub fn route(self, path: &str, route: MethodRouter) -> Self {
        Self { router: self.router.route(path, route) }
    }

    pub async fn serve(self) -> Server {
        let fallback = |request: Request| async move {
            if request.method().is_safe() {
                (StatusCode::NOT_FOUND, "")
            } else {
                (StatusCode::OK, "{}")
            }
        };
        Server::start(self.router.fallback(fallback)).await
    }
}

/// Stops when dropped.
pub struct Server {
    port: u16,
    log: Log,
    task: JoinHandle<()>,
}

impl Server {
    pub async fn start(router: Router) -> Self {
        let log = Log::default();
        let router = router.layer(middleware::from_fn_with_state(log.clone(), record));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.expect("a free port");
        let port = listener.local_addr().expect("a bound address").port();
        let task = tokio::spawn(async { axum::serve(listener, router).await.expect("serving") });
        Self { port, log, task }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// The same server under a name that the browser takes for another site.
    pub fn cross_site_url(&self, path: &str) -> String {
        format!("http://localhost:{}{path}", self.port)
    }

    pub fn log(&self) -> Vec<Hit> {
        self.log.lock().clone()
    }

    pub fn requests_to(&self, path: &str) -> Vec<Hit> {
        self.log().into_iter().filter(|hit| hit.path == path).collect()
    }

    /// Each request that may change data, as `METHOD /path`.
    pub fn writes(&self) -> Vec<String> {
        let is_write = |hit: &Hit| !matches!(hit.method.as_str(), "GET" | "HEAD" | "OPTIONS");
        self.log()
            .into_iter()
            .filter(is_write)
            .map(|hit| format!("{} {}", hit.method, hit.path))
            .collect()
    }

    /// The names that pages passed to `hit`, in order.
    pub fn hits(&self) -> Vec<String> {
        self.log()
            .iter()
            .filter_map(|hit| Some(hit.path.strip_prefix("/hit/")?.to_owned()))
            .collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn record(State(log): State<Log>, request: Request, next: Next) -> Response {
    let (parts, body) = request.into_parts();
    let body = to_bytes(body, usize::MAX).await.unwrap_or_default();
    log.lock().push(Hit {
        method: parts.method.to_string(),
        path: parts.uri.path().to_owned(),
        query: parts.uri.query().unwrap_or_default().to_owned(),
        headers: parts.headers.clone(),
        body: String::from_utf8_lossy(&body).into_owned(),
    });
    next.run(Request::from_parts(parts, Body::from(body))).await
}
