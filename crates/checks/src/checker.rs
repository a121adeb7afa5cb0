//! Takes one check from its template to its report.

use parking_lot::Mutex;
use surefoot_browser::{BrowserError, Page};
use surefoot_domain::action::ActionId;
use surefoot_domain::check::{Check, CheckKind, Pattern};
use surefoot_domain::report::CheckReport;
use surefoot_domain::request::{Request, RequestKind};
use surefoot_domain::scenario::{Scenario, Step, StepKind};
use surefoot_domain::values::Values;
use url::Url;

use crate::finding::{Finding, Miss};
use crate::site::Site;
use crate::unchanged::Sightings;
use crate::wait::{Patience, finish_writes};
use crate::{after, download, exhibit, field, http, page, request, soundness};

pub struct Checker {
    site: Site,
    /// Every check of the Scenario, with the step that it belongs to.
    checks: Vec<(Check, Option<Step>)>,
    sightings: Sightings,
    patience: Patience,
    first_download: usize,
    /// The navigations that `after` made.
    own_actions: Mutex<Vec<ActionId>>,
}

impl Checker {
    /// Paths in checks are relative to `start`.
    pub fn new(scenario: &Scenario, start: Url) -> Self {
        let mut checks: Vec<_> = scenario.outcomes.iter().map(|c| (c.clone(), None)).collect();
        for step in scenario.all_steps() {
            if let StepKind::Do { expect, .. } = &step.kind {
                checks.extend(expect.iter().map(|check| (check.clone(), Some(step.clone()))));
            }
        }
        Self {
            site: Site::new(start, &scenario.policy),
            checks,
            sightings: Sightings::default(),
            patience: Patience::default(),
            first_download: 0,
            own_actions: Mutex::default(),
        }
    }

    /// What has been downloaded so far is no evidence of what the route does.
    pub fn begin_route(&mut self, page: &Page) {
        self.first_download = page.downloads().len();
    }

    /// Remembers how each `unchanged` scope reads, if this is the first sight of it.
    pub async fn note(&mut self, page: &Page, values: &Values) -> Result<(), BrowserError> {
        for check in self.resolved(values, |kind| matches!(kind, CheckKind::Unchanged(_))) {
            if let CheckKind::Unchanged(scope) = check.kind
                && let Err(Miss::Broken(error)) = self.sightings.note(page, scope).await
            {
                return Err(error);
            }
        }
        Ok(())
    }

    /// Waits a bounded time for the page to agree. Requests before `first_request` don't count.
    pub async fn verify(
        &self,
        page: &Page,
        check: &Check,
        values: &Values,
        first_request: usize,
    ) -> Result<CheckReport, BrowserError> {
        if check.is_judged() {
            let observed = "there is no model to judge it".to_owned();
            return Ok(CheckReport { observed, ..not_checked(check) });
        }
        self.report(page, check, values, first_request).await
    }

    /// For a `judge` check: a report that has not passed, and the text to judge unless the report
    /// says why there is none.
    pub async fn exhibit(
        &self,
        page: &Page,
        check: &Check,
        values: &Values,
    ) -> Result<(CheckReport, Option<String>), BrowserError> {
        let mut report = self.report(page, check, values, 0).await?;
        let is_shown = std::mem::take(&mut report.passed);
        let text = is_shown.then(|| std::mem::take(&mut report.observed));
        Ok((report, text))
    }

    async fn report(
        &self,
        page: &Page,
        check: &Check,
        values: &Values,
        first_request: usize,
    ) -> Result<CheckReport, BrowserError> {
        let (check, finding) = match check.resolve(values) {
            Ok(check) => {
                let finding = self.examine(page, &check, values, first_request).await;
                (check, finding)
            }
            Err(error) => (check.clone(), Err(Miss::Final(error.to_string()))),
        };
        let (passed, observed) = match finding {
            Ok(observed) => (true, observed),
            Err(Miss::Differs(seen) | Miss::Unsettled(seen) | Miss::Final(seen)) => (false, seen),
            Err(Miss::Broken(error)) => return Err(error),
        };
        let CheckReport { name, expected, location, .. } = not_checked(&check);
        let [name, expected, observed] = [name, expected, observed].map(|text| page.redact(&text));
        Ok(CheckReport { name, passed, expected, observed, location, picture: None })
    }

    /// Whether the page shows `text` now, by the rules of the `text` check.
    pub async fn is_visible(&self, page: &Page, text: &str) -> Result<bool, BrowserError> {
        let pattern = Pattern::Contains(text.to_owned());
        match page::text(page, &pattern, None).await {
            Err(Miss::Broken(error)) => Err(error),
            // The question of a dialog is all that a person sees while it is open.
            Err(Miss::Final(_)) => Ok(page.observe().await?.dialog.is_some_and(|dialog| {
                surefoot_domain::text::contains_whole(&dialog.message, text)
            })),
            finding => Ok(finding.is_ok()),
        }
    }

    async fn examine(&self, page: &Page, check: &Check, values: &Values, first: usize) -> Finding {
        let asks_server = matches!(check.kind, CheckKind::Request(_) | CheckKind::Http(_));
        if asks_server || check.after.is_some() {
            finish_writes(page).await?;
        }
        if let Some(after) = &check.after {
            let before = page.last_action();
            let moved = after::perform(page, after, &self.site).await;
            self.own_actions.lock().extend((before.0 + 1..=page.last_action().0).map(ActionId));
            moved?;
        }
        let expected = self.resolved(values, |kind| matches!(kind, CheckKind::Request(_)));
        let look = || async {
            let observed = self.look(page, check, first).await?;
            if !check.is_positive() {
                soundness::loaded(page, &self.site, &expected).await?;
            }
            Ok(observed)
        };
        let hold = || self.patience.until_it_holds(page, &check.kind, look);
        let observed = hold().await?;
        match check.kind {
            CheckKind::NoText(_) | CheckKind::Count { equals: 0, .. } => {
                soundness::holds_to_the_end(page, check.scope.as_ref(), hold).await?;
            }
            _ => {}
        }
        Ok(observed)
    }

    async fn look(&self, page: &Page, check: &Check, first_request: usize) -> Finding {
        let within = check.scope.as_ref();
        match &check.kind {
            CheckKind::Text(pattern) => page::text(page, pattern, within).await,
            CheckKind::NoText(pattern) => page::no_text(page, pattern, within).await,
            CheckKind::Url(pattern) => page::url(page, pattern).await,
            CheckKind::Title(pattern) => page::title(page, pattern).await,
            CheckKind::Count { of, equals } => page::count(page, of, within, *equals).await,
            CheckKind::Field { label, equals } => field::look(page, label, within, equals).await,
            CheckKind::Request(pattern) => {
                let mut log = page.requests();
                log.retain(|sent| sent.index >= first_request);
                log.retain(|sent| check.after.is_some() || !self.is_own(sent));
                request::look(&request::masked(pattern, page), &log)
            }
            CheckKind::Download { name, contains } => {
                let downloads = page.downloads();
                let fresh = downloads.get(self.first_download..).unwrap_or_default();
                download::look(page, fresh, name.as_deref(), contains.as_deref()).await
            }
            CheckKind::Http(probe) => http::look(page, probe, &self.site).await,
            CheckKind::Unchanged(scope) => self.sightings.look(page, scope, first_request).await,
            CheckKind::Judge(_) => exhibit::text(page, within).await,
        }
    }

    /// A page that an earlier check opened says nothing about the route.
    fn is_own(&self, request: &Request) -> bool {
        request.kind == RequestKind::Page
            && !request.may_write()
            && request.cause.is_some_and(|cause| self.own_actions.lock().contains(&cause))
    }

    /// The Scenario's checks of one kind, as far as their values are known yet.
    fn resolved(&self, values: &Values, wanted: fn(&CheckKind) -> bool) -> Vec<Check> {
        let resolve = |(check, step): &(Check, Option<Step>)| match step {
            Some(step) => check.resolve(&values.bound(&step.bindings).ok()?).ok(),
            None => check.resolve(values).ok(),
        };
        self.checks.iter().filter(|(check, _)| wanted(&check.kind)).filter_map(resolve).collect()
    }
}

/// The report of a check that the run never reached.
pub fn not_checked(check: &Check) -> CheckReport {
    let expected = check.to_string();
    CheckReport {
        name: check.name.clone().unwrap_or_else(|| expected.clone()),
        passed: false,
        expected,
        observed: CheckReport::NOT_CHECKED.to_owned(),
        picture: None,
        location: check.location.clone(),
    }
}
