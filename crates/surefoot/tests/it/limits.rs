//! What a page may bring that is past a stated limit. None of it passes, and each names the limit.

use surefoot_testkit::Site;
use surefoot_testkit::axum::body::Body;
use surefoot_testkit::axum::routing::get;

use crate::project::{Project, Ran, SAVE};

async fn run(site: Site, outcome: &str) -> Ran {
    let server = site.serve().await;
    let project =
        Project::on(server.url("")).with("a.yaml", &SAVE.replace("text: Stored", outcome));
    project.run(&["run", "a.yaml", "--json"]).await
}

#[tokio::test]
async fn a_page_of_over_a_million_elements_is_refused() {
    let page = "<button>Save</button><div hidden id=rest></div>
        <script>rest.innerHTML = '<br>'.repeat(1_000_001)</script>";
    let ran = run(Site::new().page("/", page), "no_text: Error").await.exited(5);
    assert!(ran.stderr.contains("more than 1,000,000 elements"), "{}", ran.stderr);
}

#[tokio::test]
async fn a_download_of_over_a_gibibyte_is_stopped() {
    let huge = get(async || {
        let start = futures_util::stream::iter([Ok::<_, std::io::Error>(vec![b'a'; 1 << 16])]);
        let body = futures_util::StreamExt::chain(start, futures_util::stream::pending());
        let headers = [
            ("content-length", "2000000000"),
            ("content-disposition", "attachment; filename=a.csv"),
        ];
        (headers, Body::from_stream(body))
    });
    let site = Site::new().page("/", "<a href=/huge>Save</a>").route("/huge", huge);
    let ran = run(site, "download: { name: a.csv }").await.exited(1);
    assert_eq!(
        ran.each("outcomes")[0][0]["observed"],
        "a.csv did not finish: it is larger than 1 GiB"
    );
}

#[tokio::test]
async fn what_is_past_the_kept_part_of_a_body_does_not_count_as_absent() {
    let page = "<button onclick=\"hit('save', 'a'.repeat(1 << 20) + ' card')\">Save</button>";
    let outcome = "request: { body_contains: card, times: 0 }";
    let ran = run(Site::new().page("/", page), outcome).await.exited(1);
    assert!(ran.stderr.contains("a body is larger than 1 MiB"), "{}", ran.stderr);
}
