//! Starting a discovery from the server, and what the dashboard then shows.

use reqwest::Method;
use serde_json::json;
use surefoot_testkit::Site;

use super::Served;
use super::dashboard::Visitor;
use crate::project::Project;

#[tokio::test]
async fn a_discovery_that_the_server_starts_is_remembered_and_drawn() {
    let site = Site::new()
        .page("/", "<h1>Harbour</h1><a href=/tides>Tides</a> <a href=/gone>Charts</a>")
        .page("/tides", "<h1>Tide tables</h1>");
    let server = site.serve().await;
    let project = Project::on(server.url("/"));
    let served = Served::start(&project).await;

    let elsewhere = json!({ "url": server.cross_site_url("/"), "login": "admin" });
    assert_eq!(served.call(Method::POST, "/discoveries", &elsewhere).await.0, 400);
    assert_eq!(served.call(Method::POST, "/discoveries", &json!({ "url": "/" })).await.0, 200);
    let ended = served.until("/discoveries", |it| it["discoveries"][0]["has_ended"] == true).await;
    assert_eq!(ended["discoveries"][0]["scenarios"], 1, "{ended}");
    assert_eq!(served.get("/findings").await["findings"][0]["sighting"]["kind"], "dead_link");

    let visitor = Visitor::arrive(&served, 1280).await;
    visitor.open(&format!("{}/discovery", served.url), "Open Tides").await;
    let drawn = visitor.page.evaluate("document.querySelectorAll('.app-map rect').length").await;
    assert_eq!(drawn.unwrap(), 2);
    let tile =
        "document.querySelector('.tiles a[href=\"/findings\"]').innerText.replace(/\\s+/g, ' ')";
    assert_eq!(visitor.page.evaluate(tile).await.unwrap(), "Findings 1 not dismissed");
}
