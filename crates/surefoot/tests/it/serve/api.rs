//! Runs that are started, followed and stopped over HTTP.

use std::time::Duration;

use reqwest::Method;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use surefoot_testkit::{Server, Site};

use super::{Served, TOKEN};
use crate::project::{Project, Ran, SAVE, SAVE_PAGE};

#[tokio::test]
async fn a_run_is_started_and_its_evidence_read() {
    let page = SAVE_PAGE.replace("hit('save');", "hit('save'); fetch('/notes/17');");
    let server =
        Site::new().page("/", &page).answer("/notes/17", 502, Duration::ZERO).serve().await;
    let settings = format!("[environments.staging]\nbase_url = \"{}\"", server.url(""));
    let project = Project::new().with("surefoot.toml", &settings).with("scenarios/a.yaml", SAVE);
    let served = Served::start(&project).await;
    assert_eq!(served.get("/environments").await["environments"][0]["is_ready"], true);

    let run =
        served.start_run(&json!({ "environment": "staging", "repeat": 2, "revision": "v2" })).await;
    assert_eq!(served.ended(&run).await["tally"], json!({ "passed": 2 }));
    assert_eq!(server.hits(), ["save", "save"]);

    let action =
        served.get(&format!("{run}/attempts/0")).await["report"]["steps"][0]["actions"][0].take();
    assert_eq!(action["choice"]["candidates"][0]["is_chosen"], true, "{action}");
    assert!(action["before"]["mark"]["width"].as_f64().unwrap() > 0.0);
    let picture =
        format!("/api/v1{run}/attempts/0/files/{}", action["after"]["file"].as_str().unwrap());
    let picture = served.request(Method::GET, &picture).bearer_auth(TOKEN).send().await.unwrap();
    assert!(picture.bytes().await.unwrap().starts_with(b"\xff\xd8"));

    let history = served.get("/scenarios/history?path=scenarios/a.yaml").await;
    assert_eq!(
        (&history["attempts"][1]["revision"], &history["attempts"][1]["outcomes"][0]["passed"]),
        (&"v2".into(), &true.into())
    );
    assert_eq!(served.get("/scenarios?search=NOTE").await["scenarios"][0]["name"], "Save a note");
    assert_eq!(served.get("/scenarios?search=%25").await["scenarios"], json!([]));
    let finding = served.get("/findings").await["findings"][0].take();
    assert_eq!(
        (&finding["sighting"]["title"], &finding["times_seen"]),
        (&"GET /notes/* is answered with 502".into(), &2.into())
    );
    let figures = served
        .request(Method::GET, "/metrics")
        .bearer_auth(TOKEN)
        .send()
        .await
        .unwrap()
        .text()
        .await
        .unwrap();
    assert!(
        figures.contains("\nsurefoot_scenarios{status=\"passed\"} 1\n")
            && figures.contains("\nsurefoot_week_attempts 2\n"),
        "{figures}"
    );
}

/// Its Scenario waits for an answer that never comes, and has a teardown.
async fn stuck() -> (Server, Project) {
    let page = r#"<button onclick="fetch('/slow', { method: 'POST' })">Save</button><button onclick="hit('reset')">Reset</button>"#;
    let server =
        Site::new().page("/", page).answer("/slow", 200, Duration::from_secs(3600)).serve().await;
    let project = Project::on(server.url(""))
        .with("scenarios/a.yaml", &format!("{SAVE}teardown: [Click Reset]"));
    (server, project)
}

#[tokio::test]
async fn a_run_of_another_process_is_followed_and_cancelled() {
    let (server, project) = stuck().await;
    let served = Served::start(&project).await;
    let child = project.command(&["run", "scenarios", "--repeat", "2"]).spawn().unwrap();
    let runs =
        served.until("/runs?status=running", |_| !server.requests_to("/slow").is_empty()).await;
    let run = format!("/runs/{}", runs["runs"][0]["id"].as_str().unwrap());
    served.until(&run, |run| run["attempts"][0]["reason"] == "Click Save").await;

    let cancel = format!("{run}/cancel");
    assert_eq!(served.call(Method::POST, &cancel, &Value::Null).await.0, 200);
    Ran::from(child.wait_with_output().await.unwrap()).exited(5);
    assert_eq!(server.writes(), ["POST /slow", "POST /hit/reset"]);
    assert_eq!(served.get(&run).await["attempts"][1]["state"], "dropped");
    assert_eq!(served.call(Method::POST, &cancel, &Value::Null).await.0, 409);
}

#[tokio::test]
async fn a_server_that_is_stopped_tears_its_runs_down() {
    let (server, project) = stuck().await;
    let mut served = Served::start(&project).await;
    let run = served.start_run(&json!({})).await;
    served.until(&run, |_| !server.requests_to("/slow").is_empty()).await;
    let id = Pid::from_raw(served.child.id().unwrap().try_into().unwrap()).unwrap();
    kill_process(id, Signal::TERM).unwrap();
    assert!(served.child.wait().await.unwrap().success());
    assert_eq!(server.hits(), ["reset"]);
    assert_eq!(project.run(&["runs", "show", "--json"]).await.each("reason"), ["interrupted"]);
}

#[tokio::test]
async fn a_bad_request_is_explained_in_json_and_starts_nothing() {
    let elsewhere = Project::new().with("b.yaml", SAVE);
    let project =
        Project::new().with("scenarios/a.yaml", SAVE).with("scenarios/bad.yaml", "name: Bad");
    let served = Served::start(&project).await;
    for (order, status, cause) in [
        (json!({ "paths": [elsewhere.path("b.yaml")] }), 400, "the project has no file"),
        (json!({ "paths": ["scenarios/../.."] }), 400, "the project has no file"),
        (json!({ "paths": ["scenarios/a.yaml"] }), 400, "no base URL"),
        (json!({ "paths": ["scenarios/bad.yaml"] }), 400, "bad.yaml:1"),
        (json!({ "environment": "prod" }), 400, "no environment named"),
        (json!({ "base_url": "http://other.test" }), 422, "unknown field"),
        (json!({ "repeat": 0 }), 422, "repeat"),
        (json!({ "tags": ["x".repeat(270_000)] }), 413, "limit"),
    ] {
        let (answered, reply) = served.call(Method::POST, "/runs", &order).await;
        assert!(
            answered == status && reply["error"]["message"].as_str().unwrap().contains(cause),
            "{answered} {reply}"
        );
    }
    for (path, status) in [
        ("/runs?status=pased", 400),
        ("/runs?limit=many", 400),
        ("/metrics?days=0", 400),
        ("/runs/r0", 404),
        ("/runs/r0/attempts/x", 400),
        ("/runs/r0/attempts/0/files/..%2F..%2F..%2F..%2Fsurefoot.db", 404),
        ("/nothing", 404),
    ] {
        let (answered, reply) = served.call(Method::GET, path, &Value::Null).await;
        assert!(
            answered == status && reply["error"]["message"].is_string(),
            "{path}: {answered} {reply}"
        );
    }
    assert_eq!(served.get("/runs").await["runs"], json!([]));
}

#[tokio::test]
async fn the_openapi_document_defines_all_that_it_refers_to() {
    let project = Project::new();
    let document = Served::start(&project).await.get("/openapi.json").await;
    let text = document.to_string();
    let references: Vec<_> =
        text.split("\"$ref\":\"#").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    assert!(references.len() > 20);
    for reference in references {
        assert!(document.pointer(reference).is_some(), "{reference}");
    }
    assert_eq!(document["paths"]["/api/v1/runs"]["get"]["parameters"][0]["name"], "status");
}
