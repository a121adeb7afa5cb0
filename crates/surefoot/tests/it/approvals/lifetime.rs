//! The processes around a pause, and the terminal.

use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use surefoot_testkit::Site;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixStream;

use super::{Shop, id, paused};
use crate::processes::{assert_no_browser_is_left, until, with_traced_browser};
use crate::project::{Project, Ran};
use crate::sessions::assert_has;

#[tokio::test]
async fn a_held_write_dies_with_the_process_that_holds_it() {
    for signal in [Signal::KILL, Signal::TERM] {
        let shop = Shop::open().await;
        let shop = Shop { project: with_traced_browser(shop.project), ..shop };
        let mut command = shop.project.command(&["run", "script.yaml", "--json"]);
        command
            .env("SUREFOOT_BROWSER", shop.project.path("browser"))
            .env("TMPDIR", shop.project.path(""));
        let approval = paused(Ran::of(&mut command).await);

        let socket = shop.project.path(format!(".surefoot/approvals/{}/socket", id(&approval)));
        let keeper = UnixStream::connect(socket).await.unwrap().peer_cred().unwrap().pid();
        kill_process(keeper.and_then(Pid::from_raw).unwrap(), signal).unwrap();
        assert_no_browser_is_left(&shop.project).await;
        assert_has(&shop.answer("approve", &approval).await.exited(3).stderr, "was cancelled");
        shop.assert_writes(&[]);
    }
}

#[tokio::test]
async fn work_that_has_not_paused_ends_with_its_command() {
    for (signal, code) in [(Signal::INT, Some(130)), (Signal::KILL, None)] {
        let server = Site::new().answer("/", 200, Duration::from_secs(600)).serve().await;
        let project = with_traced_browser(Project::on(server.url("/")));
        let mut command = project.command(&["do", "Click Save"]);
        let first = command.env("SUREFOOT_BROWSER", project.path("browser")).spawn().unwrap();
        until("the start is asked for", || !server.log().is_empty()).await;
        kill_process(Pid::from_raw(first.id().unwrap().try_into().unwrap()).unwrap(), signal)
            .unwrap();
        assert_eq!(first.wait_with_output().await.unwrap().status.code(), code);
        assert_no_browser_is_left(&project).await;
    }
}

/// Runs the command on a terminal, and gives each answer once its question has come.
async fn at_terminal(shop: &Shop, arguments: &str, answers: &[&str]) -> (Option<i32>, String) {
    let mut script = tokio::process::Command::new("script")
        .args([
            "--quiet",
            "--return",
            "--command",
            &format!("\"$SUREFOOT\" {arguments}"),
            "/dev/null",
        ])
        .env("SUREFOOT", env!("CARGO_BIN_EXE_surefoot"))
        .env("SUREFOOT_BASE_URL", shop.server.url(""))
        .env("SUREFOOT_HOME", shop.project.path(".surefoot"))
        .current_dir(shop.project.path(""))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .expect("util-linux's `script` is installed");
    let (mut keys, mut screen) =
        (script.stdin.take().expect("a pipe"), script.stdout.take().expect("a pipe"));
    let (mut shown, mut given) = (Vec::new(), 0);
    while screen.read_buf(&mut shown).await.expect("a readable terminal") > 0 {
        if String::from_utf8_lossy(&shown).matches("Approve?").count() > given {
            keys.write_all(answers[given].as_bytes()).await.expect("a writable terminal");
            given += 1;
        }
    }
    (script.wait().await.expect("an exit").code(), String::from_utf8_lossy(&shown).into_owned())
}

#[tokio::test]
async fn a_terminal_is_asked_and_only_a_yes_approves() {
    let shop = Shop::open().await;
    for (answers, code) in [(&["\n", "n\n"][..], 3), (&["\x04"], 3), (&["\x03"], 130)] {
        let (ended, shown) = at_terminal(&shop, "run order.yaml", answers).await;
        assert_eq!(ended, Some(code), "{shown}");
        assert_has(&shown, "Total: $40");
        shop.assert_writes(&[]);
    }
    assert_eq!(at_terminal(&shop, "run order.yaml", &["y\n"]).await.0, Some(0));
    shop.assert_writes(&["POST /orders"]);

    shop.project.run(&["browser", "open", "default", &shop.server.url("/")]).await.exited(0);
    let goal = "--session default do 'Click Place order' --expect-text 'Thank you'";
    assert_eq!(at_terminal(&shop, goal, &["y\n"]).await.0, Some(0));
    shop.assert_writes(&["POST /orders"; 2]);
}
