//! Which Scenarios run, how they are kept apart, and how their statuses add up.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use surefoot_testkit::Site;
use surefoot_testkit::axum::response::Html;
use surefoot_testkit::axum::routing::get;
use tokio::sync::Barrier;

use crate::project::{Project, Ran, SAVE, SAVE_PAGE};

#[tokio::test]
async fn a_folder_runs_its_scenarios_and_not_their_fragments_or_hidden_files() {
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let project = Project::on(server.url(""))
        .with("suite/a.yaml", SAVE)
        .with("suite/deep/b.yml", &SAVE.replace("Click Save", "use: ../save.yaml"))
        .with("suite/save.yaml", "steps: [Click Save]")
        .with("suite/.old/c.yaml", SAVE)
        .with("suite/notes.txt", "not a Scenario");
    let ran = project.run(&["run", "suite", "suite/a.yaml", "--json"]).await.exited(0);
    assert_eq!(ran.each("status"), ["passed", "passed"]);
    assert_eq!(server.hits(), ["save", "save"]);
}

#[tokio::test]
async fn a_tag_selects_before_secrets_are_looked_for() {
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let project = Project::on(server.url(""))
        .with("a.yaml", &format!("{SAVE}tags: [smoke]"))
        .with("b.yaml", &format!("{SAVE}tags: [slow]\nsecrets: {{ pin: {{ env: UNSET_PIN }} }}"));
    project.run(&["run", ".", "--tag", "smoke"]).await.exited(0);
    assert_eq!(server.hits(), ["save"]);
}

#[tokio::test]
async fn failed_outranks_blocked_and_neither_stops_the_rest() {
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let project = Project::on(server.url(""))
        .with("1.yaml", &SAVE.replace("Click Save", "Click Publish"))
        .with("2.yaml", &SAVE.replace("Stored", "Published"))
        .with("3.yaml", SAVE);
    let ran = project.run(&["run", ".", "--json"]).await.exited(1);
    assert_eq!(ran.json()["status"], "failed");
    assert_eq!(ran.each("status"), ["blocked", "failed", "passed"]);
    project.run(&["run", "1.yaml", "3.yaml"]).await.exited(3);
}

#[tokio::test]
async fn each_repeat_has_a_fresh_context_and_its_own_run_id() {
    let page =
        "<script>document.write(localStorage.seen || document.cookie ? 'Known' : 'Stranger');
        localStorage.seen = 1; document.cookie = 'seen=1'</script>";
    let server = Site::new().page("/", &format!("{SAVE_PAGE}{page}")).serve().await;
    let scenario = SAVE.replace("start: /", "start: /?id=${run.id}").replace("Stored", "Stranger");
    let project = Project::on(server.url("")).with("a.yaml", &scenario);
    let ran = project.run(&["run", "a.yaml", "--repeat", "3", "--json"]).await.exited(0);
    assert_eq!(ran.each("repeat"), [1, 2, 3]);
    assert_eq!(ran.each("flaky"), [false; 3]);
    let ids: HashSet<_> = server.requests_to("/").into_iter().map(|hit| hit.query).collect();
    assert_eq!(ids.len(), 3);
}

#[tokio::test]
async fn mixed_repeats_are_flaky_and_fail_the_run() {
    let was_served = Arc::new(AtomicBool::new(false));
    let page = move || {
        let word = if was_served.swap(true, Ordering::SeqCst) { "Lost" } else { "Stored" };
        std::future::ready(Html(format!(
            r#"<button onclick="this.after('{word}')">Save</button> "#
        )))
    };
    let server = Site::new().route("/once", get(page)).page("/", SAVE_PAGE).serve().await;
    let once = SAVE
        .replace("start: /", "start: /once")
        .replace("text: Stored", "text: { matches: Stored }");
    let project = Project::on(server.url("")).with("a.yaml", &once).with("b.yaml", SAVE);
    let ran = project.run(&["run", ".", "--repeat", "2", "--json"]).await.exited(1);
    assert_eq!(ran.each("status"), ["passed", "passed", "failed", "passed"]);
    assert_eq!(ran.each("flaky"), [true, false, true, false]);
    assert!(ran.stderr.contains("flaky Save a note (a.yaml): its repeats did not all end alike"));
}

#[tokio::test]
async fn jobs_run_at_the_same_time() {
    let all_three = Arc::new(Barrier::new(3));
    let page = move || async move {
        all_three.wait().await;
        Html(r#"<p id="state"></p><button onclick="state.append('Stored')">Save</button>"#)
    };
    let server = Site::new().route("/", get(page)).serve().await;
    let project = Project::on(server.url("")).with("a.yaml", SAVE);
    let ran = project.run(&["run", "a.yaml", "--repeat=3", "--jobs=3", "--json"]).await.exited(0);
    assert_eq!(ran.each("status"), ["passed"; 3]);
}

#[tokio::test]
async fn an_environment_of_the_nearest_settings_names_the_app() {
    let (usual, staging) =
        (Site::new().serve().await, Site::new().page("/", SAVE_PAGE).serve().await);
    let settings = format!(
        "base_url = {:?}\n[environments.staging]\nbase_url = {:?}",
        usual.url(""),
        staging.url("")
    );
    let project = Project::new().with("surefoot.toml", &settings).with("deep/a.yaml", SAVE);
    Ran::of(
        project.command(&["run", "a.yaml", "--env", "staging"]).current_dir(project.path("deep")),
    )
    .await
    .exited(0);
    assert_eq!((usual.log().len(), staging.hits()), (0, vec!["save".to_owned()]));
}

#[tokio::test]
async fn a_secret_from_a_file_reaches_the_app_and_no_output() {
    const SECRET: &str = "hunter 2&more";
    let form = r#"<form method="post" action="/in"><label>Password <input type="password" name="password"
        oninput="echo.textContent = this.value"></label><p id="echo"></p><button>Sign in</button></form>"#;
    let server = Site::new()
        .page("/", form)
        .page("/in", &format!("Wrong: {SECRET}").replace('&', "&amp;"))
        .serve()
        .await;
    let scenario = "name: Sign in\nstart: /\nsecrets: { password: { file: password.txt } }
steps: [Sign in with the password]\noutcomes: [{ text: Welcome }]";
    let project = Project::on(server.url(""))
        .with("s/a.yaml", scenario)
        .with("s/password.txt", &format!("{SECRET}\n"));
    let ran =
        project.run(&["run", "s", "--json", "--junit", "j.xml", "--report", "out"]).await.exited(1);
    assert_eq!(server.requests_to("/in")[0].fields()["password"], SECRET);
    for text in [ran.stdout, ran.stderr, project.read("j.xml"), project.read("out/index.html")] {
        assert!(text.contains("[secret]") && !text.contains("hunter"), "{text}");
    }
}
