//! Starting and ending a browser, and what it makes of broken text.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process_group};
use surefoot_browser::{Browser, BrowserError, LaunchOptions, PageOptions};
use surefoot_testkit::Site;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;

use crate::support::{click, eventually, launch, open, visit};

const AS_RUNNER: &str = "SUREFOOT_TEST_AS_RUNNER";
const ANIMATION: &str = "<script>(function spin() { requestAnimationFrame(spin) })()</script>";

/// Whether any process of the group is alive. One that only waits to be reaped is not.
async fn is_running(group: u32) -> bool {
    let listed = Command::new("ps").args(["-A", "-o", "pgid=,stat="]).output().await.unwrap();
    String::from_utf8_lossy(&listed.stdout).lines().any(|line| {
        line.trim()
            .split_once(' ')
            .is_some_and(|(id, state)| id == group.to_string() && !state.contains('Z'))
    })
}

#[tokio::test]
async fn half_an_emoji_becomes_a_replacement_character() {
    let html = r#"<button id=go onclick="hit('a', 'c\ud83d'); alert('d\ud83d')"></button>
        <script>document.title = 'a\ud83d'; $('go').textContent = 'b\ud83d'</script>"#;
    let (page, _server) = open(Site::new().page("/", html)).await;
    let acted = click(&page, "b\u{fffd}").await;
    assert_eq!(acted.observation.title, "a\u{fffd}");
    assert_eq!(acted.effect.requests[0].body.as_deref(), Some("c\u{fffd}"));
    assert_eq!(acted.effect.dialogs[0].message, "d\u{fffd}");
}

/// Runs itself again as the runner that is to be killed.
#[tokio::test]
async fn the_browser_ends_when_its_runner_is_killed() {
    if std::env::var_os(AS_RUNNER).is_some() {
        let (browser, server) = (launch().await, Site::new().page("/", ANIMATION).serve().await);
        let page = browser.new_page(PageOptions::default()).await.unwrap();
        visit(&page, &server.url("/")).await;
        eprintln!("{}", browser.process_id().unwrap());
        return std::future::pending().await;
    }
    let leftovers = tempfile::tempdir().unwrap();
    let mut runner = Command::new(std::env::current_exe().unwrap())
        .args(["the_browser_ends_when_its_runner_is_killed", "--nocapture"])
        .env(AS_RUNNER, "1")
        .env("TMPDIR", leftovers.path())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    let mut said = BufReader::new(runner.stderr.take().unwrap()).lines();
    let group = said.next_line().await.unwrap().unwrap().parse().unwrap();
    assert!(is_running(group).await);
    runner.kill().await.unwrap();
    eventually(async || !is_running(group).await).await;
}

#[tokio::test]
async fn a_browser_that_is_killed_is_an_error_and_no_hang() {
    let (browser, server) = (launch().await, Site::new().page("/", ANIMATION).serve().await);
    let page = browser.new_page(PageOptions::default()).await.unwrap();
    visit(&page, &server.url("/")).await;
    let group = browser.process_id().unwrap();
    kill_process_group(Pid::from_raw(group.cast_signed()).unwrap(), Signal::KILL).unwrap();
    assert_eq!(page.observe().await.err(), Some(BrowserError::Disconnected));
    assert_eq!(page.is_busy().await, Err(BrowserError::Disconnected));
}

#[tokio::test]
async fn a_program_that_is_no_browser_is_named_in_the_error() {
    let options = LaunchOptions { executable: Some("false".into()), headed: false };
    let error = Browser::launch(&options).await.unwrap_err().to_string();
    assert!(error.contains("false did not start: it quit at once"), "{error}");
}
