//! A tab, a page, a disk or a model service that fails. Each ends one attempt at most, and leaves
//! no browser.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use rustix::process::{Signal, geteuid, kill_process};
use surefoot_testkit::models::{ModelService, Reply};
use surefoot_testkit::{Server, Site};
use tokio::process::Command;

use crate::processes::{assert_no_browser_is_left, browsers, members, until, with_traced_browser};
use crate::project::{Project, Ran, SAVE, SAVE_PAGE};

const NEVER: Duration = Duration::from_secs(3600);
/// A write past a file's first 512 bytes fails, as on a disk with no free block.
const FULL_DISK: [&str; 4] = ["sh", "-c", "trap '' XFSZ; ulimit -S -f 1; exec \"$@\"", "sh"];

/// `1.yaml` saves on the page `faulty`, and `2.yaml` on a sound one.
async fn suite(faulty: &str) -> (Server, Project) {
    let site = Site::new().page("/", SAVE_PAGE).page("/faulty", faulty);
    let server = site.answer("/never", 200, NEVER).serve().await;
    let project = with_traced_browser(Project::on(server.url("")))
        .with("1.yaml", &SAVE.replace("start: /", "start: /faulty").replace("a note", "in vain"))
        .with("2.yaml", SAVE);
    (server, project)
}

/// Runs both, by way of the programs in `through`.
fn run(project: &Project, through: &[&str]) -> Command {
    let mut command = project.command_through(through, &["run", "1.yaml", "2.yaml", "--json"]);
    command.env("SUREFOOT_BROWSER", project.path("browser"));
    command
}

async fn ended(command: &mut Command, project: &Project) -> Ran {
    let ran = Ran::of(command).await;
    assert_no_browser_is_left(project).await;
    ran
}

#[tokio::test]
async fn a_tab_that_crashes_after_its_write_is_an_error_and_writes_no_more() {
    let page = "<button onclick=\"fetch('/never', { method: 'POST' })\">Save</button>";
    let (server, project) = suite(page).await;
    let child = run(&project, &[]).spawn().unwrap();
    until("the write is sent", || !server.writes().is_empty()).await;
    for process in members(browsers(&project)[0]) {
        let arguments = std::fs::read(format!("/proc/{}/cmdline", process.as_raw_nonzero()));
        if String::from_utf8_lossy(&arguments.unwrap_or_default()).contains("--type=renderer") {
            kill_process(process, Signal::KILL).ok();
        }
    }
    let ran = Ran::from(child.wait_with_output().await.unwrap()).exited(5);
    assert_eq!(ran.each("status"), ["error", "passed"]);
    assert_eq!(ran.each("reason")[0], "the tab crashed, perhaps for lack of memory");
    assert_eq!(server.writes(), ["POST /never", "POST /hit/save"]);
    assert_no_browser_is_left(&project).await;
}

#[tokio::test]
async fn a_page_that_hangs_is_an_error_and_holds_no_other_up() {
    // It blocks its thread as an endless loop would, and takes no core from other tests.
    let page = "<button onclick=\"const x = new XMLHttpRequest(); x.open('GET', '/never', false); x.send()\">Save</button>";
    let (server, project) = suite(page).await;
    let ran = ended(run(&project, &[]).args(["--jobs", "2"]), &project).await.exited(5);
    assert_eq!(ran.each("status"), ["error", "passed"]);
    assert!(ran.each("reason")[0].as_str().unwrap().contains("may be stuck"), "{}", ran.stderr);
    assert_eq!(server.requests_to("/never").len(), 1);
}

#[tokio::test]
async fn a_full_disk_costs_evidence_and_no_verdict_and_leaves_the_store_sound() {
    let (server, project) = suite(SAVE_PAGE).await;
    ended(&mut run(&project, &[]), &project).await.exited(0);
    let mut command = run(&project, &FULL_DISK);
    let ran = ended(command.args(["--junit", "/dev/full"]), &project).await.exited(0);
    assert_eq!(ran.each("status"), ["passed"; 2]);
    for warning in
        ["was not kept", "check the disk's room", "could not write /dev/full: No space left"]
    {
        assert!(ran.stderr.contains(warning), "{}", ran.stderr);
    }
    assert_eq!(server.hits().len(), 4);
    let stored = project.run(&["runs", "show", "--json"]).await.exited(0);
    assert_eq!(stored.each("status"), ["passed"; 2]);
    let mut doctor = project.command_through(&FULL_DISK, &["doctor", "--json"]);
    let doctor = ended(doctor.env("SUREFOOT_BROWSER", project.path("browser")), &project).await;
    assert_eq!(doctor.exited(5).json()["findings"][1]["health"], "error");
}

#[tokio::test]
async fn a_session_goes_on_when_even_its_log_cannot_be_written() {
    let (server, project) = suite(SAVE_PAGE).await;
    // With a folder in the way its list of sessions can't be stored, which it wants to log.
    let project = project
        .with(".surefoot/sessions/sessions.json/in-the-way", "")
        .with(".surefoot/sessions/log", &"full\n".repeat(200));
    let mut open =
        project.command_through(&FULL_DISK, &["browser", "open", "default", &server.url("/")]);
    Ran::of(open.env("SUREFOOT_BROWSER", project.path("browser"))).await.exited(0);
    project.run(&["click", "1"]).await.exited(0);
    ended(&mut project.command(&["session", "stop"]), &project).await.exited(0);
    assert_eq!(server.hits(), ["save"]);
}

#[tokio::test]
async fn a_read_only_home_costs_a_warning_and_the_doctor_names_the_fix() {
    let (server, project) = suite(SAVE_PAGE).await;
    let project = project.with("locked/note", "");
    let lock =
        |mode| std::fs::set_permissions(project.path("locked"), Permissions::from_mode(mode));
    lock(0o555).unwrap();
    // Root writes wherever it likes, unless it gives that right up.
    let ordinary = ["setpriv", "--bounding-set=-dac_override"];
    let through = if geteuid().is_root() { &ordinary[..] } else { &[] };
    let homes = [("HOME", project.path("locked")), ("SUREFOOT_HOME", project.path("locked/home"))];

    let ran = ended(run(&project, through).envs(homes.clone()), &project).await;
    let doctor = Ran::of(project.command_through(through, &["doctor"]).envs(homes)).await;
    lock(0o755).unwrap();
    assert!(ran.exited(0).stderr.contains("this run was not kept"));
    assert_eq!(server.hits(), ["save"; 2]);
    assert!(doctor.exited(5).stdout.contains("set SUREFOOT_HOME to a folder that can be written"));
}

#[tokio::test]
async fn a_lost_model_service_is_an_error_only_where_it_is_needed() {
    let (server, project) =
        suite("<button onclick=\"hit('guess')\">Keep hold of it</button>").await;
    let project = project.with("surefoot.toml", "[model_limits]\ntimeout_seconds = 1\nretries = 1");
    let service = ModelService::start(|_| Reply::Stall).await;
    let mut command = run(&project, &[]);
    command.args(["--decider", "local,openai"]).envs(service.variables());
    let ran = ended(&mut command, &project).await.exited(5);
    assert_eq!(ran.each("status"), ["error", "passed"]);
    assert_eq!(ran.each("recoveries")[0][0]["trouble"], "model_service");
    assert_eq!(server.hits(), ["save"]);
}
