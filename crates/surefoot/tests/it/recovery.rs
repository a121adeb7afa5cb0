//! A login that expires midway is made again, unless the attempt has written.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use surefoot_testkit::Site;
use surefoot_testkit::axum::http::HeaderMap;
use surefoot_testkit::axum::response::{Html, Redirect};
use surefoot_testkit::axum::routing::{get, post};

use crate::project::Project;

const FORM: &str = "<form method=post action=/session><label>User <input></label><label>Password <input type=password></label><button>Sign in</button></form>";
const HOME: &str = "<h1>Welcome</h1><a href=/reports>Reports</a> <button onclick=\"fetch('/hit/save', { method: 'POST' })\">Save</button>";
const REPORTS: &str =
    "<h1>Reports</h1><button onclick=\"this.outerHTML = 'Shown'\">Expand</button>";
pub const LOGIN: &str = "name: Sign in\nstart: /\nsecrets: { password: { file: password.txt } }\nsteps: [Sign in as ann with the password]\noutcomes: [text: Welcome]";

/// Its first session ends when the reports are asked for.
pub fn app() -> Site {
    let epoch = Arc::new(AtomicU32::new(0));
    let page = |body: &'static str, ends_session: bool| {
        let epoch = epoch.clone();
        get(move |headers: HeaderMap| {
            let current =
                epoch.fetch_or(u32::from(ends_session), Ordering::SeqCst) | u32::from(ends_session);
            let is_valid =
                headers.get("cookie").is_some_and(|cookie| *cookie == format!("epoch={current}"));
            std::future::ready(Html(if is_valid { body } else { FORM }))
        })
    };
    let site = Site::new().route("/", page(HOME, false)).route("/reports", page(REPORTS, true));
    let sign_in = move || {
        let cookie = format!("epoch={}", epoch.load(Ordering::SeqCst));
        std::future::ready(([("Set-Cookie", cookie)], Redirect::to("/")))
    };
    site.route("/session", post(sign_in))
}

#[tokio::test]
async fn an_attempt_begins_again_after_an_expired_login_only_if_it_has_written_nothing() {
    for (first_step, code, sign_ins, saves) in [("", 0, 2, 0), ("Click Save, ", 3, 1, 1)] {
        let server = app().serve().await;
        let scenario = format!(
            "name: Read\nstart: /\nlogin: ann\nsteps: [{first_step}Open Reports, Click Expand]\noutcomes: [text: Shown]"
        );
        let project = Project::on(server.url("/"))
            .with("surefoot.toml", "[logins.ann]\nscenario = \"ann.yaml\"\n")
            .with("ann.yaml", LOGIN)
            .with("password.txt", "tide-table-41")
            .with("read.yaml", &scenario);
        let ran = project.run(&["run", "read.yaml", "--json"]).await.exited(code);
        assert_eq!(ran.each("recoveries")[0][0]["trouble"], "login_expired");
        assert_eq!((server.requests_to("/session").len(), server.hits().len()), (sign_ins, saves));
    }
}
