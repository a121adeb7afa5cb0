//! Performs one action, waits for what it started, and says what came of it.

use std::time::Duration;

use serde_json::json;
use surefoot_domain::action::Action;
use surefoot_domain::effect::Effect;
use surefoot_domain::observation::Observation;

use crate::{ActError, Page, input, observe};

#[derive(Debug, Clone)]
pub struct Acted {
    pub effect: Effect,
    /// The page once it had settled.
    pub observation: Observation,
}

impl Page {
    /// `seen` is the observation that the action was chosen from. An input is never sent twice.
    pub async fn act(&self, seen: &Observation, action: &Action) -> Result<Acted, ActError> {
        let mut effect = Effect::default();
        if let Action::Navigate { url } = action {
            let session = self.main_frame()?.session;
            let mut loaded = session.subscribe("Page.loadEventFired");
            session.send("Page.navigate", json!({ "url": url })).await?;
            tokio::time::timeout(Duration::from_secs(10), loaded.recv()).await.ok();
        } else {
            let performed = input::perform(self, seen, action).await?;
            effect.mismatch = performed.mismatch;
            effect.scrolled = performed.scrolled;
        }
        let observation = self.observe().await?;
        observe::diff(seen, &observation, &mut effect);
        Ok(Acted { effect, observation })
    }
}
