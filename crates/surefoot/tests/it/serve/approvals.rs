//! Pauses that are answered in the dashboard.

use reqwest::Method;
use serde_json::json;
use surefoot_domain::action::{Action, ClickKind};
use surefoot_testkit::Site;

use super::Served;
use super::dashboard::Visitor;
use crate::project::{Project, SAVE, SAVE_PAGE};

/// Gives the path of the one that waits.
async fn pause(served: &Served) -> String {
    let inbox =
        served.until("/approvals", |inbox| inbox["approvals"][0]["state"] == "pending").await;
    format!("/approvals/{}", inbox["approvals"][0]["id"].as_str().unwrap())
}

#[tokio::test]
async fn a_write_waits_until_it_is_approved_and_the_page_follows_the_run() {
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let project = Project::on(server.url(""))
        .with("scenarios/a.yaml", &format!("{SAVE}policy: {{ approval_required: [submit] }}"));
    let served = Served::start(&project).await;
    let run = served.start_run(&json!({})).await;
    let pause = pause(&served).await;
    let visitor = Visitor::arrive(&served, 1280).await;
    visitor.sees("Waiting for you").await;
    visitor.open(&format!("{}{run}/0", served.url), "needs approval").await;

    let click = json!({ "kind": "click", "x": 5, "y": 5 });
    assert_eq!(served.call(Method::POST, &format!("{pause}/gestures"), &click).await.0, 409);
    assert_eq!(server.writes(), [""; 0]);
    let approve = format!("{pause}/approve");
    let (_, answered) = served.call(Method::POST, &approve, &json!({ "by": "release" })).await;
    assert_eq!(
        (&answered["state"], &answered["decided_by"]),
        (&"approved".into(), &"release".into())
    );
    visitor.sees("Every outcome holds").await;
    assert_eq!(served.call(Method::POST, &approve, &json!({})).await.0, 409);
    assert_eq!(server.hits(), ["save"]);
    assert_eq!(served.get("/metrics").await["total"]["approval_rate"], 1.0);
    visitor.browser.close().await;
}

#[tokio::test]
async fn a_person_rescues_a_run_by_clicking_and_typing_in_the_live_view() {
    let page = r#"<p id="state"></p><input aria-label="Code" style="position: fixed; inset: 45%; width: 10%; height: 10%"
        onkeydown="if (event.key === 'Enter') { hit(this.value); state.textContent = 'Stored' }">"#;
    let server = Site::new().page("/", page).serve().await;
    let scenario = SAVE.replace("Click Save", "request_human: Enter the code")
        + "viewport: { width: 900, height: 600, pixel_ratio: 2 }";
    let project = Project::on(server.url("")).with("scenarios/a.yaml", &scenario);
    let served = Served::start(&project).await;
    let run = served.start_run(&json!({})).await;
    let visitor = Visitor::arrive(&served, 1280).await;
    visitor.open(&format!("{}{}", served.url, pause(&served).await), "Hand back").await;
    visitor.until("document.querySelector('.operable')?.naturalWidth === 1800").await;

    let seen = visitor.page.observe().await.unwrap();
    let view = seen
        .controls
        .iter()
        .find(|control| control.label() == "The paused page, live")
        .expect("the live view");
    visitor.act(Action::Click { target: view.id, kind: ClickKind::Single }).await;
    for keys in ["7", "k", "Enter"] {
        visitor.press(keys).await;
    }
    visitor.tab_to("Enter").await;
    visitor.press("Enter").await;
    served.until(&run, |_| !server.hits().is_empty()).await;
    assert_eq!(server.hits(), ["7k"]);
    visitor.tab_to("Hand back").await;
    visitor.press("Enter").await;
    assert_eq!(served.ended(&run).await["status"], "passed");
    assert_eq!(served.get("/metrics").await["total"]["rescue_rate"], 1.0);
    visitor.browser.close().await;
}
