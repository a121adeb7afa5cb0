//! Discoveries on workers: the files arrive where they were asked for, and memory is the cluster's.

use reqwest::Method;
use rustix::process::Signal;
use serde_json::{Value, json};
use surefoot_testkit::Site;

use super::farm::{Farm, ended, send};
use crate::discover::library::{Library, SEEDED};

const HOME: &str = "<h1>Harbour</h1><a href=/tides>Tides</a> <a href=/page/log>Log</a>
<a href=/gone>Charts</a>";

fn harbour() -> Site {
    Site::new().page("/", HOME).page("/tides", "<h1>Tide tables</h1>")
}

fn status_of<'a>(report: &'a Value, name: &str) -> &'a Value {
    let journey = report["journeys"].as_array().unwrap().iter().find(|it| it["name"] == name);
    &journey.unwrap_or_else(|| panic!("no {name} in {report:#}"))["status"]
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers that scripts/test-cluster starts"]
async fn discovered_files_arrive_and_no_edit_is_overwritten() {
    let library = Library::serve().await;
    let farm = Farm::new(&[]).await.with("found/rename-a-note.yaml", "# Mine\n");
    let url = library.server.url("/notes");
    let discovering =
        farm.start(&["discover", &url, "--out", "found", "--allow-writes", "--max-pages", "1"]);
    let worker = farm.worker(1).await;
    worker.until_logged("began").await;
    let farm = farm.with("found/delete-a-note.yaml", "# Mine, since it began\n");

    let ran = ended(discovering).await.exited(0);
    let (report, names) = (ran.json(), ["Create a note", "Rename a note", "Delete a note"]);
    assert_eq!(names.map(|name| status_of(&report, name)), ["kept", "edited", "edited"]);
    assert!(ran.stderr.contains("✓ Create a note"), "{}", ran.stderr);
    assert_eq!(farm.project.read("found/rename-a-note.yaml"), "# Mine\n");
    assert_eq!(farm.project.read("found/delete-a-note.yaml"), "# Mine, since it began\n");
    assert!(!worker.place.path("found").exists());
    farm.run(&["run", "found/create-a-note.yaml", "--base-url", &library.server.url("/")])
        .await
        .exited(0);
    assert_eq!(library.notes(), SEEDED);

    let known = farm.run(&["memory", "show"]).await.exited(0).json();
    assert_eq!(known["apps"][0]["journeys"][0]["file"], "found/create-a-note.yaml");
    assert_eq!(farm.project.run(&["memory", "show", "--json"]).await.json()["apps"], json!([]));
    assert_eq!(farm.run(&["memory", "forget"]).await.exited(0).json()["forgotten"], 1);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers that scripts/test-cluster starts"]
async fn a_lost_discovery_starts_again_only_if_it_may_not_write() {
    let farm = Farm::on(harbour(), &[]).await;
    let _never = ["/page/log", "/page/writing"].map(|path| farm.shop.stall(path));
    let doomed = farm.worker(2).await;
    let dashboard = farm.serve().await;
    assert_eq!(dashboard.call(Method::POST, "/discoveries", &json!({ "url": "/" })).await.0, 200);
    let writing = farm.start(&["discover", "/page/writing", "--out", "found", "--allow-writes"]);
    farm.shop.until_asked("/page/log").await;
    farm.shop.until_asked("/page/writing").await;
    send(&doomed.child, Signal::KILL);
    let _heir = farm.worker(2).await;

    let lost = ended(writing).await.exited(5).json();
    assert!(lost["reason"].as_str().unwrap().starts_with("effect unknown"), "{lost}");
    assert_eq!(farm.shop.server.requests_to("/page/writing").len(), 1);
    let listed =
        dashboard.until("/discoveries", |it| it["discoveries"][0]["has_ended"] == true).await;
    assert_eq!(listed["discoveries"][0]["note"], "Finished", "{listed}");
    assert!(listed["discoveries"][0]["scenarios"].as_u64() >= Some(1), "{listed}");
    assert!(farm.project.read("discovered/open-tides.yaml").contains("Tide tables"));
    assert_eq!(dashboard.get("/findings").await["findings"][0]["sighting"]["kind"], "dead_link");
    assert_eq!(farm.shop.server.writes(), [""; 0]);
}
