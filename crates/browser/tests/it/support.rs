//! What most tests begin with.

use surefoot_browser::{Acted, Browser, LaunchOptions, Page, PageOptions};
use surefoot_domain::action::{Action, ClickKind};
use surefoot_domain::observation::{Control, Observation};
use surefoot_testkit::{Server, Site};

pub async fn launch() -> Browser {
    Browser::launch(&LaunchOptions::default()).await.expect("Chromium starts")
}

/// Serves the site, and opens its `/` in a browser that lives as long as the page.
pub async fn open(site: Site) -> (Page, Server) {
    open_with(site, PageOptions::default()).await
}

pub async fn open_with(site: Site, options: PageOptions) -> (Page, Server) {
    let server = site.serve().await;
    let page = launch().await.new_page(options).await.expect("a new page");
    visit(&page, &server.url("/")).await;
    (page, server)
}

pub async fn visit(page: &Page, url: &str) -> Acted {
    let navigate = Action::Navigate { url: url.to_owned() };
    page.act(&Observation::default(), &navigate).await.expect("the page opens")
}

/// The first control with that label.
pub fn control<'a>(seen: &'a Observation, label: &str) -> &'a Control {
    let found = seen.controls.iter().find(|control| control.label() == label);
    found.unwrap_or_else(|| panic!("no control {label:?} in {seen:#?}"))
}

pub async fn click(page: &Page, label: &str) -> Acted {
    let seen = page.observe().await.expect("an observation");
    let click = Action::Click { target: control(&seen, label).id, kind: ClickKind::Single };
    page.act(&seen, &click).await.expect("the click is sent")
}

#[track_caller]
pub fn assert_shows(seen: &Observation, text: &str) {
    let lines: Vec<_> = seen.texts.iter().map(|line| line.text.as_str()).collect();
    assert!(lines.iter().any(|line| line.contains(text)), "no {text:?} in {lines:?}");
}

/// For what no action waits for. Gives up after a minute.
pub async fn eventually(mut holds: impl AsyncFnMut() -> bool) {
    for _ in 0..3000 {
        if holds().await {
            return;
        }
        tokio::time::sleep(std::time::Duration::from_millis(20)).await;
    }
    panic!("it never came about");
}

pub async fn await_text(page: &Page, text: &str) {
    let shows = |seen: Observation| seen.texts.iter().any(|line| line.text.contains(text));
    eventually(async || page.observe().await.is_ok_and(shows)).await;
}
