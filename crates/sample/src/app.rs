//! The app's data and its routes.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use askama::Template;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Router, middleware};
use parking_lot::Mutex;

use crate::environments::Environment;
use crate::visitor::{Header, Visitor, Visitors};
use crate::{Bug, LogEntry, checkout, environments, log, pricing, shop, sign_in, visitor};

pub type Routes = Router<Arc<App>>;

pub struct App {
    bugs: Vec<Bug>,
    pub environments: Mutex<Vec<Environment>>,
    pub next_order: AtomicU32,
    pub visitors: Visitors,
    pub log: Mutex<Vec<LogEntry>>,
}

impl App {
    pub fn new(bugs: &[Bug]) -> Self {
        Self {
            bugs: bugs.to_vec(),
            environments: Mutex::new(environments::seed()),
            next_order: AtomicU32::new(1001),
            visitors: Visitors::default(),
            log: Mutex::default(),
        }
    }

    pub fn has(&self, bug: Bug) -> bool {
        self.bugs.contains(&bug)
    }
}

pub fn router(app: Arc<App>) -> Router {
    environments::routes()
        .route_layer(middleware::from_fn(sign_in::require))
        .merge(sign_in::routes())
        .merge(shop::routes())
        .merge(checkout::routes())
        .merge(pricing::routes())
        .route("/", get(Redirect::to("/environments")))
        .fallback(async |visitor: axum::Extension<Visitor>| not_found(&visitor))
        .layer(middleware::from_fn_with_state(app.clone(), visitor::identify))
        .route("/assets/{name}", get(asset))
        .layer(middleware::from_fn_with_state(app.clone(), log::record))
        .with_state(app)
}

pub fn render(page: &impl Template) -> Response {
    match page.render() {
        Ok(html) => ([(CACHE_CONTROL, "no-store")], Html(html)).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}

#[derive(Template)]
#[template(path = "not_found.html")]
struct NotFound {
    header: Header,
}

pub fn not_found(visitor: &Visitor) -> Response {
    (StatusCode::NOT_FOUND, render(&NotFound { header: visitor.header("") })).into_response()
}

async fn asset(Path(name): Path<String>) -> Response {
    let (kind, body) = match name.as_str() {
        "app.css" => ("text/css", include_str!("../assets/app.css")),
        "app.js" => ("text/javascript", include_str!("../assets/app.js")),
        "logo.svg" => ("image/svg+xml", include_str!("../assets/logo.svg")),
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    ([(CONTENT_TYPE, kind), (CACHE_CONTROL, "max-age=300")], body).into_response()
}
