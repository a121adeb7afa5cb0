//! Each page command, and what it answers.

use std::time::Duration;

use surefoot_testkit::Site;

use super::{Shell, assert_has, number_in};
use crate::project::Project;

#[tokio::test]
async fn an_action_answers_with_what_was_sent_and_what_appeared() {
    let page = r#"<p id="out">Draft</p>
        <button onclick="fetch('/save', { method: 'POST' }).then(() => out.innerHTML = 'Stored <button>Undo</button>')">Save</button>"#;
    let server = Site::new().page("/", page).answer("/save", 500, Duration::ZERO).serve().await;
    let project = Project::new();
    let shell = Shell::open(&project, &server.url("/"), &[]).await;
    let effect = shell.click("Save").await;
    for part in ["sent: POST /save → 500 FAILED", "appeared: \"Stored", "disappeared: \"Draft\""]
    {
        assert_has(&effect, part);
    }
    assert_eq!(shell.ok(&["get", "text", &number_in(&effect, "Undo")]).await, "Undo\n");
    assert_has(&shell.ok(&["network", "requests", "--filter", "save"]).await, "500");
    assert_eq!(server.writes(), ["POST /save"]);
}

#[tokio::test]
async fn a_form_is_filled_read_back_and_sent() {
    let form = r#"<title>Join</title><form method="post" action="/in" enctype="multipart/form-data">
        <label>Name <input name="name" value="old"></label>
        <label>Size <select name="size"><option value="s">Small<option value="l">Large</select></label>
        <label>Photo <input type="file" name="photo"></label><button>Join</button></form>"#;
    let server = Site::new().page("/", form).page("/in", "<h1>Welcome</h1>").serve().await;
    let project = Project::new().with("me.txt", "a picture");
    let shell = Shell::open(&project, &server.url("/"), &[]).await;
    let name = shell.number("Name").await;
    shell.ok(&["input", &name, "-Zoë 東京"]).await;
    assert_eq!(shell.ok(&["get", "value", &name]).await, "-Zoë 東京\n");
    assert_has(&shell.fails(3, &["select", "--selector", "select", "Huge"]).await, "\"Large\"");
    shell.ok(&["select", "--selector", "select", "large"]).await;
    shell.ok(&["upload", &shell.number("Photo").await, "me.txt"]).await;
    assert_eq!(shell.ok(&["get", "title"]).await, "Join\n");
    assert_has(&shell.ok(&["keys", "Enter", &name]).await, "\"Welcome\"");
    let [sent] = &server.requests_to("/in")[..] else { panic!("{:?}", server.writes()) };
    for part in ["-Zoë 東京", "\r\nl\r\n", "a picture"] {
        assert_has(&sent.body, part);
    }

    assert_has(&shell.ok(&["reload"]).await, "Welcome");
    assert_eq!(server.writes(), ["POST /in"]);
}

#[tokio::test]
async fn a_stale_renamed_or_covered_number_is_refused_with_the_reason() {
    let page = r#"<button id="a" onclick="hit('a')">Archive</button>
        <button id="b" onclick="hit('b')">Keep</button><button onclick="hit('c')">Copy</button>
        <script>function change() { a.remove(); b.textContent = 'Destroy';
          document.body.insertAdjacentHTML('beforeend', `<div style="position:fixed;inset:0;background:#fff">
            Cookies? <button onclick="this.parentNode.remove()">Agree</button></div>`) }</script>"#;
    let server = Site::new().page("/", page).serve().await;
    let project = Project::new();
    let shell = Shell::open(&project, &server.url("/"), &["--allow-eval"]).await;
    let state = shell.ok(&["state"]).await;
    let [archive, keep, copy] = ["Archive", "Keep", "Copy"].map(|name| number_in(&state, name));
    shell.ok(&["eval", "change()"]).await;

    assert_has(&shell.fails(3, &["click", &archive]).await, "no longer on the page");
    assert_has(&shell.fails(3, &["click", &keep]).await, "Destroy");
    let covered = shell.fails(3, &["click", &copy]).await;
    assert_has(&covered, "covered");
    shell.ok(&["click", &number_in(&covered, "Agree")]).await;
    shell.ok(&["click", &copy]).await;

    shell.ok(&["reload"]).await;
    assert_has(&shell.fails(3, &["click", &copy]).await, "stale");
    assert_eq!(server.hits(), ["c"]);
}

#[tokio::test]
async fn tabs_dialogs_and_history_are_followed() {
    let page = r#"<title>Files</title><a href="/receipt" target="_blank">Receipt</a><a href="/receipt">Onward</a>
        <button onclick="hit(named.textContent = prompt('New name?') ?? 'nothing')">Rename</button><p id="named"></p>"#;
    let server = Site::new().page("/", page).page("/receipt", "<h1>Paid</h1>").serve().await;
    let project = Project::new();
    let shell = Shell::open(&project, &server.url("/"), &[]).await;
    assert_has(&shell.click("Receipt").await, "Paid");
    let tabs = shell.run(&["tab", "list", "--format", "json"]).await.json()["tabs"].clone();
    assert_eq!(tabs[0]["title"], "Files");
    shell.ok(&["tab", "switch", &tabs[0]["id"].to_string()]).await;
    shell.ok(&["tab", "close", &tabs[1]["id"].to_string()]).await;
    assert_has(&shell.fails(2, &["tab", "close"]).await, "only tab");

    let rename = shell.number("Rename").await;
    assert_has(&shell.ok(&["click", &rename]).await, "New name?");
    assert_has(&shell.fails(3, &["click", &rename]).await, "a dialog is waiting");
    assert_has(&shell.ok(&["dialog", "status"]).await, "New name?");
    assert_has(&shell.ok(&["dialog", "accept", "harbour"]).await, "appeared: \"harbour\"");
    shell.ok(&["click", &rename]).await;
    shell.ok(&["dialog", "dismiss"]).await;
    assert_eq!(server.hits(), ["harbour", "nothing"]);

    shell.click("Onward").await;
    assert_has(&shell.ok(&["back"]).await, "Rename");
    assert_has(&shell.ok(&["forward"]).await, "Paid");
}

#[tokio::test]
async fn a_long_page_keeps_to_its_budget_and_can_be_searched() {
    let rows: String = (1..=600)
        .map(|row| format!("<tr><td>Item {row}<td><button onclick=\"hit('{row}')\">Pick</button>"))
        .collect();
    let server = Site::new().page("/", &format!("<table>{rows}</table>")).serve().await;
    let project = Project::new();
    let shell = Shell::open(&project, &server.url("/"), &[]).await;
    let state = shell.ok(&["state"]).await;
    assert!(state.len() < 13_000 && !state.contains("Item 577"), "{state}");
    assert_has(&state, "left out:");
    assert_eq!(shell.ok(&["state", "--all"]).await.matches("button \"Pick\"").count(), 600);
    assert_has(&shell.ok(&["scroll", "down"]).await, "Pick");
    let found = shell.ok(&["state", "--find", "Item 577"]).await;
    shell.ok(&["click", &number_in(&found, "Pick")]).await;
    assert_eq!(server.hits(), ["577"]);
}

#[tokio::test]
async fn hover_drag_waits_and_readings() {
    let page = r#"<h1>Board $5</h1><p hidden>Unseen</p><a href="/help">Help</a>
        <button onmouseenter="hit('over'); setTimeout(() => late.hidden = false, 300)">Info</button>
        <p id="late" hidden>Tip</p>
        <div id="card" draggable="true">Card</div>
        <div id="done" style="height:80px" ondragover="event.preventDefault()" ondrop="hit('drop')">Done</div>"#;
    let server = Site::new().page("/", page).serve().await;
    let project = Project::new();
    let shell = Shell::open(&project, &server.url("/"), &[]).await;
    let markdown = shell.ok(&["get", "markdown"]).await;
    assert_has(&markdown, "# Board $5");
    assert_has(&shell.ok(&["keys", "Tab"]).await, "link \"Help\" focused");
    assert_has(&markdown, &format!("[Help]({})", server.url("/help")));
    assert!(!markdown.contains("Unseen"));
    assert_has(&shell.ok(&["get", "html"]).await, "Unseen");

    assert_has(
        &shell.fails(1, &["wait", "text", "Tip", "--timeout", "0.1"]).await,
        "does not show",
    );
    shell.ok(&["hover", "--selector", "button"]).await;
    shell.ok(&["wait", "selector", "--selector", "#late"]).await;
    shell.ok(&["wait", "text", "Tip"]).await;
    shell.ok(&["drag", "--selector", "#card", "--to-selector", "#done"]).await;
    shell.ok(&["wait", "stable"]).await;
    assert_eq!(server.hits(), ["over", "drop"]);

    shell.ok(&["screenshot", "shots/a.png", "--full"]).await;
    assert!(std::fs::read(project.path("shots/a.png")).unwrap().starts_with(b"\x89PNG"));
}
