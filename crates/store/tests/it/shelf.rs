//! An empty store, and runs to put in it.

use surefoot_domain::event::Progress;
use surefoot_domain::report::{Claim, ScenarioReport, Status};
use surefoot_domain::scenario::Scenario;
use surefoot_store::{NewRun, Planned, Store};
use tempfile::TempDir;

pub const SCENARIO: &str = "scenarios/save.yaml";

/// The folder goes when it is dropped.
pub async fn empty_store() -> (TempDir, Store) {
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
