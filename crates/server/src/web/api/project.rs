//! The project as a whole: what is going on, its environments and its metrics.

use std::num::NonZeroU16;

use axum::Json;
use axum::extract::{Query, State};
use futures_util::future::join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use surefoot_service::environment::Environment;
use surefoot_store::{Finding, Metrics, RunFilter, RunSummary, ScenarioHistory, Tally};

use super::count_pending;
use crate::web::Shared;
use crate::web::openapi::Api;
use crate::web::problem::Reply;

const DEFAULT_DAYS: u32 = 30;
const OVERVIEW_DAYS: u32 = 14;
/// How many of each kind the overview lists.
const FEW: u32 = 6;

pub(super) fn add(api: &mut Api) {
    api.get("/status", status, "The project, and how much is going on in it")
        .gives::<ProjectStatus>();
    api.get("/overview", overview, "What the dashboard's first page shows").gives::<Overview>();
    api.get("/environments", environments, "Ask each environment whether it is ready")
        .gives::<Environments>();
    api.get("/metrics", metrics, "Figures in all and by day").query::<Period>().gives::<Metrics>();
}

#[derive(Serialize, JsonSchema)]
struct ProjectStatus {
    project: String,
    version: &'static str,
    environments: Vec<String>,
    /// The one that a run uses unless it names another.
    environment: Option<String>,
    active_runs: u64,
    pending_approvals: usize,
    open_findings: u64,
}

async fn status(State(site): Shared) -> Reply<ProjectStatus> {
    let settings = &site.settings;
    Ok(Json(ProjectStatus {
        project: settings.project.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        version: env!("CARGO_PKG_VERSION"),
        environments: settings.environments.iter().map(|it| it.name.clone()).collect(),
        environment: settings.environment.as_ref().map(|it| it.name.clone()),
        active_runs: site.store.count_active_runs().await?,
        pending_approvals: count_pending(&site).await?,
        open_findings: site.store.count_open_findings().await?,
    }))
}

#[derive(Serialize, JsonSchema)]
struct Overview {
    /// How many Scenarios last ended with each status.
    scenarios: Tally,
    /// Some of those that did not pass.
    troubled: Vec<ScenarioHistory>,
    active: Vec<RunSummary>,
    recent: Vec<RunSummary>,
    findings: Vec<Finding>,
    /// Of the last 14 days.
    metrics: Metrics,
}

async fn overview(State(site): Shared) -> Reply<Overview> {
    let store = &site.store;
    let running = RunFilter { status: Some("running".to_owned()), ..RunFilter::default() };
    let latest = RunFilter { limit: Some(FEW), ..RunFilter::default() };
    let (scenarios, troubled, active, mut recent, findings, metrics) = tokio::try_join!(
        store.latest_statuses(),
        store.troubled_scenarios(FEW),
        store.runs(&running),
        store.runs(&latest),
        store.findings(None, false, FEW),
        store.metrics(OVERVIEW_DAYS, None, site.settings.costs),
    )?;
    recent.retain(|run| run.status.is_some());
    Ok(Json(Overview { scenarios, troubled, active, recent, findings, metrics }))
}

#[derive(Serialize, JsonSchema)]
struct Environments {
    environments: Vec<Readiness>,
}

#[derive(Serialize, JsonSchema)]
struct Readiness {
    name: String,
    base_url: String,
    is_ready: bool,
    detail: String,
}

async fn environments(State(site): Shared) -> Json<Environments> {
    let probes = site.settings.places().into_iter().map(readiness);
    Json(Environments { environments: join_all(probes).await })
}

async fn readiness(environment: Environment) -> Readiness {
    let probed = environment.probe().await;
    Readiness {
        base_url: environment.shown_url(),
        name: environment.name,
        is_ready: probed.is_ok(),
        detail: probed.unwrap_or_else(|why_not| why_not),
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Period {
    /// Today included, in UTC. 30 unless given.
    days: Option<NonZeroU16>,
    environment: Option<String>,
}

async fn metrics(State(site): Shared, Query(period): Query<Period>) -> Reply<Metrics> {
    let days = period.days.map_or(DEFAULT_DAYS, |days| days.get().into());
    Ok(Json(site.store.metrics(days, period.environment.as_deref(), site.settings.costs).await?))
}
