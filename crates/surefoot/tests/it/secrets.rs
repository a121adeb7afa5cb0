//! A page echoes a secret in every way it can, and no output or stored file has it.

use std::path::{Path, PathBuf};

use surefoot_testkit::Site;
use surefoot_testkit::axum::routing::post;

use crate::project::{Project, Ran};

const SECRET: &str = "Tr0ub4dor \"&3<é";
const COOKIE: &str = "c00kie-7f3a9c1e5b2d4806";
const TOKEN: &str = "t0ken-1e5b2d48067f3a9c";
/// The secret's own start in each of its spellings but Base64, and then in that.
const TRACES: [&str; 4] = ["Tr0ub4dor", "VHIwdWI0ZG9y", COOKIE, TOKEN];

const PAGE: &str = r#"<form id=f><label>User <input></label><label>Password <input type=password id=p></label><button>Sign in</button></form>
<ul id=list></ul><script>
f.onsubmit = async (event) => {
  event.preventDefault();
  const said = p.value, token = ["t0ken-1e5b2d48", "067f3a9c"].join("");
  await fetch("/login?p=" + encodeURIComponent(said), { method: "POST", headers: { Authorization: `Bearer ${token}` }, body: JSON.stringify({ said }) });
  p.type = "text";
  console.error(said, new URLSearchParams({ said }).toString());
  document.title = said;
  history.replaceState(null, "", "?p=" + encodeURIComponent(said));
  for (const text of [said, btoa(unescape(encodeURIComponent(said))), JSON.stringify(said)]) {
    const item = list.appendChild(document.createElement("li"));
    item.innerHTML = "<b><span></span><span></span></b> $5";
    [item.firstChild.firstChild.textContent, item.firstChild.lastChild.textContent] = [`For ${text.slice(0, 4)}`, text.slice(4)];
  }
  f.insertAdjacentHTML("beforebegin", "<h1>Welcome</h1><button>Sign out</button>");
  f.lastElementChild.remove();
  alert(said);
  throw new Error(said);
};</script>"#;

const JOURNEY: &str =
    "secrets: { password: { env: THE_PASSWORD } }\nsteps: [Sign in as admin with the password]\n";

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

#[tokio::test]
async fn a_secret_a_cookie_and_a_token_are_in_nothing_that_is_told_or_kept() {
    let login =
        || std::future::ready(([("Set-Cookie", format!("session={COOKIE}; HttpOnly"))], "{}"));
    let server = Site::new().page("/", PAGE).route("/login", post(login)).serve().await;
    let contract = "task: t\ntarget_url: /\nrequired_fields: [name, price, source_url, evidence_text]\nallowed_actions: [read, click, type]\napproval_required: []\n";
    let project = Project::on(server.url("/"))
        .with("passes.yaml", &format!("name: P\nstart: /\n{JOURNEY}outcomes: [text: Welcome]"))
        .with("fails.yaml", &format!("name: F\nstart: /\n{JOURNEY}outcomes: [text: For nobody, title: Home, url: /home, {{ field: Password, equals: x }}]"))
        .with("contract.yaml", &format!("{contract}{JOURNEY}"));
    let mut told = Vec::<(PathBuf, Vec<u8>)>::new();
    for (arguments, code) in [
        (
            &[
                "run",
                "passes.yaml",
                "fails.yaml",
                "-v",
                "--json",
                "--jobs",
                "2",
                "--junit",
                "j.xml",
                "--report",
                "report",
            ][..],
            1,
        ),
        (&["extract", "contract.yaml", "--json", "--csv", "r.csv"], 0),
    ] {
        let mut command = project.command(arguments);
        let ran = Ran::of(command.env("THE_PASSWORD", SECRET).env("SUREFOOT_TRACE", "1"))
            .await
            .exited(code);
        assert!(ran.stdout.contains("[secret]"));
        told.extend([
            ("stdout".into(), ran.stdout.into_bytes()),
            ("stderr".into(), ran.stderr.into_bytes()),
        ]);
    }
    assert!(server.requests_to("/login").iter().all(|hit| hit.body.contains(TRACES[0])));

    let kept = files_below(&project.path(""));
    assert!(kept.iter().any(|path| path.ends_with("surefoot.db")));
    let kept = kept.into_iter().filter_map(|path| Some((path.clone(), std::fs::read(path).ok()?)));
    for (place, bytes) in kept.chain(told) {
        let text = String::from_utf8_lossy(&bytes);
        assert_eq!(TRACES.iter().find(|trace| text.contains(**trace)), None, "{}", place.display());
    }
}
