//! Finding a browser.

use std::os::unix::fs::PermissionsExt;

use crate::project::{Project, Ran};

/// It fails to start, and the error then says where it was found.
fn with_stand_in(project: Project, place: &str) -> Project {
    let project = project.with(place, "#!/bin/sh\nexit 1\n");
    std::fs::set_permissions(project.path(place), PermissionsExt::from_mode(0o755)).unwrap();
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
        project = with_stand_in(project, place);
        let mut command = project.command(&["doctor"]);
        command.env_remove("SUREFOOT_BROWSER").env("PATH", project.path("bin"));
        let ran = Ran::of(command.env("HOME", project.path(""))).await.exited(5);
        assert!(ran.stdout.contains(&format!("{place} did not start")), "{}", ran.stdout);
    }
}
