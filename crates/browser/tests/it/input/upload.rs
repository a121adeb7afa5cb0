//! Files reach the input that the control stands for, however the page makes it.

use std::path::PathBuf;

use surefoot_domain::action::Action;

use super::{Visit, mismatch};

const PAGE: &str = r#"<input type="file" name="decoy" hidden onchange="send(event)">
    <input type="file" name="plain" aria-label="Photo" onchange="send(event)">
    <label>Invoice<input type="file" name="labelled" hidden onchange="send(event)"></label>
    <button onclick="setTimeout(pick, 50)">Attach</button><button>Idle</button><script>
    const send = async ({ target }) => hit(target.name, await Promise.all([...target.files].map((it) => it.text())));
    const pick = () => Object.assign(document.createElement("input"), { type: "file", name: "made", multiple: true, onchange: send }).click();
    </script>"#;

fn files(folder: &tempfile::TempDir, contents: &[&str]) -> Vec<PathBuf> {
    let write = |content: &&str| {
        let path = folder.path().join(format!("{content} é.txt"));
        std::fs::write(&path, content).unwrap();
        path
    };
    contents.iter().map(write).collect()
}

#[tokio::test]
async fn plain_hidden_and_detached_inputs_get_their_files() {
    let folder = tempfile::tempdir().unwrap();
    let mut visit = Visit::to(PAGE).await;
    // A chooser that a plain click opened must not stand in the way.
    visit.click("Attach").await;
    let uploads = [("Photo", &["a"][..]), ("Invoice", &["b"]), ("Attach", &["c", "d"])];
    for (done, (label, contents)) in uploads.into_iter().enumerate() {
        let upload = Action::Upload { target: visit.id(label), files: files(&folder, contents) };
        assert_eq!(visit.act(upload).await.mismatch, None);
        // Nothing tells the browser that the page is still reading the file.
        for _ in 0..1000 {
            if visit.server.hits().len() > done {
                break;
            }
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        }
    }
    visit.expect_hits(&["plain=a", "labelled=b", "made=c,d"]).await;
}

#[tokio::test]
async fn a_file_that_is_named_through_a_parent_folder_can_be_read() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("scenarios")).unwrap();
    std::fs::write(folder.path().join("photo.txt"), "a").unwrap();
    let mut visit = Visit::to(PAGE).await;
    let files = vec![folder.path().join("scenarios/../photo.txt")];
    visit.act(Action::Upload { target: visit.id("Photo"), files }).await;
    crate::support::eventually(async || !visit.server.hits().is_empty()).await;
    visit.expect_hits(&["plain=a"]).await;
}

#[tokio::test]
async fn an_upload_that_cannot_be_made_says_why() {
    let folder = tempfile::tempdir().unwrap();
    let mut visit = Visit::to(PAGE).await;
    let target = visit.id("Photo");

    let missing = folder.path().join("missing.txt");
    let refusal = visit.refusal(Action::Upload { target, files: vec![missing.clone()] }).await;
    assert_eq!(refusal.to_string(), format!("there is no file at {}", missing.display()));
    let refusal =
        visit.refusal(Action::Upload { target, files: files(&folder, &["a", "b"]) }).await;
    assert_eq!(refusal.to_string(), "it takes one file at a time");
    let idle = Action::Upload { target: visit.id("Idle"), files: files(&folder, &["a"]) };
    assert_eq!(visit.act(idle).await.mismatch, mismatch("a file chooser", "none opened"));
    visit.expect_hits(&[]).await;
}
