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
pub struct Served {
    pub child: Child,
    /// As it was printed.
    link: String,
    url: String,
    client: reqwest::Client,
}

impl Served {
    pub async fn start(project: &Project) -> Self {
        // A killed server can't remove its browser's profile.
        Self::of(project.command(&["serve", "--port", "0"]).env("TMPDIR", project.path(""))).await
    }

    pub async fn of(command: &mut tokio::process::Command) -> Self {
        let mut child = command.env("SUREFOOT_TOKEN", TOKEN).spawn().unwrap();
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

    pub async fn call(&self, method: Method, path: &str, body: &Value) -> (StatusCode, Value) {
        let request = self.request(method, &format!("/api/v1{path}")).bearer_auth(TOKEN);
        let request = request.header("content-type", "application/json").body(body.to_string());
        let response = request.send().await.unwrap();
        (response.status(), serde_json::from_str(&response.text().await.unwrap()).expect("JSON"))
    }

    pub async fn get(&self, path: &str) -> Value {
        let (status, reply) = self.call(Method::GET, path, &Value::Null).await;
        assert_eq!(status, 200, "{path}: {reply}");
        reply
    }

    #[cfg(feature = "cluster")]
    pub async fn file(&self, path: &str) -> Vec<u8> {
        let request = self.request(Method::GET, &format!("/api/v1{path}")).bearer_auth(TOKEN);
        let response = request.send().await.unwrap();
        assert_eq!(response.status(), 200, "{path}");
        response.bytes().await.unwrap().into()
    }

    /// Gives the run's path.
    pub async fn start_run(&self, order: &Value) -> String {
        let (status, reply) = self.call(Method::POST, "/runs", order).await;
        assert_eq!(status, 202, "{reply}");
        format!("/runs/{}", reply["id"].as_str().unwrap())
    }

    pub async fn until(&self, path: &str, holds: impl Fn(&Value) -> bool) -> Value {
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

    pub async fn ended(&self, run: &str) -> Value {
        self.until(run, |run| !run["status"].is_null()).await
    }
}
