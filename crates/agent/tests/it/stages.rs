//! Setup, teardown, and the kinds of step that are more than a sentence.

use surefoot_domain::report::{Status, StepStatus};
use surefoot_testkit::Server;

use crate::harness::{play, sent, serve_page};

fn workbench() -> Server {
    serve_page(
        r#"<button onclick="hit('seed')">Load sample data</button>
        <button onclick="hit('publish'); notice.textContent = 'Published'">Publish</button>
        <button onclick="hit('wipe')">Wipe data</button><p role=status id=notice></p>"#,
    )
}

fn staged(server: &Server, [setup, step, outcome, teardown]: [&str; 4]) -> Status {
    let yaml =
        format!("setup: [{setup}]\nsteps: [{step}]\noutcomes: [{outcome}]\nteardown: [{teardown}]");
    play(server, &yaml).status
}

#[test]
fn setup_comes_first_and_teardown_last() {
    let server = workbench();
    let status =
        staged(&server, ["Load the sample data", "Publish", "text: Published", "Wipe the data"]);
    assert_eq!(status, Status::Passed);
    assert_eq!(sent(&server), ["seed", "publish", "wipe"]);
}

#[test]
fn teardown_follows_a_failure() {
    let server = workbench();
    let status =
        staged(&server, ["Load the sample data", "Publish", "text: Archived", "Wipe the data"]);
    assert_eq!(status, Status::Failed);
    assert_eq!(sent(&server), ["seed", "publish", "wipe"]);
}

#[test]
fn a_failed_setup_blocks_the_route_but_not_the_teardown() {
    let server = workbench();
    let status = staged(&server, ["Click Invite", "Publish", "text: Published", "Wipe the data"]);
    assert_eq!(status, Status::Blocked);
    assert_eq!(sent(&server), ["wipe"]);
}

#[test]
fn what_the_setup_sent_is_no_evidence_for_the_route() {
    let outcome = "request: { path: /hit/seed }";
    let status =
        staged(&workbench(), ["Load the sample data", "Publish", outcome, "Wipe the data"]);
    assert_eq!(status, Status::Failed);
}

#[test]
fn a_failed_teardown_is_a_warning() {
    let yaml = "steps: [Publish]\noutcomes: [text: Published]\nteardown: [Click Invite]";
    let report = play(&workbench(), yaml);
    assert_eq!(report.status, Status::Passed);
    assert!(report.warnings.iter().any(|warning| warning.contains("teardown")));
}

#[test]
fn a_steps_own_check_stops_the_route() {
    let server = workbench();
    let report = play(
        &server,
        "
        steps:
          - { do: Load the sample data, expect: [text: 12 records loaded] }
          - Publish
        outcomes: [text: Publish]",
    );
    assert_eq!(report.status, Status::Failed);
    assert_eq!(sent(&server), ["seed"]);
}

#[test]
fn a_step_is_skipped_when_its_text_is_not_visible() {
    let server = workbench();
    let report = play(
        &server,
        "
        steps:
          - { do: Wipe the data, if_visible: Storage is full }
          - { do: Publish, if_visible: Load sample data }
        outcomes: [text: Published]",
    );
    assert_eq!((report.status, report.steps[0].status), (Status::Passed, StepStatus::Skipped));
    assert_eq!(sent(&server), ["publish"]);
}

#[test]
fn a_used_file_runs_with_the_values_it_is_given() {
    let server = serve_page(
        r#"<form onsubmit="hit('tag', tag.value); reset(); return false">
        <label>Tag <input id=tag></label><button>Add</button></form>"#,
    );
    let report = play(
        &server,
        r#"
        inputs: { season: winter }
        steps:
          - { use: add-tag.yaml, with: { tag: sale } }
          - { use: add-tag.yaml, with: { tag: "${season}" } }
        outcomes: [request: { path: /hit/tag, times: 2 }]"#,
    );
    assert_eq!(report.status, Status::Passed);
    assert_eq!(sent(&server), ["tag: sale", "tag: winter"]);
}

#[test]
fn a_value_that_was_read_can_be_typed_and_checked() {
    let server = serve_page(
        r#"<p>Order number: A-7731</p><dl><dt>Total<dd>$18.40<dt>Carrier<dd>Coastal Post</dl>
        <form onsubmit="hit('track', code.value); return false">
        <label>Tracking reference <input id=code></label><button>Track</button></form>"#,
    );
    let report = play(
        &server,
        r#"
        steps:
          - { read: the order number, into: order }
          - { read: the carrier, into: carrier }
          - Enter ${order} as the tracking reference and click Track
        outcomes:
          - { text: "${carrier}", in: { css: "dd:last-child" } }"#,
    );
    assert_eq!(report.status, Status::Passed);
    assert_eq!(sent(&server), ["track: A-7731"]);
}

#[test]
fn a_goal_alone_is_broken_into_steps() {
    let server = workbench();
    let report =
        play(&server, "goal: Load the sample data, then publish\noutcomes: [text: Published]");
    assert_eq!(report.status, Status::Passed);
    assert_eq!(sent(&server), ["seed", "publish"]);
}
