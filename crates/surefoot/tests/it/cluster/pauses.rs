//! An answer finds the worker that holds the browser.

use reqwest::Method;
use rustix::process::Signal;
use serde_json::{Value, json};

use super::farm::{Farm, ended, send};
use super::shop::scenario;

fn purchase(name: &str) -> String {
    scenario(name).replace("Click Save", "Click Place order")
        + "policy: { approval_required: [purchase] }\n"
}

fn pending(listed: &Value) -> Vec<&Value> {
    let approvals = listed["approvals"].as_array().unwrap();
    approvals.iter().filter(|approval| approval["state"] == "pending").collect()
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers that scripts/test-cluster starts"]
async fn an_approval_through_the_api_resumes_the_right_worker() {
    let farm = Farm::new(&[])
        .await
        .with("suite/a.yaml", &purchase("a"))
        .with("suite/b.yaml", &purchase("b"));
    // Each worker's one slot is taken until the other has its attempt.
    let loading = [farm.shop.stall("/page/a"), farm.shop.stall("/page/b")];
    let workers = [farm.worker(1).await, farm.worker(1).await];
    let dashboard = farm.serve().await;
    let run = dashboard.start_run(&json!({ "paths": ["suite"] })).await;
    farm.shop.until_asked("/page/a").await;
    farm.shop.until_asked("/page/b").await;
    loading.iter().for_each(|stall| stall.cancel());

    let listed = dashboard.until("/approvals", |listed| pending(listed).len() == 2).await;
    let path_of = |name: &str| {
        let approval =
            pending(&listed).into_iter().find(|it| it["subject"] == format!("note {name}"));
        format!("/approvals/{}", approval.unwrap()["id"].as_str().unwrap())
    };
    assert!(dashboard.file(&format!("{}/picture", path_of("a"))).await.starts_with(b"\xff\xd8"));
    assert!(dashboard.file(&format!("{}/live", path_of("a"))).await.starts_with(b"\x89PNG"));
    // Longer than a silent worker would be waited for.
    tokio::time::sleep(std::time::Duration::from_secs(super::farm::LOST_AFTER_SECONDS + 2)).await;
    assert_eq!(farm.shop.server.writes().len(), 0);

    let answer = async |name, verb| {
        dashboard
            .call(Method::POST, &format!("{}/{verb}", path_of(name)), &json!({ "by": "Ada" }))
            .await
    };
    assert_eq!(answer("b", "approve").await.1["state"], "approved");
    let holder = workers.iter().find(|worker| worker.has_begun("b")).unwrap();
    holder.until_logged("note b: passed").await;
    assert!(!holder.has_begun("a"));
    assert_eq!(answer("b", "approve").await.0, 409);
    assert_eq!(dashboard.get(&path_of("a")).await["state"], "pending");
    answer("a", "reject").await;
    assert_eq!(dashboard.ended(&run).await["tally"], json!({ "blocked": 1, "passed": 1 }));
    assert_eq!(farm.shop.server.writes(), ["POST /write/b"]);
    assert_eq!(farm.shop.server.requests_to("/page/b").len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers that scripts/test-cluster starts"]
async fn a_pause_frees_its_slot_and_outlives_the_command() {
    let farm = Farm::new(&["c"])
        .await
        .with("suite/a.yaml", &purchase("a"))
        .with("suite/b.yaml", &purchase("b"));
    let _worker = farm.worker(1).await;
    let paused = farm.run(&["run", "suite"]).await.exited(4);
    assert_eq!(paused.each("status"), ["approval_required", "approval_required", "passed"]);
    let ids = paused.each("approval_id");
    let [a, b] = [0, 1].map(|at| ids[at].as_str().unwrap());
    assert!(
        paused.stderr.contains(&format!("surefoot approvals approve {a} --cluster")),
        "{}",
        paused.stderr
    );

    let next = farm.run(&["approvals", "approve", a]).await.exited(4);
    assert_eq!(next.each("status"), ["passed", "approval_required", "passed"]);
    let last = farm.run(&["approvals", "cancel", b]).await.exited(3);
    assert_eq!(last.each("status"), ["passed", "blocked", "passed"]);
    assert_eq!(["a", "b"].map(|name| farm.shop.writes(name)), [1, 0]);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers that scripts/test-cluster starts"]
async fn the_approval_of_a_lost_worker_is_asked_for_again() {
    let farm = Farm::new(&[]).await.with("a.yaml", &purchase("a"));
    let doomed = farm.worker(1).await;
    let old = farm.run(&["run", "a.yaml"]).await.exited(4).each("approval_id").remove(0);
    send(&doomed.child, Signal::KILL);
    let late = farm.start(&["approvals", "approve", old.as_str().unwrap()]);
    let _heir = farm.worker(1).await;
    assert!(ended(late).await.exited(3).stderr.contains("the worker that waited for it was lost"));

    let dashboard = farm.serve().await;
    let listed = dashboard.until("/approvals", |listed| pending(listed).len() == 1).await;
    assert_eq!(farm.shop.writes("a"), 0);
    farm.run(&["approvals", "approve", pending(&listed)[0]["id"].as_str().unwrap()])
        .await
        .exited(0);
    assert_eq!(farm.shop.writes("a"), 1);
}
