//! `surefoot mcp`, through the official TypeScript client. It needs `npm ci`, as `scripts/test` does.

use std::process::Stdio;

use serde_json::{Value, json};
use surefoot_sample::{PASSWORD, PASSWORD_VARIABLE, Sample};
use surefoot_testkit::Site;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout, Command};

use crate::project::{Project, SAVE, SAVE_PAGE};
use crate::sessions::{assert_has, number_in};

pub struct Agent {
    client: Child,
    results: Lines<BufReader<ChildStdout>>,
}

impl Agent {
    pub fn start(project: &Project, flags: &[&str]) -> Self {
        let mut client = Command::new("node")
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/clients/mcp.mjs"))
            .args([env!("CARGO_BIN_EXE_surefoot"), "mcp"])
            .args(flags)
            .env("SUREFOOT_HOME", project.path(".surefoot"))
            .env(PASSWORD_VARIABLE, PASSWORD)
            .current_dir(project.path(""))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .expect("Node.js is installed");
        let results = BufReader::new(client.stdout.take().expect("a pipe")).lines();
        Self { client, results }
    }

    pub async fn send(&mut self, message: Value) -> Value {
        let stdin = self.client.stdin.as_mut().expect("a pipe");
        stdin.write_all(format!("{message}\n").as_bytes()).await.expect("a running client");
        let line = self.results.next_line().await.ok().flatten();
        serde_json::from_str(&line.expect("the client runs; `npm ci` installs it")).expect("JSON")
    }

    async fn call(&mut self, tool: &str, arguments: Value, is_error: bool) -> String {
        let result = self.send(json!({ "name": tool, "arguments": arguments })).await;
        assert_eq!(result["isError"] == true, is_error, "{tool}: {result:#}");
        result["content"][0]["text"].as_str().unwrap_or_default().to_owned()
    }

    pub async fn ok(&mut self, tool: &str, arguments: Value) -> String {
        self.call(tool, arguments, false).await
    }

    pub async fn fails(&mut self, tool: &str, arguments: Value) -> String {
        self.call(tool, arguments, true).await
    }
}

fn number(listing: &str, part: &str) -> u32 {
    number_in(listing, part).parse().expect("a number")
}

#[tokio::test]
async fn the_official_client_completes_a_journey_in_the_sample_app() {
    let app = Sample::start(&[]).await.unwrap();
    let project = Project::new();
    let secret = format!("password={PASSWORD_VARIABLE}");
    let mut agent = Agent::start(&project, &["--origin", &app.url(), "--secret", &secret]);
    for tool in agent.send(Value::Null).await["tools"].as_array().unwrap() {
        assert!(tool["description"].as_str().is_some_and(|text| text.len() > 40), "{tool}");
        assert_eq!(tool["inputSchema"]["type"], "object");
    }

    let page = agent.ok("open", json!({ "url": format!("{}/environments", app.url()) })).await;
    agent.ok("input", json!({ "number": number(&page, "Username"), "text": "admin" })).await;
    let typed = json!({ "number": number(&page, "Password"), "secret": "password" });
    assert!(!agent.ok("input", typed).await.contains(PASSWORD));
    let page = agent.ok("click", json!({ "number": number(&page, "button \"Sign in\"") })).await;
    agent.ok("click", json!({ "number": number(&page, "link \"Dock\"") })).await;
    let goal = json!({ "goal": "Rename it to Harbour and save", "expect_text": "Harbour" });
    assert_has(&agent.ok("do", goal).await, "passed");
    agent
        .ok("check", json!({ "check": "{ text: Harbour, in: { css: h1 }, after: reload }" }))
        .await;
    assert_has(&agent.ok("read", json!({ "what": "markdown" })).await, "<page-data-");
    let picture = agent.send(json!({ "name": "screenshot", "arguments": {} })).await;
    assert_eq!(picture["content"][0]["mimeType"], "image/png");
    agent.ok("close", json!({})).await;
    assert_eq!(app.writes().iter().filter(|write| write.starts_with("PATCH")).count(), 1);
}

#[tokio::test]
async fn no_argument_session_or_scenario_loosens_the_policy() {
    let other = Site::new().page("/", SAVE_PAGE).serve().await;
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let wider = SAVE.replace("start: /", &format!("start: {}", other.url("/")))
        + &format!("policy: {{ origins: [{:?}] }}", other.url(""));
    let project = Project::new().with("save.yaml", SAVE).with("wider.yaml", &wider);
    let mut agent = Agent::start(&project, &["--origin", &server.url("")]);

    let refused = "not an allowed origin";
    assert_has(&agent.fails("open", json!({ "url": other.url("/") })).await, refused);
    assert_has(&agent.fails("run", json!({ "path": "wider.yaml" })).await, refused);
    let elsewhere = json!({ "path": "save.yaml", "base_url": other.url("") });
    assert_has(&agent.fails("run", elsewhere).await, refused);
    assert_has(&agent.fails("do", json!({ "goal": "Click Save", "allow": "all" })).await, "allow");
    assert!(other.log().is_empty());

    project.run(&["browser", "open", "default", &other.url("/")]).await.exited(0);
    let click = json!({ "session": "default", "selector": "button" });
    assert_has(&agent.fails("click", click).await, refused);
    assert_eq!(other.hits(), [""; 0]);

    let allowed = json!({ "path": "save.yaml", "base_url": server.url("") });
    assert_has(&agent.ok("run", allowed).await, "status: passed");
    assert_eq!(server.hits(), ["save"]);
}
