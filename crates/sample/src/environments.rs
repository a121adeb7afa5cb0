//! Environments: listed, created, edited, archived and restored.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::{get, patch, post};
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};

use crate::Bug;
use crate::app::{App, Routes, not_found, render};
use crate::visitor::{Header, Visitor};

const REGIONS: [&str; 3] = ["Europe", "North America", "Asia Pacific"];
const LONGEST_NAME: usize = 60;

type Refusal = (StatusCode, &'static str);
const NO_SUCH_ENVIRONMENT: Refusal = (StatusCode::NOT_FOUND, "There is no such environment.");

#[derive(Clone, Serialize)]
pub struct Environment {
    id: usize,
    name: String,
    address: String,
    region: String,
    is_archived: bool,
}

impl Environment {
    fn new(id: usize, name: &str, region: &str) -> Self {
        let address = format!("env-{id}.tidewater.test");
        Self { id, name: name.into(), address, region: region.into(), is_archived: false }
    }
}

pub fn seed() -> Vec<Environment> {
    let names = ["Production", "Dock", "Staging", "Sandbox"];
    let seeded = (1..).zip(names).zip(REGIONS.iter().cycle());
    seeded.map(|((id, name), region)| Environment::new(id, name, region)).collect()
}

pub fn routes() -> Routes {
    Routes::new()
        .route("/environments", get(list))
        .route("/environments/{id}", get(show))
        .route("/api/environments", get(all).post(create))
        .route("/api/environments/{id}", patch(update))
        .route("/api/environments/{id}/archive", post(archive))
        .route("/api/environments/{id}/restore", post(restore))
}

#[derive(Template)]
#[template(path = "environments.html")]
struct ListPage {
    header: Header,
    environments: Vec<Environment>,
}

#[derive(Template)]
#[template(path = "environment.html")]
struct DetailPage {
    header: Header,
    environment: Environment,
}

#[derive(Deserialize)]
struct Settings {
    name: String,
    region: String,
}

impl Settings {
    /// The name to store, if these settings suit the environment `id`.
    fn accepted_name(&self, id: usize, all: &[Environment]) -> Result<&str, Refusal> {
        let name = self.name.trim();
        let refuse = |why| Err((StatusCode::UNPROCESSABLE_ENTITY, why));
        if !(1..=LONGEST_NAME).contains(&name.chars().count()) {
            refuse("Give it a name of 1 to 60 characters.")
        } else if all.iter().any(|other| other.id != id && other.name == name) {
            refuse("Another environment has that name.")
        } else if !REGIONS.contains(&self.region.as_str()) {
            refuse("Choose one of the listed regions.")
        } else {
            Ok(name)
        }
    }
}

fn position(all: &[Environment], id: usize) -> Result<usize, Refusal> {
    all.iter().position(|environment| environment.id == id).ok_or(NO_SUCH_ENVIRONMENT)
}

async fn list(State(app): State<Arc<App>>, visitor: Extension<Visitor>) -> Response {
    let environments = app.environments.lock().clone();
    render(&ListPage { header: visitor.header("environments"), environments })
}

async fn show(
    State(app): State<Arc<App>>,
    visitor: Extension<Visitor>,
    Path(id): Path<usize>,
) -> Response {
    let found = app.environments.lock().iter().find(|environment| environment.id == id).cloned();
    match found {
        Some(environment) => {
            render(&DetailPage { header: visitor.header("environments"), environment })
        }
        None => not_found(&visitor),
    }
}

async fn all(State(app): State<Arc<App>>) -> Json<Vec<Environment>> {
    Json(app.environments.lock().clone())
}

async fn create(
    State(app): State<Arc<App>>,
    visitor: Extension<Visitor>,
    Json(settings): Json<Settings>,
) -> Result<(StatusCode, Json<Environment>), Refusal> {
    let mut all = app.environments.lock();
    let id = all.len() + 1;
    let created = Environment::new(id, settings.accepted_name(id, &all)?, &settings.region);
    if !app.has(Bug::CreateIsLost) {
        all.push(created.clone());
    }
    visitor.session().notice = Some(format!("{} was created.", created.name));
    Ok((StatusCode::CREATED, Json(created)))
}

async fn update(
    State(app): State<Arc<App>>,
    Path(id): Path<usize>,
    Json(settings): Json<Settings>,
) -> Result<Json<Environment>, Refusal> {
    let mut all = app.environments.lock();
    let index = position(&all, id)?;
    let name = settings.accepted_name(id, &all)?.to_owned();
    let updated = Environment { name, region: settings.region, ..all[index].clone() };
    if !app.has(Bug::RenameIsLost) {
        all[index] = updated.clone();
    }
    if app.has(Bug::RenameChangesAddress) {
        all[index].address = format!("moved-{id}.tidewater.test");
    }
    Ok(Json(updated))
}

async fn archive(
    State(app): State<Arc<App>>,
    visitor: Extension<Visitor>,
    Path(id): Path<usize>,
) -> Result<Json<Environment>, Refusal> {
    let mut all = app.environments.lock();
    let index = position(&all, id)?;
    let count = usize::from(!app.has(Bug::ArchiveIsLost))
        + usize::from(app.has(Bug::ArchiveTakesNeighbour));
    all.iter_mut().skip(index).take(count).for_each(|environment| environment.is_archived = true);
    visitor.session().notice = Some(format!("{} was archived.", all[index].name));
    Ok(Json(all[index].clone()))
}

async fn restore(
    State(app): State<Arc<App>>,
    visitor: Extension<Visitor>,
    Path(id): Path<usize>,
) -> Result<Json<Environment>, Refusal> {
    let mut all = app.environments.lock();
    let index = position(&all, id)?;
    all[index].is_archived = false;
    visitor.session().notice = Some(format!("{} was restored.", all[index].name));
    Ok(Json(all[index].clone()))
}
