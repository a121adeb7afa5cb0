//! The server's own account of what it was asked, by which tests judge a run.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::Response;

use crate::app::App;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LogEntry {
    pub method: Method,
    pub path: String,
    pub status: StatusCode,
}

pub async fn record(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let (method, path) = (request.method().clone(), request.uri().path().to_owned());
    let response = next.run(request).await;
    app.log.lock().push(LogEntry { method, path, status: response.status() });
    response
}
