//! A fence hears of each input and each write first, and what it forbids never happens.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use surefoot_browser::{ActError, BrowserError, Diversion, Fence};
use surefoot_domain::action::{Action, ClickKind};
use surefoot_domain::observation::Observation;
use surefoot_domain::request::{Request, RequestOutcome};
use surefoot_testkit::Site;

use crate::support::{click, control, eventually, open};

#[derive(Default)]
struct Clerk {
    heard: Mutex<Vec<String>>,
    forbids_inputs: AtomicBool,
    forbids_writes: AtomicBool,
}

#[async_trait]
impl Fence for Clerk {
    async fn before_input(&self, _: Option<(&Observation, &Action)>) -> Result<(), String> {
        self.heard.lock().push("input".into());
        if self.forbids_inputs.load(Ordering::SeqCst) { Err("not yours".into()) } else { Ok(()) }
    }

    async fn at_rest(&self) {
        self.heard.lock().push("rest".into());
    }

    async fn admits(&self, write: &Request) -> bool {
        tokio::time::sleep(Duration::from_millis(100)).await;
        self.heard.lock().push(write.path());
        !self.forbids_writes.load(Ordering::SeqCst)
    }
}

const PAGE: &str = r#"<button onclick="hit('save'); fetch('/read')">Save</button>
<button onclick="setTimeout(() => hit('late'), 2500)">Later</button>
<button onclick="this.textContent = 'Pressed'">Mark</button>
<form method=post action=/form><button>Send</button></form>"#;

#[tokio::test]
async fn a_page_is_at_rest_only_once_its_writes_are_known() {
    let (page, server) = open(Site::new().page("/", PAGE)).await;
    let clerk = Arc::new(Clerk::default());
    page.set_fence(clerk.clone());
    click(&page, "Save").await;
    assert_eq!(clerk.heard.lock().drain(..).collect::<Vec<_>>(), ["input", "/hit/save", "rest"]);
    assert_eq!((server.hits().len(), server.requests_to("/read").len()), (1, 1));

    click(&page, "Later").await;
    eventually(async || server.hits().len() == 2).await;
    assert_eq!(clerk.heard.lock()[..2], ["input", "/hit/late"]);
}

#[tokio::test]
async fn what_a_fence_forbids_is_not_sent() {
    let (page, server) = open(Site::new().page("/", PAGE)).await;
    let clerk = Arc::new(Clerk { forbids_writes: true.into(), ..Clerk::default() });
    page.set_fence(clerk.clone());
    for label in ["Save", "Send"] {
        assert_eq!(click(&page, label).await.effect.requests[0].outcome, RequestOutcome::Stopped);
    }
    assert_eq!(server.writes(), [""; 0]);

    clerk.forbids_inputs.store(true, Ordering::SeqCst);
    let seen = page.observe().await.unwrap();
    let mark = Action::Click { target: control(&seen, "Mark").id, kind: ClickKind::Single };
    let refused = page.act(&seen, &mark).await;
    assert!(matches!(refused, Err(ActError::Browser(BrowserError::Fenced { .. }))));
    control(&page.observe().await.unwrap(), "Mark");
}

#[tokio::test]
async fn a_write_whose_answer_is_watched_needs_the_fences_leave_too() {
    let (page, server) = open(Site::new().page("/", PAGE)).await;
    let clerk = Arc::new(Clerk { forbids_writes: true.into(), ..Clerk::default() });
    page.set_fence(clerk.clone());
    page.set_diverter(Arc::new(|_| Diversion::Watch));
    click(&page, "Save").await;
    assert_eq!(server.writes(), [""; 0]);

    clerk.forbids_writes.store(false, Ordering::SeqCst);
    let write = click(&page, "Save").await.effect.requests.remove(0);
    assert!(server.hits() == ["save"] && page.reply_to(&write).is_some());
}
