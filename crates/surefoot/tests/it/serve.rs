//! `surefoot serve`, as a program and as a browser see it.

mod api;
mod approvals;
mod dashboard;
mod discovery;
mod door;

use std::time::Duration;

use reqwest::{Method, RequestBuilder, StatusCode};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Child;

use crate::project::Project;

const TOKEN: &str = "a+token&for/tests";
const PATIENCE: Duration = Duration::from_secs(120);

/// Ends when it is dropped.
struct Served {
    child: Child,
    /// As it was printed.
    link: String,
    url: String,
    client: reqwest::Client,
}

impl Served {
    async fn start(project: &Project) -> Self {
        let mut command = project.command(&["serve", "--port", "0"]);
        // A killed server can't remove its browser's profile.
        let mut child =
            command.env("SUREFOOT_TOKEN", TOKEN).env("TMPDIR", project.path("")).spawn().unwrap();
        let printed =
            BufReader::new(child.stdout.take().unwrap()).lines().next_line().await.unwrap();
        let link = printed.expect("it prints its link").rsplit(' ').next().unwrap().to_owned();
        let url = link.split("/?").next().unwrap().to_owned();
        Self {
            child,
            link,
            url,
            client: surefoot_deciders::http_client().no_proxy().build().unwrap(),
        }
    }

    /// With no token.
    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("{}{path}", self.url))
    }

    async fn call(&self, method: Method, path: &str, body: &Value) -> (StatusCode, Value) {
        let request = self.request(method, &format!("/api/v1{path}")).bearer_auth(TOKEN);
        let request = request.header("content-type", "application/json").body(body.to_string());
        let response = request.send().await.unwrap();
        (response.status(), serde_json::from_str(&response.text().await.unwrap()).expect("JSON"))
    }

    async fn get(&self, path: &str) -> Value {
        let (status, reply) = self.call(Method::GET, path, &Value::Null).await;
        assert_eq!(status, 200, "{path}: {reply}");
        reply
    }

    /// Gives the run's path.
    async fn start_run(&self, order: &Value) -> String {
        let (status, reply) = self.call(Method::POST, "/runs", order).await;
        assert_eq!(status, 202, "{reply}");
        format!("/runs/{}", reply["id"].as_str().unwrap())
    }

    async fn until(&self, path: &str, holds: impl Fn(&Value) -> bool) -> Value {
        let deadline = tokio::time::Instant::now() + PATIENCE;
        loop {
            let reply = self.get(path).await;
            if holds(&reply) {
                return reply;
            }
            assert!(tokio::time::Instant::now() < deadline, "waited in vain on {path}: {reply}");
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }

    async fn ended(&self, run: &str) -> Value {
        self.until(run, |run| !run["status"].is_null()).await
    }
}
