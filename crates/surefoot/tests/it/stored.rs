//! What is kept of runs, and the commands that read it.

use std::time::Duration;

use serde_json::{Value, json};
use surefoot_testkit::Site;

use crate::processes::until;
use crate::project::{Project, Ran, SAVE, SAVE_PAGE};

async fn listed(project: &Project, filter: &[&str]) -> Vec<Value> {
    let ran = project.run(&[&["runs", "list", "--json"], filter].concat()).await.exited(0);
    serde_json::from_value(ran.json()["runs"].take()).unwrap()
}

#[tokio::test]
async fn runs_are_listed_shown_measured_and_pruned() {
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let project = Project::on(server.url(""))
        .with("a.yaml", SAVE)
        .with("b.yaml", &SAVE.replace("Stored", "Published"));
    project.run(&["run", "a.yaml", "--revision", "v1"]).await.exited(0);
    let given = project.run(&["run", "a.yaml", "b.yaml", "--json"]).await.exited(1).json();
    let id = given["run_id"].as_str().unwrap();

    let runs = listed(&project, &[]).await;
    assert_eq!(
        (&runs[0]["id"], &runs[0]["tally"]),
        (&given["run_id"], &json!({ "failed": 1, "passed": 1 }))
    );
    assert_eq!(listed(&project, &["--revision", "v1", "--status", "passed"]).await, runs[1..]);
    project.run(&["runs", "list", "--status", "pased"]).await.exited(2);
    project.run(&["runs", "show", "r0"]).await.exited(2);

    let shown = project
        .run(&["runs", "show", id, "--json", "--report", "out", "--summary", "s.md"])
        .await
        .exited(0);
    assert_eq!(shown.json()["scenarios"], given["scenarios"]);
    assert!(project.read("s.md").contains("- observed: `") && shown.stderr.contains("b.yaml:6:5"));
    assert!(project.read("out/index.html").contains(r#"src="pictures/2-001.jpg""#));
    assert!(
        std::fs::read(project.path("out/pictures/2-001.jpg")).unwrap().starts_with(b"\xff\xd8")
    );

    let total = project.run(&["metrics", "--json"]).await.exited(0).json()["total"].take();
    assert_eq!(
        (&total["counts"]["passed"], &total["counts"]["false_claims"]),
        (&2.into(), &1.into())
    );
    assert_eq!(total["evidence_completeness"], 1.0);

    project.run(&["runs", "prune", "--keep", "0", "--dry-run"]).await.exited(0);
    let pruned = project.run(&["runs", "prune", "--keep", "1", "--json"]).await.exited(0);
    assert_eq!(pruned.json()["removed"], json!([runs[1]["id"]]));
    let project = project.with("surefoot.toml", "[retention]\nruns = 1");
    project.run(&["run", "a.yaml"]).await.exited(0);
    assert_eq!(listed(&project, &[]).await.len(), 1);
    assert_eq!(std::fs::read_dir(project.path(".surefoot/evidence/runs")).unwrap().count(), 1);
}

#[tokio::test]
async fn field_accuracy_is_taken_of_the_fields_with_an_expected_value() {
    let page = format!(
        r#"{SAVE_PAGE}<label>Title <input value="Tides"></label><label>Author <input value="Ann"></label>"#
    );
    let server = Site::new().page("/", &page).serve().await;
    let scenario = format!(
        "{SAVE}  - {{ field: Title, equals: Tides }}\n  - {{ field: Author, equals: Bo }}\n"
    );
    let project = Project::on(server.url("")).with("a.yaml", &scenario);
    project.run(&["run", "a.yaml"]).await.exited(1);
    assert_eq!(project.run(&["metrics", "--json"]).await.json()["total"]["field_accuracy"], 0.5);
}

#[tokio::test]
async fn a_killed_run_is_an_error_and_keeps_what_it_had_done() {
    let page = format!(
        r#"{SAVE_PAGE}<button onclick="fetch('/slow', {{ method: 'POST' }})">Publish</button>"#
    );
    let server =
        Site::new().page("/", &page).answer("/slow", 200, Duration::from_secs(3600)).serve().await;
    let scenario = SAVE.replace("outcomes:", "  - Click Publish\noutcomes:");
    let project = Project::on(server.url("")).with("a.yaml", &scenario).with("b.yaml", SAVE);
    // A killed run can't remove its browser's profile.
    let mut child = project
        .command(&["run", "a.yaml", "b.yaml"])
        .env("TMPDIR", project.path(""))
        .spawn()
        .unwrap();
    until("the second write is sent", || !server.requests_to("/slow").is_empty()).await;
    while !project.run(&["runs", "show"]).await.exited(0).stdout.contains("Click Publish") {}
    assert_eq!(listed(&project, &["--status", "running"]).await.len(), 1);
    child.kill().await.unwrap();

    let shown = project.run(&["runs", "show", "--json"]).await.exited(0);
    assert_eq!(
        (&shown.json()["status"], shown.each("status")),
        (&"error".into(), vec!["error".into(); 2])
    );
    let saved = &shown.json()["scenarios"][0]["steps"][0];
    assert_eq!(
        (&saved["status"], &saved["actions"][0]["after"]["file"]),
        (&"verified".into(), &"002.jpg".into())
    );
    let counts = project.run(&["metrics", "--json"]).await.json()["total"]["counts"].take();
    assert_eq!(counts["attempts"], 1);
}

#[tokio::test]
async fn a_store_that_cannot_be_used_costs_a_warning_and_no_verdict() {
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let notes = "some notes\n".repeat(100);
    for (file, warning) in [
        (".surefoot/surefoot.db", "this run was not kept"),
        (".surefoot/evidence/runs", "evidence was not kept"),
    ] {
        let project = Project::on(server.url("")).with("a.yaml", SAVE).with(file, &notes);
        let ran = project.run(&["run", "a.yaml", "--report", "out"]).await.exited(0);
        assert!(ran.stdout.contains(warning), "{}", ran.stdout);
        assert!(project.path("out/pictures/1-001.jpg").exists());
        assert_eq!(project.read(file), notes);
    }
}

#[tokio::test]
async fn no_file_of_the_home_holds_a_secret() {
    const SECRET: &str = "hunter2-Xyzzy";
    let page = r#"<label>Password <input id="word" type="password"></label><p id="state"></p>
        <button onclick="hit('in', word.value); state.textContent = 'Wrong: ' + word.value; throw Error(word.value)">Save</button>"#;
    let server = Site::new().page("/", page).serve().await;
    let scenario = "name: Leak\nstart: /\nsecrets: { password: { env: WORD } }\nsteps: [Enter the password, Click Save]\noutcomes: [text: Wrong]";
    let project = Project::on(server.url("")).with("a.yaml", scenario);
    Ran::of(project.command(&["run", "a.yaml"]).env("WORD", SECRET)).await.exited(0);
    assert_eq!(server.requests_to("/hit/in")[0].body, SECRET);
    let files = walkdir::WalkDir::new(project.path(".surefoot")).into_iter().flatten();
    let all: String = files
        .filter_map(|file| std::fs::read(file.path()).ok())
        .map(|it| String::from_utf8_lossy(&it).into_owned())
        .collect();
    assert!(all.contains("Wrong: ") && all.contains("uncaught_exception") && !all.contains(SECRET));
}
