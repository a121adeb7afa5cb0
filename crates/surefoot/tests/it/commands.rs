//! `init`, `lint`, `doctor`, `demo` and `completions`

use std::os::unix::fs::PermissionsExt;

use crate::project::{Project, Ran, SAVE};

#[tokio::test]
async fn init_writes_a_project_that_lints_and_replaces_nothing() {
    let project = Project::new();
    project.run(&["init", "--base-url", "https://app.test"]).await.exited(0);
    assert!(project.read("surefoot.toml").contains(r#"base_url = "https://app.test/""#));
    project.run(&["lint", "--strict", "."]).await.exited(0);

    let project = project.with("scenarios/first.yaml", SAVE);
    let again = project.run(&["init", "--json"]).await.exited(0);
    assert_eq!(again.json()["kept"].as_array().unwrap().len(), 4);
    assert_eq!(project.read("scenarios/first.yaml"), SAVE);
}

#[tokio::test]
async fn lint_needs_no_secret_and_tells_errors_from_warnings() {
    let project = Project::new()
        .with("good.yaml", &format!("{SAVE}secrets: {{ pin: {{ file: absent.txt }} }}"))
        .with("doubtful.yaml", &SAVE.replace("Click Save", "Type ${title} into Title"))
        .with("invalid.yaml", &SAVE.replace("start: /\n", ""));
    project.run(&["lint", "--strict", "good.yaml"]).await.exited(0);
    project.run(&["lint", "doubtful.yaml"]).await.exited(0);
    project.run(&["lint", "--strict", "doubtful.yaml"]).await.exited(2);
    let ran = project.run(&["lint", ".", "--json"]).await.exited(2);
    assert_eq!(ran.json()["files"].as_array().unwrap().len(), 3);
    insta::assert_snapshot!(ran.stderr);
}

#[tokio::test]
async fn doctor_starts_the_browser_and_makes_a_private_home() {
    let project = Project::new();
    let ran = project.run(&["doctor"]).await.exited(0);
    assert!(ran.stdout.contains("Chrome/"), "{}", ran.stdout);
    assert_eq!(project.path(".surefoot").metadata().unwrap().permissions().mode() & 0o777, 0o700);
    assert_eq!(project.read(".surefoot/.gitignore"), "*\n");

    let broken = Ran::of(project.command(&["doctor", "--json"]).env("SUREFOOT_BROWSER", "false"))
        .await
        .exited(5);
    assert_eq!(broken.json()["findings"][2]["health"], "error");
}

#[tokio::test]
async fn the_demo_catches_its_planted_bug_and_says_where_its_report_is() {
    let project = Project::new();
    let ran = project.run(&["demo", "--json"]).await.exited(0);
    let expected: Vec<_> =
        surefoot_sample::SCENARIOS.iter().map(|sample| sample.expected.as_str()).collect();
    assert_eq!(ran.each("status"), expected);
    assert!(ran.stderr.contains("Report: .surefoot/demo/index.html"), "{}", ran.stderr);
    assert!(project.read(".surefoot/demo/index.html").contains("pictures/1-001.jpg"));
    assert!(
        std::fs::read(project.path(".surefoot/demo/pictures/1-001.jpg"))
            .unwrap()
            .starts_with(b"\xFF\xD8")
    );
}

#[tokio::test]
async fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(
            Project::new().run(&["completions", shell]).await.exited(0).stdout.contains("base-url")
        );
    }
}
