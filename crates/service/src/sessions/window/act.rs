//! One input: resolved, put to the guard, sent once, and answered with its effect.

use secrecy::ExposeSecret;
use surefoot_agent::{Denied, describe};
use surefoot_browser::ActError;
use surefoot_domain::action::{Action, Refusal, Typed};
use surefoot_domain::effect::Effect;
use surefoot_domain::observation::{ControlId, DialogKind, FieldValue, Observation, TabId};
use surefoot_domain::policy::{ActionClass, Origin};
use surefoot_domain::values::Secret;
use url::Url;

use super::target::option_index;
use super::{Caller, Window};
use crate::sessions::listing::{self, Choice, EFFECT_BUDGET, control_line};
use crate::sessions::wire::Outcome;
use crate::sessions::{Acted, Answer, Input, Listing, SessionError, State, Target, Text};

const COVERING_CONTROLS_NAMED: usize = 8;
/// Hiding a shorter password wherever it occurs would blank out ordinary words.
const SHORTEST_HIDDEN_PASSWORD: usize = 8;

impl Window {
    /// An address as a person types it: `example.com`, `localhost:3000`, or a path from `here`.
    pub fn address(text: &str, here: Option<&str>) -> Result<String, SessionError> {
        let text = text.trim();
        let host = text.split(['/', '?', '#']).next().unwrap_or_default();
        let has_port = host.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
        let url = if text.starts_with(['/', '?', '#', '.']) {
            here.and_then(|here| Url::parse(here).ok()?.join(text).ok())
        } else if has_port || host == "localhost" {
            Url::parse(&format!("http://{text}")).ok()
        } else {
            Url::parse(text).or_else(|_| Url::parse(&format!("https://{text}"))).ok()
        };
        url.map(String::from).filter(|url| Origin::of(url).is_some()).ok_or_else(|| {
            SessionError::usage(format!(
                "{text:?} is not a web address; start it with http:// or https://"
            ))
        })
    }

    pub(super) async fn act(&mut self, input: Input, caller: &Caller) -> Outcome {
        match input {
            // Leaving must work even when the page is stuck.
            Input::Navigate { .. } | Input::Reload | Input::CloseTab { .. } => {
                self.seen = self.page.outline()?;
            }
            // The guard judges a key by what has the focus now.
            Input::Keys { .. } => self.observe().await?,
            _ => self.catch_up().await?,
        }
        let action = self.resolve(input).await?;
        let description = self.describe(&action);
        let had_focus = self.seen.controls.iter().find(|it| it.focused).map(|it| it.id);
        self.permit(&action, &description)?;
        if let Some(behind) = self.behind_dialog.take().filter(|_| self.seen.dialog.is_some()) {
            self.seen = Observation { dialog: self.seen.dialog.take(), ..behind };
        }
        let acted = match self.send(&action, caller).await {
            Ok(acted) => acted,
            Err(Denied::Fault(mut fault)) => {
                self.observe().await.ok();
                fault.message = self.page.redact(&fault.message);
                return Err(fault.into());
            }
            Err(Denied::Act(ActError::Refused(refusal))) => {
                return Err(self.explain(description, refusal).await);
            }
            Err(Denied::Act(ActError::Browser(error))) => return Err(error.into()),
            Err(Denied::Act(error)) => {
                return Err(SessionError::Browser { reason: error.to_string() });
            }
        };
        let objection = self.standing.guard().and_then(|guard| guard.review(&acted.effect).err());
        let objection = objection.map(|fault| fault.message);
        if objection.is_none() {
            self.journal.record(&self.seen, &action, &acted.effect);
        }
        if let Action::Navigate { url } = &action {
            let origin = Origin::of(url).filter(|origin| !self.named_origins.contains(origin));
            self.named_origins.extend(origin);
        }
        let before = std::mem::replace(&mut self.seen, acted.observation);
        self.behind_dialog = self.seen.dialog.is_some().then_some(before);
        self.limits.admit(&self.seen.url)?;
        let busy = self.page.is_busy().await.unwrap_or_default();
        let mut effect = acted.effect;
        if let Action::Press { .. } = action {
            let focused = self.seen.controls.iter().find(|control| control.focused);
            let moved = focused.map(|control| control.id).filter(|id| Some(*id) != had_focus);
            effect.revealed.extend(moved.filter(|id| !effect.revealed.contains(id)));
        }
        let report = self.report(description, action.target(), effect);
        Ok(Answer::Acted(Box::new(Acted { objection, busy, ..report })))
    }

    async fn send(
        &self,
        action: &Action,
        caller: &Caller,
    ) -> Result<surefoot_browser::Acted, Denied> {
        let Some(guard) = self.standing.guard() else {
            return Ok(self.page.act(&self.seen, action).await?);
        };
        if let Some(attendant) = &caller.attendant {
            guard.set_approver(attendant.clone());
        }
        guard.act(&self.page, &self.seen, action).await
    }

    fn permit(&self, action: &Action, description: &str) -> Result<(), SessionError> {
        // A click on a box lands on whatever is in its middle, which the guard has not judged.
        let is_unknown = matches!(action, Action::Click { .. } | Action::Press { .. })
            && action.target().is_some_and(|target| self.seen.control(target).is_none());
        if is_unknown && !self.limits.approval_required.is_empty() {
            let reason =
                "it is no control, so its side effects can't be judged; use a control's number";
            return Err(SessionError::Refused {
                action: description.to_owned(),
                reason: reason.to_owned(),
            });
        }
        Ok(())
    }

    async fn resolve(&mut self, input: Input) -> Result<Action, SessionError> {
        Ok(match input {
            Input::Navigate { url } => {
                Action::Navigate { url: Self::address(&url, Some(&self.seen.url))? }
            }
            Input::Back => Action::Back,
            Input::Forward => Action::Forward,
            Input::Reload => Action::Reload,
            Input::Click { target, kind } => {
                Action::Click { target: self.locate("click", &target).await?, kind }
            }
            Input::Hover { target } => {
                Action::Hover { target: self.locate("hover over", &target).await? }
            }
            Input::Type { target, text } => {
                let target = self.locate("type into", &target).await?;
                if let Text::Plain(text) = &text {
                    self.hide_if_password(target, text);
                }
                Action::Fill { target, text: self.typed(text) }
            }
            Input::Select { target, options } => self.choice(&target, &options).await?,
            Input::Keys { target, keys } => {
                Action::Press { target: self.locate_any("press keys in", target).await?, keys }
            }
            Input::Scroll { pane, direction } => {
                Action::Scroll { pane: self.locate_any("scroll", pane).await?, direction }
            }
            Input::Drag { from, to } => Action::Drag {
                from: self.locate("drag", &from).await?,
                to: self.locate("drop on", &to).await?,
            },
            Input::Upload { target, files } => {
                if files.is_empty() {
                    return Err(SessionError::usage("name a file to upload"));
                }
                if let Some(missing) = files.iter().find(|file| !file.is_file()) {
                    return Err(SessionError::usage(format!(
                        "there is no file {}",
                        missing.display()
                    )));
                }
                Action::Upload { target: self.locate("upload through", &target).await?, files }
            }
            Input::AnswerDialog { accept, text } => {
                Action::AnswerDialog { accept, text: text.map(|text| self.typed(text)) }
            }
            Input::SwitchTab { tab } => Action::SwitchTab { tab: self.tab(Some(tab))? },
            Input::CloseTab { tab } => {
                let tab = self.tab(tab)?;
                if self.seen.tabs.len() == 1 {
                    return Err(SessionError::usage(
                        "that is the session's only tab; close the session instead",
                    ));
                }
                Action::CloseTab { tab }
            }
        })
    }

    async fn locate_any(
        &mut self,
        verb: &str,
        target: Option<Target>,
    ) -> Result<Option<ControlId>, SessionError> {
        match target {
            Some(target) => self.locate(verb, &target).await.map(Some),
            None => Ok(None),
        }
    }

    async fn choice(&mut self, target: &Target, wanted: &[String]) -> Result<Action, SessionError> {
        if wanted.is_empty() {
            return Err(SessionError::usage("name the option to choose"));
        }
        let target = self.locate("choose in", target).await?;
        let control = self.seen.control(target).cloned().unwrap_or_default();
        let options = wanted.iter().map(|wanted| option_index(&control, wanted));
        let options = options.collect::<Result<_, _>>().map_err(|reason| {
            SessionError::Refused { action: format!("choose in {control}"), reason }
        })?;
        Ok(Action::Select { target, options })
    }

    fn tab(&self, number: Option<u32>) -> Result<TabId, SessionError> {
        let mut tabs = self.seen.tabs.iter();
        let tab = tabs.find(|tab| number.map_or(tab.active, |number| tab.id.0 == number));
        tab.map(|tab| tab.id).ok_or_else(|| {
            SessionError::usage("the session has no such tab; take a number from `tab list`")
        })
    }

    fn typed(&mut self, text: Text) -> Typed {
        let secret = match text {
            Text::Plain(text) => return Typed::Plain(text),
            Text::Secret(secret) => secret,
        };
        self.page.hide_secret(secret.content.expose_secret());
        self.journal.know_secret(&secret);
        let origins =
            if secret.origins.is_empty() { self.named_origins.clone() } else { secret.origins };
        Typed::Secret(Secret {
            name: secret.name,
            content: secret.content,
            totp: secret.totp,
            origins,
        })
    }

    pub(super) fn hide_if_password(&self, field: ControlId, text: &str) {
        if self.is_password(field) && text.len() >= SHORTEST_HIDDEN_PASSWORD {
            self.page.hide_secret(text);
        }
    }

    fn is_password(&self, target: ControlId) -> bool {
        self.seen
            .control(target)
            .is_some_and(|field| matches!(field.value, Some(FieldValue::Secret { .. })))
    }

    fn describe(&self, action: &Action) -> String {
        match (action, action.target().and_then(|target| self.seen.control(target))) {
            (Action::Fill { target, text: Typed::Plain(text) }, Some(field))
                if self.is_password(*target) && !text.is_empty() =>
            {
                format!("type a password into {field}")
            }
            _ => self.page.redact(&describe(&self.seen, action)),
        }
    }

    async fn explain(&mut self, action: String, refusal: Refusal) -> SessionError {
        let mut reason = refusal.to_string();
        match refusal {
            Refusal::Covered { controls, .. } if self.observe().await.is_ok() => {
                let covering = controls.iter().filter_map(|id| self.seen.control(*id));
                for control in covering.take(COVERING_CONTROLS_NAMED) {
                    reason +=
                        &format!("\n  {}", control_line(&self.seen, control, &mut self.numbers));
                }
            }
            Refusal::SecretOrigin { name, origin } => {
                reason = format!(
                    "the secret `{name}` may not be typed on {origin}; `--secret-origin` says where it may"
                );
            }
            Refusal::Gone | Refusal::Changed { .. } => reason += "; take a new number from `state`",
            _ => {}
        }
        SessionError::Refused { action, reason }
    }

    fn report(&mut self, action: String, target: Option<ControlId>, mut effect: Effect) -> Acted {
        let navigated = effect.navigated.is_some();
        let is_elsewhere = navigated || effect.scrolled;
        // The caller has just been told what became of the control that it used.
        let used = target.and_then(|target| self.seen.control(target)).filter(|_| !is_elsewhere);
        let mut fresh = std::mem::take(&mut effect.revealed);
        fresh.extend(used.filter(|it| self.numbers.is_outdated(&self.seen, it)).map(|it| it.id));
        let choice = if is_elsewhere {
            Choice::Nearby { screen_height: self.screen_height, budget: EFFECT_BUDGET }
        } else {
            Choice::These { controls: &fresh, budget: EFFECT_BUDGET }
        };
        let may_read = self.allow(ActionClass::Read).is_ok();
        let listing = if may_read && (is_elsewhere || !fresh.is_empty()) {
            listing::list(&self.seen, choice, &mut self.numbers, false)
        } else {
            Listing::default()
        };
        if is_elsewhere {
            effect.disappeared.clear();
            effect.appeared.retain(|text| !listing.tree.contains(text.as_str()));
        }
        let alerts = effect.dialogs.into_iter().filter(|dialog| dialog.kind == DialogKind::Alert);
        Acted {
            action,
            navigated,
            appeared: effect.appeared,
            disappeared: effect.disappeared,
            changed: effect.changed,
            requests: effect.requests.into_iter().map(super::read::without_body).collect(),
            alerts: alerts.map(|alert| alert.message).collect(),
            downloads: effect.downloads,
            problems: effect.problems,
            mismatch: effect.mismatch,
            objection: None,
            busy: false,
            page: State::new(&self.seen, listing),
            notes: Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_completed_as_a_browser_would() {
        for (text, url) in [
            ("example.com/a", "https://example.com/a"),
            ("localhost:3000", "http://localhost:3000/"),
            ("/b?c", "http://a.test/b?c"),
            ("http://b.test:81", "http://b.test:81/"),
        ] {
            assert_eq!(Window::address(text, Some("http://a.test/a")).unwrap(), url);
        }
        for text in ["file:///notes.txt", "javascript:alert(1)", "", "/b"] {
            assert!(Window::address(text, None).is_err(), "{text}");
        }
    }
}
