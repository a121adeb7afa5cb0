//! Addresses, history and reloading, none of which sends a form again.

use std::time::Duration;

use surefoot_browser::{ActError, BrowserError};
use surefoot_domain::action::Action;
use surefoot_domain::observation::Observation;
use surefoot_testkit::Site;
use surefoot_testkit::axum::http::header::{CACHE_CONTROL, SET_COOKIE};
use surefoot_testkit::axum::response::Html;
use surefoot_testkit::axum::routing::any;

use super::act;
use crate::support::{assert_shows, click, open, visit};

#[tokio::test]
async fn the_status_is_that_of_the_document_shown() {
    let site = Site::new().page("/", "<p>Home</p>").answer("/broken", 500, Duration::ZERO);
    let (page, server) = open(site).await;
    for (path, status) in [("/broken", 500), ("/missing", 404), ("/", 200), ("/#part", 200)] {
        assert_eq!(
            visit(&page, &server.url(path)).await.observation.status,
            Some(status),
            "{path}"
        );
    }
}

#[tokio::test]
async fn a_server_that_hangs_up_is_unreachable() {
    let (page, _server) = open(Site::new().page("/", "")).await;
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    tokio::spawn(async move { while listener.accept().await.is_ok() {} });
    let opened = page.act(&Observation::default(), &Action::Navigate { url: url.clone() }).await;
    assert!(
        matches!(opened, Err(ActError::Unreachable { error, .. }) if error.starts_with("net::ERR_"))
    );
    assert_eq!(page.observe().await.unwrap().status, None);
    assert!(matches!(page.get(&url).await, Err(BrowserError::Fetch { .. })));
}

#[tokio::test]
async fn a_chain_of_redirects_by_script_is_followed_to_its_end() {
    let site = Site::new()
        .page("/", "<a href=/a>Go</a>")
        .page("/a", "<script>location = `http://localhost:${location.port}/b`</script>")
        .page("/b", "<script>onload = () => hit('b').then(() => location.replace('/c'))</script>")
        .page("/c", "<p>The end</p>");
    let (page, server) = open(site).await;
    let acted = click(&page, "Go").await;
    assert_eq!(acted.effect.navigated, Some(server.cross_site_url("/c")));
    assert_shows(&acted.observation, "The end");
}

#[tokio::test]
async fn neither_reloading_nor_history_sends_a_form_again() {
    for (cache, fragment) in [("no-store", "#top"), ("private", "#top"), ("private", "")] {
        let saved = ([(CACHE_CONTROL, cache)], Html("<a href=/next>Next</a>"));
        let site = Site::new()
            .page(
                "/",
                &format!("<form method=post action=/saved{fragment}><button>Save</button></form>"),
            )
            .route("/saved", any(saved))
            .page("/next", "<p>Next</p>");
        let (page, server) = open(site).await;
        click(&page, "Save").await;
        click(&page, "Next").await;
        assert!(act(&page, Action::Back).await.observation.url.contains("/saved"));
        assert_shows(&act(&page, Action::Forward).await.observation, "Next");
        act(&page, Action::Back).await;
        assert_eq!(act(&page, Action::Reload).await.observation.status, Some(200));
        assert_eq!(server.requests_to("/saved").last().unwrap().method, "GET");
        assert_eq!(server.writes(), ["POST /saved"]);
        assert_eq!(page.requests().iter().filter(|it| it.may_write()).count(), 1, "{cache}");
    }
}

#[tokio::test]
async fn opening_and_reloading_ask_the_server_whatever_the_cache_holds() {
    let cached = |body| any(([(CACHE_CONTROL, "max-age=600")], Html(body)));
    let site = Site::new()
        .route("/", cached("<script>fetch('/data')</script>"))
        .route("/data", cached("{}"))
        .page("/other", "");
    let (page, server) = open(site).await;
    visit(&page, &server.url("/other")).await;
    visit(&page, &server.url("/#part")).await;
    act(&page, Action::Reload).await;
    assert_eq!((server.requests_to("/").len(), server.requests_to("/data").len()), (3, 3));
}

#[tokio::test]
async fn get_has_the_cookies_and_leaves_the_page_alone() {
    let home = ([(SET_COOKIE, "sid=7; HttpOnly; SameSite=Strict")], Html("<p>Home</p>"));
    let (page, server) =
        open(Site::new().route("/", any(home)).answer("/api", 403, Duration::ZERO)).await;
    let before = (page.observe().await.unwrap(), page.requests());
    let fetched = page.get(&server.url("/api")).await.unwrap();
    assert_eq!((fetched.status, fetched.body.as_str()), (403, "{}"));
    assert_eq!(server.requests_to("/api")[0].headers["cookie"], "sid=7");
    assert_eq!((page.observe().await.unwrap(), page.requests()), before);
    assert!(
        server.log().iter().all(|hit| ["/", "/api", "/favicon.ico"].contains(&hit.path.as_str()))
    );
}
