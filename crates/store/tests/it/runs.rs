use std::time::Duration;

use surefoot_domain::event::{Phase, Progress};
use surefoot_domain::report::Status;
use surefoot_store::{AttemptState, NewRun, Retention, RunFilter, Store, artifact_key, now_ms};

use crate::shelf::{empty_store, finish, local_store, new_run, report};

async fn listed(store: &Store, filter: RunFilter) -> Vec<String> {
    store.runs(&filter).await.unwrap().into_iter().map(|run| run.id).collect()
}

#[tokio::test]
async fn a_report_comes_back_as_it_was_given() {
    let (_folder, store) = empty_store().await;
    let mut given = report(Status::Failed);
    given.reason = "'; DROP TABLE runs; -- \0 $1 日本語".into();
    finish(&store, new_run("a", 2), &[report(Status::Passed), given.clone()]).await;
    assert_eq!(store.attempt("a", 1).await.unwrap().unwrap().1, given);
    let run = store.run("a").await.unwrap().unwrap();
    assert_eq!(
        (run.status, run.tally["passed"], run.tally["failed"]),
        (Some(Status::Failed), 1, 1)
    );
    assert!(store.attempt("a", 2).await.unwrap().is_none());
}

#[tokio::test]
async fn a_run_that_nobody_holds_is_an_error_and_keeps_its_evidence() {
    let (_folder, store) = local_store().await;
    let hold = store.begin_run(&new_run("a", 1)).await.unwrap();
    let journal = store.journal("a");
    journal.tell(0, Progress::Started { name: "Save".into(), repeat: 1 });
    journal.tell(0, Progress::StepStarted { phase: Phase::Route, text: "Click Save".into() });
    journal.attach(0, "001.jpg", b"picture".to_vec());
    journal.flush().await.unwrap();
    let (running, _) = store.attempt("a", 0).await.unwrap().unwrap();
    assert_eq!((running.state, &*running.reason), (AttemptState::Running, "Click Save"));

    drop(hold);
    assert_eq!(store.run("a").await.unwrap().unwrap().status, Some(Status::Error));
    let (_, report) = store.attempt("a", 0).await.unwrap().unwrap();
    assert_eq!((report.status, &*report.steps[0].text), (Status::Error, "Click Save"));
    let picture = store.artifact(&artifact_key("a", 0, "001.jpg")).await.unwrap();
    assert_eq!(picture.unwrap(), "picture");
}

#[tokio::test]
async fn runs_are_filtered_and_paged_newest_first() {
    let (_folder, store) = empty_store().await;
    for (at, id, status) in
        [(1, "a", Status::Passed), (2, "b", Status::Failed), (2, "c", Status::Passed)]
    {
        let environment = (id == "a").then(|| "staging".to_owned());
        let run = NewRun { started_ms: Some(at), environment, ..new_run(id, 1) };
        finish(&store, run, &[report(status)]).await;
    }
    let _hold = store.begin_run(&new_run("d", 1)).await.unwrap();
    let all = RunFilter::default;
    assert_eq!(listed(&store, all()).await, ["d", "c", "b", "a"]);
    assert_eq!(
        listed(&store, RunFilter { before: Some("c".into()), limit: Some(1), ..all() }).await,
        ["b"]
    );
    assert_eq!(listed(&store, RunFilter { status: Some("running".into()), ..all() }).await, ["d"]);
    assert_eq!(
        listed(&store, RunFilter { environment: Some("staging".into()), ..all() }).await,
        ["a"]
    );
}

#[tokio::test]
async fn only_a_run_that_goes_on_can_be_cancelled() {
    let (_folder, store) = empty_store().await;
    finish(&store, new_run("ended", 1), &[report(Status::Passed)]).await;
    let _hold = store.begin_run(&new_run("going", 1)).await.unwrap();
    assert!(!store.cancel_run("ended").await.unwrap());
    assert!(store.cancel_run("going").await.unwrap());
    assert!(store.is_cancelled("going").await.unwrap());
}

#[tokio::test]
async fn pruning_takes_old_runs_with_their_files_and_spares_those_going_on() {
    let (_folder, store) = empty_store().await;
    let aged = |id, hours: i64| NewRun {
        started_ms: Some(now_ms() - hours * 3_600_000),
        ..new_run(id, 1)
    };
    let _hold = store.begin_run(&aged("going", 99)).await.unwrap();
    for (id, hours) in [("a", 50), ("ab", 2), ("c", 1)] {
        finish(&store, aged(id, hours), &[report(Status::Passed)]).await;
        store.put_artifact(&artifact_key(id, 0, "001.jpg"), "picture".into()).await.unwrap();
    }
    let a_day = Retention { max_age: Some(Duration::from_secs(86_400)), max_runs: None };
    assert!(store.prune(Retention::default(), 10).await.unwrap().is_empty());
    assert_eq!(store.prune(a_day, 10).await.unwrap(), ["a"]);
    assert!(store.artifact(&artifact_key("a", 0, "001.jpg")).await.unwrap().is_none());
    assert!(store.artifact(&artifact_key("ab", 0, "001.jpg")).await.unwrap().is_some());
    assert_eq!(store.prune(Retention { max_runs: Some(1), ..a_day }, 10).await.unwrap(), ["ab"]);
    assert_eq!(listed(&store, RunFilter::default()).await, ["c", "going"]);
}

#[tokio::test]
async fn a_key_leads_nowhere_outside_the_evidence() {
    let (_folder, store) = empty_store().await;
    assert!(store.artifact("../surefoot.db").await.unwrap().is_none());
}
