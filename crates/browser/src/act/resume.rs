//! Carries an action on from where a held request made it wait.

use surefoot_domain::effect::Effect;
use surefoot_domain::observation::Observation;
use surefoot_domain::request::RequestKind;

use super::Acted;
use crate::settle::{OpenAction, Patience};
use crate::{BrowserError, Page, observe};

impl Page {
    /// Lets go of what no longer needs holding, and waits for what follows from it.
    /// `so_far` is the effect of the last action, which was chosen from `seen`.
    pub async fn resume(&self, seen: &Observation, so_far: Effect) -> Result<Acted, BrowserError> {
        self.state().causes.open();
        let open_action = OpenAction(self);
        self.reconsider_held();
        let observation = self.observe_at_rest(Patience::Settle).await?;
        drop(open_action);

        let Effect { action, mismatch, scrolled, dialogs, downloads, .. } = so_far;
        let problems = self.problems(action);
        let mut effect = Effect {
            action,
            mismatch,
            scrolled,
            dialogs,
            downloads,
            problems,
            ..Effect::default()
        };
        observe::diff(seen, &observation, &mut effect);
        if (seen.document, &seen.url) != (observation.document, &observation.url) {
            effect.navigated = Some(observation.url.clone());
        }
        let redactor = self.redactor();
        let mut state = self.state();
        let sent = state.traffic.since(0);
        let caused = sent.filter(|it| it.cause == Some(action) && it.kind != RequestKind::Resource);
        effect.requests = caused.cloned().collect();
        effect.dialogs.extend(state.dialogs.take_unreported(&redactor));
        effect.downloads.extend(state.downloads.take_unreported(&redactor));
        Ok(Acted { effect, observation })
    }
}
