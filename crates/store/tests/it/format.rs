use futures_util::future::join_all;
use surefoot_domain::report::Status;
use surefoot_store::{RunFilter, Store, StoreError};

use crate::shelf::{finish, local_store, new_run, report};

#[tokio::test]
async fn a_newer_store_is_refused_untouched() {
    let (folder, store) = local_store().await;
    store.close().await;
    let file = folder.path().join("surefoot.db");
    let pool = sqlx::AnyPool::connect(&format!("sqlite:{}", file.display())).await.unwrap();
    sqlx::query("INSERT INTO store_format VALUES (999)").execute(&pool).await.unwrap();
    pool.close().await;
    let before = std::fs::read(&file).unwrap();
    let refusal = Store::open(folder.path()).await.unwrap_err();
    assert!(matches!(refusal, StoreError::Newer { found: 999 }), "{refusal}");
    assert!(std::fs::read(&file).unwrap() == before);
}

#[tokio::test]
async fn a_file_that_is_no_database_is_refused_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let (file, text) = (folder.path().join("surefoot.db"), "some notes\n".repeat(100));
    std::fs::write(&file, &text).unwrap();
    let refusal = Store::open(folder.path()).await.unwrap_err().to_string();
    assert!(refusal.contains("not a database"), "{refusal}");
    assert_eq!(std::fs::read_to_string(file).unwrap(), text);
}

#[tokio::test(flavor = "multi_thread")]
async fn many_make_and_fill_one_store_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a folder?with#odd%20names");
    let fill = async |writer: usize| {
        let store = Store::open(&path).await.unwrap();
        for run in 0..5 {
            finish(&store, new_run(&format!("w{writer}r{run}"), 1), &[report(Status::Passed)])
                .await;
        }
    };
    join_all((0..8).map(fill)).await;
    let passed = RunFilter { status: Some("passed".into()), ..RunFilter::default() };
    assert_eq!(Store::open(&path).await.unwrap().runs(&passed).await.unwrap().len(), 40);
}
