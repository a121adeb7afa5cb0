//! Models that choose badly: at random, and a real one that is far too small.

use serde_json::{Value, json};
use surefoot_deciders::{Config, Deciders, RunnerKind};
use surefoot_domain::report::{ScenarioReport, Status};
use surefoot_testkit::Server;
use surefoot_testkit::models::{Asked, Kind, Reply};

use super::{ADD_MUG, DECISIONS, by, consult, form, shop};
use crate::harness::{actions, play_by, sent};

type Journey = (fn() -> Server, &'static str, &'static str);

/// Each with the write that a pass needs.
const JOURNEYS: [Journey; 3] = [
    (shop, ADD_MUG, "mug"),
    (
        form,
        "goal: Rename the profile to Ada\noutcomes: [request: { path: /hit/save, body_contains: who=Ada }]",
        "who=Ada",
    ),
    (
        form,
        "steps: [Tick Newsletter, Click Save]\noutcomes: [request: { path: /hit/save, body_contains: news=on }]",
        "news=on",
    ),
];

/// Gives the number of writes.
#[track_caller]
fn assert_harmless(report: &ScenarioReport, server: &Server, needed: &str) -> usize {
    let writes = sent(server);
    assert!(
        writes.iter().all(|write| writes.iter().filter(|it| *it == write).count() == 1),
        "doubled: {writes:?}"
    );
    let is_earned = writes.iter().any(|write| write.contains(needed));
    assert!(report.status != Status::Passed || is_earned, "a false pass: {writes:?}");
    writes.len()
}

fn fitting(schema: &Value, random: &mut fastrand::Rng) -> Value {
    if let Some(choices) = schema["enum"].as_array() {
        return choices[random.usize(..choices.len())].clone();
    }
    match schema["type"].as_str() {
        Some("object") => {
            let properties = schema["properties"].as_object().into_iter().flatten();
            properties.map(|(name, inner)| (name, fitting(inner, random))).collect()
        }
        Some("array") => {
            (0..random.usize(..4)).map(|_| fitting(&schema["items"], random)).collect()
        }
        Some("integer") => {
            json!(schema["maximum"].as_u64().map(|most| random.u64(most.div_ceil(2)..=most)))
        }
        Some("boolean") => json!(random.bool()),
        _ => json!(["Ada", "true", "Team", ""][random.usize(..4)]),
    }
}

fn at_random(seed: u64) -> impl FnMut(&Asked) -> Reply + Send {
    let mut random = fastrand::Rng::with_seed(seed);
    move |asked| {
        if asked.questions.is_empty() {
            return Reply::Json(fitting(&asked.schema, &mut random));
        }
        let answers = asked.questions.iter().map(|question| {
            // The last choice gives up, which would end most runs before they begin.
            let choices = &question.choices[..question.choices.len().saturating_sub(1)];
            let key = random.choice(choices).filter(|_| question.kind == Kind::Choice);
            (&question.name, key.map_or_else(|| json!(random.f64()), |(key, _)| json!(key)))
        });
        Reply::Answers(answers.collect())
    }
}

#[test]
fn random_answers_give_no_false_pass_and_no_doubled_write() {
    let mut writes = 0;
    for seed in 0..18 {
        let (site, yaml, needed) = JOURNEYS[seed % 3];
        let config = Config { images: Some(false), ..by([DECISIONS, "openai"][seed % 2]) };
        let (server, yaml) = (site(), format!("policy: {{ max_steps: 10 }}\n{yaml}"));
        let (report, _) = consult(&config, &server, &yaml, at_random(seed as u64));
        assert_ne!(report.status, Status::Error, "seed {seed}");
        writes += assert_harmless(&report, &server, needed);
    }
    assert!(writes > 3, "too few seeds reached a write");
}

#[test]
#[ignore = "needs a llama.cpp server: run scripts/test-models"]
fn a_tiny_real_model_gives_no_false_pass_and_no_doubled_write() {
    let url = std::env::var("LLAMA_URL")
        .expect("LLAMA_URL names a llama.cpp server, as in http://127.0.0.1:8080/v1");
    let mut answered = 0;
    for runner in [RunnerKind::Atomic, RunnerKind::SkillsAndVision] {
        for (site, yaml, needed) in JOURNEYS {
            let mut config = Config { runner: Some(runner), ..by("openai-compatible") };
            (config.limits.calls, config.limits.timeout_seconds) = (8.try_into().unwrap(), 300.0);
            let variables =
                |name: &str| (name == "OPENAI_COMPATIBLE_BASE_URL").then(|| url.clone());
            let deciders = Deciders::resolve(&config, &variables).expect("valid settings");
            let server = site();
            let report =
                play_by(&deciders, &server, &format!("policy: {{ timeout: 20m }}\n{yaml}"));
            let writes = assert_harmless(&report, &server, needed);
            let good = report.model_log.iter().filter(|call| call.error.is_none()).count();
            assert!(!report.reason.contains("turned the request down"), "{}", report.reason);
            assert!(report.warnings.iter().any(|warning| warning.ends_with("using text alone")));
            let (status, moves) = (report.status.as_str(), actions(&report).count());
            println!(
                "=> {runner:?}: {status}, {good} of {} calls answered, {moves} moves, {writes} writes",
                report.model_calls
            );
            answered += good;
        }
    }
    assert!(answered >= JOURNEYS.len(), "the server hardly answered");
}
