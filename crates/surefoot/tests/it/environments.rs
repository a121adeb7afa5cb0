//! An environment's readiness and its policy.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use surefoot_testkit::axum::http::StatusCode;
use surefoot_testkit::axum::routing::get;
use surefoot_testkit::{Server, Site};

use crate::project::{Project, SAVE, SAVE_PAGE};

fn project(server: &Server, more: &str) -> Project {
    let settings = format!("[environments.staging]\nbase_url = \"{}\"\n{more}", server.url(""));
    Project::new().with("surefoot.toml", &settings).with("a.yaml", SAVE)
}

#[tokio::test]
async fn a_run_waits_until_its_environment_is_ready() {
    static ASKED: AtomicUsize = AtomicUsize::new(0);
    let health = async || match ASKED.fetch_add(1, Ordering::SeqCst) {
        ..2 => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::OK,
    };
    let server = Site::new().page("/", SAVE_PAGE).route("/up", get(health)).serve().await;
    let project = project(&server, "ready = \"/up\"");
    project.run(&["run", "a.yaml", "--env", "staging", "--repeat", "2"]).await.exited(0);
    let paths: Vec<_> = server.log().into_iter().map(|hit| hit.path).collect();
    assert_eq!(
        (&paths[..4], ASKED.load(Ordering::SeqCst)),
        (&["/up", "/up", "/up", "/"].map(String::from)[..], 3)
    );
    let runs = project.run(&["runs", "list", "--env", "staging", "--json"]).await.json();
    assert_eq!(runs["runs"][0]["environment"], "staging");
}

#[tokio::test]
async fn one_that_never_is_ready_is_an_error_and_is_not_visited() {
    let server = Site::new().page("/", SAVE_PAGE).answer("/up", 503, Duration::ZERO).serve().await;
    let project = project(&server, "ready = \"/up\"\nready_timeout = \"1s\"");
    let ran = project.run(&["run", "a.yaml", "--env", "staging"]).await.exited(5);
    assert!(
        ran.stdout.contains("\"staging\" is not ready after 1 s") && ran.stdout.contains("503"),
        "{}",
        ran.stdout
    );
    assert!(server.requests_to("/").is_empty());
}

#[tokio::test]
async fn its_policy_holds_however_its_address_is_given() {
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let project = project(&server, "policy = { allowed_actions = [\"navigate\", \"read\"] }");
    project.run(&["run", "a.yaml", "--env", "staging"]).await.exited(3);
    project.run(&["do", "Click Save", "--base-url", &server.url("/")]).await.exited(3);
    assert_eq!(server.writes(), [""; 0]);
}

#[tokio::test]
async fn a_mistake_in_one_names_its_line() {
    let server = Site::new().serve().await;
    for line in [
        "ready_timeout = \"soon\"",
        "policy = { origins = [\"a.test\"] }",
        "policy = { approval = [] }",
    ] {
        let ran = project(&server, line).run(&["run", "a.yaml"]).await.exited(2);
        assert!(ran.stderr.contains("surefoot.toml:3:"), "{}", ran.stderr);
    }
}
