//! Real input to a page.

use surefoot_domain::action::{Action, Refusal};
use surefoot_domain::effect::Mismatch;
use surefoot_domain::observation::Observation;

use crate::{ActError, BrowserError, Page};

#[derive(Default)]
pub(crate) struct InputState {}

#[derive(Default)]
pub(crate) struct Performed {
    pub mismatch: Option<Mismatch>,
    pub scrolled: bool,
}

pub(crate) async fn perform(_: &Page, _: &Observation, _: &Action) -> Result<Performed, ActError> {
    Err(Refusal::Unsuitable { reason: "input is not supported yet".to_owned() }.into())
}

pub(crate) fn has_uncommitted_field(_: &Page) -> bool {
    false
}

pub(crate) async fn commit_field(_: &Page) -> Result<(), BrowserError> {
    Ok(())
}
