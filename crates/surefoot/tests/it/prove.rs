//! `surefoot prove`, judged by what the server stored.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use surefoot_testkit::axum::Form;
use surefoot_testkit::axum::response::{Html, Redirect};
use surefoot_testkit::axum::routing::{get, post};
use surefoot_testkit::{Server, Site};

use crate::project::Project;

/// Notes that a script or a classic form adds, behind a sign-in that guards nothing.
async fn notes() -> Server {
    let notes = Arc::new(Mutex::new(Vec::<String>::new()));
    let (listed, scripted, posted) = (notes.clone(), notes.clone(), notes);
    let list = move || {
        let notes = listed.lock().expect("no panic");
        let items: String =
            notes.iter().map(|note| format!("<li><a href=/>{note}</a></li>")).collect();
        std::future::ready(Html(format!(
            r#"<h1>Notes</h1><ul id=list>{items}</ul><p id=state></p>
            <label>Quick note <input id=quick></label><button onclick="keep()">Keep</button>
            <form method=post action=/notes><label>Title <input name=title></label><button>Create</button></form>
            <script>async function keep() {{
              const answer = await fetch('/api/notes', {{ method: 'POST', body: quick.value }});
              state.textContent = await answer.text();
            }}</script>"#
        )))
    };
    let by_script = move |note: String| {
        scripted.lock().expect("no panic").push(note.clone());
        std::future::ready(format!("Stored {note}"))
    };
    let by_form = move |Form(fields): Form<HashMap<String, String>>| {
        posted.lock().expect("no panic").push(fields["title"].clone());
        std::future::ready(Redirect::to("/"))
    };
    let sign_in = "<form method=post action=/enter><label>Username <input name=u></label>\
        <label>Password <input type=password name=p></label><button>Sign in</button></form>";
    Site::new()
        .route("/", get(list))
        .route("/api/notes", post(by_script))
        .route("/notes", post(by_form))
        .page("/door", sign_in)
        .route("/enter", post(Redirect::to("/")))
        .serve()
        .await
}

fn scenario(steps: &str, outcomes: &str) -> String {
    let inputs = "inputs: { note: 'Note ${run.id}' }";
    format!("name: Add a note\nstart: /\n{inputs}\nsteps: [{steps}]\noutcomes: [{outcomes}]\n")
}

const BY_SCRIPT: &str = "'Type ${note} into Quick note', Click Keep";
const BY_FORM: &str = "'Type ${note} into Title', Click Create";
const PROVE: [&str; 4] = ["prove", "note.yaml", "--allow-writes", "--json"];

#[tokio::test]
async fn outcomes_that_trust_the_page_are_named_with_a_stronger_check() {
    let server = notes().await;
    let outcomes = "{ text: 'Stored ${note}' }, { request: { method: POST } }, { text: Notes }";
    let project = Project::on(server.url("/")).with("note.yaml", &scenario(BY_SCRIPT, outcomes));
    let ran = project.run(&PROVE).await.exited(1);

    let proof = &ran.json()["scenarios"][0];
    assert_eq!(proof["status"], "weak");
    assert_eq!(
        proof["writes"][0]["suggestion"],
        "add an outcome such as `{ text: \"${note}\", after: reload }`"
    );
    let at_start = [0, 1, 2].map(|at| proof["weak_outcomes"][at]["held_at_start"].clone());
    assert_eq!(at_start, [false, false, true]);
    assert!(ran.stderr.contains("Still passes: Add a note"), "{}", ran.stderr);
    assert_eq!(server.writes(), ["POST /api/notes"], "only the healthy run's write arrives");
}

#[tokio::test]
async fn a_lost_form_post_is_noticed_and_the_login_is_left_alone() {
    let server = notes().await;
    let steps = format!("Sign in as ada with the password, {BY_FORM}");
    let text = scenario(&steps, "{ text: '${note}', after: reload }")
        .replace("start: /", "start: /door\nsecrets: { password: { file: password.txt } }");
    let project =
        Project::on(server.url("/")).with("note.yaml", &text).with("password.txt", "tide-Pool-88");
    let ran = project.run(&PROVE).await.exited(0);

    let proof = &ran.json()["scenarios"][0];
    assert_eq!(proof["status"], "proved");
    assert_eq!(proof["writes"].as_array().map(Vec::len), Some(1));
    assert_eq!(proof["writes"][0]["request"], "POST /notes");
    assert_eq!(server.requests_to("/notes").len(), 1);
}

#[tokio::test]
async fn a_route_that_merely_breaks_proves_nothing() {
    let server = notes().await;
    let steps = format!("{BY_FORM}, 'Click \"${{note}}\"'");
    let project =
        Project::on(server.url("/")).with("note.yaml", &scenario(&steps, "{ text: Notes }"));
    let ran = project.run(&PROVE).await.exited(3);
    assert_eq!(ran.json()["scenarios"][0]["writes"][0]["result"], "inconclusive");
}

#[tokio::test]
async fn nothing_runs_without_leave_to_write() {
    let server = notes().await;
    let project =
        Project::on(server.url("/")).with("note.yaml", &scenario(BY_FORM, "{ text: Notes }"));
    let ran = project.run(&["prove", "note.yaml"]).await.exited(2);
    assert!(ran.stderr.contains("--allow-writes"));
    assert!(server.log().is_empty());
}
