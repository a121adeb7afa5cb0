//! A run passes on evidence, and never on the page's word or the agent's.

use std::time::Duration;

use surefoot_domain::report::{Claim, Status};
use surefoot_testkit::{Server, Site};

use crate::harness::{NOTHING, play, serve, serve_page};

/// Thanks the applicant whatever the server answers.
fn application_form(status: u16) -> Server {
    let page = r#"
        <form id=form><label>Full name <input name=name></label><button>Send application</button></form>
        <p role=status id=banner></p>
        <script>form.onsubmit = async (event) => {
          event.preventDefault();
          await fetch('/apply', { method: 'POST', body: new URLSearchParams(new FormData(form)) });
          banner.textContent = 'Application sent';
        }</script>"#;
    serve(Site::new().page("/", page).answer("/apply", status, Duration::ZERO))
}

const APPLY: &str = "
    steps: [Enter Test Person as the full name, Send the application]
    outcomes: [text: Application sent]";

#[test]
fn a_success_banner_over_a_refused_write_fails() {
    let server = application_form(500);
    let report = play(&server, APPLY);
    assert_eq!(report.status, Status::Failed);
    assert!(report.reason.contains("500"));
    assert_eq!(server.writes(), ["POST /apply"]);
}

#[test]
fn the_same_banner_over_an_accepted_write_passes() {
    let server = application_form(200);
    assert_eq!(play(&server, APPLY).status, Status::Passed);
    assert_eq!(server.writes(), ["POST /apply"]);
    assert_eq!(server.requests_to("/apply")[0].fields()["name"], "Test Person");
}

#[test]
fn a_refusal_that_a_check_expects_passes() {
    let server = application_form(422);
    let report = play(
        &server,
        "
        steps: [Send the application]
        outcomes: [request: { method: POST, path: /apply, status: 422 }]",
    );
    assert_eq!(report.status, Status::Passed);
}

#[test]
fn a_write_that_fails_after_the_outcomes_hold_still_fails_the_run() {
    let page =
        r#"<button onclick="fetch('/save', { method: 'PUT' }); this.after('Saved')">Save</button>"#;
    let server = serve(Site::new().page("/", page).answer("/save", 503, Duration::from_secs(2)));
    let report = play(&server, "steps: [Save]\noutcomes: [text: Saved]");
    assert_eq!(report.status, Status::Failed);
    assert_eq!(server.writes(), ["PUT /save"]);
}

#[test]
fn a_failed_beacon_fails_nothing() {
    let page = r#"<button onclick="navigator.sendBeacon('/analytics'); hit('save')">Save</button>"#;
    let server = serve(Site::new().page("/", page).answer("/analytics", 500, Duration::ZERO));
    let report = play(&server, "steps: [Save]\noutcomes: [request: { path: /hit/save }]");
    assert_eq!(report.status, Status::Passed);
}

#[test]
fn text_left_in_a_field_is_not_text_on_the_page() {
    let server = serve_page(
        r#"<h1>Projects</h1><ul><li>Atlas<li>Beacon</ul>
        <button onclick="dialog.showModal()">New</button>
        <dialog id=dialog aria-label="New project">
          <label>Title <input></label><button>Create</button>
        </dialog>"#,
    );
    let report = play(
        &server,
        "
        steps: [Click New, Type Orchard as the title, Click Create]
        outcomes: [text: Orchard]",
    );
    assert_eq!(report.status, Status::Failed);
    assert_eq!(server.writes(), NOTHING);
}

#[test]
fn one_false_outcome_fails_the_run_and_the_rest_are_still_checked() {
    let server =
        serve(Site::new().page("/", "<a href=/about>About</a>").page("/about", "Since 1990"));
    let report = play(
        &server,
        "
        steps: [Go to the About page]
        outcomes: [text: Since 1890, text: Since 1990]",
    );
    assert_eq!((report.status, report.agent_claim), (Status::Failed, Claim::Done));
    assert_eq!(report.outcomes.iter().map(|it| it.passed).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn outcomes_that_hold_do_not_pass_a_route_that_was_not_finished() {
    let server = serve_page("<h1>Invoices</h1><button onclick=hit('print')>Print</button>");
    let report = play(&server, "steps: [Refund the invoice]\noutcomes: [text: Invoices]");
    assert_eq!(report.status, Status::Blocked);
    assert_eq!(server.writes(), NOTHING);
}
