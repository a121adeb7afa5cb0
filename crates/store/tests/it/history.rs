use surefoot_domain::report::Status::{self, Error, Failed, Passed};
use surefoot_store::NewRun;

use crate::shelf::{SCENARIO, empty_store, finish, new_run, report};

async fn is_flaky(runs: &[(&str, &[Status])]) -> bool {
    let (_folder, store) = empty_store().await;
    for (index, (revision, statuses)) in runs.iter().enumerate() {
        let run = new_run(&format!("r{index}"), statuses.len() as u32);
        let reports: Vec<_> = statuses.iter().copied().map(report).collect();
        finish(&store, NewRun { revision: Some((*revision).into()), ..run }, &reports).await;
    }
    store.scenario(SCENARIO).await.unwrap().unwrap().is_flaky
}

#[tokio::test]
async fn flaky_is_passing_and_failing_on_one_state_of_the_app() {
    assert!(is_flaky(&[("a-dirty", &[Passed, Failed])]).await);
    assert!(is_flaky(&[("a", &[Passed]), ("a", &[Failed])]).await);
    assert!(!is_flaky(&[("a", &[Passed]), ("b", &[Failed])]).await);
    assert!(!is_flaky(&[("a-dirty", &[Passed]), ("a-dirty", &[Failed])]).await);
    assert!(!is_flaky(&[("a", &[Passed, Error])]).await);
}

#[tokio::test]
async fn a_scenario_counts_with_its_latest_status() {
    let (_folder, store) = empty_store().await;
    for (at, status) in [(1, Passed), (2, Failed)] {
        let run = NewRun { started_ms: Some(at), ..new_run(&format!("r{at}"), 1) };
        finish(&store, run, &[report(status)]).await;
    }
    assert_eq!(store.latest_statuses().await.unwrap(), [("failed".to_owned(), 1)].into());
}
