//! Controls that other tools miss, worked from the shell by their numbers in `state`.

use std::time::Duration;

use surefoot_testkit::axum::routing::get;
use surefoot_testkit::{Server, Site};

use super::{Shell, assert_has, number_in, sent};
use crate::project::Project;

async fn serve(page: &str) -> Server {
    Site::new().page("/", page).serve().await
}

#[tokio::test]
async fn frames_closed_roots_listeners_and_icons_are_listed_and_worked() {
    let page = r#"<iframe id=frame role=presentation></iframe><div id=sealed></div>
        <x-card><template shadowrootmode=open><x-form><template shadowrootmode=closed>
          <button onclick="hit('nested')">Nested</button></template></x-form></template></x-card>
        <div id=tile>Plain tile</div><button onclick="hit('icon')"><svg class=icon-trash width=16 height=16></svg></button>
        <p ondblclick="hit('double')" oncontextmenu="hit('right'); return false">notes.txt</p><button id=half></button>
        <script>frame.src = `http://localhost:${location.port}/card`;
        sealed.attachShadow({ mode: 'closed' }).innerHTML = `<button onclick="hit('sealed')">Sealed</button>`;
        tile.addEventListener('click', () => hit('tile'));
        half.textContent = document.title = 'Send \ud83d';
        half.onclick = () => { console.error('broken \ud83d'); hit('half') }</script>"#;
    let card = r#"<input aria-label="Card number" onchange="hit('card', value)">"#;
    let server = Site::new().page("/", page).page("/card", card).serve().await;
    let project = Project::new();
    let shell = Shell::open(&project, &server.url("/"), &[]).await;
    shell.input("Card number", "4242").await;
    shell.ok(&["keys", "Tab"]).await;
    for part in ["Sealed", "Nested", "Plain tile", "trash"] {
        shell.click(part).await;
    }
    for kind in ["--double", "--right"] {
        shell.ok(&["click", &shell.number("notes.txt").await, kind]).await;
    }
    assert_has(&shell.click("Send \u{fffd}").await, "page error: \"broken \u{fffd}\"");
    let expected = ["card=4242", "sealed", "nested", "tile", "icon", "double", "right", "half"];
    assert_eq!(sent(&server), expected);
}

#[tokio::test]
async fn a_virtual_list_in_a_pane_is_scrolled_and_its_recycled_numbers_are_refused() {
    let server = serve(
        r#"<div id=pane style="height: 300px; overflow: auto"><ul id=list style="position: relative; height: 30000px; margin: 0"></ul></div>
        <script>list.innerHTML = `<li style="position: absolute; height: 30px"><div></div><button>Open</button>`.repeat(11);
        (pane.onscroll = () => [...list.children].forEach((row, index) => {
          const number = Math.floor(pane.scrollTop / 30) + index + 1;
          Object.assign(row.style, { top: `${(number - 1) * 30}px`, display: 'flex' });
          row.firstChild.textContent = `Row ${number}`;
          row.lastChild.onclick = () => hit(number);
        }))()</script>"#,
    )
    .await;
    let project = Project::new();
    let shell = Shell::open(&project, &server.url("/"), &["--allow-eval"]).await;
    let (pane, first) = (shell.number("scroll=").await, shell.number("Open").await);
    shell.ok(&["eval", "pane.scrollTop = 90; pane.onscroll()"]).await;
    shell.fails(3, &["click", &first]).await;
    for _ in 0..10 {
        if shell.ok(&["scroll", "down", &pane]).await.contains("Row 33") {
            break;
        }
    }
    let found = shell.ok(&["state", "--find", "Row 30"]).await;
    shell.ok(&["click", &number_in(&found, "Open")]).await;
    assert_eq!(sent(&server), ["30"]);
}

#[tokio::test]
async fn items_that_only_listen_for_the_mouse_are_listed_as_draggable() {
    let server = serve(
        r#"<ul id=list style="user-select: none; line-height: 40px"><li>Ash<li>Elm<li>Oak</ul><script>let held;
        list.onmousedown = ({ target }) => { held = target };
        onmouseup = ({ target }) => hit(held.textContent, target.textContent)</script>"#,
    )
    .await;
    let project = Project::new();
    let shell = Shell::open(&project, &server.url("/"), &[]).await;
    let (from, to) = (shell.number("\"Ash\" draggable").await, shell.number("Oak").await);
    shell.ok(&["drag", &from, &to]).await;
    assert_eq!(sent(&server), ["Ash=Oak"]);
}

#[tokio::test]
async fn a_popup_hands_back_and_no_dialog_is_accepted_unasked() {
    let page = r#"<button onclick="window.open('/popup', '', 'popup')">Connect</button>
        <button onclick="hit(confirm('Delete for good?'))">Delete</button>
        <a href=/popup onclick="onbeforeunload = () => true">Leave</a>
        <script>alert('Welcome back'); onmessage = () => document.body.append('Connected')</script>"#;
    let popup = r#"<button onclick="opener.postMessage(1); window.close()">Allow</button>"#;
    let server = Site::new().page("/", page).page("/popup", popup).serve().await;
    let project = Project::new();
    let shell = Shell::new(&project, "work");
    assert_has(&shell.ok(&["browser", "open", "default", &server.url("/")]).await, "Welcome back");
    let opened = shell.click("Connect").await;
    shell.ok(&["click", &number_in(&opened, "Allow")]).await;
    shell.ok(&["wait", "text", "Connected"]).await;
    for answer in ["dismiss", "accept"] {
        assert_has(&shell.click("Delete").await, "confirm \"Delete for good?\" is waiting");
        shell.ok(&["dialog", answer]).await;
    }
    assert_has(&shell.click("Leave").await, "is waiting");
    shell.ok(&["dialog", "dismiss"]).await;
    assert_eq!(sent(&server), ["false", "true"]);
    assert_eq!(server.requests_to("/popup").len(), 1);
}

#[tokio::test]
async fn files_go_both_ways_on_a_page_that_is_never_idle() {
    let page = r#"<p id=clock></p><p id=notice></p><input type=file hidden onchange="hit('decoy')">
        <button id=choose>Attach</button><button onclick="location = '/export'">Export</button>
        <button onclick="fetch('/save', { method: 'POST' }).then(() => notice.textContent = 'Saved')">Save</button>
        <script>new EventSource('/events');
        setInterval(() => { fetch('/poll'); clock.textContent = Date.now() }, 200);
        choose.onclick = () => Object.assign(document.createElement('input'),
          { type: 'file', onchange() { hit('file', this.files[0]) } }).click()</script>"#;
    let attachment = [("content-disposition", "attachment; filename=\"../orders.csv\"")];
    let site = Site::new()
        .page("/", page)
        .route("/export", get((attachment, "7,18.40")))
        .answer("/events", 200, Duration::from_secs(3600))
        .answer("/poll", 200, Duration::ZERO)
        .answer("/save", 200, Duration::from_millis(1500));
    let (server, project) = (site.serve().await, Project::new().with("stock.csv", "oak,3"));
    let shell = Shell::open(&project, &server.url("/"), &[]).await;
    shell.ok(&["upload", &shell.number("Attach").await, "stock.csv"]).await;
    assert_has(&shell.click("Save").await, "\"Saved\"");
    let exported = shell.click("Export").await;
    let line = exported.lines().find(|line| line.starts_with("downloaded:")).unwrap();
    let path = line.split_once(" at ").unwrap().1;
    assert!(!path.contains(".."), "{path}");
    assert_eq!(std::fs::read_to_string(path).unwrap(), "7,18.40");
    assert_eq!(server.requests_to("/export").len(), 1);
    assert_eq!(sent(&server), ["file=oak,3"]);
}
