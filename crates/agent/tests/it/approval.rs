//! What needs approval stays in the browser until it has it, whatever its control is called.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use surefoot_agent::{Approver, Denied, Guard, Need};
use surefoot_browser::{Browser, LaunchOptions, Page, PageOptions};
use surefoot_domain::action::{Action, ClickKind};
use surefoot_domain::observation::Observation;
use surefoot_domain::policy::{EffectClass, Origin, Policy};
use surefoot_domain::report::{Fault, FaultKind};
use surefoot_testkit::{Server, Site};

use crate::harness::NOTHING;

/// Notes what it was asked, and how many writes the server had by then.
struct Person {
    approves: bool,
    server: Arc<Server>,
    asked: Mutex<Vec<(EffectClass, usize)>>,
}

#[async_trait]
impl Approver for Person {
    async fn decide(&self, page: &Page, _: &Observation, need: &Need) -> Result<(), Fault> {
        page.observe().await.unwrap();
        self.asked.lock().push((need.classes[0], self.server.writes().len()));
        if self.approves { Ok(()) } else { Err(Fault::new(FaultKind::Policy, "rejected")) }
    }

    async fn request_human(&self, _: &Page, reason: &str) -> Result<(), Fault> {
        panic!("no help was to be asked for: {reason}")
    }
}

struct Case {
    page: Page,
    guard: Guard,
    person: Arc<Person>,
}

impl Case {
    async fn open(browser: &Browser, html: &str, policy: &Policy, approves: bool) -> Self {
        let server = Arc::new(Site::new().page("/", html).serve().await);
        let page = browser.new_page(PageOptions::default()).await.unwrap();
        let url = server.url("/");
        let guard = Guard::install(&page, policy, Origin::of(&url));
        let person = Arc::new(Person { approves, server, asked: Mutex::default() });
        guard.set_approver(person.clone());
        guard.act(&page, &Observation::default(), &Action::Navigate { url }).await.unwrap();
        Self { page, guard, person }
    }

    /// Clicks the last control, or presses Enter if it is a field, and accepts any question.
    async fn press(&self) -> Result<(), Denied> {
        let seen = self.page.observe().await?;
        let control = seen.controls.last().unwrap();
        let action = match control.value {
            Some(_) => Action::Press { target: Some(control.id), keys: "Enter".into() },
            None => Action::Click { target: control.id, kind: ClickKind::Single },
        };
        let seen = self.guard.act(&self.page, &seen, &action).await?.observation;
        if seen.dialog.is_some() {
            let accept = Action::AnswerDialog { accept: true, text: None };
            self.guard.act(&self.page, &seen, &accept).await?;
        }
        self.guard.finish(&self.page, Duration::from_secs(30)).await
    }

    async fn close(self) -> (Vec<(EffectClass, usize)>, Vec<String>) {
        self.page.close().await;
        (self.person.asked.lock().clone(), self.person.server.writes())
    }
}

async fn launch() -> Browser {
    Browser::launch(&LaunchOptions::default()).await.unwrap()
}

fn gating(classes: &[EffectClass]) -> Policy {
    Policy { approval_required: classes.to_vec(), ..Policy::default() }
}

#[tokio::test]
async fn a_side_effect_is_sent_once_after_approval_and_never_without() {
    use EffectClass::{Delete, PermissionChange, Purchase, SendMessage};
    let pages = [
        (Purchase, "<p>Total: $40</p><form method=post action=/x><button>Continue</button></form>"),
        (Purchase, "<p>Total: $40</p><form method=post action=/x><input aria-label=Note></form>"),
        (Purchase, "<p>Total: $40</p><button onclick=hit('x')>Let's roll</button>"),
        (Purchase, "<button onclick=hit('orders')>Continue</button>"),
        (Purchase, "<button onclick=\"navigator.sendBeacon('/orders')\">Onwards</button>"),
        (Purchase, "<form method=post action=/orders><button>Onwards</button></form>"),
        (Purchase, "<button onclick=\"setTimeout(() => hit('pay'), 1500)\">Onwards</button>"),
        (Purchase, "<button onclick=hit('x')>Zahlungspflichtig bestellen</button>"),
        (Delete, "<button onclick=\"fetch('/x/1', { method: 'DELETE' })\">Tidy</button>"),
        (Delete, "<button onclick=\"confirm('Delete it?') && hit('x')\">Delete</button>"),
        (SendMessage, "<input aria-label=Chat onkeydown=hit('messages')>"),
        (PermissionChange, "<label><input type=checkbox onchange=hit('x')> Administrator</label>"),
    ];
    let (browser, policy) = (launch().await, gating(&EffectClass::SENSITIVE));
    for (class, html) in pages {
        for approves in [false, true] {
            let case = Case::open(&browser, html, &policy, approves).await;
            assert_eq!(case.press().await.is_ok(), approves, "{html}");
            let (asked, writes) = case.close().await;
            assert_eq!(asked, [(class, 0)], "{html}");
            assert_eq!(writes.len(), usize::from(approves), "{html}");
        }
    }
}

#[tokio::test]
async fn what_only_sounds_grave_needs_no_approval() {
    let pages = [
        "<p>Total: $40</p><form><input type=search aria-label=Products><button>Submit</button></form>",
        "<a href=/?page=2>Order history</a>",
        "<a href=/?page=2>Order 1042</a>",
        "<a href=/?page=2>Roles</a>",
        "<p>Total: $40</p><button onclick=hit('cart')>Add to cart</button>",
        "<p><button>Delete</button></p><button onclick=hit('name')>Save</button>",
    ];
    let (browser, policy) = (launch().await, gating(&EffectClass::SENSITIVE));
    for html in pages {
        let case = Case::open(&browser, html, &policy, false).await;
        assert!(case.press().await.is_ok(), "{html}");
    }
}

#[tokio::test]
async fn with_submit_gated_only_declared_reads_leave() {
    let policy =
        Policy { read_requests: vec!["/hit/find".into()], ..gating(&[EffectClass::Submit]) };
    let browser = launch().await;
    for (html, is_asked, sent) in [
        ("<a href=# onclick=hit('x')>Details</a>", true, &NOTHING[..]),
        (
            "<button onclick=\"navigator.sendBeacon('/x'); hit('track')\">Details</button>",
            false,
            &[],
        ),
        (
            "<form method=post action=/hit/find><button>Submit</button></form>",
            false,
            &["POST /hit/find"],
        ),
        ("<form method=post action=/x><button>Submit</button></form>", true, &[]),
    ] {
        let case = Case::open(&browser, html, &policy, false).await;
        assert_eq!(case.press().await.is_err(), is_asked, "{html}");
        assert_eq!(case.close().await.1, sent, "{html}");
    }
}

#[tokio::test]
async fn a_strict_policy_keeps_every_kind_of_request_in() {
    let other = Site::new().page("/", "<p>Elsewhere</p>").serve().await;
    let there = other.url("/");
    let html = format!(
        r#"<img src="{there}a"><script src="{there}b"></script><link rel=stylesheet href="{there}c">
        <iframe src="{there}"></iframe><button onclick="new EventSource('{there}d'); fetch('{there}e');
          fetch('{there}f', {{ method: 'PUT' }}); navigator.sendBeacon('{there}g'); hit('own')">Go</button>"#
    );
    let browser = launch().await;
    let case =
        Case::open(&browser, &html, &Policy { strict: true, ..Policy::default() }, false).await;
    case.press().await.unwrap();
    assert_eq!(case.close().await.1, ["POST /hit/own"]);
    assert_eq!(other.log().len(), 0, "{:?}", other.log());

    Case::open(&browser, &html, &Policy::default(), false).await;
    assert_eq!(other.requests_to("/b").len(), 1);
}
