//! Whole journeys in the sample app.

use surefoot::{Options, Session};
use surefoot_sample::{PASSWORD, PASSWORD_VARIABLE, Sample};
use surefoot_testkit::Site;

use super::{Shell, assert_has, number_in};
use crate::project::{Project, Ran, SAVE_PAGE};

#[tokio::test]
async fn a_price_is_read_as_an_orchestrator_would() {
    let app = Sample::start(&[]).await.unwrap();
    let project = Project::new();
    assert_has(&project.run(&["browser", "list"]).await.exited(0).stdout, "default");
    let shell = Shell::new(&project, "pricing-check");
    shell.ok(&["browser", "open", "default", &format!("{}/pricing", app.url())]).await;
    let state = shell.ok(&["state"]).await;
    assert!(state.starts_with(&format!("url={}/pricing\ntitle=", app.url())), "{state}");
    assert!(!shell.ok(&["get", "markdown"]).await.contains("billed annually"));
    shell.ok(&["click", &number_in(&state, "Annual")]).await;
    assert_has(&shell.ok(&["get", "markdown"]).await, "billed annually");
    shell.ok(&["session", "close", "pricing-check"]).await;
    assert_has(&shell.fails(2, &["state"]).await, "there is no session `pricing-check`");
}

#[tokio::test]
async fn an_exported_session_runs_as_a_scenario_on_a_fresh_app() {
    let app = Sample::start(&[]).await.unwrap();
    let project = Project::new();
    let shell = Shell::open(&project, &format!("{}/environments", app.url()), &[]).await;
    shell.ok(&["input", &shell.number("Username").await, "admin"]).await;
    let field = shell.number("Password").await;
    let mut command = shell.command(&["input", &field, "--secret", PASSWORD_VARIABLE]);
    Ran::of(command.env(PASSWORD_VARIABLE, PASSWORD)).await.exited(0);
    shell.click("button \"Sign in\"").await;
    shell.click("link \"Dock\"").await;
    shell.ok(&["do", "Rename it to Harbour and save"]).await;
    shell.fails(1, &["check", "{ text: Dock, in: { css: h1 } }"]).await;
    shell.ok(&["check", "{ text: Harbour, in: { css: h1 }, after: reload }"]).await;
    shell.ok(&["session", "export", "journey.yaml"]).await;

    let fresh = Sample::start(&[]).await.unwrap();
    let yaml = project.read("journey.yaml").replace(&app.url(), &fresh.url());
    assert!(!yaml.contains(PASSWORD));
    let project = project.with("journey.yaml", &yaml);
    let mut command = project.command(&["run", "journey.yaml"]);
    Ran::of(command.env(PASSWORD_VARIABLE, PASSWORD)).await.exited(0);
    assert_eq!(fresh.writes(), app.writes());
}

#[tokio::test]
async fn a_browser_keeps_its_identity_and_shares_it_with_no_other() {
    let page = r#"<button onclick="document.cookie = 'who=ada'; localStorage.who = 'ada'">Remember</button>
        <script>document.title = `${document.cookie}|${localStorage.who}`</script>"#;
    let server = Site::new().page("/", page).serve().await;
    let (project, url) = (Project::new(), server.url("/"));
    let shell = Shell::open(&project, &url, &[]).await;
    shell.click("Remember").await;
    shell.ok(&["cookies", "export", "jar.json"]).await;
    shell.ok(&["session", "stop"]).await;
    assert_has(&shell.ok(&["browser", "open", "default", &url]).await, "title=who=ada|ada");

    let guest = Shell::new(&project, "guest");
    assert_has(&guest.fails(2, &["browser", "open", "spare", &url]).await, "browser create spare");
    guest.ok(&["browser", "create", "spare"]).await;
    assert_has(&guest.ok(&["browser", "open", "spare", &url]).await, "title=|undefined");
    guest.ok(&["cookies", "import", "jar.json"]).await;
    guest.ok(&["cookies", "set", "tide", "low"]).await;
    assert_has(&guest.ok(&["reload"]).await, "title=who=ada; tide=low|undefined");
    guest.ok(&["cookies", "clear"]).await;
    assert!(!guest.ok(&["cookies", "get"]).await.contains("ada"));
    assert_has(&shell.ok(&["cookies", "get", "who"]).await, "ada");
    assert_has(&guest.fails(2, &["browser", "delete", "spare"]).await, "in use");
}

#[tokio::test]
async fn rust_drives_the_same_session_as_the_shell() {
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let project = Project::new();
    let options =
        Options::new().home(project.path(".surefoot")).program(env!("CARGO_BIN_EXE_surefoot"));
    let session = Session::open("work", &server.url("/"), &options).await.unwrap();
    let save = session.find("Save").await.unwrap()[0].number;
    assert_has(&session.click(save).await.unwrap(), "POST /hit/save");
    assert!(session.check("text: Stored").await.unwrap().passed);
    assert_has(&Shell::new(&project, "work").ok(&["get", "text"]).await, "Stored");
    session.close().await.unwrap();
    assert_eq!(server.hits(), ["save"]);
}
