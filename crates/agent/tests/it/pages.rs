//! Pages that are restless, huge, or written in any script.

use std::time::Duration;

use surefoot_domain::effect::ProblemKind;
use surefoot_domain::report::Status;
use surefoot_testkit::Site;

use crate::harness::{actions, finish, play, sent, serve, serve_page};

#[test]
fn a_slow_save_is_waited_for_on_a_page_that_is_never_idle() {
    let page = r#"<p id=clock></p><p role=status id=notice></p><button id=save>Save</button>
        <button onclick="hit('publish', notice.textContent)">Publish</button>
        <script>new EventSource('/events');
        setInterval(() => { fetch('/poll'); clock.textContent = Date.now() }, 200);
        save.onclick = () => fetch('/save', { method: 'POST' }).then(() => notice.textContent = 'Saved')</script>"#;
    let site = Site::new()
        .page("/", page)
        .answer("/events", 200, Duration::from_secs(3600))
        .answer("/poll", 200, Duration::ZERO)
        .answer("/save", 200, Duration::from_millis(1500));
    let server = serve(site);
    finish(&server, &["Save", "Publish"]);
    assert_eq!(server.writes(), ["POST /save", "POST /hit/publish"]);
    assert_eq!(sent(&server), ["publish: Saved"]);
}

#[test]
fn a_control_that_arrives_late_is_waited_for() {
    let page = r#"<p>Loading…</p><script>fetch('/data').then(() =>
        document.body.innerHTML = `<button onclick="hit('approve')">Approve</button>`)</script>"#;
    let server = serve(Site::new().page("/", page).answer("/data", 200, Duration::from_secs(2)));
    finish(&server, &["Approve it"]);
    assert_eq!(sent(&server), ["approve"]);
}

#[test]
fn a_row_near_the_end_of_ten_thousand_is_reached() {
    let row = |id| format!("<tr><td>Order {id}<td><button onclick=hit({id})>Refund</button>");
    let rows: String = (1..=10_000).map(row).collect();
    let server = serve_page(&format!("<table>{rows}</table>"));
    finish(&server, &["Refund order 9987"]);
    assert_eq!(sent(&server), ["9987"]);
}

#[test]
fn half_an_emoji_breaks_nothing() {
    let server = serve_page(
        r"<button id=send></button><script>
        document.title = 'Inbox \ud83d';
        send.textContent = 'Send \ud83d';
        send.onclick = () => { console.error('broken \ud83d'); hit('send') }</script>",
    );
    let report = play(&server, "steps: [Click Send]\noutcomes: [title: \"Inbox \u{fffd}\"]");
    assert_eq!(report.status, Status::Passed);
    assert_eq!(sent(&server), ["send"]);
}

#[test]
fn labels_and_values_in_any_script_arrive_intact() {
    let server = serve_page(&format!(
        r#"<form onsubmit="hit('send', [a.value, b.value, c.value].join('|')); return false">
        <label>お名前 <input id=a></label><label>주소 <input id=b></label>
        <label dir=rtl>ملاحظات <input id=c></label><label>{} <input></label><button>送信</button></form>"#,
        "とても長い説明".repeat(60)
    ));
    let family = "👩\u{200d}👩\u{200d}👧";
    let note = format!(r#"Type "مرحبا abc {family}" into ملاحظات"#);
    finish(
        &server,
        &["Enter 見本太郎 in お名前", r#"Set 주소 to "서울 123""#, &note, "Click 送信"],
    );
    assert_eq!(sent(&server), [format!("send: 見本太郎|서울 123|مرحبا abc {family}")]);
}

#[test]
fn page_errors_are_attached_to_the_step_that_caused_them() {
    let server = serve_page(
        r#"<button onclick="hit('calm')">Calm</button>
        <button onclick="console.error('no chart'); fetch('/missing'); throw new Error('no data')">Chart</button>"#,
    );
    let report = finish(&server, &["Click Calm", "Click Chart"]);
    let problems: Vec<_> = actions(&report).map(|action| &action.effect.problems).collect();
    assert_eq!(problems[0], &[]);
    for kind in
        [ProblemKind::ConsoleError, ProblemKind::UncaughtException, ProblemKind::FailedRequest]
    {
        assert!(
            problems[1].iter().any(|problem| problem.kind == kind),
            "no {kind:?} in {problems:?}"
        );
    }
}

#[test]
fn an_exception_of_the_start_page_is_a_warning_and_no_steps_problem() {
    let server = serve_page("<button onclick=hit('go')>Go</button><script>missing()</script>");
    let report = finish(&server, &["Click Go"]);
    assert!(actions(&report).all(|action| action.effect.problems.is_empty()));
    assert!(report.warnings[0].starts_with("the start page threw: \"ReferenceError: missing"));
}

#[test]
fn text_that_no_font_can_draw_is_a_warning() {
    // A Han character from 2022, which even the Noto fonts lack.
    let server = serve_page("<p>\u{31350}</p><button onclick=hit('go')>Go</button>");
    let warnings = finish(&server, &["Click Go"]).warnings;
    assert!(warnings[0].contains("no font for some of the page's text (Chinese or Japanese)"));
}
