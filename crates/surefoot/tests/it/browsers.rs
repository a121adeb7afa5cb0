//! Finding a browser, and starting it where it can make no sandbox.

use std::os::unix::fs::PermissionsExt;

use crate::processes::with_traced_browser;
use crate::project::{Project, Ran};

fn with_program(project: Project, place: &str, script: &str) -> Project {
    let project = project.with(place, &format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(project.path(place), PermissionsExt::from_mode(0o755))
        .expect("our own file");
    project
}

#[tokio::test]
async fn the_usual_places_of_macos_and_of_playwright_are_searched() {
    // A browser at one of these is found first, whatever the user's folder holds.
    if ["/opt/google/chrome/chrome", "/Applications"].iter().any(|it| std::fs::exists(it).unwrap())
    {
        return;
    }
    let mut project = Project::new();
    // Each is preferred to those before it.
    for place in [
        ".cache/ms-playwright/chromium-999/chrome-linux/chrome",
        "Library/Caches/ms-playwright/chromium-1200/chrome-mac/Chromium.app/Contents/MacOS/Chromium",
        ".cache/ms-playwright/chromium_headless_shell-1200/chrome-linux/headless_shell",
        "Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "bin/chromium",
        "bin/chrome-headless-shell",
    ] {
        // It fails to start, and the error then says where it was found.
        project = with_program(project, place, "exit 1");
        let mut command = project.command(&["doctor"]);
        command.env_remove("SUREFOOT_BROWSER").env("PATH", project.path("bin"));
        let ran = Ran::of(command.env("HOME", project.path(""))).await.exited(5);
        assert!(ran.stdout.contains(&format!("{place} did not start")), "{}", ran.stdout);
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn an_ordinary_user_keeps_the_sandbox_unless_they_give_it_up() {
    // Root becomes another user, who may still reach its files.
    let caps = ["--inh-caps=+dac_override", "--ambient-caps=+dac_override"];
    let nobody = ["setpriv", "--reuid=65534", caps[0], caps[1]];
    let through = if rustix::process::geteuid().is_root() { &nobody[..] } else { &[] };
    for (complaint, gives_up, code, told) in [
        ("No usable sandbox!", "0", 5, "set SUREFOOT_NO_SANDBOX=1"),
        ("No usable sandbox!", "1", 0, "its sandbox is off"),
        ("Missing library", "0", 5, "Missing library"),
    ] {
        let script = format!(
            "case \"$*\" in *--no-sandbox*) exec ./browser \"$@\" ;; esac; echo {complaint} >&2"
        );
        let project = with_program(with_traced_browser(Project::new()), "fussy", &script);
        let mut doctor = project.command_through(through, &["doctor"]);
        doctor.env("SUREFOOT_NO_SANDBOX", gives_up);
        let ran = Ran::of(doctor.env("SUREFOOT_BROWSER", "./fussy")).await.exited(code);
        assert!(ran.stdout.contains(told), "{}", ran.stdout);
    }
}
