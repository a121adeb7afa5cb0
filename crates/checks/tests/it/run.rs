//! A page and a checker, driven by clicks on exact names.

use surefoot_browser::{Browser, LaunchOptions, Page, PageOptions};
use surefoot_checks::Checker;
use surefoot_domain::action::{Action, ClickKind, Typed};
use surefoot_domain::observation::{ControlId, Observation};
use surefoot_domain::report::CheckReport;
use surefoot_domain::scenario::{Scenario, parse_check};
use surefoot_domain::values::Values;
use surefoot_testkit::{Server, Site};

pub struct Run {
    pub server: Server,
    pub page: Page,
    pub checker: Checker,
    pub values: Values,
    pub first_request: usize,
    _browser: Browser,
}

impl Run {
    pub async fn on(body: &str) -> Self {
        Self::start(Site::new().page("/", body), &[]).await
    }

    /// Opens `/`. The checker learns of `outcomes` beforehand, as it does of a Scenario's.
    pub async fn start(site: Site, outcomes: &[&str]) -> Self {
        let server = site.serve().await;
        let browser = Browser::launch(&LaunchOptions::default()).await.unwrap();
        let page = browser.new_page(PageOptions::default()).await.unwrap();
        let outcomes = outcomes.iter().map(|check| parse_check(check).unwrap()).collect();
        let scenario = Scenario { outcomes, ..Scenario::default() };
        let checker = Checker::new(&scenario, server.url("/").parse().unwrap());
        let values = Values::default();
        let mut run = Self { server, page, checker, values, first_request: 0, _browser: browser };
        run.open("/").await;
        run
    }

    pub async fn open(&mut self, path: &str) {
        let action = Action::Navigate { url: self.server.url(path) };
        self.act(&Observation::default(), &action).await;
    }

    pub async fn click(&mut self, name: &str) {
        let (seen, target) = self.find(name).await;
        self.act(&seen, &Action::Click { target, kind: ClickKind::Single }).await;
    }

    pub async fn fill(&mut self, name: &str, text: &str) {
        let (seen, target) = self.find(name).await;
        self.act(&seen, &Action::Fill { target, text: Typed::Plain(text.to_owned()) }).await;
    }

    #[track_caller]
    pub fn holds(&self, check: &str) -> impl Future<Output = ()> {
        let caller = std::panic::Location::caller();
        async move {
            let report = self.verify(check).await;
            assert!(report.passed, "{caller}: `{check}` failed: {}", report.observed);
        }
    }

    /// The check fails, and what it observed contains `observed`.
    #[track_caller]
    pub fn fails(&self, check: &str, observed: &str) -> impl Future<Output = ()> {
        let caller = std::panic::Location::caller();
        async move {
            let report = self.verify(check).await;
            assert!(!report.passed, "{caller}: `{check}` held: {}", report.observed);
            assert!(report.observed.contains(observed), "{caller}: `{check}`: {}", report.observed);
        }
    }

    pub async fn verify(&self, check: &str) -> CheckReport {
        let check = parse_check(check).unwrap();
        self.checker.verify(&self.page, &check, &self.values, self.first_request).await.unwrap()
    }

    async fn find(&self, name: &str) -> (Observation, ControlId) {
        let seen = self.page.observe().await.unwrap();
        let id = seen.controls.iter().find(|control| control.name == name).unwrap().id;
        (seen, id)
    }

    async fn act(&mut self, seen: &Observation, action: &Action) {
        self.page.act(seen, action).await.unwrap();
        self.checker.note(&self.page, &self.values).await.unwrap();
    }
}
