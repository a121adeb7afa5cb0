//! Pauses for a person, in whichever process of this home they wait.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use surefoot_domain::approval::{Approval, ApprovalState};
use surefoot_service::approvals::{Decision, Gesture, Inbox, InboxError};

use super::{Done, LONGEST_PAGE};
use crate::web::openapi::Api;
use crate::web::problem::{Problem, Reply};
use crate::web::{Shared, Site};

/// The token names nobody.
const ANONYMOUS: &str = "the API";

pub(super) fn add(api: &mut Api) {
    api.get("/approvals", list, "List pauses: those that wait, then the newest")
        .gives::<Approvals>();
    api.get("/approvals/{id}", show, "One pause").gives::<Pause>();
    for (verb, decision, summary) in [
        ("approve", Decision::Approve, "Let the action through, or hand a rescued page back"),
        ("reject", Decision::Reject, "Refuse it, which blocks the attempt"),
        ("cancel", Decision::Cancel, "Refuse it and every other pause of its run"),
    ] {
        let handler = move |site: Shared, id: Path<String>, answer: Option<Json<Answer>>| {
            decide(site, id, decision, answer)
        };
        api.post(&format!("/approvals/{{id}}/{verb}"), handler, summary)
            .optional_body::<Answer>()
            .gives::<Pause>();
    }
    api.get("/approvals/{id}/picture", picture, "The page at the pause").gives_file("image/jpeg");
    api.get("/approvals/{id}/live", live, "The paused page now").gives_file("image/png");
    api.post("/approvals/{id}/gestures", operate, "Work a page that waits for a rescue")
        .body::<Input>()
        .gives::<Done>();
}

/// As an entry of `surefoot approvals list --json`.
#[derive(Serialize, JsonSchema)]
struct Pause(#[schemars(with = "Map<String, Value>")] Approval);

#[derive(Serialize, JsonSchema)]
struct Approvals {
    approvals: Vec<Pause>,
}

fn inbox(site: &Site) -> Inbox {
    Inbox::of(&site.settings)
}

pub(in crate::web) async fn count_pending(site: &Site) -> Result<usize, Problem> {
    Ok(inbox(site).list().await?.iter().filter(|it| it.state == ApprovalState::Pending).count())
}

async fn list(State(site): Shared) -> Reply<Approvals> {
    let mut all = inbox(&site).list().await?;
    all.sort_by_key(|approval| approval.state != ApprovalState::Pending);
    Ok(Json(Approvals {
        approvals: all.into_iter().take(LONGEST_PAGE as usize).map(Pause).collect(),
    }))
}

async fn show(State(site): Shared, Path(id): Path<String>) -> Reply<Pause> {
    Ok(Json(Pause(inbox(&site).get(&id).await?)))
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Answer {
    /// Who answers, for the record. It is not verified.
    by: Option<String>,
    note: Option<String>,
}

async fn decide(
    State(site): Shared,
    Path(id): Path<String>,
    decision: Decision,
    answer: Option<Json<Answer>>,
) -> Reply<Pause> {
    let Json(Answer { by, note }) = answer.unwrap_or_default();
    let by = by.as_deref().unwrap_or(ANONYMOUS);
    Ok(Json(Pause(inbox(&site).decide(&id, decision, by, note).await?)))
}

async fn picture(
    State(site): Shared,
    Path(id): Path<String>,
) -> Result<impl IntoResponse, Problem> {
    Ok(([(header::CONTENT_TYPE, "image/jpeg")], inbox(&site).picture(&id).await?))
}

async fn live(State(site): Shared, Path(id): Path<String>) -> Result<impl IntoResponse, Problem> {
    Ok(([(header::CONTENT_TYPE, "image/png")], inbox(&site).live_view(&id).await?))
}

/// `{ "kind": "click", "x": 40, "y": 90 }` in pixels of the live picture, `{ "kind": "type", "text": "…" }`,
/// `{ "kind": "keys", "keys": "Enter" }` or `{ "kind": "scroll", "down": true }`.
#[derive(Deserialize, JsonSchema)]
struct Input(#[schemars(with = "Map<String, Value>")] Gesture);

async fn operate(
    State(site): Shared,
    Path(id): Path<String>,
    Json(Input(gesture)): Json<Input>,
) -> Reply<Done> {
    inbox(&site).operate(&id, gesture).await?;
    Ok(Json(Done {}))
}

impl From<InboxError> for Problem {
    fn from(error: InboxError) -> Self {
        let status = match error {
            InboxError::Unknown { .. } => StatusCode::NOT_FOUND,
            InboxError::TooLong => StatusCode::BAD_REQUEST,
            InboxError::Answered(_) | InboxError::Page(_) => StatusCode::CONFLICT,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::new(status, error.to_string())
    }
}
