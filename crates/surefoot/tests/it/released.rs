//! Files of format 1, as real runs wrote them. They are never made again: each later version must
//! open them.

use std::path::Path;

use serde_json::{Value, json};
use surefoot_store::Store;
use surefoot_testkit::{Server, Site};
use walkdir::WalkDir;

use crate::project::Project;
use crate::sessions::Shell;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1");
/// Where the app was when the samples were written. Its port is also the value of their cookie.
const THEIR_ORIGIN: &str = "http://127.0.0.1:8951";

/// The samples, moved to an app that is running now.
pub struct Released {
    pub server: Server,
    pub project: Project,
}

impl Released {
    pub async fn open() -> Self {
        let site = Site::new()
            .page("/", include_str!("../format-1/pages/app.html"))
            .page("/plans", include_str!("../format-1/pages/plans.html"));
        let mut released = Self { server: site.serve().await, project: Project::new() };
        for (from, to) in [("project", "."), ("home", ".surefoot")] {
            let from = Path::new(SAMPLES).join(from);
            let files = WalkDir::new(&from).into_iter().flatten();
            for file in files.filter(|it| it.file_type().is_file()) {
                let name = Path::new(to).join(file.path().strip_prefix(&from).expect("below it"));
                let text = released.sample(file.path());
                released.project = released.project.with(&name.to_string_lossy(), &text);
            }
        }
        let store = Store::open(&released.project.path(".surefoot")).await.expect("a new store");
        for line in released.sample("documents.jsonl").lines() {
            let document: Value = serde_json::from_str(line).expect("JSON");
            let text = |key| document[key].as_str().expect("text");
            store.put_document(text("space"), text("name"), &document["body"]).await.expect("room");
        }
        released
    }

    fn sample(&self, name: impl AsRef<Path>) -> String {
        let text = std::fs::read_to_string(Path::new(SAMPLES).join(name)).expect("a sample");
        text.replace(THEIR_ORIGIN, &self.server.url(""))
    }

    pub async fn json(&self, arguments: &str) -> Value {
        let arguments: Vec<_> = arguments.split(' ').chain(["--json"]).collect();
        self.project.run(&arguments).await.exited(0).json()
    }

    fn last_cookie(&self) -> String {
        let visit = self.server.requests_to("/").pop().expect("a visit");
        visit.headers.get("cookie").and_then(|it| it.to_str().ok()).unwrap_or_default().to_owned()
    }
}

#[tokio::test]
async fn settings_weights_a_route_and_a_login_are_still_used() {
    let released = Released::open().await;
    assert_eq!(released.json("run save.yaml").await["scenarios"][0]["replayed"], true);

    // A login is kept under a hash of its origin and its steps, which only a run can tell.
    let files = released.project.path(".surefoot/logins").read_dir().unwrap().flatten();
    let file = files.map(|it| it.path()).find(|it| it.extension().unwrap() == "json").unwrap();
    let fresh: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    let mut login: Value = serde_json::from_str(&released.sample("login.json")).unwrap();
    login["recipe"] = fresh["recipe"].clone();
    std::fs::write(file, login.to_string()).unwrap();
    released.json("run save.yaml").await;
    assert_eq!(released.last_cookie(), "user=8951");
}

#[tokio::test]
async fn memory_ways_and_the_last_records_are_still_known() {
    let released = Released::open().await;
    let memory = released.json("memory export").await.to_string();
    assert!(memory.contains("Open Plans") && memory.contains("button Save"), "{memory}");
    let store = Store::open(&released.project.path(".surefoot")).await.unwrap();
    let ways = surefoot_service::ways::known(&store, &released.server.url("")).await;
    assert_eq!(json!(ways)["/"]["Plans"], "/plans");
    let comparison = released.json("extract plans.yaml --compare").await["comparison"].take();
    assert_eq!((&comparison["run_id"], &comparison["changes"]), (&json!("rb499f9e8f"), &json!([])));
}

#[tokio::test]
async fn a_shard_and_an_answered_approval_are_still_read() {
    let released = Released::open().await;
    assert_eq!(released.json("merge shard.json").await["scenarios"][0]["name"], "Save a note");
    assert!(released.json("approvals list --all").await.to_string().contains("As agreed"));
    let resumed = released.json("approvals wait ad3499874a").await;
    assert_eq!(resumed["scenarios"][0]["name"], "Save with leave");
}

#[tokio::test]
async fn a_browser_its_ended_session_and_exported_cookies_are_still_read() {
    let released = Released::open().await;
    let (project, start) = (&released.project, released.server.url("/"));
    assert!(released.json("session list").await.to_string().contains("stopped"));
    let shell = Shell::new(project, "again");
    shell.ok(&["browser", "open", "ann", &start]).await;
    shell.ok(&["check", "text: Welcome"]).await;
    assert_eq!(released.last_cookie(), "user=8951");

    shell.ok(&["cookies", "clear"]).await;
    shell.ok(&["reload"]).await;
    assert_eq!(released.last_cookie(), "");
    shell.ok(&["cookies", "import", "cookies.json"]).await;
    shell.ok(&["reload"]).await;
    assert_eq!(released.last_cookie(), "user=8951");
    shell.ok(&["session", "stop"]).await;
}
