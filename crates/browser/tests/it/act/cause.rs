//! Which action a request or a problem is put down to.

use std::time::Duration;

use surefoot_domain::effect::ProblemKind;
use surefoot_testkit::Site;

use super::{LONG, listed};
use crate::support::{assert_shows, click, open};

#[tokio::test]
async fn what_a_new_document_sends_is_marked_as_on_load() {
    let site = Site::new()
        .page("/", "<form method=post action=/next><button>Send</button></form>")
        .page("/next", "<script>hit('seen').then(() => hit('again'))</script>");
    let (page, _server) = open(site).await;
    let requests = click(&page, "Send").await.effect.requests;
    let marks: Vec<_> = requests.iter().map(|it| (it.path(), it.on_load)).collect();
    let expected = [("/next", false), ("/hit/seen", true), ("/hit/again", true)];
    assert_eq!(marks, expected.map(|(path, on_load)| (path.to_owned(), on_load)));
}

#[tokio::test]
async fn a_late_write_belongs_to_its_own_action_and_not_to_the_next() {
    let html = r#"<button onclick="setTimeout(() => hit('late'), 1100)">First</button>
        <button onclick="fetch('/slow')">Second</button>"#;
    let site = Site::new().page("/", html).answer("/slow", 200, Duration::from_millis(1500));
    let (page, _server) = open(site).await;
    let first = click(&page, "First").await.effect.action;
    assert_eq!(listed(&click(&page, "Second").await.effect.requests), ["GET /slow → 200"]);
    page.drain(LONG).await.unwrap();
    let late = page.requests().into_iter().find(|it| it.path() == "/hit/late").unwrap();
    assert_eq!(late.cause, Some(first));
}

#[tokio::test]
async fn errors_go_with_the_action_that_met_them() {
    let html = r#"<button onclick="console.error('bad', 7, '\ud83d'); fetch('/broken'); null.x">Break</button>
        <button onclick="console.log('fine')">Fine</button>"#;
    let (page, _server) =
        open(Site::new().page("/", html).answer("/broken", 500, Duration::ZERO)).await;
    let broken = click(&page, "Break").await.effect;
    let problems: Vec<_> =
        broken.problems.iter().map(|it| (it.kind, it.message.as_str())).collect();
    assert_eq!(
        problems,
        [
            (ProblemKind::ConsoleError, "bad 7 \u{fffd}"),
            (
                ProblemKind::UncaughtException,
                "TypeError: Cannot read properties of null (reading 'x')"
            ),
            (ProblemKind::FailedRequest, "GET /broken → 500"),
        ]
    );
    assert_eq!(click(&page, "Fine").await.effect.problems, []);
    assert_eq!(page.problems(broken.action), broken.problems);
}

#[tokio::test]
async fn the_page_cannot_tell_its_functions_from_the_native_ones() {
    let html = r"<p id=out></p><script>
        class Mine extends XMLHttpRequest {}
        setTimeout((a, b) => $('out').textContent = [
          a + b, /native code/.test(fetch), fetch.name, setTimeout.length, WebSocket.OPEN,
          new Mine() instanceof Mine, new XMLHttpRequest().constructor === XMLHttpRequest,
          Object.keys(window).filter((key) => /surefoot/i.test(key)).length,
        ].join(' '), 0, 1, 2)</script>";
    let (page, _server) = open(Site::new().page("/", html)).await;
    assert_shows(&page.observe().await.unwrap(), "3 true fetch 1 1 true true 0");
}
