//! Bad usage and invalid files: exit 2, the cause and the fix, and nothing runs.

use surefoot_testkit::Site;

use crate::project::{Project, SAVE, SAVE_PAGE};

#[tokio::test]
async fn one_invalid_file_keeps_all_from_running() {
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let project = Project::on(server.url(""))
        .with("a.yaml", SAVE)
        .with("b.yaml", &SAVE.replace("text:", "txet:"));
    let ran = project.run(&["run", "a.yaml", "b.yaml", "--json"]).await.exited(2);
    insta::assert_snapshot!(ran.stderr);
    assert_eq!(ran.json()["status"], "invalid");
    assert_eq!(ran.json()["error"]["diagnostics"][0]["location"]["line"], 6);
    assert!(server.log().is_empty());
}

#[tokio::test]
async fn all_that_cannot_be_resolved_is_told_at_once() {
    let scenario =
        format!("{SAVE}secrets:\n  password: {{ env: UNSET_PASSWORD }}\nfiles:\n  photo: me.png\n");
    let ran = Project::new().with("a.yaml", &scenario).run(&["run", "a.yaml"]).await.exited(2);
    insta::assert_snapshot!(ran.stderr);
}

#[tokio::test]
async fn bad_usage_is_explained_and_is_one_document_too() {
    let server = Site::new().serve().await;
    let project = Project::on(server.url(""))
        .with("a.yaml", &format!("{SAVE}tags: [smoke]"))
        .with("empty/notes.txt", "");
    let mut told = String::new();
    for arguments in [
        "run missing.yaml",
        "run empty",
        "run a.yaml --tag slow",
        "run a.yaml --env staging",
        "run a.yaml --base-url localhost:3000",
        "run a.yaml --decider local,opnai",
        "run a.yaml --jobs 0",
        "run a.yaml --jobs 1000",
        "run a.yaml --repeat 4000000000",
        "run a.yaml --junit empty",
        "do Save --url file:///notes.html",
        "do Save --expect-text=",
        "do Save --input name",
        "do Save --secret password=hunter2",
        "do Type-${missing}",
    ] {
        let all: Vec<_> = arguments.split(' ').chain(["--json"]).collect();
        let ran = project.run(&all).await.exited(2);
        assert!(ran.json()["error"]["message"].is_string() && !ran.stdout.contains("hunter2"));
        told += &format!("$ surefoot {arguments}\n{}\n", ran.stderr);
    }
    insta::assert_snapshot!(told);
    assert!(server.log().is_empty());
}
