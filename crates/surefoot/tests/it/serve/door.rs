//! Who is let in.

use reqwest::{Method, RequestBuilder};

use super::{Served, TOKEN};
use crate::project::{Project, Ran};

async fn status(request: RequestBuilder) -> u16 {
    request.send().await.unwrap().status().as_u16()
}

#[tokio::test]
async fn every_operation_needs_the_token() {
    let project = Project::new();
    let served = Served::start(&project).await;
    assert!(served.url.starts_with("http://127.0.0.1:"));
    let document = served.get("/openapi.json").await;
    let documented = document["paths"].as_object().unwrap().iter().flat_map(|(path, methods)| {
        methods
            .as_object()
            .unwrap()
            .keys()
            .map(move |method| (method.to_uppercase(), path.replace(['{', '}'], "")))
    });
    let others = ["/", "/runs", "/metrics", "/api/v1/openapi.json"]
        .map(|path| ("GET".to_owned(), path.to_owned()));
    for (method, path) in documented.chain(others) {
        let request = || served.request(method.parse().unwrap(), &path);
        assert_eq!(status(request()).await, 401, "{method} {path}");
        assert_eq!(status(request().bearer_auth("another")).await, 401, "{method} {path}");
    }
    assert_eq!(status(served.request(Method::GET, "/?token=")).await, 401);
    assert_eq!(status(served.request(Method::GET, "/healthz")).await, 200);
}

#[tokio::test]
async fn the_link_gives_a_cookie_that_no_other_site_can_use() {
    let project = Project::new();
    let served = Served::start(&project).await;
    let opened = served.client.get(&served.link).send().await.unwrap();
    let header = |name| opened.headers()[name].to_str().unwrap();
    assert!(header("content-security-policy").starts_with("default-src 'none'"));
    assert!(header("set-cookie").contains("HttpOnly") && !header("set-cookie").contains(TOKEN));

    let cookie = format!("other=é; {}", header("set-cookie").split(';').next().unwrap());
    let cancel = || {
        served.request(Method::POST, "/api/v1/runs/r0/cancel").header("cookie", cookie.as_bytes())
    };
    assert_eq!(status(cancel().header("origin", &served.url)).await, 404);
    for origin in ["http://127.0.0.1:1", "http://other.test", "null"] {
        assert_eq!(status(cancel().header("origin", origin)).await, 403, "{origin}");
    }
    assert_eq!(status(cancel().header("host", "other.test")).await, 403);
}

#[tokio::test]
async fn a_port_that_is_taken_or_a_token_that_cannot_be_sent_is_bad_usage() {
    let project = Project::new();
    let served = Served::start(&project).await;
    let taken =
        project.run(&["serve", "--port", served.url.rsplit(':').next().unwrap()]).await.exited(2);
    assert!(taken.stderr.contains("--port 0"), "{}", taken.stderr);
    Ran::of(project.command(&["serve", "--port", "0"]).env("SUREFOOT_TOKEN", "two words"))
        .await
        .exited(2);
}
