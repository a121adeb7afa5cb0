//! The evaluator and the `judge` check, and the outcomes that overrule both.

use serde_json::json;
use surefoot_deciders::{Config, Profile};
use surefoot_domain::report::{Claim, FaultKind, Status};
use surefoot_testkit::models::Reply;

use super::{
    ADD_MUG, ADD_MUG_WEAKLY_CHECKED, DECISIONS, by, consult, form, is_evaluation, moves, shop,
    verdict,
};
use crate::harness::{blocked_by, sent, serve_page};

const DONE: [&str; 3] = ["done", "", ""];
const MUG: [&str; 3] = ["click", "\"Add to cart\" in \"Blue mug", ""];
const RENAME: &str = "steps: [Rename the profile to Ada]\noutcomes: [text: Profile]";

#[test]
fn a_rejected_claim_sends_the_planner_back_to_work() {
    let server = form();
    let mut script = moves(&[["fill", "Name", "Ada"], DONE, ["click", "Save", ""]]);
    let (report, asked) =
        consult(&by(DECISIONS), &server, RENAME, move |asked| match is_evaluation(asked) {
            true => verdict(asked.evidence["text"].to_string().contains("Saved")),
            false => script(asked),
        });
    assert_eq!((report.status, report.agent_claim), (Status::Passed, Claim::Done));
    assert_eq!(sent(&server).len(), 1);
    assert!(asked[3].instructions.contains("not complete: a change has not been saved"));
    let evaluations = asked.iter().filter(|asked| is_evaluation(asked));
    assert_eq!(evaluations.filter(|asked| !asked.instructions.contains("not complete")).count(), 2);
}

#[test]
fn a_claim_that_stays_rejected_blocks() {
    let mut script = moves(&[["fill", "Name", "Ada"]]);
    let (report, asked) = consult(&by(DECISIONS), &form(), RENAME, move |asked| {
        if is_evaluation(asked) { verdict(false) } else { script(asked) }
    });
    assert_eq!(blocked_by(&report), Some(FaultKind::NoEvidence));
    assert_eq!(asked.len(), 7);
}

#[test]
fn two_models_that_agree_pass_nothing_by_themselves() {
    let (report, _) = consult(&by(DECISIONS), &shop(), ADD_MUG_WEAKLY_CHECKED, moves(&[]));
    assert_eq!(blocked_by(&report), Some(FaultKind::NoEvidence));
    let (report, _) =
        consult(&by(DECISIONS), &shop(), ADD_MUG, moves(&[["click", "Red plate", ""]]));
    assert_eq!((report.status, report.agent_claim), (Status::Failed, Claim::Done));
}

#[test]
fn outcomes_pass_work_that_neither_model_could_see() {
    for ending in [DONE, ["blocked", "", ""]] {
        let server = shop();
        let mut script = moves(&[MUG, ending]);
        let (report, _) = consult(&by(DECISIONS), &server, ADD_MUG, move |asked| {
            if is_evaluation(asked) { verdict(false) } else { script(asked) }
        });
        assert_eq!((report.status, report.agent_claim), (Status::Passed, Claim::Blocked));
        assert_eq!(sent(&server), ["mug"]);
    }
}

#[test]
fn a_step_that_is_already_satisfied_needs_no_move() {
    let yaml = "steps: [Open the shop]\noutcomes: [text: Blue mug]";
    let (report, _) = consult(&by(DECISIONS), &shop(), yaml, moves(&[]));
    assert_eq!((report.status, report.agent_claim), (Status::Passed, Claim::Done));
}

#[test]
fn an_offer_to_do_a_step_is_no_sign_that_it_is_done() {
    let server = serve_page(
        "<h1>Home</h1><a href=/in>Sign in</a> <a href=/help>Help</a><input aria-label=Address>",
    );
    for step in ["Sign in", "Open Help", "Fill in the address"] {
        let yaml = format!("steps: [{step}]\noutcomes: [text: Home]");
        let (report, _) = consult(&by(DECISIONS), &server, &yaml, moves(&[]));
        assert_eq!(blocked_by(&report), Some(FaultKind::NoEvidence), "{step}");
    }
}

#[test]
fn the_audit_can_reject_what_the_evaluator_accepts() {
    for (profile, status) in
        [(Profile::Semantic, Status::Passed), (Profile::Audit, Status::Blocked)]
    {
        let mut script = moves(&[["fill", "Name", "Ada"]]);
        let config = Config { profile: Some(profile), ..by(DECISIONS) };
        let (report, _) =
            consult(&config, &form(), RENAME, move |asked| match asked.question("progress") {
                Some(_) => Reply::Answers(json!({ "progress": 2.1 })),
                None => script(asked),
            });
        assert_eq!(report.status, status);
    }
}

#[test]
fn a_judge_can_fail_a_run_and_cannot_save_one() {
    let error = Reply::error(402, "billing_error", "no credit");
    let holds = |probability| Reply::Answers(json!({ "holds": probability }));
    for (text, reply, status) in [
        ("Added the mug", holds(0.9), Status::Passed),
        ("Added the mug", holds(0.55), Status::Failed),
        ("Added the mug", Reply::Refusal, Status::Blocked),
        ("Added the mug", error.clone(), Status::Error),
        ("Added the plate", error, Status::Failed),
    ] {
        let yaml = format!(
            "steps: [Add the blue mug to the cart]\noutcomes: [judge: It is polite, text: {text}]"
        );
        let (report, asked) =
            consult(&by("local,openai-decisions"), &shop(), &yaml, move |_| reply.clone());
        assert_eq!((report.status, asked.len()), (status, 1));
        assert!(report.outcomes[0].name.contains("a model's judgement"));
    }
}
