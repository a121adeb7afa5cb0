//! The checklist, the page planner, the ranker and the compiler.

use serde_json::{Value, json};
use surefoot_deciders::Config;
use surefoot_domain::report::{FaultKind, Status};
use surefoot_testkit::models::{Asked, Reply};

use super::{ADD_MUG, by, consult, form, is_evaluation, key, plan, plans, shop, verdict};
use crate::harness::{NOTHING, actions, blocked_by, sent, serve_page};

const SET_UP: &str =
    "inputs: { name: Ada }\nsteps: [Update the profile for the Team plan]\noutcomes: [text: Saved]";

/// `propose` is told how many times it has been asked before.
fn planning(
    mut propose: impl FnMut(&Asked, usize) -> Vec<Value> + Send,
) -> impl FnMut(&Asked) -> Reply + Send {
    let mut rounds = 0..;
    move |asked| match () {
        () if is_evaluation(asked) => verdict(true),
        () if asked.wants("items") => {
            Reply::Json(json!({ "items": ["The mug is in the cart", "The plate is in the cart"] }))
        }
        () => plans(propose(asked, rounds.next().unwrap_or_default())),
    }
}

fn submit(asked: &Asked, fields: &[(&str, &str)]) -> Value {
    let fields: Value = fields
        .iter()
        .map(|(name, value)| json!({ "target": key(asked, name), "value": value }))
        .collect();
    plan(asked, "submit_form", &key(asked, "Save"), &json!({ "fields": fields }))
}

#[test]
fn one_plan_compiles_to_many_primitives_with_no_further_call() {
    for decider in ["openai", "anthropic", "openai-compatible"] {
        let server = form();
        let fields = [("Name", "${name}"), ("Plan", "team"), ("Newsletter", "true"), ("Note", "")];
        let (report, asked) = consult(
            &by(decider),
            &server,
            SET_UP,
            planning(move |asked, _| vec![submit(asked, &fields)]),
        );
        assert_eq!(report.status, Status::Passed, "{decider}");
        assert_eq!(sent(&server), ["save: who=Ada&note=&plan=Team&news=on"]);
        // The plan and the evaluation.
        assert_eq!((actions(&report).count(), asked.len()), (4, 2));
    }
}

#[test]
fn a_plan_with_a_value_of_the_models_own_is_dropped_whole() {
    for fields in [[("Name", "Ada"), ("Note", "invented")], [("Name", "Ada"), ("Plan", "Gold")]] {
        let server = form();
        let (report, _) = consult(
            &by("openai"),
            &server,
            SET_UP,
            planning(move |asked, _| vec![submit(asked, &fields)]),
        );
        assert_eq!((report.status, actions(&report).count()), (Status::Blocked, 0));
    }
}

#[test]
fn a_goal_becomes_a_checklist_whose_order_outweighs_confidence() {
    let yaml = "goal: Get one of everything\noutcomes: [text: Shop]";
    let both = |asked: &Asked, _| {
        vec![
            plan(asked, "add_to_cart", "e2", &json!({ "item": 2, "confidence": 95 })),
            plan(asked, "add_to_cart", "e1", &json!({ "item": 1, "confidence": 75 })),
        ]
    };
    let server = shop();
    let (report, asked) = consult(&by("openai"), &server, yaml, planning(both));
    assert_eq!(
        (report.status, sent(&server)),
        (Status::Passed, vec!["mug".into(), "plate".into()])
    );
    assert!(
        asked[2].instructions.contains("1. [done] The mug is in the cart\n2. [open] The plate")
    );

    let (server, config) =
        (shop(), Config { ranker: [("in_order".into(), 0.0)].into(), ..by("openai") });
    consult(&config, &server, yaml, planning(both));
    assert_eq!(sent(&server), ["plate", "mug"]);
}

#[test]
fn work_that_has_succeeded_or_come_to_nothing_is_ranked_down() {
    for first in ["<button onclick=\"this.after('x')\">More</button>", "<button>More</button>"] {
        let server =
            serve_page(&format!("{first}<button onclick=\"hit('report')\">Report</button>"));
        let script = planning(|asked, _| {
            vec![
                plan(asked, "press", "e1", &json!({ "confidence": 95, "completes": false })),
                plan(asked, "press", "e2", &json!({ "confidence": 60 })),
            ]
        });
        let (report, _) =
            consult(&by("openai"), &server, "steps: [Get the figures]\noutcomes: [url: /]", script);
        assert_eq!((actions(&report).count(), sent(&server)), (2, vec!["report".into()]));
    }
}

#[test]
fn only_a_verified_move_ticks_the_checklist() {
    let server = serve_page("<button>Dead</button>");
    let script = planning(|asked, round| {
        vec![plan(asked, if round == 0 { "press" } else { "blocked" }, "e1", &json!({}))]
    });
    let (_, asked) =
        consult(&by("openai"), &server, "goal: Get one of everything\noutcomes: [url: /]", script);
    assert!(asked[2].instructions.contains("1. [open]"));
}

#[test]
fn two_equally_good_plans_for_twin_controls_block() {
    let server = shop();
    let script = planning(|asked, _| {
        ["e1", "e2"].map(|key| plan(asked, "add_to_cart", key, &json!({}))).to_vec()
    });
    let (report, _) = consult(&by("openai"), &server, ADD_MUG, script);
    assert_eq!(blocked_by(&report), Some(FaultKind::Ambiguous));
    assert_eq!(server.writes(), NOTHING);
}

#[test]
fn a_form_is_not_sent_again_after_a_needless_edit() {
    let server = form();
    let script = planning(|asked, round| {
        let mut plan = submit(asked, &[[("Name", "Ada")], [("Note", "Team")]][round.min(1)]);
        plan["completes"] = json!(false);
        vec![plan]
    });
    consult(&by("openai"), &server, SET_UP, script);
    assert_eq!(sent(&server).len(), 1);
}

#[test]
fn a_write_that_a_model_made_early_is_not_made_again_by_the_step_that_asks_for_it() {
    let yaml = "steps: [Type Ada as the name, Click Save]\noutcomes: [text: Saved]";
    for decider in ["openai", "openai,local"] {
        let server = form();
        let script = planning(move |asked, round| match (round, decider) {
            (0, _) | (_, "openai") => vec![submit(asked, &[("Name", "Ada")])],
            _ => vec![plan(asked, "blocked", "none", &json!({}))],
        });
        let (report, _) = consult(&by(decider), &server, yaml, script);
        assert_eq!((report.status, sent(&server).len()), (Status::Passed, 1), "{decider}");
    }
}
