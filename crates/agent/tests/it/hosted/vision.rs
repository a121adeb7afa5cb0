//! The vision planner beside the page planner.

use std::sync::Arc;

use serde_json::json;
use surefoot_deciders::{Config, RunnerKind};
use surefoot_domain::report::Status;
use surefoot_testkit::Site;
use surefoot_testkit::models::{Asked, Reply};
use tokio::sync::Barrier;

use super::{ADD_MUG, by, consult, is_evaluation, plan, plans, shop, verdict};
use crate::harness::{NOTHING, sent, serve, serve_page};

fn with_vision() -> Config {
    Config { runner: Some(RunnerKind::SkillsAndVision), ..by("openai") }
}

fn is_vision(asked: &Asked) -> bool {
    asked.evidence.get("picture").is_some()
}

#[test]
fn both_planners_are_asked_at_once_and_their_agreement_wins() {
    let (server, both) = (shop(), Arc::new(Barrier::new(2)));
    let (_, asked) = consult(&with_vision(), &server, ADD_MUG, move |asked| {
        if is_evaluation(asked) {
            return verdict(true);
        }
        let add =
            |key, confidence| plan(asked, "add_to_cart", key, &json!({ "confidence": confidence }));
        let reply = if is_vision(asked) {
            plans([add("e1", 70)])
        } else {
            plans([add("e2", 85), add("e1", 70)])
        };
        Reply::Together(both.clone(), Box::new(reply))
    });
    assert_eq!(sent(&server), ["mug"]);
    assert!(asked[..2].iter().all(|asked| asked.image.is_some() == is_vision(asked)));
    assert!(
        asked[..2]
            .iter()
            .all(|asked| asked.evidence.to_string().contains("Blue mug") != is_vision(asked))
    );
}

#[test]
fn either_planner_may_fail() {
    for (failing, is_its_turn) in [("vision planner", true), ("page planner", false)] {
        let (report, _) = consult(&with_vision(), &shop(), ADD_MUG, move |asked| match () {
            () if is_evaluation(asked) => verdict(true),
            () if is_vision(asked) == is_its_turn => Reply::Truncated,
            () => plans([plan(asked, "add_to_cart", "e1", &json!({}))]),
        });
        assert_eq!(report.status, Status::Passed);
        assert!(report.warnings[0].starts_with(&format!("the {failing} failed")));
    }
}

/// The cell is 20 pixels wide. The canvas fills most of the viewport, and says which cell was hit.
const SEATS: &str = r#"<body style="margin: 0"><canvas width=1200 height=700 style="display: block"
    onclick="hit(Math.floor(event.offsetX / 20) + '-' + Math.floor(event.offsetY / 20))"></canvas>"#;

fn pointing_at(x: u32, y: u32) -> impl FnMut(&Asked) -> Reply + Send {
    move |asked| match () {
        () if is_evaluation(asked) => verdict(true),
        () if is_vision(asked) => {
            plans([plan(asked, "click_point", "e1", &json!({ "x": x, "y": y }))])
        }
        () => plans([]),
    }
}

#[test]
fn a_point_on_a_canvas_lands_at_any_pixel_ratio_and_in_a_frame() {
    let site = Site::new().page("/", SEATS);
    let framing = r#"<body style="margin: 0"><iframe id=seats style="border: 0; margin: 40px 0 0 60px" width=900 height=600></iframe>
        <script>seats.src = '//localhost:' + location.port + '/seats'</script>"#;
    let framed = Site::new().page("/", framing).page("/seats", SEATS);
    for (site, ratio, cell) in [(site, 2.0, "15-10"), (framed, 1.5, "12-8")] {
        let server = serve(site);
        let yaml = format!(
            "viewport: {{ width: 1280, height: 800, pixel_ratio: {ratio} }}\nsteps: [Pick the window seat]\noutcomes: [url: /]"
        );
        consult(&with_vision(), &server, &yaml, pointing_at(310, 210));
        assert_eq!(server.hits(), [cell]);
    }
}

#[test]
fn a_point_goes_through_the_guard() {
    let covered = format!(
        "{SEATS}<div style='position: fixed; inset: 150px 0 0 250px; width: 99px; height: 99px' onclick=hit('cover')></div>"
    );
    let pick = "steps: [Pick the window seat]\noutcomes: [url: /]";
    let read_only = format!("policy: {{ allowed_actions: [navigate, read] }}\n{pick}");
    for (page, yaml, x) in
        [(SEATS, pick, 1250), (covered.as_str(), pick, 310), (SEATS, read_only.as_str(), 310)]
    {
        let server = serve_page(page);
        let (report, _) = consult(&with_vision(), &server, yaml, pointing_at(x, 210));
        assert_eq!(report.status, Status::Blocked);
        assert_eq!(server.writes(), NOTHING);
    }
}

#[test]
fn only_what_can_be_seen_is_marked_and_the_page_notices_nothing() {
    let server = serve_page(
        "<button>Near</button><button style='position: absolute; top: 3000px'>Far</button>
        <script>onload = () => new MutationObserver(() => hit('changed')).observe(document, { subtree: true, childList: true, attributes: true })</script>",
    );
    let (_, asked) = consult(&with_vision(), &server, ADD_MUG, |_| plans([]));
    let marks =
        &asked.iter().find(|asked| is_vision(asked)).expect("a picture").evidence["controls"];
    assert_eq!(*marks, json!({ "e1": { "role": "button" } }));
    assert_eq!(server.writes(), NOTHING);
}
