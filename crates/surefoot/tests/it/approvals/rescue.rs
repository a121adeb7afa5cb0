//! A page that is handed to a person, and handed back.

use std::time::Duration;

use surefoot_service::Home;
use surefoot_service::approvals::{Gesture, Inbox};
use surefoot_testkit::Site;

use super::{id, paused};
use crate::project::Project;
use crate::sessions::{Shell, assert_has};

const GATE: &str = r#"<body style="margin: 0"><input aria-label="Code" id="code" style="display: block; height: 40px">
<button onclick="hit('code-' + code.value).then(() => buy.hidden = false)">Verify</button>
<button id="buy" hidden onclick="hit('order').then(() => this.replaceWith('Thank you'))">Place order</button>"#;

const SCENARIO: &str = "name: Past the gate
start: /
policy: { approval_required: [submit, purchase], timeout: 20s }
steps:
  - { request_human: Type the code from your phone, if_visible: Verify }
  - { request_human: Never asked, if_visible: Locked out }
  - Click Place order
outcomes:
  - text: Thank you
";

#[tokio::test]
async fn a_rescue_lets_a_person_act_and_approves_nothing() {
    let server = Site::new().page("/", GATE).serve().await;
    let project = Project::on(server.url("")).with("gate.yaml", SCENARIO);
    let rescue = paused(project.run(&["run", "gate.yaml", "--json"]).await);
    assert_eq!([&rescue["kind"], &rescue["action"]], ["rescue", "Type the code from your phone"]);

    let (inbox, person) =
        (Inbox::new(&Home::at(project.path(".surefoot"))), Shell::new(&project, id(&rescue)));
    assert!(inbox.live_view(id(&rescue)).await.unwrap().starts_with(b"\x89PNG"));
    for gesture in [Gesture::Click { x: 20.0, y: 20.0 }, Gesture::Type { text: "4é7".into() }] {
        inbox.operate(id(&rescue), gesture).await.unwrap();
    }
    assert_has(&person.click("Verify").await, "Place order");
    person.fails(3, &["cookies", "get"]).await;

    let approval = paused(project.run(&["approvals", "approve", id(&rescue), "--json"]).await);
    assert_eq!(approval["kind"], "approval");
    assert!(inbox.operate(id(&approval), Gesture::Keys { keys: "Enter".into() }).await.is_err());
    assert_eq!(server.hits(), ["code-4%C3%A97"]);
    let ran = project.run(&["approvals", "approve", id(&approval), "--json"]).await.exited(0);
    assert_eq!(ran.each("approvals")[0].as_array().unwrap().len(), 2);
    assert_eq!(server.hits(), ["code-4%C3%A97", "order"]);
}

#[tokio::test]
async fn the_time_of_a_pause_is_not_the_scenarios() {
    let server = Site::new().page("/", "<h1>Open</h1>").serve().await;
    let scenario = "name: Wait\nstart: /\npolicy: { timeout: 3s }\nsteps: [{ request_human: Look }]\noutcomes: [{ text: Open }]";
    let project = Project::on(server.url("")).with("wait.yaml", scenario);
    let rescue = paused(project.run(&["run", "wait.yaml", "--json"]).await);
    tokio::time::sleep(Duration::from_millis(3500)).await;
    project.run(&["approvals", "approve", id(&rescue)]).await.exited(0);
}
