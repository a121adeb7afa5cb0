//! The background process: many sessions at once, resent commands, and its own end.

use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use futures_util::future::join_all;
use rustix::process::{Pid, Signal, kill_process};
use surefoot_browser::LaunchOptions;
use surefoot_testkit::Site;
use tokio::io::AsyncWriteExt;
use tokio::net::{UnixListener, UnixStream};

use super::{Shell, assert_has};
use crate::processes::{
    assert_no_browser_is_left, browsers, has_running_members, until, with_traced_browser,
};
use crate::project::{Project, Ran, SAVE_PAGE};

const SOCKET: &str = ".surefoot/sessions/socket";

async fn background_process(project: &Project) -> Pid {
    let stream = UnixStream::connect(project.path(SOCKET)).await.expect("a listening socket");
    stream.peer_cred().ok().and_then(|peer| Pid::from_raw(peer.pid()?)).expect("a process id")
}

async fn open_traced<'a>(project: &'a Project, url: &str, flags: &[&str]) -> Shell<'a> {
    let shell = Shell::new(project, "work");
    let mut command = shell.command(&[&["browser", "open", "default", url], flags].concat());
    // A killed process can't remove its browser's profile.
    command.env("SUREFOOT_BROWSER", project.path("browser")).env("TMPDIR", project.path(""));
    Ran::of(&mut command).await.exited(0);
    shell
}

#[tokio::test]
async fn eight_sessions_used_at_once_stay_apart() {
    let page = r#"<input aria-label="Word" id="word">
        <button onclick="hit(location.search.slice(1) + '-' + word.value)">Go</button>"#;
    let server = Site::new().page("/", page).serve().await;
    let project = Project::new();
    let drive = async |name: String| {
        let (shell, url) = (Shell::new(&project, &name), server.url(&format!("/?{name}")));
        shell.ok(&["browser", "open", "default", &url]).await;
        shell.ok(&["input", &shell.number("Word").await, &name]).await;
        shell.click("Go").await;
        assert_eq!(shell.ok(&["get", "url"]).await.trim(), url);
        let sent = shell.ok(&["network", "requests", "--filter", "/hit/"]).await;
        assert_eq!(sent.lines().count(), 1, "{sent}");
        format!("{name}-{name}")
    };
    let expected = join_all((1..=8).map(|number| drive(format!("s{number}")))).await;
    let mut hits = server.hits();
    hits.sort();
    assert_eq!(hits, expected);
}

#[tokio::test]
async fn sigkill_leaves_no_browser_and_the_next_command_says_what_happened() {
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let project = with_traced_browser(Project::new());
    let shell = open_traced(&project, &server.url("/"), &[]).await;
    assert_eq!(project.path(SOCKET).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(has_running_members(browsers(&project)[0]));
    kill_process(background_process(&project).await, Signal::KILL).unwrap();
    assert_no_browser_is_left(&project).await;

    assert_has(&shell.fails(5, &["state"]).await, "the background process was killed or crashed");
    assert_has(&shell.ok(&["browser", "open", "default", &server.url("/")]).await, "Save");
}

#[tokio::test]
async fn an_idle_session_expires_and_takes_its_browser_along() {
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let project = with_traced_browser(Project::new());
    let shell = open_traced(&project, &server.url("/"), &["--idle-timeout", "1"]).await;
    assert_no_browser_is_left(&project).await;
    assert_has(&shell.fails(5, &["state"]).await, "idle for too long");
}

#[tokio::test]
async fn a_resent_command_is_answered_and_does_not_act_again() {
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let project = Project::new();
    let shell = Shell::open(&project, &server.url("/"), &[]).await;
    let click = ["click", "--selector", "button", "--request-id", "one"];
    let (first, racing) = tokio::join!(shell.ok(&click), shell.ok(&click));
    assert_eq!([&racing, &shell.ok(&click).await], [&first; 2]);
    assert_has(&shell.fails(2, &["reload", "--request-id", "one"]).await, "another command");
    assert_eq!(server.hits(), ["save"]);
}

#[tokio::test]
async fn a_home_may_be_longer_than_a_socket_address() {
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let home = format!("{0}/{0} é", "long".repeat(30));
    let project = Project::new().with("surefoot.toml", &format!("home = {home:?}"));
    let shell = Shell::open(&project, &server.url("/"), &[]).await;
    assert_has(&shell.ok(&["state"]).await, "Save");
    assert!(project.path(home).join("sessions/socket").exists());
}

#[tokio::test]
async fn a_process_of_another_version_is_sent_nothing() {
    let project = Project::new().with(".surefoot/sessions/log", "");
    let listener = UnixListener::bind(project.path(SOCKET)).unwrap();
    let older = async {
        let (mut stream, _) = listener.accept().await.unwrap();
        stream.write_all(b"{\"version\":\"0.0.1/1\",\"instance\":\"a\"}\n").await.unwrap();
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await.unwrap()
    };
    let (ran, received) = tokio::join!(project.run(&["state"]), older);
    assert_has(&ran.exited(5).stderr, "version 0.0.1/1");
    assert_eq!(received, 0);
}

#[tokio::test]
async fn a_running_chrome_is_attached_to_and_left_running() {
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let project = Project::new();
    let executable = std::env::var_os("SUREFOOT_BROWSER").map(Into::into);
    let program = LaunchOptions { executable, ..LaunchOptions::default() }.find_executable();
    let mut chrome = tokio::process::Command::new(program.unwrap())
        .args(["--headless", "--no-sandbox", "--remote-debugging-port=0", "about:blank"])
        .arg(format!("--user-data-dir={}", project.path("profile").display()))
        .stderr(Stdio::null())
        .process_group(0)
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    let noted = || std::fs::read_to_string(project.path("profile/DevToolsActivePort"));
    until("Chrome listens", || noted().is_ok_and(|text| text.contains('\n'))).await;
    let address = format!("http://127.0.0.1:{}", noted().unwrap().lines().next().unwrap());

    let shell = Shell::open(&project, &server.url("/"), &["--cdp", &address]).await;
    shell.click("Save").await;
    shell.fails(3, &["cookies", "clear"]).await;
    shell.ok(&["session", "stop"]).await;
    assert_eq!(server.hits(), ["save"]);
    assert!(chrome.try_wait().unwrap().is_none());
    let group = Pid::from_raw(chrome.id().unwrap().try_into().unwrap()).unwrap();
    rustix::process::kill_process_group(group, Signal::KILL).unwrap();
}
