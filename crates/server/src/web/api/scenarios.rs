//! The project's Scenarios: their files, and how they have fared.

use axum::Json;
use axum::extract::{Query, State};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use surefoot_service::files;
use surefoot_store::{ScenarioHistory, Tally};

use super::LONGEST_PAGE;
use crate::web::openapi::Api;
use crate::web::problem::{Problem, Reply};
use crate::web::{Shared, Site};

const DEFAULT_PAGE: u32 = 50;

pub(super) fn add(api: &mut Api) {
    api.get("/scenarios", list, "List the Scenarios that have run, by name")
        .query::<Search>()
        .gives::<Scenarios>();
    api.get("/scenarios/history", history, "One Scenario's outcomes across its latest runs")
        .query::<Named>()
        .gives::<ScenarioHistory>();
    api.get("/scenarios/files", list_files, "List the Scenario files that can be started")
        .gives::<Files>();
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Search {
    /// A part of the name or the path.
    search: Option<String>,
    offset: Option<u32>,
    /// 50 unless given, and at most 500.
    limit: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
struct Scenarios {
    scenarios: Vec<ScenarioHistory>,
    has_more: bool,
    /// How many of all Scenarios last ended with each status.
    latest: Tally,
}

async fn list(State(site): Shared, Query(wanted): Query<Search>) -> Reply<Scenarios> {
    let limit = wanted.limit.unwrap_or(DEFAULT_PAGE).min(LONGEST_PAGE);
    let (search, offset) = (wanted.search.unwrap_or_default(), wanted.offset.unwrap_or_default());
    let mut scenarios = site.store.scenarios(&search, offset, limit + 1).await?;
    let has_more = scenarios.len() > limit as usize;
    scenarios.truncate(limit as usize);
    Ok(Json(Scenarios { scenarios, has_more, latest: site.store.latest_statuses().await? }))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Named {
    /// From the project's folder.
    path: String,
}

async fn history(
    State(site): Shared,
    Query(Named { path }): Query<Named>,
) -> Reply<ScenarioHistory> {
    if let Some(history) = site.store.scenario(&path).await? {
        return Ok(Json(history));
    }
    let files = tokio::task::spawn_blocking(move || site.files()).await?;
    let file =
        files.into_iter().find(|file| file.path == path).ok_or(Problem::missing("Scenario"))?;
    Ok(Json(ScenarioHistory {
        scenario: path,
        name: file.name,
        is_flaky: false,
        attempts: Vec::new(),
    }))
}

#[derive(Serialize, JsonSchema)]
struct Files {
    files: Vec<ScenarioFile>,
}

#[derive(Serialize, JsonSchema)]
struct ScenarioFile {
    path: String,
    name: String,
    tags: Vec<String>,
    /// Why it can't be run.
    error: Option<String>,
}

async fn list_files(State(site): Shared) -> Reply<Files> {
    Ok(Json(Files { files: tokio::task::spawn_blocking(move || site.files()).await? }))
}

impl Site {
    fn files(&self) -> Vec<ScenarioFile> {
        // The whole project has other YAML and JSON, which is not to be listed as broken.
        let is_whole_project = self.scenarios == self.settings.project;
        let found = files::find(std::slice::from_ref(&self.scenarios)).unwrap_or_default();
        let describe = |file: &std::path::PathBuf| {
            let path = self.settings.path_in_project(file);
            match files::load(file).map(|parsed| parsed.scenario) {
                Ok(it) => Some(ScenarioFile { path, name: it.name, tags: it.tags, error: None }),
                Err(_) if is_whole_project => None,
                Err(invalid) => {
                    let error = invalid
                        .diagnostics
                        .first()
                        .map(|first| format!("line {}: {}", first.location.line, first.cause));
                    Some(ScenarioFile { name: path.clone(), path, tags: Vec::new(), error })
                }
            }
        };
        found.iter().filter_map(describe).collect()
    }
}
