//! Lists of deciders, and what a service's trouble does to a run.

use std::num::NonZeroU32;

use surefoot_deciders::Config;
use surefoot_domain::report::{FaultKind, Status};
use surefoot_testkit::models::Reply;

use super::{ADD_MUG, DECISIONS, by, consult, moves, shop};
use crate::harness::{NOTHING, actions, blocked_by, sent};

const EASY_THEN_HARD: &str = "steps: [Add the blue mug to the cart, Add the crockery for dinner to the cart]\noutcomes: [text: Added the plate]";

#[test]
fn a_service_is_asked_only_when_the_local_decider_is_unsure() {
    let server = shop();
    let script = moves(&[["click", "Red plate", ""]]);
    let (report, _) = consult(&by("local,openai-decisions"), &server, EASY_THEN_HARD, script);
    assert_eq!(report.status, Status::Passed);
    assert_eq!(sent(&server), ["mug", "plate"]);
    assert_eq!(
        actions(&report).map(|action| &action.decider).collect::<Vec<_>>(),
        ["local", DECISIONS]
    );
    assert_eq!(report.steps.iter().map(|step| step.usage.calls).collect::<Vec<_>>(), [0, 3]);
}

#[test]
fn without_fallback_the_first_deciders_doubt_stands() {
    let config = Config { fallback: Some(false), ..by("local,openai-decisions") };
    let (report, asked) = consult(&config, &shop(), EASY_THEN_HARD, moves(&[]));
    assert_eq!((report.status, asked.len()), (Status::Blocked, 0));
}

#[test]
fn a_model_hands_over_its_doubt_and_not_its_refusal() {
    let (report, _) =
        consult(&by("openai-decisions,local"), &shop(), ADD_MUG, moves(&[["blocked", "", ""]]));
    assert_eq!(report.status, Status::Passed);
    assert!(actions(&report).all(|action| action.decider == "local"));

    let server = shop();
    let (report, _) = consult(&by("openai-decisions,local"), &server, ADD_MUG, |_| Reply::Refusal);
    assert_eq!(blocked_by(&report), Some(FaultKind::Refused));
    assert_eq!(server.writes(), NOTHING);
}

#[test]
fn a_broken_service_is_an_error_and_a_spent_limit_blocks() {
    let (report, _) =
        consult(&by(DECISIONS), &shop(), ADD_MUG, |_| Reply::error(402, "billing", "no credit"));
    assert_eq!((report.status, report.model_calls), (Status::Error, 1));

    let mut config = by(DECISIONS);
    config.limits.calls = NonZeroU32::MIN;
    let (report, _) = consult(&config, &shop(), ADD_MUG, moves(&[["click", "Blue mug", ""]]));
    assert_eq!((blocked_by(&report), report.model_calls), (Some(FaultKind::Budget), 1));
}
