//! Stores as earlier versions wrote them, in real runs. They are never made again.

use std::process::Command;

use serde_json::Value;
use surefoot_domain::report::Status;
use surefoot_store::{Prices, RunFilter, Store, artifact_key};

/// A later version may add to a report, and must lose nothing of it.
fn is_within(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), _) => old.iter().all(|(key, value)| is_within(value, &new[key])),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_within(old, new))
        }
        _ => old == new,
    }
}

#[tokio::test]
async fn a_store_of_format_1_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let original = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1/.");
    assert!(
        Command::new("cp").args(["-R", original]).arg(folder.path()).status().unwrap().success()
    );
    sqlx::any::install_default_drivers();
    let file = format!("sqlite:{}", folder.path().join("surefoot.db").display());
    let pool = sqlx::AnyPool::connect(&file).await.unwrap();
    let written: Vec<String> =
        sqlx::query_scalar("SELECT report_json FROM reports ORDER BY attempt")
            .fetch_all(&pool)
            .await
            .unwrap();
    pool.close().await;

    let store = Store::open(folder.path()).await.unwrap();
    let [killed, ended] = &store.runs(&RunFilter::default()).await.unwrap()[..] else {
        panic!("two runs")
    };
    assert_eq!((killed.status, ended.status), (Some(Status::Error), Some(Status::Failed)));
    assert_eq!(
        (ended.environment.as_deref(), ended.revision.as_deref()),
        (Some("staging"), Some("v1"))
    );
    for (run, index, text) in
        [(ended, 0, written.first()), (ended, 1, written.get(1)), (killed, 0, None)]
    {
        let (_, report) = store.attempt(&run.id, index).await.unwrap().unwrap();
        let picture = &report.actions().next().unwrap().after.as_ref().unwrap().file;
        assert!(store.artifact(&artifact_key(&run.id, index, picture)).await.unwrap().is_some());
        let read = serde_json::from_str(&serde_json::to_string(&report).unwrap()).unwrap();
        assert!(
            text.is_none_or(|text| is_within(&serde_json::from_str(text).unwrap(), &read)),
            "{read}"
        );
    }
    assert_eq!(written.len(), 2);
    assert_eq!(
        store.scenario("b.yaml").await.unwrap().unwrap().attempts[0].outcomes[0].passed,
        Some(false)
    );
    assert_eq!(store.findings(None, false, 10).await.unwrap()[0].times_seen, 2);
    assert_eq!(store.documents::<Value>("notes").await.unwrap()[0].body["version"], 1);
    let counts = store.metrics(u32::MAX, None, Prices::default()).await.unwrap().total.counts;
    assert_eq!((counts.attempts, counts.passed, counts.false_claims), (3, 1, 1));
}
