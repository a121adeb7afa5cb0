//! `surefoot extract`, as its users see it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::json;
use surefoot_testkit::Site;
use surefoot_testkit::axum::response::Html;
use surefoot_testkit::axum::routing::get;

use crate::project::Project;

const CONTRACT: &str = "task: plans
target_url: /
required_state: { billing_period: annual }
required_fields: [plan, price, currency, evidence_text]
";

fn cards(price: u32) -> String {
    format!(
        "<div><h3>=Solo</h3><p>${price} a month, billed annually</p></div><div><h3>Team</h3><p>$90 a year</p></div>"
    )
}

#[tokio::test]
async fn records_are_given_as_json_and_files_and_compared_with_the_last_verified_run() {
    let price = Arc::new(AtomicU32::new(5));
    let shown = price.clone();
    let page = move || {
        let body = match shown.load(Ordering::SeqCst) {
            0 => "<p>Back soon</p>".to_owned(),
            price => cards(price),
        };
        std::future::ready(Html(body))
    };
    let server = Site::new().route("/", get(page)).serve().await;
    let project = Project::on(server.url("/")).with("c.yaml", CONTRACT);
    let arguments =
        ["extract", "c.yaml", "--json", "--compare", "--csv", "out/p.csv", "--jsonl", "p.jsonl"];

    let first = project.run(&arguments).await.exited(0).json();
    assert_eq!(
        (&first["status"], &first["comparison"], &first["metrics"]["verified"]),
        (&json!("verified"), &json!(null), &json!(2))
    );
    let crop = std::fs::read(project.path(first["records"][0]["trace"]["crop"].as_str().unwrap()))
        .unwrap();
    assert!(crop.starts_with(&[0xff, 0xd8]));
    let csv = project.read("out/p.csv");
    assert!(
        csv.lines()
            .nth(1)
            .unwrap()
            .starts_with("'=Solo,5,USD,\"$5 a month, billed annually\",verified,1,")
    );
    assert_eq!(project.read("p.jsonl").lines().count(), 2);

    price.store(0, Ordering::SeqCst);
    assert_eq!(project.run(&arguments).await.exited(3).json()["records"], json!([]));
    assert_eq!(project.read("out/p.csv"), csv);

    price.store(6, Ordering::SeqCst);
    let told = project.run(&["extract", "c.yaml", "--compare"]).await.exited(0).stdout;
    assert!(told.contains("1 change since") && told.contains("=Solo: price 5 → 6"), "{told}");
}

#[tokio::test]
async fn a_write_on_the_way_to_the_state_waits_for_approval() {
    let page = "<label><input type=checkbox onchange=\"hit('prices').then(() => p.textContent = '$8/mo')\"> Billed annually</label>
        <div><h3>Solo</h3><p id=p>$10/mo</p></div>";
    let server = Site::new().page("/", page).serve().await;
    let project = Project::on(server.url("/")).with("c.yaml", CONTRACT);
    let paused = project.run(&["extract", "c.yaml", "--json"]).await.exited(4).json();
    assert_eq!((&paused["status"], server.hits().len()), (&json!("approval_required"), 0));
    let id = paused["approval_id"].as_str().unwrap();
    let resumed = project.run(&["approvals", "approve", id, "--json"]).await.exited(0).json();
    assert_eq!((&resumed["records"][0]["price"], server.hits().len()), (&json!(8), 1));
}

#[tokio::test]
async fn a_file_of_the_wrong_kind_or_a_bad_outlet_is_refused_before_anything_runs() {
    let server = Site::new().serve().await;
    let project =
        Project::on(server.url("/")).with("c.yaml", CONTRACT).with("s.yaml", crate::project::SAVE);
    for (arguments, message) in [
        (&["run", "c.yaml"][..], "surefoot extract"),
        (&["extract", "s.yaml"], "surefoot run"),
        (&["extract", "c.yaml", "--csv", "c.yaml"], "it is the contract"),
        (&["extract", "none.yaml"], "can't be read"),
    ] {
        assert!(project.run(arguments).await.exited(2).stderr.contains(message), "{arguments:?}");
    }
    project.run(&["lint", "c.yaml"]).await.exited(0);
    assert_eq!((server.log().len(), project.read("c.yaml")), (0, CONTRACT.to_owned()));
}
