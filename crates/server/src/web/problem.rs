//! A request that is not carried out. Every one is told as `{ "error": { "message": … } }`.

use axum::Json;
use axum::body::to_bytes;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::Serialize;
use surefoot_service::ServiceError;
use surefoot_store::StoreError;

const LONGEST_REJECTION: usize = 4096;

pub(super) type Reply<T> = Result<Json<T>, Problem>;

#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct Problem {
    #[serde(skip)]
    status: StatusCode,
    error: Cause,
}

#[derive(Debug, Serialize, JsonSchema)]
struct Cause {
    message: String,
}

impl Problem {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, error: Cause { message: message.into() } }
    }

    pub fn bad_request(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn missing(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("there is no such {what}"))
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.status, Json(self)).into_response()
    }
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, error.to_string())
    }
}

impl From<ServiceError> for Problem {
    fn from(error: ServiceError) -> Self {
        let status = match error.is_usage() {
            true => StatusCode::BAD_REQUEST,
            false => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::new(status, error.to_string())
    }
}

impl From<tokio::task::JoinError> for Problem {
    fn from(panic: tokio::task::JoinError) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, format!("Surefoot has a bug: {panic}"))
    }
}

/// axum turns a bad query or body down in plain text.
pub(super) async fn as_json(response: Response) -> Response {
    let status = response.status();
    let is_json =
        response.headers().get(header::CONTENT_TYPE).is_some_and(|it| it == "application/json");
    if is_json || !status.is_client_error() {
        return response;
    }
    let text = to_bytes(response.into_body(), LONGEST_REJECTION).await.unwrap_or_default();
    let message =
        if text.is_empty() { status.to_string().into() } else { String::from_utf8_lossy(&text) };
    Problem::new(status, message).into_response()
}
