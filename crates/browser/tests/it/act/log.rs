//! The log has each request once, wherever it came from, and no secret.

use surefoot_browser::PageOptions;
use surefoot_domain::request::RequestKind;
use surefoot_testkit::Site;
use surefoot_testkit::axum::http::header::CONTENT_TYPE;
use surefoot_testkit::axum::response::Redirect;
use surefoot_testkit::axum::routing::{MethodRouter, any};

use super::{LONG, listed, with_socket};
use crate::support::{assert_shows, await_text, click, eventually, open, open_with};

fn script(source: &'static str) -> MethodRouter {
    any(move || async move { ([(CONTENT_TYPE, "text/javascript")], source) })
}

#[tokio::test]
async fn each_hop_of_a_redirect_is_logged_with_its_body_redacted() {
    let form = "<form method=post action=/save?key=hunter2><input name=word value=hunter2><button>Save</button></form>";
    let site = Site::new()
        .page("/", form)
        .route("/save", any(Redirect::to("/done")))
        .page("/done", "<p>Done</p>");
    let mut options = PageOptions::default();
    options.redactor.add("hunter2");
    let (page, server) = open_with(site, options).await;
    let requests = click(&page, "Save").await.effect.requests;
    assert_eq!(listed(&requests), ["POST /save → 303", "GET /done → 200"]);
    assert_eq!(requests[0].body.as_deref(), Some("word=[secret]"));
    assert!(!format!("{:?}", page.requests()).contains("hunter2"));
    assert_eq!(server.requests_to("/save")[0].body, "word=hunter2");
}

#[tokio::test]
async fn every_way_of_sending_is_logged_once_with_its_body() {
    let html = r#"<button onclick="send()">Send</button><script>function send() {
        const xhr = new XMLHttpRequest(); xhr.open('PUT', '/sync', false); xhr.send('one');
        fetch('/blob', { method: 'POST', body: new Blob(['two']) });
        navigator.sendBeacon('/beacon', 'three');
        fetch(new Request('/kept', { method: 'DELETE', body: 'four', keepalive: true }));
        }</script>"#;
    let (page, server) = open(Site::new().page("/", html)).await;
    let requests = click(&page, "Send").await.effect.requests;
    let sent: Vec<_> =
        requests.iter().map(|it| (it.kind, it.body.as_deref().unwrap_or("?"))).collect();
    let (script, beacon) = (RequestKind::Script, RequestKind::Beacon);
    assert_eq!(sent, [(script, "one"), (script, "two"), (beacon, "three"), (script, "four")]);
    eventually(async || server.writes().len() == 4).await;
}

#[tokio::test]
async fn a_socket_message_is_logged_and_its_reply_is_seen() {
    let html = r#"<button onclick="socket.send('hello')">Send</button><p id=out></p><script>
        const socket = new WebSocket('/socket');
        socket.onopen = () => $('out').textContent = 'Open';
        socket.onmessage = ({ data }) => $('out').textContent = data</script>"#;
    let (page, _server) = open(with_socket(Site::new().page("/", html))).await;
    await_text(&page, "Open").await;
    let requests = click(&page, "Send").await.effect.requests;
    assert_eq!(listed(&requests), ["WS /socket"]);
    assert_eq!(requests[0].body.as_deref(), Some("hello"));
    await_text(&page, "heard hello").await;
}

#[tokio::test]
async fn a_cross_site_frame_and_a_worker_are_logged() {
    let html = r#"<button onclick="worker.postMessage(0)">Work</button><iframe id=frame></iframe><p id=out></p>
        <script>const worker = new Worker('/worker.js');
        worker.onmessage = () => $('out').textContent = 'Ready';
        $('frame').src = `http://localhost:${location.port}/frame`</script>"#;
    let site = Site::new()
        .page("/", html)
        .page("/frame", "<button onclick=hit('frame')>Pay</button>")
        .route(
            "/worker.js",
            script("onmessage = () => fetch('/hit/worker', { method: 'POST' }); postMessage(0)"),
        );
    let (page, server) = open(site).await;
    await_text(&page, "Ready").await;
    assert_eq!(listed(&click(&page, "Pay").await.effect.requests), ["POST /hit/frame → 200"]);
    let action = click(&page, "Work").await.effect.action;
    eventually(async || server.hits().len() == 2).await;
    page.drain(LONG).await.unwrap();
    let caused: Vec<_> =
        page.requests().into_iter().filter(|it| it.cause == Some(action)).collect();
    assert_eq!(listed(&caused), ["POST /hit/worker → 200"]);
}

#[tokio::test]
async fn a_write_that_a_service_worker_passes_on_is_one_request() {
    let html = "<button onclick=hit('save')>Save</button><p id=out></p><script>
        navigator.serviceWorker.oncontrollerchange = () => $('out').textContent = 'Controlled';
        navigator.serviceWorker.register('/worker.js')</script>";
    let worker = "onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch(event.request))";
    let (page, server) =
        open(Site::new().page("/", html).route("/worker.js", script(worker))).await;
    await_text(&page, "Controlled").await;
    click(&page, "Save").await;
    let writes = || page.requests().into_iter().filter(|it| it.may_write()).collect::<Vec<_>>();
    assert_eq!(listed(&writes()), ["POST /hit/save → 200"]);
    page.set_gate(std::sync::Arc::new(|request| !request.may_write()));
    click(&page, "Save").await;
    assert_eq!(listed(&writes()[1..]), ["POST /hit/save (stopped before it left)"]);
    assert_eq!(server.hits(), ["save"]);
}

#[tokio::test]
async fn a_write_whose_page_is_left_at_once_has_not_failed() {
    let html =
        r#"<button onclick="fetch('/slow', { method: 'POST' }); location = '/next'">Go</button>"#;
    let site =
        Site::new().page("/", html).page("/next", "<p>Next</p>").answer("/slow", 200, 2 * LONG);
    let (page, _server) = open(site).await;
    let acted = click(&page, "Go").await;
    assert_shows(&acted.observation, "Next");
    assert_eq!(listed(&acted.effect.requests), ["POST /slow", "GET /next → 200"]);
}
