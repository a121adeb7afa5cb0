//! `after` shows what the server has stored.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use surefoot_testkit::Site;
use surefoot_testkit::axum::response::Html;
use surefoot_testkit::axum::routing::get;

use crate::run::Run;

const UNSAVED: &str = "<label>Name <input value=Dock></label><p id=s></p><button
    onclick=\"$('s').textContent = 'Saved'; onbeforeunload = (e) => e.preventDefault()\">Save</button>";

#[tokio::test]
async fn what_was_only_drawn_or_typed_is_gone() {
    for (start, after) in
        [("/", "reload"), ("/", "{ open: / }"), ("/#a", "reload"), ("/#a", "{ open: '/#b' }")]
    {
        let mut run = Run::on(UNSAVED).await;
        run.open(start).await;
        run.fill("Name", "Harbour").await;
        run.click("Save").await;
        run.holds("text: Saved").await;
        run.holds(&format!("{{ field: Name, equals: Dock, after: {after} }}")).await;
        run.holds("no_text: Saved").await;
    }
}

#[tokio::test]
async fn a_late_slow_write_is_stored_before_the_page_is_read_again() {
    let name = Arc::new(Mutex::new("Dock"));
    let stored = name.clone();
    let show = move || async move {
        let button = "<button onclick=\"setTimeout(() => fetch('/', { method: 'POST' }), 1500)\">";
        let page = Html(format!("<h1>{}</h1>{button}Save</button>", name.lock()));
        ([("cache-control", "max-age=600")], page)
    };
    let store = move || async move {
        tokio::time::sleep(Duration::from_secs(1)).await;
        *stored.lock() = "Harbour";
    };
    let mut run = Run::start(Site::new().route("/", get(show).post(store)), &[]).await;
    run.click("Save").await;
    run.holds("text: Harbour, after: reload").await;
}

#[tokio::test]
async fn a_cached_page_is_asked_for_again() {
    let cached = || async { ([("cache-control", "max-age=600")], Html("<h1>List</h1>")) };
    let mut run =
        Run::start(Site::new().route("/", get(cached)).page("/other", "Other"), &[]).await;
    run.open("/other").await;
    run.holds("text: List, after: { open: / }").await;
    assert_eq!(run.server.requests_to("/").len(), 2);
}

#[tokio::test]
async fn a_reload_sends_no_form_again() {
    let mut run = Run::on("<form method=post><button>Order</button></form>").await;
    run.click("Order").await;
    run.holds("text: Order, after: reload").await;
    assert_eq!(run.server.writes(), ["POST /"]);
}

#[tokio::test]
async fn the_old_page_does_not_stand_in_for_one_that_never_came() {
    let site = Site::new().page("/", "<h1>Saved</h1>").answer("/none", 204, Duration::ZERO);
    let run = Run::start(site, &[]).await;
    run.fails("text: Saved, after: { open: /none }", "").await;
    let elsewhere = run.server.cross_site_url("/");
    run.fails(&format!("text: Saved, after: {{ open: '{elsewhere}' }}"), "policy.origins").await;
    assert_eq!(run.server.requests_to("/").len(), 1);
}
