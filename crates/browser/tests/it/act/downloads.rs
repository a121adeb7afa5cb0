//! A download is noticed, whole, and in the page's own folder.

use surefoot_testkit::Site;
use surefoot_testkit::axum::http::header::CONTENT_DISPOSITION;
use surefoot_testkit::axum::routing::any;

use crate::support::{click, open, visit};

fn exporting(html: &str, name: &str) -> Site {
    let header = [(CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\""))];
    Site::new().page("/", html).route("/export", any((header, "id,name")))
}

#[tokio::test]
async fn a_download_that_changes_nothing_on_the_page_is_in_the_effect() {
    let html = r#"<a href=/export>Link</a> <a href=/export download>Marked</a> <a href=/export target=_blank>Tab</a>
        <form method=post action=/export><button>Form</button></form><button onclick=save()>Blob</button>
        <script>async function save() {
          const href = URL.createObjectURL(await (await fetch('/export')).blob());
          Object.assign(document.createElement('a'), { href, download: 'list.csv' }).click();
        }</script>"#;
    let (page, server) = open(exporting(html, "list.csv")).await;
    for (done, label) in ["Link", "Marked", "Tab", "Form", "Blob"].into_iter().enumerate() {
        let acted = click(&page, label).await;
        let [download] = &acted.effect.downloads[..] else { panic!("{label}: {:?}", acted.effect) };
        assert_eq!(download.name, "list.csv");
        assert_eq!(std::fs::read_to_string(download.path.as_ref().unwrap()).unwrap(), "id,name");
        assert_eq!((acted.effect.navigated, acted.effect.problems), (None, vec![]), "{label}");
        assert_eq!(server.requests_to("/export").len(), done + 1);
        let logged = page.requests().into_iter().filter(|it| it.path() == "/export");
        assert_eq!(logged.count(), done + 1, "{label}");
    }
    assert_eq!(visit(&page, &server.url("/export")).await.effect.downloads.len(), 1);
    assert_eq!(page.downloads().len(), 6);
}

#[tokio::test]
async fn a_name_cannot_lead_out_of_the_folder_which_goes_with_the_page() {
    let (page, _server) = open(exporting("<a href=/export>Get</a>", "../../out.txt")).await;
    let path = click(&page, "Get").await.effect.downloads[0].path.clone().unwrap();
    let folder = page.download_folder().canonicalize().unwrap();
    assert_eq!(path.canonicalize().unwrap().parent(), Some(folder.as_path()));
    drop(page);
    crate::support::eventually(async || !folder.exists()).await;
}
