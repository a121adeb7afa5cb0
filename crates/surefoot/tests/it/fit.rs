//! `surefoot eval fit`, and the weights that it writes.

use serde_json::{Value, json};
use surefoot_testkit::Site;

use crate::project::Project;

const PAGE: &str = r#"<h1>Notes</h1><p id="state"></p>
<button onclick="hit('all'); state.textContent = 'Done'">Preview notes</button>
<button onclick="hit('plain'); state.textContent = 'Done'">Preview</button>"#;

fn scenario(name: &str, outcome: &str) -> String {
    format!("name: {name}\nstart: /\nsteps: [Click Preview]\noutcomes: [{{ text: {outcome} }}]\n")
}

/// A page on which the link in the header is meant, though the built-in weights call it a tie.
fn labelled_page() -> String {
    let link = |id: u32, container: Value| json!({ "id": id, "role": "link", "name": "Reports", "href": format!("http://app.test/{id}"), "container": container });
    let page = json!({
        "url": "http://app.test/", "title": "Home", "document": 1, "status": 200,
        "controls": [link(1, json!(0)), link(2, json!(null))],
        "containers": [{ "kind": "navigation" }],
        "texts": [], "dialog": null, "tabs": [], "scroll": { "top": 0, "max": 0 },
    });
    let steps = vec![json!({ "step": "Click Reports", "right": [1] }); 40];
    json!({ "schema_version": 1, "page": page, "steps": steps }).to_string()
}

#[tokio::test]
async fn only_a_verified_run_leaves_decisions_and_they_hold_no_text() {
    let server = Site::new().page("/", PAGE).serve().await;
    let project = Project::on(server.url("/"))
        .with("passes.yaml", &scenario("Passes", "Done"))
        .with("fails.yaml", &scenario("Fails", "Never"));
    project.run(&["run", "passes.yaml", "fails.yaml"]).await.exited(1);

    let kept: Vec<_> = std::fs::read_dir(project.path(".surefoot/decisions")).unwrap().collect();
    let [Ok(only)] = &kept[..] else { panic!("{kept:?}") };
    let text = std::fs::read_to_string(only.path()).unwrap();
    assert!(!text.contains("Preview"));
    let decision = &serde_json::from_str::<Value>(&text).unwrap()["decisions"][0];
    assert_eq!((&decision["right"], &decision["options"][0]["exact"]), (&json!([0]), &json!(1.0)));

    let ran = project.run(&["eval", "fit"]).await.exited(2);
    assert!(ran.stderr.contains("and 1 were found"), "{}", ran.stderr);
}

#[tokio::test]
async fn a_fit_that_helps_on_another_app_is_written_and_then_used() {
    let project = Project::new()
        .with("one/home.labelled.json", &labelled_page())
        .with("two/home.labelled.json", &labelled_page());
    let fit = ["eval", "fit", "one", "two", "--json"];
    let first = project.run(&fit).await.exited(0).json();
    assert_eq!(first["labelled"], json!({ "right": 0, "stopped": 80, "wrong": 0 }));
    assert_eq!(first["trial"]["held_out"]["right"], 80);

    let project = project.with("surefoot.toml", "weights = \"weights.toml\"\n");
    let second = project.run(&fit).await.exited(0).json();
    assert_eq!((&second["labelled"]["right"], &second["written"]), (&json!(80), &Value::Null));
}

#[tokio::test]
async fn weights_that_cannot_be_used_are_refused() {
    for (weights, cause) in [
        ("version = 2\nmargin = 0.2", "files of version 1"),
        ("version = 1\nmargin = 0", "a margin is from"),
        ("version = 1\nmargin = 0.2\n[features]\nluck = 1", "is no feature \"luck\""),
        ("version = 1\nmargin = 0.2\n[features]\nrecall = nan", "recall is not a number"),
    ] {
        let project =
            Project::new().with("surefoot.toml", "weights = \"w.toml\"").with("w.toml", weights);
        let ran = project.run(&["eval", "fit"]).await.exited(2);
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
}
