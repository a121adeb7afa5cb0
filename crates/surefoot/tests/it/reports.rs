//! What a run prints and writes.

use surefoot_testkit::Site;

use crate::project::{Project, Ran, SAVE, SAVE_PAGE};

/// Hazard 3.
#[tokio::test]
async fn a_false_check_before_a_true_one_fails_everywhere() {
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let scenario = SAVE.replace("outcomes:", "outcomes:\n  - text: Published");
    let project = Project::on(server.url("")).with("a.yaml", &scenario);
    let ran = project
        .run(&["run", "a.yaml", "--junit", "out/junit.xml", "--report", "out"])
        .await
        .exited(1);
    insta::assert_snapshot!(ran.steady());
    let junit = project.read("out/junit.xml");
    assert!(junit.contains(r#"tests="1""#) && junit.contains(r#"failures="1""#), "{junit}");
    assert!(junit.contains("a.yaml:6:5"), "{junit}");
    assert!(project.read("out/index.html").contains("<title>Run failed"));
}

#[tokio::test]
async fn a_blocked_step_names_its_line_and_the_nearest_controls() {
    let row = |name| {
        format!(r#"<tr><td>{name}</td><td><button onclick="hit('{name}')">Save</button></td></tr>"#)
    };
    let server = Site::new()
        .page("/", &format!("<table>{}{}</table>", row("Dock"), row("Pier")))
        .serve()
        .await;
    let ran =
        Project::on(server.url("")).with("a.yaml", SAVE).run(&["run", "a.yaml"]).await.exited(3);
    insta::assert_snapshot!(ran.steady());
    assert_eq!(server.writes(), [""; 0]);
}

#[tokio::test]
async fn the_json_document_has_the_promised_keys() {
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let project = Project::on(server.url("")).with("a.yaml", SAVE);
    let ran = project.run(&["--format", "json", "run", "a.yaml", "--no-replay"]).await.exited(0);
    let json = ran.json();
    let attempt = &json["scenarios"][0];
    assert_eq!((&json["schema_version"], &json["status"]), (&1.into(), &"passed".into()));
    assert!(
        json["run_id"].is_string()
            && attempt["reason"].is_string()
            && attempt["duration_ms"].is_u64()
    );
    let promised = serde_json::json!({
        "/name": "Save a note", "/status": "passed", "/agent_claim": "done", "/model_calls": 0,
        "/replayed": false, "/approval_id": null, "/steps/0/text": "Click Save",
        "/steps/0/status": "verified", "/outcomes/0/passed": true,
    });
    for (pointer, value) in promised.as_object().unwrap() {
        assert_eq!(attempt.pointer(pointer), Some(value), "{pointer}");
    }
    assert!(
        ["name", "expected", "observed"].iter().all(|key| attempt["outcomes"][0][key].is_string())
    );
    assert!(ran.stderr.contains("1 passed"));
}

#[tokio::test]
async fn junit_counts_blocked_as_an_error_and_skips_nothing() {
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let project = Project::on(server.url(""))
        .with("a.yaml", SAVE)
        .with("b.yaml", &SAVE.replace("Click Save", "Click Publish"));
    project.run(&["run", ".", "--junit", "junit.xml"]).await.exited(3);
    let junit = project.read("junit.xml");
    for part in [r#"tests="2""#, r#"errors="1""#, r#"failures="0""#, r#"type="blocked""#] {
        assert!(junit.contains(part), "{junit}");
    }
    assert!(!junit.contains("<skipped"));
}

#[tokio::test]
async fn text_from_a_page_or_a_file_stays_text_in_every_output() {
    let script = r"<script>document.querySelector('h1').textContent = 'Odd \x1b[2J\x1b]0;x\x07 \x9b1m \u202e \uffff <img src=x> ]]>'</script>";
    let server = Site::new().page("/", &format!("{SAVE_PAGE}{script}")).serve().await;
    let scenario =
        SAVE.replace("Save a note", r#""<img src=x> \e[2J""#).replace("Stored", "Published");
    let project = Project::on(server.url("")).with("a.yaml", &scenario);
    let arguments = ["run", "a.yaml", "--json", "--junit", "j.xml", "--report", "."];
    let ran = Ran::of(project.command(&arguments).env("CLICOLOR_FORCE", "1")).await.exited(1);
    assert!(ran.stderr.contains("\x1b[1m") && ran.stderr.contains("Odd"), "{}", ran.stderr);
    for text in [&ran.stdout, &ran.stderr, &project.read("j.xml"), &project.read("index.html")] {
        for command in ["\x1b[2J", "\x1b]", "\x07", "\u{9b}", "\u{202e}"] {
            assert!(!text.contains(command), "{command:?} in {text}");
        }
    }
    for markup in [project.read("j.xml"), project.read("index.html")] {
        assert!(
            markup.contains("img src=x")
                && !markup.contains("<img src=x")
                && !markup.contains("]]>"),
            "{markup}"
        );
    }
    assert!(!project.read("j.xml").contains('\u{FFFF}'));
}

#[tokio::test]
async fn no_color_wins_over_forced_colour() {
    let project = Project::new();
    let mut command = project.command(&["run", "missing.yaml"]);
    assert!(Ran::of(command.env("CLICOLOR_FORCE", "1")).await.stderr.contains('\x1b'));
    assert!(!Ran::of(command.env("NO_COLOR", "1")).await.stderr.contains('\x1b'));
}

#[tokio::test]
async fn a_closed_stdout_changes_neither_the_run_nor_its_exit_code() {
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let project = Project::on(server.url("")).with("a.yaml", SAVE);
    for arguments in [
        &["run", "a.yaml"][..],
        &["run", "a.yaml", "--json"],
        &["completions", "bash"],
        &["--help"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let child = project.command(arguments).stdout(writer).spawn().unwrap();
        Ran::from(child.wait_with_output().await.unwrap()).exited(0);
    }
    assert_eq!(server.hits(), ["save", "save"]);
}
