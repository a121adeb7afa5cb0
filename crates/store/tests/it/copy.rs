use surefoot_domain::report::Status;
use surefoot_store::{Copied, RunFilter, artifact_key};

use crate::shelf::{empty_store, finish, local_store, new_run, report};

#[tokio::test]
#[ignore = "needs Postgres and a bucket, which scripts/test-cluster starts"]
async fn a_local_store_is_copied_whole_and_only_once() {
    let (_folder, local) = local_store().await;
    let mut odd = report(Status::Failed);
    odd.reason = "it's \"odd\" \\ \0 😀".into();
    finish(&local, new_run("a", 2), &[report(Status::Passed), odd]).await;
    finish(&local, new_run("b", 150), &vec![report(Status::Passed); 150]).await;
    let _hold = local.begin_run(&new_run("going", 1)).await.unwrap();
    let key = artifact_key("a", 1, "a picture?.jpg");
    local.put_artifact(&key, "pixels".into()).await.unwrap();
    local.put_records("a", 0, &[1, 2]).await.unwrap();
    local.put_document("memory", "shop", &"local").await.unwrap();
    local.put_document("memory", "blog", &"local").await.unwrap();
    let (_folder, shared) = empty_store().await;
    shared.put_document("memory", "shop", &"shared").await.unwrap();

    let copied = local.copy_to(&shared).await.unwrap();
    assert_eq!(copied, Copied { runs: 2, files: 1, present: 0, running: 1 });
    let all = RunFilter::default();
    let mut ended = local.runs(&all).await.unwrap();
    ended.retain(|run| run.status.is_some());
    assert_eq!(shared.runs(&all).await.unwrap(), ended);
    assert_eq!(shared.attempt("a", 1).await.unwrap(), local.attempt("a", 1).await.unwrap());
    assert_eq!(shared.attempts("b").await.unwrap(), local.attempts("b").await.unwrap());
    assert_eq!(shared.records("a", 0).await.unwrap(), [1, 2]);
    assert_eq!(shared.artifact(&key).await.unwrap().unwrap(), "pixels");
    let memory = shared.documents::<String>("memory").await.unwrap();
    assert_eq!(memory.iter().map(|it| &*it.body).collect::<Vec<_>>(), ["local", "shared"]);

    let again = local.copy_to(&shared).await.unwrap();
    assert_eq!(again, Copied { runs: 0, files: 0, present: 2, running: 1 });
}
