//! An action ends when what it started has, and waits for nothing else.

use std::convert::Infallible;
use std::time::Duration;

use futures_util::stream;
use surefoot_domain::action::{Action, Typed};
use surefoot_testkit::Site;
use surefoot_testkit::axum::response::sse::{Event, Sse};
use surefoot_testkit::axum::routing::get;

use super::{LONG, act, listed};
use crate::support::{assert_shows, await_text, click, control, eventually, open};

fn button(handler: &str) -> Site {
    let html = format!(
        "<button id=go>Go</button><p id=out></p><script>
         const done = () => $('out').textContent = 'Done';
         const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
         $('go').onclick = async () => {{ {handler} }}</script>"
    );
    Site::new().page("/", &html).answer("/slow", 200, Duration::from_millis(400))
}

#[tokio::test]
async fn the_result_of_whatever_a_click_started_is_in_its_observation() {
    for handler in [
        "await (await fetch('/slow')).json(); done()",
        "setTimeout(done, 700)",
        "await pause(100); await fetch('/slow'); await pause(200); await fetch('/slow?2'); done()",
        "const x = new XMLHttpRequest(); x.onload = () => setTimeout(done, 100); x.open('GET', '/slow'); x.send()",
        "const c = new MessageChannel(); c.port1.onmessage = () => fetch('/slow').then(done); c.port2.postMessage(0)",
        "requestAnimationFrame(() => requestAnimationFrame(done))",
        "$('go').animate({ opacity: [1, 0.5] }, 300).onfinish = done",
        "document.head.append(Object.assign(document.createElement('script'), { src: '/slow', onload: done }))",
    ] {
        let (page, _server) = open(button(handler)).await;
        let seen = click(&page, "Go").await.observation;
        assert!(seen.texts.iter().any(|line| line.text.contains("Done")), "{handler}");
        assert!(!page.is_busy().await.unwrap(), "{handler}");
    }
}

#[tokio::test]
async fn a_slow_badge_keeps_the_page_busy_and_the_click_is_sent_once() {
    let (page, server) = open(button("hit('add'); setTimeout(done, 3000)")).await;
    assert_eq!(listed(&click(&page, "Go").await.effect.requests), ["POST /hit/add → 200"]);
    eventually(async || !page.is_busy().await.unwrap()).await;
    assert_shows(&page.observe().await.unwrap(), "Done");
    assert_eq!(server.hits(), ["add"]);
}

#[tokio::test]
async fn a_page_that_is_never_idle_is_waited_for_only_while_it_saves() {
    let html = "<button onclick=save()>Save</button><p id=out></p><p id=clock></p><script>
        const save = async () => { await fetch('/save', { method: 'POST' }); $('out').textContent = 'Saved' };
        new EventSource('/events').addEventListener('news', () => hit('news'));
        setInterval(() => hit('interval'), 200);
        (async function poll() { await hit('poll'); setTimeout(poll, 200) })();
        (function tick() { $('clock').textContent = Date.now(); requestAnimationFrame(tick) })();
        </script>";
    let news = || {
        stream::unfold((), async |()| {
            tokio::time::sleep(Duration::from_millis(150)).await;
            Some((Ok::<_, Infallible>(Event::default().event("news").data("1")), ()))
        })
    };
    let site = Site::new()
        .page("/", html)
        .answer("/save", 200, Duration::from_millis(1500))
        .route("/events", get(move || async move { Sse::new(news()) }));
    let (page, server) = open(site).await;
    let saved = click(&page, "Save").await;
    assert_shows(&saved.observation, "Saved");
    assert_eq!(listed(&saved.effect.requests), ["POST /save → 200"]);
    eventually(async || !page.is_busy().await.unwrap()).await;
    for name in ["news", "interval", "poll"] {
        assert!(server.hits().iter().any(|hit| hit == name), "{name}");
    }
}

#[tokio::test]
async fn polling_that_a_click_starts_soon_becomes_the_apps_own() {
    for handler in [
        "for (;;) { await hit('poll'); await pause(100) }",
        "for (let n = 0; ; n++) await fetch('/slow?after=' + n)",
    ] {
        let (page, _server) = open(button(handler)).await;
        let effect = click(&page, "Go").await.effect;
        eventually(async || page.requests().len() > 8).await;
        let caused = page.requests().into_iter().filter(|it| it.cause == Some(effect.action));
        assert!(caused.count() <= 4, "{handler}");
        assert!(!page.is_busy().await.unwrap(), "{handler}");
    }
}

#[tokio::test]
async fn drain_catches_a_debounced_save() {
    let html = "<input aria-label=Note id=note><script>let timer;
        $('note').oninput = () => { clearTimeout(timer); timer = setTimeout(() => hit('save', $('note').value), 1200) }
        </script>";
    let (page, server) = open(Site::new().page("/", html)).await;
    let target = control(&page.observe().await.unwrap(), "Note").id;
    let filled = act(&page, Action::Fill { target, text: Typed::Plain("milk".into()) }).await;
    page.drain(LONG).await.unwrap();
    assert_eq!(server.requests_to("/hit/save")[0].body, "milk");
    let save = page.requests().pop().unwrap();
    assert_eq!((save.cause, save.status()), (Some(filled.effect.action), Some(200)));
}

#[tokio::test]
async fn a_frame_that_cannot_run_scripts_holds_nothing_up() {
    let html =
        "<iframe sandbox srcdoc='<p>Inert</p>'></iframe><button onclick=hit('a')>Go</button>";
    let (page, server) = open(Site::new().page("/", html)).await;
    click(&page, "Go").await;
    await_text(&page, "Inert").await;
    assert_eq!(server.hits(), ["a"]);
}
