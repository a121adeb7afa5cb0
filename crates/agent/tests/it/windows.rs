//! Tabs, popups, the browser's own dialogs, uploads and downloads.

use surefoot_domain::report::{ScenarioReport, Status};
use surefoot_testkit::axum::routing::get;
use surefoot_testkit::{Server, Site};

use crate::harness::{NOTHING, actions, finish, follow, play, sent, serve, serve_page};

#[test]
fn a_new_tab_is_opened_once_followed_and_left() {
    let order = "<title>Order</title><a href=/receipt target=_blank>View receipt</a>
        <button onclick=hit('reorder')>Reorder</button>";
    let server =
        serve(Site::new().page("/", order).page("/receipt", "<title>Receipt</title>Paid in full"));
    let report = play(
        &server,
        "
        steps:
          - { do: View the receipt, expect: [text: Paid in full] }
          - Go back to the original tab
          - Reorder
        outcomes: [title: Order]",
    );
    assert_eq!(report.status, Status::Passed);
    assert_eq!(server.requests_to("/receipt").len(), 1);
    assert_eq!(sent(&server), ["reorder"]);
}

#[test]
fn a_popup_that_closes_itself_hands_back_to_its_opener() {
    let opener = r#"<button onclick="window.open('/authorise', 'login', 'popup')">Connect your calendar</button>
        <script>onmessage = () => document.body.innerHTML = `Connected <button onclick="hit('sync')">Sync now</button>`</script>"#;
    let popup = r#"<p>Share your calendar?</p><button onclick="window.close()">Deny</button>
        <button onclick="opener.postMessage('yes'); window.close()">Allow</button>"#;
    let server = serve(Site::new().page("/", opener).page("/authorise", popup));
    finish(&server, &["Connect the calendar", "Allow access in the popup", "Sync now"]);
    assert_eq!(server.requests_to("/authorise").len(), 1);
    assert_eq!(sent(&server), ["sync"]);
}

fn record_with_dialogs() -> Server {
    let page = r#"<h1>Harvest plan</h1><a href=/help onclick="onbeforeunload = () => true">Help</a>
        <button onclick="confirm('Delete this plan for good?') && hit('delete')">Delete</button>
        <button onclick="const name = prompt('New name'); name && hit('rename', name)">Rename</button>
        <button onclick="alert('The plan is valid'); hit('validate')">Validate</button>
        <script>alert('Welcome back')</script>"#;
    serve(Site::new().page("/", page).page("/help", "How to plan"))
}

fn dialog_messages(report: &ScenarioReport) -> Vec<&str> {
    let dialogs = actions(report).flat_map(|action| &action.effect.dialogs);
    dialogs.map(|dialog| dialog.message.as_str()).collect()
}

#[test]
fn an_alert_hangs_nothing_and_is_on_record() {
    let server = record_with_dialogs();
    let report = finish(&server, &["Validate the plan"]);
    assert_eq!(dialog_messages(&report), ["The plan is valid"]);
    assert_eq!(report.warnings, [r#"the start page showed an alert: "Welcome back""#]);
    assert_eq!(sent(&server), ["validate"]);
}

#[test]
fn a_confirm_is_accepted_when_the_step_says_so() {
    let server = record_with_dialogs();
    let report = finish(&server, &["Delete the plan and confirm"]);
    assert_eq!(dialog_messages(&report), ["Delete this plan for good?"]);
    assert_eq!(sent(&server), ["delete"]);
}

#[test]
fn a_cancelled_confirm_leaves_the_record() {
    let wordings: [&[&str]; 2] = [
        &["Click Delete, but cancel when asked"],
        &["Delete the plan", "Dismiss the confirmation"],
    ];
    for steps in wordings {
        let server = record_with_dialogs();
        let report = finish(&server, steps);
        assert_eq!(dialog_messages(&report), ["Delete this plan for good?"]);
        assert_eq!(server.writes(), NOTHING);
    }
}

#[test]
fn a_confirm_that_no_step_answers_is_not_accepted() {
    let server = record_with_dialogs();
    let report = follow(&server, &["Click Delete", "Click Validate"]);
    assert_eq!(report.status, Status::Blocked);
    assert!(report.reason.contains("Delete this plan for good?"));
    assert_eq!(server.writes(), NOTHING);
}

#[test]
fn a_prompt_gets_the_steps_value() {
    let server = record_with_dialogs();
    finish(&server, &["Rename the plan to Autumn plan"]);
    assert_eq!(sent(&server), ["rename: Autumn plan"]);
}

#[test]
fn a_page_that_asks_before_it_is_left_is_left_when_the_step_agrees() {
    let server = record_with_dialogs();
    finish(&server, &["Go to Help", "Confirm that you want to leave"]);
    assert_eq!(server.requests_to("/help").len(), 1);
}

#[test]
fn a_file_goes_to_the_input_that_a_button_makes_and_not_to_a_decoy() {
    let server = serve_page(
        r#"<input type=file hidden onchange="hit('decoy')"><button id=choose>Upload stock list</button>
        <script>choose.onclick = () => {
          const input = Object.assign(document.createElement('input'), { type: 'file' });
          input.onchange = () => hit(input.files[0].name, input.files[0]);
          input.click();
        }</script>"#,
    );
    let report = play(
        &server,
        "
        files: { stock_list: stock.csv }
        steps: [Upload the stock list]
        outcomes: [request: { path: /hit/stock.csv }]",
    );
    assert_eq!(report.status, Status::Passed);
    assert_eq!(sent(&server), [format!("stock.csv: {}", include_str!("fixtures/stock.csv"))]);
}

#[test]
fn a_file_that_was_not_declared_is_not_uploaded() {
    let server = serve_page("<label>Stock list <input type=file onchange=hit('upload')></label>");
    let report = follow(&server, &["Upload stock.csv as the stock list"]);
    assert_eq!(report.status, Status::Blocked);
    assert_eq!(server.writes(), NOTHING);
}

fn export_named(name: &str) -> Server {
    let disposition = [("content-disposition", format!("attachment; filename=\"{name}\""))];
    let page = r#"<h1>Orders</h1><button onclick="location = '/export'">Export</button>"#;
    serve(Site::new().page("/", page).route("/export", get((disposition, "id,total\n7,18.40\n"))))
}

const EXPORT: &str = "
    steps: [Export the orders]
    outcomes: [download: { name: '*orders.csv', contains: '7,18.40' }]";

#[test]
fn a_download_that_changes_nothing_on_the_page_is_asked_for_once() {
    let server = export_named("orders.csv");
    let report = play(&server, EXPORT);
    assert_eq!(report.status, Status::Passed);
    assert_eq!(server.requests_to("/export").len(), 1);
    assert_eq!(actions(&report).flat_map(|action| &action.effect.downloads).count(), 1);
}

#[test]
fn a_downloads_name_does_not_choose_its_folder() {
    let report = play(&export_named("../orders.csv"), EXPORT);
    assert_eq!(report.status, Status::Passed);
    let download = actions(&report).find_map(|action| action.effect.downloads.first()).unwrap();
    let path = download.path.as_ref().unwrap();
    assert!(path.iter().all(|part| part != ".." && part != "orders.csv"), "{path:?}");
}
