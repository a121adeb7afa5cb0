//! Product memory, and the discoveries that this server has started.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use surefoot_discovery::discover::{self, Options, Progress, picture_key};
use surefoot_discovery::memory::{Change, Hit, Memories, Memory};
use surefoot_service::job::short_id;
use tokio_util::sync::CancellationToken;

use super::Done;
use crate::web::Shared;
use crate::web::openapi::Api;
use crate::web::problem::{Problem, Reply};

/// Of those that have ended. What they learnt is in memory.
const MOST_LISTED: usize = 10;

pub(super) fn add(api: &mut Api) {
    api.get("/memory", memory, "What discoveries have learnt of each app").gives::<Apps>();
    api.get("/memory/search", search, "Search product memory").query::<Search>().gives::<Hits>();
    api.get("/discoveries", list, "List the discoveries that this server has started")
        .gives::<Listed>();
    api.post("/discoveries", start, "Start a discovery").body::<Outing>().gives::<Discovery>();
    api.post("/discoveries/{id}/cancel", cancel, "Stop a discovery, once it has cleaned up")
        .gives::<Done>();
    api.get("/findings/{id}/picture", picture, "The page on which a discovery saw a finding")
        .gives_file("image/jpeg");
}

#[derive(Default)]
pub(in crate::web) struct Discoveries(Mutex<Vec<Arc<Mutex<Discovery>>>>);

#[derive(Clone, Default, Serialize, JsonSchema)]
struct Discovery {
    id: String,
    app: String,
    started_ms: i64,
    has_ended: bool,
    /// What it is doing, or how it ended.
    note: String,
    is_error: bool,
    pages: usize,
    scenarios: usize,
    findings: usize,
    changes: Vec<Change>,
    leftovers: Vec<String>,
    #[serde(skip)]
    cancel: CancellationToken,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Outing {
    /// An address, or a path from the base URL. With a `login` it must be at the base URL's origin.
    url: String,
    environment: Option<String>,
    login: Option<String>,
    focus: Option<String>,
    max_seconds: Option<u64>,
    #[serde(default)]
    allow_writes: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Search {
    q: String,
    app: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Apps {
    apps: Vec<Memory>,
}

#[derive(Serialize, JsonSchema)]
struct Hits {
    hits: Vec<Hit>,
}

#[derive(Serialize, JsonSchema)]
struct Listed {
    /// The latest first.
    discoveries: Vec<Discovery>,
    /// The names that `login` may have.
    logins: Vec<String>,
}

async fn memory(State(site): Shared) -> Reply<Apps> {
    Ok(Json(Apps { apps: Memories::of(site.store.clone()).list(None).await? }))
}

async fn search(State(site): Shared, Query(search): Query<Search>) -> Reply<Hits> {
    let hits = Memories::of(site.store.clone()).search(search.app.as_deref(), &search.q).await?;
    Ok(Json(Hits { hits }))
}

async fn list(State(site): Shared) -> Json<Listed> {
    let discoveries = site.discoveries.0.lock().iter().rev().map(|it| it.lock().clone()).collect();
    Json(Listed { discoveries, logins: site.settings.logins.keys().cloned().collect() })
}

async fn start(State(site): Shared, Json(outing): Json<Outing>) -> Reply<Discovery> {
    let settings = site.launcher.settings(outing.environment, None)?;
    let options = Options {
        login: outing.login,
        focus: outing.focus,
        allow_writes: outing.allow_writes,
        max_seconds: outing.max_seconds.unwrap_or(discover::DEFAULT_SECONDS),
        ..Options::new(outing.url, site.scenarios.join("discovered"))
    };
    let origin = options.validate(&settings)?.origin();
    // A login's secrets are typed at the start's origin, so whoever picks that would be handed them.
    if options.login.is_some()
        && settings.base_url.as_ref().is_none_or(|base| base.origin() != origin)
    {
        return Err(Problem::bad_request(
            "a login is used only at the base URL of the project or of an environment",
        ));
    }
    let (slot, cancel) = site.launcher.slot()?;
    let begun = Discovery {
        id: short_id(),
        app: origin.ascii_serialization(),
        started_ms: surefoot_store::now_ms(),
        note: "Starting".to_owned(),
        cancel: cancel.clone(),
        ..Discovery::default()
    };
    let shared = site.discoveries.add(begun.clone())?;
    tokio::spawn(async move {
        let told = shared.clone();
        let tell = move |progress| told.lock().hear(progress);
        let ended = discover::discover_apart(settings, options, tell, cancel).await;
        shared.lock().end(ended.map_err(|error| error.to_string()));
        drop(slot);
    });
    Ok(Json(begun))
}

async fn cancel(State(site): Shared, Path(id): Path<String>) -> Reply<Done> {
    let found = site.discoveries.0.lock().iter().find(|it| it.lock().id == id).cloned();
    found.ok_or(Problem::missing("discovery"))?.lock().cancel.cancel();
    Ok(Json(Done {}))
}

async fn picture(
    State(site): Shared,
    Path(id): Path<String>,
) -> Result<impl IntoResponse, Problem> {
    let is_id = id.chars().all(|c| c.is_ascii_hexdigit());
    let picture = if is_id { site.store.artifact(&picture_key(&id)).await? } else { None };
    Ok(([(header::CONTENT_TYPE, "image/jpeg")], picture.ok_or(Problem::missing("picture"))?))
}

impl Discoveries {
    fn add(&self, new: Discovery) -> Result<Arc<Mutex<Discovery>>, Problem> {
        let mut all = self.0.lock();
        let is_rival = |other: &Discovery| !other.has_ended && other.app == new.app;
        if all.iter().any(|other| is_rival(&other.lock())) {
            return Err(Problem::new(StatusCode::CONFLICT, "that app is being explored already"));
        }
        if let Some(oldest) =
            all.iter().position(|it| it.lock().has_ended).filter(|_| all.len() >= MOST_LISTED)
        {
            all.remove(oldest);
        }
        let new = Arc::new(Mutex::new(new));
        all.push(new.clone());
        Ok(new)
    }
}

impl Discovery {
    fn hear(&mut self, progress: Progress) {
        match progress {
            Progress::Page { kind, .. } => {
                (self.pages, self.note) = (self.pages + 1, format!("Mapping {kind}"))
            }
            Progress::Trying { journey } => self.note = format!("Trying “{journey}”"),
            Progress::Journey(journey) => self.scenarios += usize::from(journey.file.is_some()),
            Progress::Finding(_) => self.findings += 1,
        }
    }

    fn end(&mut self, ended: Result<discover::Report, String>) {
        self.has_ended = true;
        match ended {
            Ok(report) if report.reason.is_empty() => {
                let is_partial = report.status == discover::Ending::Partial;
                self.note = if is_partial { "Stopped, with more to explore" } else { "Finished" }
                    .to_owned();
                self.changes = if report.is_first { Vec::new() } else { report.changes };
                self.leftovers = report.leftovers;
            }
            Ok(discover::Report { reason, .. }) | Err(reason) => {
                (self.note, self.is_error) = (reason, true)
            }
        }
    }
}
