//! Performs one action, waits for what it started, and says what came of it.

mod dialog;
mod navigate;
mod resume;

use surefoot_domain::action::{Action, ActionId, Refusal};
use surefoot_domain::effect::Effect;
use surefoot_domain::observation::Observation;
use surefoot_domain::request::RequestKind;

use crate::input::{self, Performed};
use crate::settle::{OpenAction, Patience, SETTLE_LIMIT};
use crate::{ActError, BrowserError, Page, observe};

/// How often a page may move on while it is being observed.
const MOST_LOOKS: usize = 4;

#[derive(Debug, Clone)]
pub struct Acted {
    pub effect: Effect,
    /// The page once it had settled.
    pub observation: Observation,
}

impl Page {
    /// `seen` is the observation that the action was chosen from. An input is never sent twice.
    pub async fn act(&self, seen: &Observation, action: &Action) -> Result<Acted, ActError> {
        self.announce(Some((seen, action))).await?;
        let first_request = self.state().traffic.len();
        let id = self.begin(action)?;
        let open_action = OpenAction(self);
        let Performed { mismatch, scrolled } = self.perform(seen, action).await?;
        let patience = match action {
            Action::Fill { .. } | Action::Focus { .. } => Patience::Input,
            _ => Patience::Settle,
        };
        let observation = self.observe_at_rest(patience).await?;
        drop(open_action);
        self.announce_rest().await;

        let mismatch = mismatch.or_else(|| input::read_back(action, seen, &observation));
        let problems = self.problems(id);
        let mut effect = Effect { action: id, mismatch, scrolled, problems, ..Effect::default() };
        observe::diff(seen, &observation, &mut effect);
        if (seen.document, &seen.url) != (observation.document, &observation.url) {
            effect.navigated = Some(observation.url.clone());
        }
        let redactor = self.redactor();
        let mut state = self.state();
        let sent = state.traffic.since(first_request);
        let caused = sent.filter(|it| it.cause == Some(id) && it.kind != RequestKind::Resource);
        effect.requests = caused.cloned().collect();
        effect.dialogs = state.dialogs.take_unreported(&redactor);
        effect.downloads = state.downloads.take_unreported(&redactor);
        Ok(Acted { effect, observation })
    }

    /// The answer to a dialog has the id of the action that opened it.
    pub fn last_action(&self) -> ActionId {
        self.state().causes.last
    }

    fn begin(&self, action: &Action) -> Result<ActionId, Refusal> {
        let redactor = self.redactor();
        let mut state = self.state();
        match (state.dialogs.waiting(&redactor), action) {
            (Some(_), Action::AnswerDialog { .. }) if state.causes.is_open() => {}
            (Some(_), Action::AnswerDialog { .. }) => state.causes.open(),
            (Some(dialog), _) => return Err(Refusal::DialogOpen { message: dialog.message }),
            (None, _) => state.causes.begin_action(),
        }
        // The first page of a context has no cache behind it.
        if matches!(action, Action::Navigate { .. } | Action::Reload) && state.traffic.len() > 0 {
            state.traffic.fresh_for = Some(state.causes.last);
        }
        Ok(state.causes.last)
    }

    async fn perform(&self, seen: &Observation, action: &Action) -> Result<Performed, ActError> {
        let done = match action {
            Action::Navigate { url } => self.navigate(url).await,
            Action::Back => self.traverse(-1).await,
            Action::Forward => self.traverse(1).await,
            Action::Reload => self.reload().await,
            Action::AnswerDialog { accept, text } => {
                self.answer_dialog(*accept, text.as_ref()).await
            }
            Action::SwitchTab { tab } => self.switch_tab(*tab).await,
            Action::CloseTab { tab } => self.close_tab(*tab).await,
            _ => return input::perform(self, seen, action).await,
        };
        match done {
            // The page asks whether it may be left, which the observation will show.
            Ok(()) | Err(ActError::Browser(BrowserError::DialogOpen)) => Ok(Performed::default()),
            Err(error) => Err(error),
        }
    }

    async fn observe_at_rest(&self, patience: Patience) -> Result<Observation, BrowserError> {
        let mut looks = 0;
        loop {
            looks += 1;
            self.settle(patience, SETTLE_LIMIT).await?;
            self.tidy_tabs().await?;
            match self.observe().await {
                Err(BrowserError::Gone | BrowserError::DialogOpen) if looks < MOST_LOOKS => {}
                observed => return observed,
            }
        }
    }
}

fn unsuitable(reason: &str) -> ActError {
    Refusal::Unsuitable { reason: reason.to_owned() }.into()
}
