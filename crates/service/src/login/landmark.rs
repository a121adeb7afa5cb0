//! The page on which a login ended, by which a later context is seen to be signed in or not.

use serde::{Deserialize, Serialize};
use surefoot_agent::Guard;
use surefoot_browser::{ActError, Page};
use surefoot_checks::Checker;
use surefoot_domain::action::Action;
use surefoot_domain::check::{Check, CheckKind};
use surefoot_domain::observation::Observation;
use surefoot_domain::policy::Origin;
use surefoot_domain::scenario::Scenario;

use super::NotSignedIn;
use crate::job::Outset;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Landmark {
    url: String,
    look: Look,
    /// The indices of the login's outcomes that still held when the page was opened again.
    /// A greeting that is shown once is not among them.
    lasting: Vec<usize>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Look {
    /// Without its query, and the query of its fragment.
    address: String,
    status: Option<u16>,
    asks_for_password: bool,
}

impl Landmark {
    /// Of the page that `login` has just passed on.
    pub async fn of(page: &Page, login: &Scenario, outset: &Outset) -> Result<Self, NotSignedIn> {
        let ended_at = page.outline()?.url;
        // Going to the address that is shown would only scroll, if it has a fragment.
        let seen = go(page, &Action::Reload, &ended_at).await?;
        let checker = Checker::new(login, outset.start.clone());
        let mut lasting = Vec::new();
        for (index, outcome) in login.outcomes.iter().enumerate() {
            let Some(check) = of_the_page(outcome) else { continue };
            if checker.verify(page, &check, &outset.values, 0).await?.passed {
                lasting.push(index);
            }
        }
        Ok(Self { look: Look::of(&seen), url: seen.url, lasting })
    }

    /// Not so for a sign-in form that answers in place, and is only a form when opened again.
    pub fn is_telling(&self) -> bool {
        !self.lasting.is_empty() || !self.look.asks_for_password
    }

    /// Opens it on `page`, and says what shows that the page is not signed in.
    pub async fn doubt(
        &self,
        page: &Page,
        login: &Scenario,
        outset: &Outset,
    ) -> Result<Option<String>, NotSignedIn> {
        Guard::install(page, &login.policy, Origin::of(outset.start.as_str()));
        let seen = go(page, &Action::Navigate { url: self.url.clone() }, &self.url).await?;
        if let Some(difference) = self.look.difference(&Look::of(&seen)) {
            return Ok(Some(difference));
        }
        let checker = Checker::new(login, outset.start.clone());
        let lasting = self.lasting.iter().filter_map(|index| login.outcomes.get(*index));
        for check in lasting.filter_map(of_the_page).collect::<Vec<_>>() {
            let found = checker.verify(page, &check, &outset.values, 0).await?;
            if !found.passed {
                return Ok(Some(format!(
                    "expected {}; observed {}",
                    found.expected, found.observed
                )));
            }
        }
        Ok(None)
    }
}

impl Look {
    fn of(seen: &Observation) -> Self {
        let mut types = seen.controls.iter().map(|control| control.input_type.as_deref());
        let parts = seen.url.split('#').map(|part| part.split('?').next().unwrap_or_default());
        Self {
            address: parts.collect::<Vec<_>>().join("#"),
            status: seen.status,
            asks_for_password: types.any(|kind| kind == Some("password")),
        }
    }

    fn difference(&self, now: &Self) -> Option<String> {
        let is_refusal = |look: &Self| look.status.is_none_or(|status| status >= 400);
        if now.asks_for_password && !self.asks_for_password {
            Some(format!("{} asks for a password", now.address))
        } else if now.address != self.address {
            Some(format!("{} leads to {}", self.address, now.address))
        } else if is_refusal(now) && !is_refusal(self) {
            Some(format!("{} is refused", self.address))
        } else {
            None
        }
    }
}

/// The outcome as a check of what is shown now, unless it is about the act of signing in.
fn of_the_page(outcome: &Check) -> Option<Check> {
    use CheckKind::{Count, Field, Http, NoText, Text, Title, Url};
    let is_of_page = matches!(
        outcome.kind,
        Text(_) | NoText(_) | Url(_) | Title(_) | Field { .. } | Count { .. } | Http(_)
    );
    is_of_page.then(|| Check { after: None, ..outcome.clone() })
}

async fn go(page: &Page, action: &Action, url: &str) -> Result<Observation, NotSignedIn> {
    match page.act(&Observation::default(), action).await {
        Ok(acted) => Ok(acted.observation),
        Err(ActError::Unreachable { error, .. }) => Err(NotSignedIn::error(format!(
            "{url} is unreachable ({error}); check that the app is running there"
        ))),
        Err(other) => Err(NotSignedIn::error(other)),
    }
}
