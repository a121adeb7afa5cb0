//! Faults of the app that runs and discoveries have seen.

use axum::Json;
use axum::extract::{Path, Query, State};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use surefoot_store::Finding;

use super::{Done, LONGEST_PAGE};
use crate::web::Shared;
use crate::web::openapi::Api;
use crate::web::problem::{Problem, Reply};

pub(super) fn add(api: &mut Api) {
    api.get("/findings", list, "List the 500 findings that were seen last")
        .query::<FindingFilter>()
        .gives::<Findings>();
    api.post(
        "/findings/{id}/dismiss",
        dismiss::<true>,
        "Dismiss a finding, also for when it recurs",
    )
    .gives::<Done>();
    api.post("/findings/{id}/restore", dismiss::<false>, "Open a dismissed finding again")
        .gives::<Done>();
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct FindingFilter {
    app: Option<String>,
    #[serde(default)]
    dismissed: bool,
}

#[derive(Serialize, JsonSchema)]
struct Findings {
    findings: Vec<Finding>,
}

async fn list(State(site): Shared, Query(filter): Query<FindingFilter>) -> Reply<Findings> {
    let findings =
        site.store.findings(filter.app.as_deref(), filter.dismissed, LONGEST_PAGE).await?;
    Ok(Json(Findings { findings }))
}

async fn dismiss<const DISMISSED: bool>(
    State(site): Shared,
    Path(id): Path<String>,
) -> Reply<Done> {
    let is_known = site.store.dismiss_finding(&id, DISMISSED).await?;
    is_known.then_some(Json(Done {})).ok_or(Problem::missing("finding"))
}
