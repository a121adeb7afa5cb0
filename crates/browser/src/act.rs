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
        } else if let Action::AnswerDialog { accept, .. } = action {
            self.main_frame()?
                .session
                .unobstructed()
                .send("Page.handleJavaScriptDialog", json!({"accept":accept}))
                .await?;
        } else {
            let performed = input::perform(self, seen, action).await?;
            effect.mismatch = performed.mismatch;
            effect.scrolled = performed.scrolled;
        }
        tokio::time::sleep(Duration::from_millis(150)).await;
        let observation = self.observe().await?;
        effect.mismatch = effect.mismatch.or_else(|| input::read_back(action, seen, &observation));
        observe::diff(seen, &observation, &mut effect);
        Ok(Acted { effect, observation })
    }
}
impl Page {
    pub fn requests(&self) -> Vec<surefoot_domain::request::Request> {
        vec![]
    }
    pub async fn drain(&self, _: Duration) -> Result<(), crate::BrowserError> {
        input::commit_field(self).await?;
        tokio::time::sleep(Duration::from_millis(200)).await;
        Ok(())
    }
}
