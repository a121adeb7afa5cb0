use futures_util::future::join_all;
use surefoot_store::Sighting;

use crate::shelf::empty_store;

#[tokio::test]
async fn a_finding_is_kept_once_and_stays_dismissed() {
    let (_folder, store) = empty_store().await;
    let sighting = |title: &str| Sighting { title: title.into(), ..Sighting::default() };
    let id = store.note_finding(&sighting("Saving fails")).await.unwrap();
    store.note_finding(&sighting("A link is dead")).await.unwrap();
    assert!(store.dismiss_finding(&id, true).await.unwrap());
    assert_eq!(store.note_finding(&sighting("Saving fails")).await.unwrap(), id);
    assert_eq!(store.count_open_findings().await.unwrap(), 1);
    assert_eq!(store.findings(None, true, 10).await.unwrap()[0].times_seen, 2);
}

#[tokio::test]
async fn changes_to_a_document_at_once_are_all_kept() {
    let (_folder, store) = empty_store().await;
    let count = |_| store.update_document("memory", "app", |old: Option<u32>| old.unwrap_or(0) + 1);
    join_all((0..10).map(count)).await;
    assert_eq!(store.document("memory", "app").await.unwrap(), Some(10));
    assert_eq!(store.delete_documents("memory", None).await.unwrap(), 1);
    assert!(store.documents::<u32>("memory").await.unwrap().is_empty());
}
