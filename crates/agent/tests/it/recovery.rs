//! Trouble is told apart, each kind has a bounded remedy, and none repeats a write.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use surefoot_domain::recovery::Trouble;
use surefoot_domain::report::{ScenarioReport, Status};
use surefoot_testkit::Site;
use surefoot_testkit::axum::http::StatusCode;
use surefoot_testkit::axum::response::Html;
use surefoot_testkit::axum::routing::{MethodRouter, any};

use crate::harness::{follow, play, sent, serve, serve_page};

const SAVE: &str = "<button onclick=\"fetch('/hit/save', { method: 'POST' })\">Save</button>";

/// Answers the first `failures` requests with `status`.
fn failing(status: u16, failures: usize, retry_after: &'static str) -> MethodRouter {
    let asked = Arc::new(AtomicUsize::new(0));
    any(move || {
        let fails = asked.fetch_add(1, Ordering::SeqCst) < failures;
        let (status, body) = if fails { (status, "<p>Not now</p>") } else { (200, SAVE) };
        std::future::ready((
            StatusCode::from_u16(status).unwrap(),
            [("Retry-After", retry_after)],
            Html(body),
        ))
    })
}

fn troubles(report: &ScenarioReport) -> Vec<(Trouble, bool)> {
    report.recoveries.iter().map(|it| (it.trouble, it.remedy.is_some())).collect()
}

#[test]
fn a_page_is_asked_for_again_only_as_often_as_its_trouble_allows() {
    use Trouble::{AppError, RateLimited};
    for (status, failures, pause, loads, last) in [
        (429, 2, "0", 3, (RateLimited, true)),
        (429, 9, "0", 4, (RateLimited, false)),
        (429, 1, "3600", 1, (RateLimited, false)),
        (503, 1, "0", 2, (AppError, true)),
        (503, 2, "0", 2, (AppError, false)),
        (500, 1, "0", 1, (AppError, false)),
    ] {
        let server = serve(Site::new().route("/", failing(status, failures, pause)));
        let report = follow(&server, &["Click Save"]);
        assert_eq!(
            (server.requests_to("/").len(), troubles(&report).pop()),
            (loads, Some(last)),
            "{status}"
        );
        assert_eq!(
            (report.status == Status::Passed, sent(&server).len()),
            (last.1, usize::from(last.1))
        );
    }
}

#[test]
fn what_may_have_changed_data_is_never_asked_for_again() {
    for page in
        ["<form method=post action=/x><button>Archive</button></form>", "<a href=/x>Archive</a>"]
    {
        let server = serve(Site::new().page("/", page).route("/x", failing(503, 1, "0")));
        let report = follow(&server, &["Click Archive", "Click Save"]);
        assert_eq!(server.requests_to("/x").len(), 1, "{page}");
        assert!(report.status != Status::Passed && report.may_have_written);
    }
}

#[test]
fn a_challenge_is_waited_out_or_named_and_never_answered() {
    let passing = format!(
        "<p id=p>Checking your browser</p><script>fetch('/none').then(() => setInterval(() => performance.now() > 4000 && p.isConnected && (p.outerHTML = `{SAVE}`), 100))</script>"
    );
    let server = serve_page(&passing);
    assert_eq!(follow(&server, &["Click Save"]).status, Status::Passed);

    let server =
        serve_page("<label><input type=checkbox onchange=hit('solved')> I'm not a robot</label>");
    let report = follow(&server, &["Click Save"]);
    assert_eq!(
        (report.status, troubles(&report)),
        (Status::Blocked, vec![(Trouble::Challenge, false)])
    );
    assert!(report.reason.contains("asks for a person") && sent(&server).is_empty());
}

#[test]
fn an_expired_login_is_told_from_a_wrong_password() {
    let form = |to| {
        format!(
            "<form method=post action={to}><label>User <input></label><label>Password <input type=password></label><button>Sign in</button></form>"
        )
    };
    for (to, expected) in [("/home", vec![(Trouble::LoginExpired, false)]), ("/", vec![])] {
        let home = "<button>Sign out</button> <a href=/reports>Reports</a>";
        let server = serve(
            Site::new()
                .page("/", &form(to))
                .page("/home", home)
                .page("/reports", &format!("<h1>Reports</h1>{}", form(to))),
        );
        let report = play(
            &server,
            "
            secrets: { password: { env: PASSWORD } }
            steps: [Sign in as admin with the password, Open Reports, Click Export]
            outcomes: [url: /]",
        );
        assert_eq!((report.status, troubles(&report)), (Status::Blocked, expected));
        assert_eq!(server.writes().len(), 1);
    }
}

#[test]
fn a_covered_control_is_reported_with_its_remedy() {
    let layer = "<div style='position: fixed; inset: 0; background: white'>Offer <button onclick=parentNode.remove()>Close</button></div>";
    let server = serve_page(&format!("{SAVE}{layer}"));
    let report = follow(&server, &["Click Save"]);
    assert_eq!((troubles(&report), sent(&server).len()), (vec![(Trouble::Covered, true)], 1));
}
