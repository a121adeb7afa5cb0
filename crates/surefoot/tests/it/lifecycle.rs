//! A browser or an app that isn't there, and runs that are cut short. None leaves a browser behind.

use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use surefoot_testkit::{Server, Site};
use tokio::process::Child;

use crate::processes::{
    assert_no_browser_is_left, browsers, has_running_members, until, with_traced_browser,
};
use crate::project::{Project, Ran, SAVE, SAVE_PAGE};

const NEVER: Duration = Duration::from_secs(3600);

/// A run whose first Scenario is waiting for the answer to its write.
struct Stuck {
    server: Server,
    project: Project,
    child: Child,
}

impl Stuck {
    async fn start() -> Self {
        let page = r#"<button onclick="fetch('/slow', { method: 'POST' })">Save</button><button onclick="hit('reset')">Reset</button>"#;
        let server = Site::new()
            .page("/stuck", page)
            .answer("/slow", 200, NEVER)
            .page("/", SAVE_PAGE)
            .serve()
            .await;
        let first = SAVE.replace("start: /", "start: /stuck") + "teardown: [Click Reset]";
        let project = with_traced_browser(Project::on(server.url("")))
            .with("1.yaml", &first)
            .with("2.yaml", SAVE);
        let mut command = project.command(&["run", "1.yaml", "2.yaml", "--json"]);
        // A killed run can't remove its browser's profile.
        command.env("SUREFOOT_BROWSER", project.path("browser")).env("TMPDIR", project.path(""));
        let child = command.spawn().expect("surefoot starts");
        until("the write is sent", || !server.requests_to("/slow").is_empty()).await;
        Self { server, project, child }
    }

    fn signal(&self, signal: Signal) {
        let id = self.child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
        kill_process(id.expect("a running child"), signal).expect("our own child");
    }

    async fn end(self) -> (Ran, Server, Project) {
        (self.child.wait_with_output().await.expect("its output").into(), self.server, self.project)
    }
}

#[tokio::test]
async fn ctrl_c_runs_the_teardown_reports_every_attempt_and_exits_130() {
    let stuck = Stuck::start().await;
    assert!(has_running_members(browsers(&stuck.project)[0]));
    stuck.signal(Signal::INT);
    let (ran, server, project) = stuck.end().await;
    let ran = ran.exited(130);
    assert_eq!(ran.json()["status"], "error");
    assert_eq!(ran.each("reason"), ["interrupted"; 2]);
    assert_eq!(server.writes(), ["POST /slow", "POST /hit/reset"]);
    assert!(test_kill_process(browsers(&project)[0]).is_err());
    assert_no_browser_is_left(&project).await;
}

#[tokio::test]
async fn sigterm_is_an_error_with_a_report() {
    let stuck = Stuck::start().await;
    stuck.signal(Signal::TERM);
    let (ran, _, project) = stuck.end().await;
    assert_eq!(ran.exited(5).each("reason"), ["interrupted"; 2]);
    assert_no_browser_is_left(&project).await;
}

#[tokio::test]
async fn sigkill_leaves_no_browser() {
    let stuck = Stuck::start().await;
    stuck.signal(Signal::KILL);
    let (ran, _, project) = stuck.end().await;
    assert_eq!(ran.code, None);
    assert_no_browser_is_left(&project).await;
}

#[tokio::test]
async fn a_browser_that_dies_is_an_error_with_no_second_write_and_the_next_attempt_gets_another() {
    let stuck = Stuck::start().await;
    rustix::process::kill_process_group(browsers(&stuck.project)[0], Signal::KILL).unwrap();
    let (ran, server, project) = stuck.end().await;
    let ran = ran.exited(5);
    assert_eq!(ran.each("status"), ["error", "passed"]);
    assert_eq!(ran.each("reason")[0], "the browser has quit, or the connection to it was lost");
    assert_eq!(server.writes(), ["POST /slow", "POST /hit/save"]);
    assert_eq!(browsers(&project).len(), 2);
    assert_no_browser_is_left(&project).await;
}

#[tokio::test]
async fn an_unreachable_start_is_an_error() {
    // Bound and never listening, so that no other test can come to serve this port.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let project =
        with_traced_browser(Project::on(format!("http://{}", socket.local_addr().unwrap())))
            .with("a.yaml", SAVE);
    let ran = Ran::of(
        project.command(&["run", "a.yaml"]).env("SUREFOOT_BROWSER", project.path("browser")),
    )
    .await;
    insta::assert_snapshot!(ran.exited(5).steady());
    assert_no_browser_is_left(&project).await;
}

#[tokio::test]
async fn a_missing_browser_is_explained_once_and_is_an_error_in_junit() {
    let server = Site::new().serve().await;
    let project = Project::on(server.url("")).with("a.yaml", SAVE);
    let mut command = project.command(&["run", "a.yaml", "--repeat", "2", "--junit", "j.xml"]);
    let ran = Ran::of(command.env("SUREFOOT_BROWSER", "./no-browser")).await.exited(5);
    insta::assert_snapshot!(ran.steady());
    assert!(project.read("j.xml").contains(r#"errors="2""#));
}
