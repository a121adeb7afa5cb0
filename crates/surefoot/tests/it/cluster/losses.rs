//! Workers that die or freeze, and a Temporal that restarts. The app's log says what was sent.

use std::time::Duration;

use rustix::process::Signal;
use serde_json::Value;
use surefoot_testkit::Site;

use super::farm::{Farm, LOST_AFTER_SECONDS, ended, send, servers};
use super::shop::scenario;
use crate::project::Project;
use crate::recovery;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers that scripts/test-cluster starts"]
async fn two_hundred_scenarios_outlive_a_worker_and_a_restart_of_temporal() {
    let names: Vec<_> = (0..200).map(|number| format!("n{number:03}")).collect();
    let farm = Farm::new(&names.iter().map(String::as_str).collect::<Vec<_>>()).await;
    let _never = farm.shop.stall("/write/n020");
    let mut workers = vec![farm.worker(2).await, farm.worker(2).await, farm.worker(2).await];
    let running = tokio::spawn(ended(farm.start(&["run", "suite"])));

    farm.shop.until_asked("/write/n020").await;
    workers
        .iter()
        .find(|worker| worker.has_begun("n020"))
        .map(|it| send(&it.child, Signal::KILL))
        .unwrap();
    farm.shop.until_asked("/write/n060").await;
    servers(&["kill-temporal"]).await;
    assert!(farm.shop.server.writes().len() < 200);
    // Long enough for Temporal to think every worker lost.
    tokio::time::sleep(Duration::from_secs(LOST_AFTER_SECONDS + 1)).await;
    servers(&["start-temporal"]).await;

    let report = running.await.unwrap().exited(5).json();
    let attempts = report["scenarios"].as_array().unwrap();
    assert_eq!(attempts.len(), 200);
    let logs: String = workers.drain(..).map(|worker| worker.log()).collect();
    let mut lost = Vec::new();
    for (name, attempt) in names.iter().zip(attempts) {
        let (writes, verdicts) =
            (farm.shop.writes(name), logs.matches(&format!(" note {name}: ")).count());
        if attempt["status"] == "passed" {
            assert!(writes == 1 && verdicts <= 1, "{name}: {writes} writes, {verdicts} verdicts");
        } else {
            assert!(attempt["reason"].as_str().unwrap().starts_with("effect unknown"), "{attempt}");
            assert!(writes <= 1 && verdicts == 0, "{name}: {writes} writes, {verdicts} verdicts");
            lost.push(name.as_str());
        }
    }
    assert!(
        lost.contains(&"n020") && lost.len() <= 2,
        "only the killed worker's may be lost: {lost:?}"
    );

    let dashboard = farm.serve().await;
    let run = format!("/runs/{}", report["run_id"].as_str().unwrap());
    assert_eq!(dashboard.ended(&run).await["tally"]["passed"], 200 - lost.len());
    for (index, attempt) in attempts.iter().enumerate() {
        let path = format!("{run}/attempts/{index}");
        let stored = dashboard.get(&path).await["report"].take();
        assert_eq!(
            (&stored["status"], &stored["reason"]),
            (&attempt["status"], &attempt["reason"])
        );
        let mut pictures = Vec::new();
        collect_pictures(&stored, &mut pictures);
        assert!(attempt["status"] != "passed" || pictures.len() >= 3, "{stored}");
        for name in pictures {
            let picture = dashboard.file(&format!("{path}/files/{name}")).await;
            assert!(picture.starts_with(b"\xff\xd8"), "{path}: {name}");
        }
    }
}

fn collect_pictures<'a>(value: &'a Value, found: &mut Vec<&'a str>) {
    match value {
        Value::String(name) if name.ends_with(".jpg") => found.push(name),
        Value::Array(items) => items.iter().for_each(|item| collect_pictures(item, found)),
        Value::Object(fields) => fields.values().for_each(|field| collect_pictures(field, found)),
        _ => {}
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers that scripts/test-cluster starts"]
async fn a_lost_attempt_starts_again_only_if_that_doubles_nothing() {
    let repeatable = scenario("repeatable") + "policy: { safe_to_repeat: true }\n";
    let farm = Farm::new(&["loading", "writing"]).await.with("suite/repeatable.yaml", &repeatable);
    let stalled = ["/page/loading", "/write/repeatable", "/write/writing"];
    let _never = stalled.map(|path| farm.shop.stall(path));
    let doomed = farm.worker(3).await;
    let running = farm.start(&["run", "suite"]);
    for path in stalled {
        farm.shop.until_asked(path).await;
    }
    send(&doomed.child, Signal::KILL);
    let _heir = farm.worker(3).await;

    let ran = ended(running).await.exited(5);
    assert_eq!(ran.each("status"), ["passed", "passed", "error"]);
    assert_eq!(["loading", "repeatable", "writing"].map(|name| farm.shop.writes(name)), [1, 2, 1]);
    assert!(ran.each("warnings")[0][0].as_str().unwrap().starts_with("it was started again"));
    assert!(ran.each("reason")[2].as_str().unwrap().contains("was lost after POST /write/writing"));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers that scripts/test-cluster starts"]
async fn a_frozen_worker_that_wakes_after_its_replacement_sends_nothing() {
    let farm = Farm::new(&["a"]).await;
    let loading = farm.shop.stall("/page/a");
    let frozen = farm.worker(1).await;
    let running = farm.start(&["run", "suite"]);
    farm.shop.until_asked("/page/a").await;
    send(&frozen.child, Signal::STOP);
    loading.cancel();

    let writing = farm.shop.stall("/write/a");
    let _heir = farm.worker(1).await;
    farm.shop.until_asked("/write/a").await;
    send(&frozen.child, Signal::CONT);
    frozen.until_logged("no longer its own").await;
    writing.cancel();
    assert_eq!(ended(running).await.exited(0).each("status"), ["passed"]);
    assert_eq!(farm.shop.writes("a"), 1);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers that scripts/test-cluster starts"]
async fn a_write_by_a_link_a_beacon_or_a_second_start_is_not_made_again() {
    let page = "<button onclick=\"location = '/notes/3/delete'\">Tidy</button>
        <button onclick=\"navigator.sendBeacon('/hit/star'); this.innerText = 'Starred'\">Star</button>";
    let site = recovery::app().page("/list", page).page("/notes/3/delete", "<p>Tidied");
    let pressing = |label: &str| {
        let steps = format!("Click {label}, Go to /page/{label}");
        scenario(label).replace(&format!("/page/{label}"), "/list").replace("Click Save", &steps)
    };
    let expiring = "name: Save\nstart: /\nlogin: ann\noutcomes: [text: Stored]
steps: [Open Reports, Click Expand, Go to /page/second, Click Save]";
    let farm = Farm::on(site, &[])
        .await
        .with("surefoot.toml", "[logins.ann]\nscenario = 'ann.yaml'\n")
        .with("ann.yaml", recovery::LOGIN)
        .with("suite/a.yaml", &pressing("Tidy"))
        .with("suite/b.yaml", &pressing("Star"))
        .with("suite/c.yaml", expiring);
    let stalled = ["/page/Tidy", "/page/Star", "/write/second"];
    let _never = stalled.map(|path| farm.shop.stall(path));
    let with_key = || Project::new().with("password.txt", "tide-table-41");
    let doomed = farm.worker_in(with_key(), &[], &[]).await;
    let running = farm.start(&["run", "suite"]);
    for path in stalled {
        farm.shop.until_asked(path).await;
    }
    send(&doomed.child, Signal::KILL);
    let _heir = farm.worker_in(with_key(), &[], &[]).await;

    let reasons = ended(running).await.exited(5).each("reason");
    let writes = [("GET", "/notes/3/delete"), ("POST", "/hit/star"), ("POST", "/write/second")];
    for ((method, path), reason) in writes.into_iter().zip(reasons) {
        assert!(reason.as_str().unwrap().contains(&format!("after {method} {path}")), "{reason}");
        assert_eq!(farm.shop.server.requests_to(path).len(), 1, "{path}");
    }
    assert_eq!(farm.shop.server.requests_to("/session").len(), 2, "it had a second start");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers that scripts/test-cluster starts"]
async fn a_write_that_the_database_keeps_back_is_an_error_whatever_the_page_says() {
    let hopeful = "<p id=state></p><button onclick=\"fetch('/page/ready').then(() => {
        state.innerText = 'Stored'; fetch('/write/a', { method: 'POST' }) })\">Save</button>";
    let farm = Farm::on(Site::new().page("/hopeful", hopeful), &[])
        .await
        .with("a.yaml", &scenario("a").replace("/page/a", "/hopeful"));
    let ready = farm.shop.stall("/page/ready");
    let _worker = farm.worker(1).await;
    let running = farm.start(&["run", "a.yaml"]);
    farm.shop.until_asked("/page/ready").await;
    // Only the note of a write needs this column, so the verdict can be stored.
    farm.sql("ALTER TABLE leases RENAME written TO unusable").await;
    ready.cancel();

    let reason = ended(running).await.exited(5).each("reason").remove(0);
    assert!(reason.as_str().unwrap().contains("POST /write/a was not sent"), "{reason}");
    assert_eq!(farm.shop.writes("a"), 0);
}
