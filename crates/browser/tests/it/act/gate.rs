//! What the gate refuses never reaches a server.

use std::sync::Arc;

use surefoot_domain::request::{RequestKind, RequestOutcome};
use surefoot_testkit::Site;
use surefoot_testkit::axum::response::Redirect;
use surefoot_testkit::axum::routing::any;

use super::{listed, with_socket};
use crate::support::{assert_shows, await_text, click, open};

#[tokio::test]
async fn no_way_of_leaving_reaches_another_origin() {
    let other = Site::new().page("/", "<p>Elsewhere</p>").serve().await;
    let (url, look_alike) = (other.url("/"), other.cross_site_url("/"));
    let with_user = url.replace("//", "//127.0.0.1@");
    let html = format!(
        r#"<p>Home</p><a href="{url}">Port</a> <a href="{look_alike}">Name</a> <a href="{with_user}">User</a>
        <a href=/away>Redirect</a> <a href="{url}" target=_blank>Tab</a> <a href=/away target=_blank>Tab redirect</a>
        <button onclick="window.open('{url}', '', 'popup')">Popup</button>
        <button onclick="window.open('{look_alike}', '', 'noopener')">Lone popup</button>
        <button onclick="window.open().location = '{url}'">Blank popup</button>
        <button onclick="fetch('{url}', {{ method: 'PUT' }})">Fetch</button>
        <button onclick="fetch('/away')">Fetch redirect</button>
        <form method=post action="{url}"><button>Form</button></form>
        <form method=post action="{url}" target=_blank><button>Form tab</button></form>"#
    );
    let (page, server) =
        open(Site::new().page("/", &html).route("/away", any(Redirect::to(&url)))).await;
    let home = server.url("/");
    page.set_gate(Arc::new(move |request| request.url.starts_with(&home)));
    for control in page.observe().await.unwrap().controls {
        let label = control.label();
        let acted = click(&page, label).await;
        let last = acted.effect.requests.last().map(|request| &request.outcome);
        assert_eq!(last, Some(&RequestOutcome::Stopped), "{label}: {:?}", page.requests());
        assert_eq!(other.log().len(), 0, "{label}");
        assert_eq!(acted.observation.tabs.len(), 1, "{label}");
        assert_shows(&acted.observation, "Home");
    }
}

#[tokio::test]
async fn the_gate_knows_the_cause_and_the_body_of_a_write() {
    let html = r#"<button onclick="hit('a', 'keep'); hit('b', 'drop')">Go</button>"#;
    let (page, server) = open(Site::new().page("/", html)).await;
    page.set_gate(Arc::new(|it| it.cause.is_none() || it.body.as_deref() != Some("drop")));
    let requests = click(&page, "Go").await.effect.requests;
    assert_eq!(listed(&requests), ["POST /hit/a → 200", "POST /hit/b (stopped before it left)"]);
    assert_eq!(server.hits(), ["a"]);
}

#[tokio::test]
async fn the_gate_is_asked_once_about_a_write_that_needs_a_preflight() {
    let cors = [("access-control-allow-origin", "*"), ("access-control-allow-methods", "PUT")];
    let html = r#"<button onclick="fetch(`http://localhost:${location.port}/api`, { method: 'PUT' })">Go</button>"#;
    let (page, server) = open(Site::new().page("/", html).route("/api", any((cors, "")))).await;
    let (asked, mut questions) = tokio::sync::mpsc::unbounded_channel();
    page.set_gate(Arc::new(move |request| asked.send(request.method.clone()).is_ok()));
    assert_eq!(listed(&click(&page, "Go").await.effect.requests), ["PUT /api → 200"]);
    assert_eq!((questions.try_recv().unwrap().as_str(), questions.len()), ("PUT", 0));
    assert_eq!((server.requests_to("/api").len(), server.writes().len()), (2, 1));
}

#[tokio::test]
async fn a_socket_message_can_be_stopped_and_the_rest_keep_their_order() {
    let html = r#"<button onclick="for (const text of ['a', 'drop', 'b']) socket.send(text)">Send</button>
        <p id=out></p><script>const socket = new WebSocket('/socket');
        socket.onopen = () => $('out').textContent = 'Open';
        socket.onmessage = ({ data }) => $('out').textContent = data</script>"#;
    let (page, _server) = open(with_socket(Site::new().page("/", html))).await;
    page.set_gate(Arc::new(|it| {
        it.kind != RequestKind::Message || it.body.as_deref() != Some("drop")
    }));
    await_text(&page, "Open").await;
    click(&page, "Send").await;
    await_text(&page, "heard a b").await;
}
