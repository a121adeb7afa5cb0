//! Planners that ask a model.

use surefoot_browser::Page;
use surefoot_deciders::Models;
use surefoot_domain::scenario::Scenario;

use crate::{LocalDecider, Planner};

pub fn planner_for(_models: &Models, _page: &Page, _scenario: &Scenario) -> Box<dyn Planner> {
    Box::new(LocalDecider::default())
}
