use std::time::Duration;

use futures_util::future::join_all;
use surefoot_domain::event::Progress;
use surefoot_domain::report::Status;
use surefoot_store::{Bid, Claim, Lease, Store, StoreError, artifact_key};

use crate::shelf::{empty_store, new_run, report};

const LASTING: Duration = Duration::from_secs(3600);
/// A worker with this term counts as lost at once.
const LAPSED: Duration = Duration::ZERO;

fn bid(worker: &str, term: Duration) -> Bid {
    let (token, worker) = (worker.to_owned(), worker.to_owned());
    Bid { run: "r".into(), attempt: 0, token, worker, term, is_repeatable: false }
}

async fn won(store: &Store, bid: Bid) -> Lease {
    match store.claim(bid).await.unwrap() {
        Claim::Won { lease, .. } => *lease,
        other => panic!("{other:?}"),
    }
}

async fn verdict(store: &Store) -> (Option<Status>, String) {
    let attempt = store.attempts("r").await.unwrap().remove(0);
    (attempt.status, attempt.reason)
}

fn passed() -> [(usize, Progress); 1] {
    [(0, Progress::Finished(Box::new(report(Status::Passed))))]
}

#[tokio::test(flavor = "multi_thread")]
async fn of_many_bids_at_once_one_wins() {
    let (_folder, store) = empty_store().await;
    let _hold = store.begin_run(&new_run("r", 1)).await.unwrap();
    let claims = join_all((0..8).map(|n| store.claim(bid(&format!("w{n}"), LASTING)))).await;
    let held = claims.iter().filter(|claim| matches!(claim, Ok(Claim::Held))).count();
    let won = claims.iter().filter(|claim| matches!(claim, Ok(Claim::Won { .. }))).count();
    assert_eq!((won, held), (1, 7));
}

#[tokio::test]
async fn a_replaced_worker_can_neither_send_nor_store() {
    let (_folder, store) = empty_store().await;
    let _hold = store.begin_run(&new_run("r", 1)).await.unwrap();
    let old = won(&store, bid("old", LAPSED)).await;
    old.note_intent(Some("a click")).await.unwrap();
    old.note_intent(None).await.unwrap();
    let new = won(&store, bid("new", LASTING)).await;

    let key = artifact_key("r", 0, "001.jpg");
    for refused in [
        old.renew().await,
        old.note_intent(Some("a click")).await,
        old.note_write("POST /orders").await,
        old.store().append("r", &passed()).await,
        old.store().put_artifact(&key, "old".into()).await,
    ] {
        assert!(matches!(refused, Err(StoreError::Superseded)), "{refused:?}");
    }
    assert_eq!((verdict(&store).await.0, store.artifact(&key).await.unwrap()), (None, None));
    new.store().append("r", &passed()).await.unwrap();
    assert!(matches!(store.claim(bid("late", LASTING)).await.unwrap(), Claim::Ended));
    assert_eq!(verdict(&store).await.0, Some(Status::Passed));
}

#[tokio::test]
async fn an_attempt_that_may_have_written_ends_with_its_effect_unknown() {
    for (write, when) in [(None, "during a click"), (Some("POST /orders"), "after POST /orders")] {
        let (_folder, store) = empty_store().await;
        let _hold = store.begin_run(&new_run("r", 1)).await.unwrap();
        let old = won(&store, bid("old", LAPSED)).await;
        old.note_intent(Some("a click")).await.unwrap();
        if let Some(write) = write {
            old.note_write(write).await.unwrap();
            old.note_intent(None).await.unwrap();
        }
        assert!(!old.hand_back().await.unwrap());
        assert!(matches!(store.claim(bid("new", LASTING)).await.unwrap(), Claim::Ended));
        assert!(old.store().append("r", &passed()).await.is_err());
        let (status, reason) = verdict(&store).await;
        assert_eq!(status, Some(Status::Error));
        assert!(reason.starts_with(&format!("effect unknown: the worker old was lost {when};")));
    }
}

#[tokio::test]
async fn a_repeatable_attempt_starts_again_but_not_for_ever() {
    let (_folder, store) = empty_store().await;
    let _hold = store.begin_run(&new_run("r", 1)).await.unwrap();
    assert!(won(&store, bid("polite", LASTING)).await.hand_back().await.unwrap());
    for worker in ["a", "b", "c"] {
        let lease = won(&store, Bid { is_repeatable: true, ..bid(worker, LAPSED) }).await;
        lease.note_write("POST /orders").await.unwrap();
    }
    assert!(matches!(store.claim(bid("d", LASTING)).await.unwrap(), Claim::Ended));
    assert_eq!(verdict(&store).await.1, "its worker was lost 3 times, last c");
}

#[tokio::test]
async fn winding_up_spares_the_attempts_of_living_workers() {
    let (_folder, store) = empty_store().await;
    let _hold = store.begin_run(&new_run("r", 3)).await.unwrap();
    let living = won(&store, bid("living", LASTING)).await;
    let lost = won(&store, Bid { attempt: 1, ..bid("lost", LAPSED) }).await;
    lost.note_write("POST /orders").await.unwrap();

    assert!(!store.end_unheld_attempts("r", "cancelled").await.unwrap());
    living.store().append("r", &passed()).await.unwrap();
    assert!(store.end_unheld_attempts("r", "cancelled").await.unwrap());
    store.end_run("r", Status::Error, 0).await.unwrap();
    let attempts = store.attempts("r").await.unwrap();
    assert_eq!(attempts[0].status, Some(Status::Passed));
    assert!(attempts[1].reason.starts_with("effect unknown"));
    assert_eq!(attempts[2].reason, "cancelled");
    let late = store.claim(Bid { attempt: 2, ..bid("late", LASTING) }).await.unwrap();
    assert!(matches!(late, Claim::Ended));
}
