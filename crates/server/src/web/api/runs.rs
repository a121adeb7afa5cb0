//! Runs, their attempts and their evidence.

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use surefoot_domain::report::ScenarioReport;
use surefoot_store::{AttemptSummary, RunFilter, RunSummary, artifact_key};

use super::{Done, LONGEST_PAGE};
use crate::web::Shared;
use crate::web::launch::Order;
use crate::web::openapi::Api;
use crate::web::problem::{Problem, Reply};

pub(super) fn add(api: &mut Api) {
    api.get("/runs", list, "List runs, the newest first").query::<RunFilter>().gives::<Runs>();
    api.post("/runs", start, "Start a run of the project's Scenarios")
        .body::<Order>()
        .gives_with::<Started>("202");
    api.get("/runs/{id}", show, "A run with its attempts, the worst first")
        .query::<Paging>()
        .gives::<Run>();
    api.post("/runs/{id}/cancel", cancel, "Stop a run, whichever process has it").gives::<Done>();
    api.get("/runs/{id}/attempts/{attempt}", attempt, "An attempt's evidence so far")
        .gives::<Evidence>();
    api.get("/runs/{id}/attempts/{attempt}/files/{name}", file, "A picture or a model exchange")
        .gives_file("*/*");
}

#[derive(Serialize, JsonSchema)]
struct Runs {
    runs: Vec<RunSummary>,
}

async fn list(State(site): Shared, Query(filter): Query<RunFilter>) -> Reply<Runs> {
    filter.check().map_err(Problem::bad_request)?;
    Ok(Json(Runs { runs: site.store.runs(&filter).await? }))
}

#[derive(Serialize, JsonSchema)]
struct Started {
    id: String,
}

async fn start(
    State(site): Shared,
    Json(order): Json<Order>,
) -> Result<impl IntoResponse, Problem> {
    let id = site.start(order).await?;
    Ok((StatusCode::ACCEPTED, Json(Started { id })))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Paging {
    offset: Option<u32>,
    /// At most 500, which is the default.
    limit: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
struct Run {
    #[serde(flatten)]
    summary: RunSummary,
    attempts: Vec<AttemptSummary>,
}

async fn show(
    State(site): Shared,
    Path(id): Path<String>,
    Query(page): Query<Paging>,
) -> Reply<Run> {
    let summary = site.store.run(&id).await?.ok_or(Problem::missing("run"))?;
    let limit = page.limit.unwrap_or(LONGEST_PAGE).min(LONGEST_PAGE);
    let attempts = site.store.worst_attempts(&id, page.offset.unwrap_or_default(), limit).await?;
    Ok(Json(Run { summary, attempts }))
}

async fn cancel(State(site): Shared, Path(id): Path<String>) -> Reply<Done> {
    if site.store.cancel_run(&id).await? {
        return Ok(Json(Done {}));
    }
    site.store.run(&id).await?.ok_or(Problem::missing("run"))?;
    Err(Problem::new(StatusCode::CONFLICT, "the run has ended already"))
}

#[derive(Serialize, JsonSchema)]
struct Evidence {
    run: RunSummary,
    attempt: AttemptSummary,
    /// An entry of `scenarios` in the document of `surefoot run --json`. Its status counts only once the attempt has one.
    #[schemars(with = "Map<String, Value>")]
    report: ScenarioReport,
}

async fn attempt(State(site): Shared, Path((id, index)): Path<(String, usize)>) -> Reply<Evidence> {
    let run = site.store.run(&id).await?.ok_or(Problem::missing("run"))?;
    let (attempt, report) =
        site.store.attempt(&id, index).await?.ok_or(Problem::missing("attempt"))?;
    Ok(Json(Evidence { run, attempt, report }))
}

/// Its content came from a tested page or a model, so it is never given a type that a browser would run.
async fn file(
    State(site): Shared,
    Path((id, index, name)): Path<(String, usize, String)>,
) -> Result<impl IntoResponse, Problem> {
    let content = site.store.artifact(&artifact_key(&id, index, &name)).await?;
    let kind = match name.rsplit('.').next() {
        Some("jpg") => "image/jpeg",
        Some("png") => "image/png",
        Some("json") => "application/json",
        _ => "application/octet-stream",
    };
    let headers = [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "private, max-age=600")];
    Ok((headers, content.ok_or(Problem::missing("file"))?))
}
