//! A project as people really save it, from its files to the server's log.

use surefoot_testkit::Site;

use crate::project::{Project, Ran, SAVE, SAVE_PAGE};

fn as_notepad_saves(text: &str) -> Vec<u8> {
    let text = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[tokio::test]
async fn files_from_windows_and_a_word_processor_run_as_clean_ones_do() {
    let page = "<form method=post action=/order><label>Café <input name=cafe></label>
        <label>Code <input name=code></label><label>Password <input name=pin type=password></label>
        <button>Réserver</button></form>";
    let server = Site::new().page("/", page).page("/order", "Réservé: order #42").serve().await;
    let scenario =
        "name: Book\nstart: /\ninputs:\n  code: 007\nsecrets:\n  password: { file: my pin.txt }
steps:
  - TYPE “No: 12.50” INTO CAFE\u{301}
  - set\u{A0}code\u{A0}to\u{A0}${code}
  - ENTER THE PASSWORD
  - click ‘re\u{301}server’.
outcomes:
  - text: Re\u{301}serve\u{301}: order #42
";
    let project = Project::new()
        .with_bytes(
            "surefoot.toml",
            as_notepad_saves(&format!("base_url = “{}”\n", server.url(""))),
        )
        .with_bytes("my tests/book a table.YML", as_notepad_saves(scenario))
        .with_bytes("my tests/my pin.txt", as_notepad_saves("tide-41\n"));
    project.run(&["run", "my tests"]).await.exited(0);
    let [order] = &server.requests_to("/order")[..] else { panic!("{:?}", server.writes()) };
    assert_eq!(order.body, "cafe=No%3A+12.50&code=007&pin=tide-41");
}

#[tokio::test]
async fn two_scenarios_with_one_name_are_told_apart_by_their_files() {
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let project = Project::on(server.url(""))
        .with("a/save.yaml", SAVE)
        .with("b/save.yaml", &SAVE.replace("start: /", "start: /nowhere"))
        .with("c.yaml", &SAVE.replace("a note", "another"));
    let ran = project.run(&["run", ".", "-j", "3", "--json", "--junit", "j.xml"]).await.exited(3);
    let names = ["Save a note (a/save.yaml)", "Save a note (b/save.yaml)", "Save another"];
    assert_eq!(ran.each("name"), names);
    assert_eq!(ran.each("status"), ["passed", "blocked", "passed"]);
    assert!(names.iter().all(|it| project.read("j.xml").contains(it) && ran.stderr.contains(it)));
}

#[tokio::test]
async fn a_tilde_in_the_settings_is_the_folder_of_the_user() {
    let project = Project::new().with("surefoot.toml", "home = \"~/kept\"");
    let mut command = project.command(&["runs"]);
    Ran::of(command.env("HOME", project.path("ann"))).await.exited(0);
    assert!(project.path("ann/kept/surefoot.db").exists());
}
