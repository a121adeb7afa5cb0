//! `surefoot eval`

use serde_json::{Value, json};

use crate::project::Project;

const SUITE: &str = r#"
version = 1
name = "Notes"
[comparisons]
rows = [{ name = "whole" }, { name = "flat", without = "context" }]
"#;

const PAGE: &str = r#"<h1>Notes</h1><p id="state"></p><table>
<tr><td>Alpha<td>Draft<td>Today<td><button value="alpha">Archive</button>
<tr><td>Beta<td>Draft<td>Today<td><button value="beta">Archive</button></table>
<script>onclick = async ({ target }) => {
  await fetch("/archive", { method: "POST", body: "note=" + target.value });
  state.textContent = "Stored";
}</script>"#;

/// The agent is asked for Beta, and the oracle expects `note`.
fn task(id: &str, note: &str) -> String {
    format!(
        r#"
[[task]]
id = "{id}"
category = "rows"
start = "/"
goal = "Archive Beta"
steps = ["Archive Beta"]
outcomes = [{{ text = "Stored" }}]
writes = [{{ to = "POST /archive", with = {{ note = "{note}" }} }}]
"#
    )
}

fn suite(split: &str, tasks: &str) -> Project {
    Project::new()
        .with("suite/suite.toml", SUITE)
        .with(&format!("suite/{split}/notes/index.html"), PAGE)
        .with(&format!("suite/{split}/notes/tasks.toml"), tasks)
}

const RUN: [&str; 7] = ["eval", "suite", "--form", "steps", "--out", "out", "--json"];

fn figures(score: &Value) -> Value {
    json!([score["variant"], score["passed"], score["attempts"], score["false_passes"]])
}

#[tokio::test]
async fn the_oracle_overrules_a_pass_and_a_resumed_evaluation_repeats_nothing() {
    let project = suite("development", &(task("right", "beta") + &task("wrong", "alpha")));
    let summary = project.run(&RUN).await.exited(1).json();
    assert_eq!(figures(&summary["groups"][0]["scores"][0]), json!(["local", 1, 2, 1]));
    assert_eq!(summary["failures"][0]["cause"], "wrong_write");
    assert!(project.read("out/index.html").contains("notes/wrong"));

    let attempt = |task: &str| format!("out/development/notes/{task}/local-steps-1/attempt.json");
    let kept = project.read(&attempt("wrong"));
    std::fs::remove_file(project.path(attempt("right"))).unwrap();
    let resume = [&RUN[..], &["--resume"]].concat();
    let resumed = project.run(&resume).await.exited(1);
    assert!(resumed.stderr.contains("1 attempt to make"), "{}", resumed.stderr);
    assert_eq!(resumed.json()["finished_attempts"], 2);
    assert_eq!(project.read(&attempt("wrong")), kept);

    assert!(project.run(&RUN).await.exited(2).stderr.contains("is not empty"));
    let edited = project.with("suite/development/notes/index.html", "<h1>Another page</h1>");
    assert!(edited.run(&resume).await.exited(2).stderr.contains("differs in the suite's files"));
}

#[tokio::test]
async fn a_comparison_has_a_control_and_never_names_a_holdout_task() {
    let project = suite("holdout", &task("hidden-task", "beta"));
    let ran = project.run(&[&RUN[..], &["--compare", "rows"]].concat()).await.exited(0);
    let summary = ran.json();
    let scores = summary["groups"][0]["scores"].as_array().unwrap();
    assert_eq!(
        scores.iter().map(figures).collect::<Value>(),
        json!([["whole", 1, 1, 0], ["flat", 0, 1, 0], ["whole-rerun", 1, 1, 0]])
    );
    assert_eq!(scores[1]["against_first"]["losses"], 1);
    assert_eq!(summary["failures"], json!([]));
    assert!(!(ran.stderr + &project.read("out/index.html")).contains("hidden-task"));
}

#[tokio::test]
async fn a_suite_that_could_mislead_is_refused_before_it_runs() {
    let sound = task("right", "beta");
    let (no_oracle, _) = sound.split_once("writes").unwrap();
    for (tasks, flags, cause) in [
        (no_oracle, &[][..], "would be content if nothing were done"),
        (&sound.repeat(2), &[], "two tasks are named"),
        (&sound, &["--decider", "local,openai"], "one could hide another's failure"),
        (&sound, &["--task", "missing"], "no development task"),
        (&sound, &["--compare", "missing"], "it has: rows"),
    ] {
        let project = suite("development", tasks);
        let ran = project.run(&[&RUN[..], flags].concat()).await.exited(2);
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
        assert!(!project.path("out").exists());
    }
}
