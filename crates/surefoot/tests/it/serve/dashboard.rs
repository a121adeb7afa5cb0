//! The dashboard in a real browser.

use std::time::Duration;

use serde_json::json;
use surefoot_browser::{Browser, LaunchOptions, Page, PageOptions};
use surefoot_domain::action::Action;
use surefoot_domain::scenario::Viewport;
use surefoot_testkit::{Server, Site};

use super::{PATIENCE, Served, TOKEN};
use crate::project::{Project, Ran, SAVE, SAVE_PAGE};

const MARKUP: &str = "<img src=x onerror=alert(1)>";

/// With a failed run of two Scenarios, on a page whose text and exception look like markup. Gives
/// that run's path.
async fn after_a_failed_run() -> (Server, Project, Served, String) {
    let page = format!(
        "{SAVE_PAGE}<script>onclick = () => {{ state.append(' {MARKUP}'); throw Error('{MARKUP}') }}</script>"
    );
    let server = Site::new().page("/", &page).serve().await;
    let failing = SAVE.replace("Save a note", "Publish a note").replace("Stored", "Published");
    let project = Project::on(server.url(""))
        .with("scenarios/a.yaml", SAVE)
        .with("scenarios/b.yaml", &failing);
    let served = Served::start(&project).await;
    let run = served.start_run(&json!({ "revision": MARKUP })).await;
    assert_eq!(served.ended(&run).await["status"], "failed");
    (server, project, served, run)
}

pub(super) struct Visitor {
    pub browser: Browser,
    pub page: Page,
}

impl Visitor {
    pub async fn arrive(served: &Served, width: u32) -> Self {
        let executable = std::env::var_os("SUREFOOT_BROWSER").map(Into::into);
        let browser = Browser::launch(&LaunchOptions { executable, headed: false }).await.unwrap();
        let viewport = Viewport { width, ..Viewport::default() };
        let page =
            browser.new_page(PageOptions { viewport, ..PageOptions::default() }).await.unwrap();
        let visitor = Self { browser, page };
        visitor.open(&served.link, "Overview").await;
        visitor
    }

    pub async fn act(&self, action: Action) {
        let acted = self.page.act(&self.page.observe().await.unwrap(), &action).await.unwrap();
        assert_eq!((acted.effect.problems, acted.effect.dialogs), (vec![], vec![]), "{action:?}");
    }

    pub async fn open(&self, url: &str, text: &str) {
        self.act(Action::Navigate { url: url.to_owned() }).await;
        self.sees(text).await;
    }

    pub async fn sees(&self, text: &str) {
        self.until(&format!("document.querySelector('main').innerText.includes({})", json!(text)))
            .await;
    }

    pub async fn until(&self, condition: &str) {
        let deadline = tokio::time::Instant::now() + PATIENCE;
        while self.page.evaluate(condition).await.unwrap() != true {
            let is_late = tokio::time::Instant::now() > deadline;
            assert!(
                !is_late,
                "{condition} on {:?}",
                self.page.evaluate("document.body.innerText").await
            );
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }

    pub async fn press(&self, keys: &str) {
        self.act(Action::Press { target: None, keys: keys.to_owned() }).await;
    }

    pub async fn tab_to(&self, name: &str) {
        let focused = "document.activeElement.ariaLabel ?? document.activeElement.innerText";
        for _ in 0..60 {
            self.press("Tab").await;
            if self
                .page
                .evaluate(focused)
                .await
                .unwrap()
                .as_str()
                .is_some_and(|text| text.starts_with(name))
            {
                return;
            }
        }
        panic!("Tab never reaches {name:?}");
    }
}

#[tokio::test]
async fn it_passes_surefoots_own_scenarios() {
    let (server, _project, served, _) = after_a_failed_run().await;
    let tester = Project::on(served.url.clone());
    for name in ["explain-a-failure", "dismiss-a-finding", "start-a-run"] {
        let file = format!("{}/tests/it/serve/scenarios/{name}.yaml", env!("CARGO_MANIFEST_DIR"));
        Ran::of(tester.command(&["run", &file]).env("SUREFOOT_TOKEN", TOKEN)).await.exited(0);
    }
    served.until("/runs", |list| list["runs"][0]["status"] == "passed").await;
    assert_eq!(server.hits().len(), 3);
}

#[tokio::test]
async fn every_page_fits_a_phone_and_shows_markup_as_text() {
    let (_server, _project, served, run) = after_a_failed_run().await;
    let visitor = Visitor::arrive(&served, 360).await;
    visitor.until("location.search === ''").await;
    for (path, text) in [
        ("/", MARKUP),
        ("/scenarios", "Publish a note"),
        ("/scenarios/history?path=scenarios/b.yaml", MARKUP),
        ("/runs", MARKUP),
        (&run, MARKUP),
        (&format!("{run}/1"), MARKUP),
        ("/approvals", "Nothing is waiting"),
        ("/findings", MARKUP),
        ("/trends", "50%"),
        ("/nowhere", "Not found"),
    ] {
        visitor.open(&format!("{}{path}", served.url), text).await;
        visitor.until("document.documentElement.scrollWidth <= innerWidth && !document.querySelector('img[src=x]')").await;
    }
    visitor.browser.close().await;
}

#[tokio::test]
async fn a_failure_is_looked_into_by_keyboard_alone() {
    let (_server, _project, served, _) = after_a_failed_run().await;
    let visitor = Visitor::arrive(&served, 1280).await;
    for (link, text) in [
        ("Runs", "Today"),
        ("2 Scenarios", "Worst first"),
        ("Publish a note", "The check does not hold"),
    ] {
        visitor.tab_to(link).await;
        visitor.press("Enter").await;
        visitor.sees(text).await;
    }
    visitor.tab_to("Text \"Published\"").await;
    visitor.press("ArrowUp").await;
    visitor.sees("Why this control").await;
    visitor
        .until("document.querySelector('.picture:has(.target) img').naturalWidth === 1280")
        .await;
    visitor.tab_to("Details").await;
    visitor.press("ArrowRight").await;
    visitor
        .until("document.querySelector('[role=tabpanel]').innerText.includes('/hit/save')")
        .await;
    visitor.browser.close().await;
}
