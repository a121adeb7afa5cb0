//! Named logins: a Scenario that signs in, run once, whose browser state other Scenarios begin with.

mod landmark;
mod prepare;
mod shelf;

use std::sync::{Arc, OnceLock};

use secrecy::ExposeSecret;
use surefoot_agent::Attempt;
use surefoot_browser::{Browser, BrowserError, Page, PageOptions};
use surefoot_deciders::Deciders;
use surefoot_domain::report::{ScenarioReport, Status, StepReport};
use surefoot_domain::scenario::Scenario;
use tokio_util::sync::CancellationToken;

use self::landmark::Landmark;
pub use self::prepare::Logins;
use self::shelf::{Shelf, Stored};
use crate::ServiceError;
use crate::approvals::Attendant;
use crate::job::{Job, Outset, short_id};
use crate::run::attempt_of;

/// A shorter cookie is a preference, and hiding it would blank out ordinary words.
const SHORTEST_TOKEN: usize = 16;

/// Who is asked when a login needs a person, as for a code from their phone.
pub type Helper<'a> = Option<&'a Arc<Attendant>>;

#[derive(Debug)]
pub struct Login {
    name: String,
    job: Job,
    outset: Outset,
    deciders: Deciders,
    shelf: Shelf,
    /// Marks what this run has stored.
    run: String,
    /// A wrong password is tried once in a run, so as not to lock the account.
    refusal: OnceLock<NotSignedIn>,
}

/// Why there is no signed-in page.
#[derive(Debug, Clone)]
pub struct NotSignedIn {
    pub status: Status,
    pub reason: String,
    /// Those of the login, as far as it came.
    pub steps: Vec<StepReport>,
}

impl Login {
    pub(crate) fn scenario(&self) -> &Scenario {
        &self.job.scenario
    }
    /// A fresh context that has just been seen to be signed in. It signs in anew at most once.
    pub async fn open(
        &self,
        browser: &Browser,
        options: PageOptions,
        helper: Helper<'_>,
    ) -> Result<Page, NotSignedIn> {
        let mut expired = None;
        loop {
            let (stored, is_new) = self.current(browser, expired.as_deref(), helper).await?;
            let page = browser.new_page(options.clone()).await?;
            self.hide_secrets(&page);
            page.restore_storage(&stored.state).await?;
            let doubt = stored.landmark.doubt(&page, &self.job.scenario, &self.outset).await?;
            let Some(doubt) = doubt else {
                hide_tokens(&page).await?;
                return Ok(page);
            };
            page.close().await;
            if is_new {
                return Err(self.refuse(self.does_not_carry_over(&doubt)));
            } else if expired.replace(stored.id).is_some() {
                return Err(self.does_not_carry_over(&doubt));
            }
        }
    }

    /// What is stored, unless that is missing or `expired`; and whether it was made just now.
    async fn current(
        &self,
        browser: &Browser,
        expired: Option<&str>,
        helper: Helper<'_>,
    ) -> Result<(Stored, bool), NotSignedIn> {
        let _turn = self.shelf.lock().await?;
        if let Some(refusal) = self.refusal.get() {
            return Err(refusal.clone());
        }
        // With no way to see that it has expired, another run's state is not worth trying.
        let is_usable = |stored: &Stored| {
            Some(&*stored.id) != expired && (stored.landmark.is_telling() || stored.run == self.run)
        };
        if let Some(stored) = self.shelf.read().filter(is_usable) {
            return Ok((stored, false));
        }
        let page = browser.new_page(self.job.page_options()).await?;
        let signed_in = self.sign_in(&page, helper).await;
        page.close().await;
        let stored = signed_in?;
        self.shelf.write(&stored)?;
        Ok((stored, true))
    }

    async fn sign_in(&self, page: &Page, helper: Helper<'_>) -> Result<Stored, NotSignedIn> {
        let scenario = &self.job.scenario;
        let Outset { start, values } = self.outset.clone();
        let cancel = CancellationToken::new();
        let attempt =
            attempt_of(scenario, values, Some(start), page, &self.deciders, &|_| {}, cancel);
        let approver = helper.map(|helper| helper.clone() as _);
        let report = Attempt { approver, ..attempt }.run().await;
        if report.status != Status::Passed {
            let reason = format!("the login {:?} did not pass: {}", self.name, report.reason);
            let steps = [report.setup, report.steps].concat();
            return Err(match report.status {
                Status::Error => NotSignedIn { status: Status::Error, reason, steps },
                _ => self.refuse(NotSignedIn { status: Status::Blocked, reason, steps }),
            });
        }
        let landmark = Landmark::of(page, scenario, &self.outset).await?;
        // Last, since reopening a page may have renewed the token.
        let state = page.storage_state().await?;
        Ok(Stored { id: short_id(), run: self.run.clone(), landmark, state })
    }

    /// The app may echo the password on any later page.
    fn hide_secrets(&self, page: &Page) {
        for secret in self.outset.values.secrets() {
            page.hide_secret(secret.content.expose_secret());
        }
    }

    fn refuse(&self, refusal: NotSignedIn) -> NotSignedIn {
        self.refusal.get_or_init(|| refusal).clone()
    }

    fn does_not_carry_over(&self, doubt: &str) -> NotSignedIn {
        let reason = format!(
            "the login {:?} passed, but does not hold in a fresh context ({doubt}); \
             sign in under `setup` instead",
            self.name
        );
        NotSignedIn { status: Status::Blocked, reason, steps: Vec::new() }
    }
}

async fn hide_tokens(page: &Page) -> Result<(), BrowserError> {
    let cookies = page.cookies().await?;
    let tokens = cookies.iter().filter(|it| it.http_only && it.value.len() >= SHORTEST_TOKEN);
    tokens.for_each(|token| page.hide_secret(&token.value));
    Ok(())
}

impl NotSignedIn {
    pub(crate) fn error(reason: impl ToString) -> Self {
        Self { status: Status::Error, reason: reason.to_string(), steps: Vec::new() }
    }

    /// The report of a Scenario that could not begin for this reason.
    pub fn report(self, scenario: &Scenario) -> ScenarioReport {
        let Self { status, reason, steps } = self;
        ScenarioReport { status, setup: steps, ..ScenarioReport::unstarted(scenario, reason) }
    }
}

impl From<BrowserError> for NotSignedIn {
    fn from(error: BrowserError) -> Self {
        Self::error(error)
    }
}

impl From<ServiceError> for NotSignedIn {
    fn from(error: ServiceError) -> Self {
        Self::error(error)
    }
}
