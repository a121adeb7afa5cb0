//! Cancelling, draining, schedules, and moving a local store.

use rustix::process::Signal;
use serde_json::json;
use surefoot_domain::report::ScenarioReport;

use super::farm::{Farm, ended, send, temporal};
use super::shop::scenario;
use crate::project::Project;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers that scripts/test-cluster starts"]
async fn ctrl_c_stops_the_attempt_in_hand_and_starts_no_other() {
    let farm = Farm::new(&["a", "b", "c"]).await;
    let _never = farm.shop.stall("/page/a");
    let worker = farm.worker(1).await;
    let running = farm.start(&["run", "suite", "--jobs", "1"]);
    farm.shop.until_asked("/page/a").await;
    send(&running, Signal::INT);
    let ran = ended(running).await.exited(130);
    assert_eq!(ran.each("reason"), ["interrupted"; 3]);
    let workflow = format!("surefoot-{}", ran.json()["run_id"].as_str().unwrap());
    temporal(&["workflow", "result", "--workflow-id", &workflow]).await;
    assert!(!worker.has_begun("b") && farm.shop.server.writes().is_empty());
    assert_eq!(farm.last_run().await["status"], "error");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers that scripts/test-cluster starts"]
async fn a_run_outlives_the_dashboard_that_started_it_and_can_be_cancelled_in_temporal() {
    let farm = Farm::new(&["a"]).await;
    let _never = farm.shop.stall("/page/a");
    let mut first = farm.serve().await;
    let run = first.start_run(&json!({ "paths": ["suite"] })).await;
    send(&first.child, Signal::TERM);
    first.child.wait().await.unwrap();

    let _worker = farm.worker(1).await;
    farm.shop.until_asked("/page/a").await;
    temporal(&["workflow", "cancel", "--workflow-id", &run.replace("/runs/", "surefoot-")]).await;
    let stopped = farm.serve().await.ended(&run).await;
    assert_eq!((&stopped["status"], &stopped["is_cancelled"]), (&json!("error"), &json!(true)));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers that scripts/test-cluster starts"]
async fn a_draining_worker_finishes_what_it_can_and_hands_back_what_has_not_written() {
    let farm = Farm::new(&["finishing", "stuck"]).await.with("later.yaml", &scenario("later"));
    let (finishing, _never) = (farm.shop.stall("/write/finishing"), farm.shop.stall("/page/stuck"));
    let mut leaving = farm.worker_in(Project::new(), &["--slots", "3", "--drain", "1h"], &[]).await;
    let running = farm.start(&["run", "suite"]);
    farm.shop.until_asked("/write/finishing").await;
    farm.shop.until_asked("/page/stuck").await;
    send(&leaving.child, Signal::TERM);
    leaving.until_logged("draining").await;
    let later = farm.start(&["run", "later.yaml"]);
    finishing.cancel();
    leaving.until_logged("note finishing: passed").await;
    send(&leaving.child, Signal::TERM);
    assert!(leaving.child.wait().await.unwrap().success());
    assert!(!leaving.has_begun("later"));

    let _heir = farm.worker(2).await;
    ended(running).await.exited(0);
    ended(later).await.exited(0);
    assert_eq!(["finishing", "stuck", "later"].map(|name| farm.shop.writes(name)), [1; 3]);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers that scripts/test-cluster starts"]
async fn a_schedule_runs_until_it_is_removed() {
    let farm = Farm::new(&["a"]).await;
    let _worker = farm.worker(1).await;
    let name = &format!("often-{}", std::process::id());
    let add = ["schedules", "add", name, "suite", "--every", "2s"];
    let refusal =
        farm.run(&["schedules", "add", name, "suite", "--cron", "61 * * * *"]).await.exited(2);
    assert!(refusal.stderr.contains("can't follow that schedule"), "{}", refusal.stderr);
    assert_eq!(farm.run(&add).await.exited(0).json()["schedules"][0]["cadence"], "every 2s");
    assert!(farm.run(&add).await.exited(2).stderr.contains("of that name already"));
    std::fs::remove_dir_all(farm.project.path("suite")).unwrap();

    let dashboard = farm.serve().await;
    let passed = dashboard
        .until("/runs?status=passed", |it| it["runs"].as_array().unwrap().len() >= 2)
        .await;
    assert_eq!(passed["runs"][0]["title"], format!("{name}: note a"));
    farm.run(&["schedules", "pause", name]).await.exited(0);
    assert_eq!(farm.run(&["schedules", "list"]).await.json()["schedules"][0]["is_paused"], true);
    farm.run(&["schedules", "remove", name]).await.exited(0);
    assert_eq!(farm.run(&["schedules", "list"]).await.json()["schedules"], json!([]));
    farm.run(&["schedules", "trigger", name]).await.exited(2);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers that scripts/test-cluster starts"]
async fn a_copied_run_opens_in_the_clusters_dashboard() {
    let farm = Farm::new(&["a"]).await;
    farm.run(&["copy-store"]).await.exited(2);
    let local = farm.project.run(&["run", "suite", "--json"]).await.exited(0).json();
    assert_eq!(farm.run(&["copy-store"]).await.exited(0).json()["runs"], 1);
    let attempt = format!("/runs/{}/attempts/0", local["run_id"].as_str().unwrap());
    let dashboard = farm.serve().await;
    let report = |json| serde_json::from_value::<ScenarioReport>(json).unwrap();
    let copied = dashboard.get(&attempt).await["report"].take();
    assert_eq!(report(copied), report(local["scenarios"][0].clone()));
    assert!(dashboard.file(&format!("{attempt}/files/001.jpg")).await.starts_with(b"\xff\xd8"));
}
