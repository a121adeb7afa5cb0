//! What a page offers at one moment.

use serde_json::json;
use surefoot_domain::effect::Effect;
use surefoot_domain::observation::Observation;

use crate::{BrowserError, Page};

#[derive(Default)]
pub(crate) struct Sight {}

impl Page {
    pub async fn observe(&self) -> Result<Observation, BrowserError> {
        let mut observation = self.outline()?;
        if observation.dialog.is_none() {
            let title: String = self.main_frame()?.call("title", json!([])).await?;
            observation.title = self.redactor().redact(&title);
        }
        Ok(observation)
    }
}

pub(crate) fn diff(_before: &Observation, _after: &Observation, _effect: &mut Effect) {}

pub(crate) async fn has_changed(_page: &Page) -> Result<bool, BrowserError> {
    Ok(false)
}
