//! Where a Chromium is looked for, on Linux and on macOS.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

/// These start in a third of the time, but can't show a window.
const HEADLESS_SHELLS: [&str; 3] =
    ["chromium-headless-shell", "chrome-headless-shell", "headless_shell"];
const BROWSERS: [&str; 9] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "microsoft-edge-stable",
    "brave-browser",
    "/opt/google/chrome/chrome",
];
/// Each is `NAME.app`, in the machine's or the user's `Applications`.
const MAC_APPS: [&str; 4] = ["Chromium", "Google Chrome", "Microsoft Edge", "Brave Browser"];
/// Under the user's folder. Each has a folder for each revision, with one for the platform in it.
const PLAYWRIGHT_CACHES: [&str; 2] = [".cache/ms-playwright", "Library/Caches/ms-playwright"];
const PLAYWRIGHT_BROWSERS: [&str; 3] = [
    "chrome",
    "Chromium.app/Contents/MacOS/Chromium",
    "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing",
];

pub(super) fn find(headed: bool) -> Option<PathBuf> {
    let runnable = |path: PathBuf| which::which(path).ok();
    let user = std::env::home_dir().unwrap_or_default();
    installed(&user, headed).find_map(runnable).or_else(|| {
        // Only now are folders listed.
        downloaded(&user, headed).into_iter().find_map(runnable)
    })
}

fn shells(headed: bool) -> impl Iterator<Item = &'static str> {
    HEADLESS_SHELLS.into_iter().filter(move |_| !headed)
}

fn installed(user: &Path, headed: bool) -> impl Iterator<Item = PathBuf> {
    let apps = [Path::new("/"), user].into_iter().filter(|root| root.is_absolute());
    let apps = apps.flat_map(|root| {
        MAC_APPS.map(|app| root.join(format!("Applications/{app}.app/Contents/MacOS/{app}")))
    });
    shells(headed).chain(BROWSERS).map(PathBuf::from).chain(apps)
}

/// What Playwright has downloaded, the latest first.
fn downloaded(user: &Path, headed: bool) -> Vec<PathBuf> {
    let inside = |folder: PathBuf| folder.read_dir().into_iter().flatten().flatten();
    let caches = PLAYWRIGHT_CACHES.map(|cache| user.join(cache));
    let mut revisions: Vec<(u32, PathBuf)> = caches
        .into_iter()
        .filter(|cache| cache.is_absolute())
        .flat_map(inside)
        .filter_map(|entry| {
            let name = entry.file_name();
            let (_, revision) = name.to_str()?.strip_prefix("chromium")?.rsplit_once('-')?;
            Some((revision.parse().ok()?, entry.path()))
        })
        .collect();
    // Of one revision, `chromium_headless_shell-N` comes before `chromium-N`.
    revisions.sort_by_key(|(revision, folder)| {
        Reverse((*revision, folder.file_name().map(ToOwned::to_owned)))
    });
    let platforms = revisions.into_iter().flat_map(|(_, folder)| inside(folder));
    let programs = |platform: std::fs::DirEntry| {
        shells(headed).chain(PLAYWRIGHT_BROWSERS).map(move |name| platform.path().join(name))
    };
    platforms.flat_map(programs).collect()
}
