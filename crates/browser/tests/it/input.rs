//! Real input, judged by what reaches the server.

mod choice;
mod click;
mod cover;
mod drag;
mod fill;
mod frames;
mod keys;
mod scroll;
mod secret;
mod upload;

use std::time::Duration;

use surefoot_browser::{ActError, Page, PageOptions};
use surefoot_domain::action::{Action, ClickKind, Refusal, Typed};
use surefoot_domain::effect::{Effect, Mismatch};
use surefoot_domain::observation::{ControlId, Observation};
use surefoot_testkit::{Server, Site};

use crate::support::open_with;

/// A page under test, with what was last seen of it.
struct Visit {
    server: Server,
    page: Page,
    seen: Observation,
}

impl Visit {
    async fn to(body: &str) -> Self {
        Self::site(Site::new().page("/", body), PageOptions::default()).await
    }

    async fn site(site: Site, options: PageOptions) -> Self {
        let (page, server) = open_with(site, options).await;
        let seen = page.observe().await.expect("an observation");
        Self { server, page, seen }
    }

    /// The last control with this label, or else the last line of text that reads so.
    fn id(&self, label: &str) -> ControlId {
        let control = self.seen.controls.iter().rfind(|control| control.label() == label);
        let line = self.seen.texts.iter().rfind(|line| line.text == label);
        let id = control.map(|control| control.id).or(line.map(|line| line.handle));
        let labels: Vec<_> = self.seen.controls.iter().map(|control| control.label()).collect();
        id.unwrap_or_else(|| panic!("no {label:?} among {labels:?}"))
    }

    fn container(&self, label: &str) -> ControlId {
        let container = self.seen.containers.iter().find(|container| container.label == label);
        container.unwrap_or_else(|| panic!("no {label:?} in {:?}", self.seen.containers)).handle
    }

    async fn act(&mut self, action: Action) -> Effect {
        let acted = self.page.act(&self.seen, &action).await;
        let acted = acted.unwrap_or_else(|error| panic!("{action:?}: {error:?}"));
        self.seen = acted.observation;
        acted.effect
    }

    async fn refusal(&self, action: Action) -> Refusal {
        match self.page.act(&self.seen, &action).await {
            Err(ActError::Refused(refusal)) => refusal,
            other => panic!("{action:?} was not refused: {other:?}"),
        }
    }

    fn clicking(&self, label: &str) -> Action {
        Action::Click { target: self.id(label), kind: ClickKind::Single }
    }

    fn filling(&self, label: &str, text: &str) -> Action {
        Action::Fill { target: self.id(label), text: Typed::Plain(text.into()) }
    }

    async fn click(&mut self, label: &str) {
        assert_eq!(self.act(self.clicking(label)).await.mismatch, None, "{label}");
    }

    async fn fill(&mut self, label: &str, text: &str) {
        assert_eq!(self.act(self.filling(label, text)).await.mismatch, None, "{label}");
    }

    /// Each call of `hit`, as `name` or `name=body`, once the page has nothing left to send.
    async fn hits(&self) -> Vec<String> {
        self.page.commit_field().await.expect("the field is left");
        self.page.drain(Duration::from_secs(20)).await.expect("the page settles");
        let hits = self.server.log().into_iter().filter_map(|hit| {
            let name = hit.path.strip_prefix("/hit/")?;
            Some(if hit.body.is_empty() { name.into() } else { format!("{name}={}", hit.body) })
        });
        hits.collect()
    }

    async fn expect_hits(self, expected: &[&str]) {
        assert_eq!(self.hits().await, expected);
    }
}

fn mismatch(expected: &str, observed: &str) -> Option<Mismatch> {
    Some(Mismatch { expected: expected.into(), observed: observed.into() })
}
