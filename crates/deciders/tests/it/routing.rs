//! Nothing here sends a request.

use surefoot_deciders::{Config, Deciders, Link, Role, Roles, RunnerKind};

fn listing(names: &str) -> Config {
    Config { decider: Some(names.to_owned()), ..Config::default() }
}

fn resolve(config: &Config) -> Result<Deciders, String> {
    Deciders::resolve(config, &|_| None).map_err(|error| error.to_string())
}

fn roles(config: &Config) -> [String; 4] {
    let models = resolve(config).expect("valid settings").for_attempt(None);
    Role::ALL.map(|role| models.for_role(role).map(|model| model.to_string()).unwrap_or_default())
}

#[test]
fn a_key_alone_chooses_no_hosted_decider() {
    let deciders = Deciders::resolve(&Config::default(), &|_| Some("sk-something".into())).unwrap();
    assert!(!deciders.has_models());
}

#[test]
fn each_role_may_have_a_model_of_its_own() {
    let luna = "openai-decisions (gpt-6-luna)";
    assert_eq!(roles(&listing("local, openai-decisions")), ["", luna, "", luna]);
    let assigned = Roles {
        plan: Some("gpt-5.6-sol".into()),
        step: None,
        extract: Some("openai-compatible:qwen3:8b".into()),
        judge: Some("openai-decisions".into()),
    };
    let config =
        Config { roles: assigned, model: Some("gpt-5.6-luna".into()), ..listing("openai") };
    assert_eq!(
        roles(&config),
        ["openai (gpt-5.6-sol)", "openai (gpt-5.6-luna)", "openai-compatible (qwen3:8b)", luna]
    );
}

#[test]
fn without_fallback_only_the_first_is_asked_and_no_key_is_needed() {
    let deciders = resolve(&Config { fallback: Some(false), ..listing("local,openai") }).unwrap();
    assert!(matches!(deciders.for_attempt(None).chain()[..], [Link::Local]));
    assert_eq!(deciders.check_access(), Ok(()));
}

#[test]
fn a_missing_key_or_server_names_its_variable() {
    for (name, variable) in [
        ("openai-decisions", "OPENAI_API_KEY"),
        ("local,openai", "OPENAI_API_KEY"),
        ("anthropic", "ANTHROPIC_API_KEY"),
        ("typesafe", "TYPESAFE_API_KEY"),
        ("openai-compatible", "OPENAI_BASE_URL"),
    ] {
        let error = resolve(&listing(name)).unwrap().check_access().unwrap_err();
        assert!(error.fix.contains(variable), "{name}: {error}");
    }
}

#[test]
fn settings_that_cannot_work_say_why() {
    let mut unpriced = listing("openai-compatible");
    unpriced.limits.cost_usd = Some(1.0);
    let weighing = |name: &str, weight| Config {
        ranker: [(name.to_owned(), weight)].into(),
        ..listing("openai")
    };
    for (config, cause) in [
        (listing("openai,openai"), "listed twice"),
        (
            Config { runner: Some(RunnerKind::Skills), ..listing("typesafe") },
            "needs a generative model",
        ),
        (unpriced, "no price for openai-compatible"),
        (weighing("confidance", 1.0), "no weight named \"confidance\""),
        (weighing("confidence", f64::NAN), "is not a number"),
    ] {
        let error = resolve(&config).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
