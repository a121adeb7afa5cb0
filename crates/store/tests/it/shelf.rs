//! An empty store, and runs to put in it.

use surefoot_domain::event::Progress;
use surefoot_domain::report::{Claim, ScenarioReport, Status};
use surefoot_domain::scenario::Scenario;
use surefoot_store::{Bucket, NewRun, Planned, Store};
use tempfile::TempDir;

pub const SCENARIO: &str = "scenarios/save.yaml";

/// On Postgres and a bucket where `scripts/test-cluster` has started them, and otherwise local.
pub async fn empty_store() -> (TempDir, Store) {
    if cfg!(not(feature = "shared")) || std::env::var_os("SUREFOOT_TEST_SERVERS").is_none() {
        return local_store().await;
    }
    let folder = tempfile::tempdir().unwrap();
    let name = folder.path().file_name().unwrap().to_str().unwrap().replace('.', "");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/cluster-servers");
    let made = std::process::Command::new(script).args(["database", &name]).output().unwrap();
    let endpoint = Some(std::env::var("SUREFOOT_BUCKET_ENDPOINT").unwrap());
    let bucket = Bucket { name: "surefoot".into(), prefix: name, endpoint };
    let url = String::from_utf8(made.stdout).unwrap();
    (folder, Store::shared(url.trim(), &bucket).await.unwrap())
}

/// The folder goes when it is dropped.
pub async fn local_store() -> (TempDir, Store) {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(folder.path()).await.unwrap();
    (folder, store)
}

pub fn new_run(id: &str, attempts: u32) -> NewRun {
    let planned = |repeat| Planned { scenario: SCENARIO.into(), name: "Save".into(), repeat };
    NewRun { id: id.into(), attempts: (1..=attempts).map(planned).collect(), ..NewRun::default() }
}

pub fn report(status: Status) -> ScenarioReport {
    let scenario = Scenario { name: "Save".into(), ..Scenario::default() };
    let unstarted = ScenarioReport::unstarted(&scenario, "as it went");
    ScenarioReport { status, agent_claim: Claim::Done, ..unstarted }
}

pub async fn finish(store: &Store, run: NewRun, reports: &[ScenarioReport]) {
    let _hold = store.begin_run(&run).await.unwrap();
    let ends = reports.iter().map(|report| Progress::Finished(Box::new(report.clone())));
    store.append(&run.id, &ends.enumerate().collect::<Vec<_>>()).await.unwrap();
    let status = reports.iter().map(|report| report.status).max().unwrap();
    store.end_run(&run.id, status, 5).await.unwrap();
}
