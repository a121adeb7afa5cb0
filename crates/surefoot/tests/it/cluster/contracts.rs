//! Task contracts on workers, from the command and from the server.

use serde_json::json;
use surefoot_testkit::Site;

use super::farm::Farm;

const CONTRACT: &str = "task: plans
target_url: /annual
required_state: { billing_period: annual }
required_fields: [plan, price, currency]
";
const ANNUAL: &str = "<div><h3>Solo</h3><p>$5 a month, billed annually</p></div>
<div><h3>Team</h3><p>$90 a year</p></div>";
const MONTHLY: &str = "<label><input type=checkbox
onchange=\"hit('prices').then(() => p.textContent = '$8/mo')\"> Billed annually</label>
<div><h3>Solo</h3><p id=p>$10/mo</p></div>";

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers that scripts/test-cluster starts"]
async fn a_contract_gives_its_records_to_whoever_sent_it() {
    let farm = Farm::on(Site::new().page("/annual", ANNUAL).page("/monthly", MONTHLY), &[])
        .await
        .with("annual.yaml", CONTRACT)
        .with("monthly.yaml", &CONTRACT.replace("/annual", "/monthly"));
    let _worker = farm.worker(1).await;
    let dashboard = farm.serve().await;
    let run = dashboard.start_run(&json!({ "paths": ["annual.yaml"] })).await;
    let ended = dashboard.ended(&run).await;
    assert_eq!((&ended["kind"], &ended["status"]), (&json!("contract"), &json!("passed")));

    let extract = ["extract", "annual.yaml", "--compare", "--csv", "plans.csv"];
    let found = farm.run(&extract).await.exited(0).json();
    assert_eq!((&found["status"], &found["records"][1]["price"]), (&json!("verified"), &json!(90)));
    assert_eq!(found["comparison"]["run_id"], ended["id"]);
    assert!(farm.project.read("plans.csv").contains("\nSolo,5,USD,verified"));
    let id = found["run_id"].as_str().unwrap();
    assert_eq!(found["records"][0]["trace"]["crop"], format!("runs/{id}/0/record-1.jpg"));
    let crop = dashboard.file(&format!("/runs/{id}/attempts/0/files/record-1.jpg")).await;
    assert!(crop.starts_with(b"\xff\xd8"));

    let paused = farm.run(&["extract", "monthly.yaml"]).await.exited(4).json();
    assert_eq!(
        (&paused["status"], farm.shop.server.hits().len()),
        (&json!("approval_required"), 0)
    );
    let approve = ["approvals", "approve", paused["approval_id"].as_str().unwrap()];
    let resumed = farm.run(&approve).await.exited(0).json();
    assert_eq!((&resumed["records"][0]["price"], farm.shop.server.hits().len()), (&json!(8), 1));
}
