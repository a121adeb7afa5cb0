//! The operations under `/api/v1`, by subject. The dashboard uses no others.

mod approvals;
mod discovery;
mod findings;
mod project;
mod runs;
mod scenarios;

use std::sync::Arc;

use axum::{Router, middleware};
use schemars::JsonSchema;
use serde::Serialize;

pub(super) use self::approvals::count_pending;
pub(super) use self::discovery::Discoveries;
use super::openapi::Api;
use super::{Site, problem};

pub(super) const ROOT: &str = "/api/v1";
/// The most that one reply lists.
const LONGEST_PAGE: u32 = 500;

/// The reply of an operation that has nothing to tell but that it was done.
#[derive(Serialize, JsonSchema)]
struct Done {}

pub(super) fn router() -> Router<Arc<Site>> {
    let mut api = Api::new();
    runs::add(&mut api);
    scenarios::add(&mut api);
    approvals::add(&mut api);
    findings::add(&mut api);
    discovery::add(&mut api);
    project::add(&mut api);
    api.finish().layer(middleware::map_response(problem::as_json))
}
