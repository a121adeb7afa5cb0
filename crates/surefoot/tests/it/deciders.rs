//! Hosted deciders from the command line, against a scripted service.

use serde_json::json;
use surefoot_testkit::Site;
use surefoot_testkit::models::{Asked, KEY, ModelService, Reply};

use crate::project::{Project, Ran, SAVE, SAVE_PAGE};

/// Presses the first control, and finds all else true.
fn obliging(asked: &Asked) -> Reply {
    if asked.wants("plans") {
        let plan = json!({ "skill": "press", "fields": [], "target": "e1", "item": 1, "completes": true, "confidence": 60 });
        return Reply::Json(json!({ "plans": [plan] }));
    }
    let has_acted = asked.evidence.get("actions").is_some();
    let operation = if has_acted { "done" } else { "click" };
    Reply::Answers(
        json!({ "operation": operation, "click_target": "e1", "complete": f64::from(has_acted),
            "side_effect": "none", "colour": "green" }),
    )
}

async fn run(project: &Project, service: &ModelService, arguments: &str) -> Ran {
    let arguments: Vec<_> = arguments.split(' ').collect();
    Ran::of(project.command(&arguments).envs(service.variables())).await
}

#[tokio::test]
async fn a_run_tells_who_chose_and_what_that_cost_and_keeps_each_exchange() {
    let (server, service) =
        (Site::new().page("/", SAVE_PAGE).serve().await, ModelService::start(obliging).await);
    let project = Project::on(server.url("/")).with("a.yaml", SAVE);
    let ran = run(&project, &service, "run a.yaml --decider openai-decisions").await.exited(0);
    assert!(
        ran.stdout.contains("Click Save (openai-decisions, 3 model calls, 3150 tokens, $0.0002)"),
        "{}",
        ran.stdout
    );

    let project = Project::on(server.url("/")).with("a.yaml", SAVE);
    let ran = run(&project, &service, "run a.yaml --decider anthropic --json").await.exited(0);
    assert_eq!(ran.each("model_calls"), [2]);
    let kept = project.read(ran.each("model_log")[0][0]["evidence"].as_str().expect("a path"));
    assert!(kept.contains("Current step: Click Save") && !kept.contains(KEY));
}

#[tokio::test]
async fn a_missing_key_is_told_before_the_browser_starts() {
    let service = ModelService::start(obliging).await;
    let project = Project::on(service.server().url("/")).with("a.yaml", SAVE);
    let mut command = project.command(&["run", "a.yaml", "--decider", "local,openai"]);
    command
        .envs(service.variables())
        .env_remove("OPENAI_API_KEY")
        .env("SUREFOOT_BROWSER", "no-such-browser");
    let ran = Ran::of(&mut command).await.exited(2);
    assert!(ran.stderr.contains("set OPENAI_API_KEY"), "{}", ran.stderr);
    assert!(service.server().log().is_empty());
}

#[tokio::test]
async fn the_doctor_tries_each_model() {
    let (project, service) = (Project::new(), ModelService::start(obliging).await);
    let all = "openai-decisions,openai,openai-compatible,anthropic,typesafe";
    let ran = run(&project, &service, &format!("doctor --decider {all}")).await.exited(0);
    assert_eq!(ran.stdout.matches("answered a test question rightly").count(), 5, "{}", ran.stdout);

    let mut command = project.command(&["doctor", "--decider", "typesafe"]);
    command.envs(service.variables()).env("TYPESAFE_API_KEY", "sk-not-the-right-key");
    let ran = Ran::of(&mut command).await.exited(5);
    assert!(
        ran.stdout.contains("check TYPESAFE_API_KEY") && !ran.stdout.contains("not-the-right"),
        "{}",
        ran.stdout
    );
}

#[tokio::test]
async fn a_session_that_began_without_a_key_uses_that_of_the_goal() {
    let (server, service) =
        (Site::new().page("/", SAVE_PAGE).serve().await, ModelService::start(obliging).await);
    let project = Project::new();
    project
        .run(&["--session", "s", "browser", "open", "default", &server.url("/")])
        .await
        .exited(0);
    let ran = run(
        &project,
        &service,
        "--session s do Save --expect-text Stored --decider typesafe --json",
    )
    .await;
    project.run(&["--session", "s", "session", "close"]).await.exited(0);
    assert_eq!(ran.exited(0).each("model_calls"), [4]);
}

#[tokio::test]
async fn the_rankers_weights_can_be_fitted_to_runs_and_used() {
    let (server, service) =
        (Site::new().page("/", SAVE_PAGE).serve().await, ModelService::start(obliging).await);
    let mut fitted = Vec::new();
    for (scenario, code) in
        [(SAVE.to_owned(), 0), (SAVE.replace("text: Stored", "url: /elsewhere"), 1)]
    {
        let project = Project::on(server.url("/")).with("a.yaml", &scenario);
        let ran = run(&project, &service, "run a.yaml --decider openai --json").await.exited(code);
        let project = project.with("report.json", &ran.stdout);
        let mut fit = tokio::process::Command::new(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../../scripts/fit_ranker.py"
        ));
        let table =
            Ran::of(fit.arg("report.json").current_dir(project.path(""))).await.exited(0).stdout;
        let weight =
            table.lines().find_map(|line| line.strip_prefix("confidence = ")).expect("a weight");
        fitted.push(weight.parse::<f64>().expect("a number"));
        project.with("surefoot.toml", &table).run(&["doctor"]).await.exited(0);
    }
    assert!(fitted[0] > 3.0 && fitted[1] < 3.0, "{fitted:?}");
}

#[tokio::test]
async fn a_paused_run_tells_what_its_model_has_cost_so_far() {
    let (server, service) =
        (Site::new().page("/", SAVE_PAGE).serve().await, ModelService::start(obliging).await);
    let scenario = format!("{SAVE}\npolicy: {{ approval_required: [submit] }}\n");
    let project = Project::on(server.url("/")).with("a.yaml", &scenario);
    let ran = run(&project, &service, "run a.yaml --decider anthropic --json").await;
    let id = ran.each("approval_id")[0].as_str().expect("a pause").to_owned();
    let asked = service.server().log().len();
    run(&project, &service, &format!("reject {id}")).await;
    assert!(asked > 0);
    assert_eq!(ran.each("model_calls"), [asked]);
}
