//! A named login is made once, wherever the app keeps its token, and again only when it has expired.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use surefoot_testkit::axum::http::{HeaderMap, StatusCode};
use surefoot_testkit::axum::routing::{any, post};
use surefoot_testkit::{Server, Site};

use crate::project::{Project, Ran, SAVE};

const PASSWORD: &str = "tide-table-41";
const SETTINGS: &str = "[logins.ann]\nscenario = \"ann.yaml\"\n";
const LOGIN: &str = "name: Sign in
start: /
secrets: { password: { file: password.txt } }
steps: [Sign in as ann with the password]
outcomes: [{ text: Welcome }]
";

struct App {
    server: Server,
    project: Project,
    /// Only the token of this number is accepted.
    epoch: Arc<AtomicU32>,
}

impl App {
    async fn keeping_its_token_in(store: &str) -> Self {
        let epoch = Arc::new(AtomicU32::new(0));
        let current = epoch.clone();
        let token = move || format!("token-{}", current.load(Ordering::SeqCst));
        let issue = token.clone();
        let session = move |password: String| {
            std::future::ready((password == PASSWORD).then(&issue).ok_or(StatusCode::UNAUTHORIZED))
        };
        let guarded = any(move |headers: HeaderMap| {
            let is_valid = headers.get("x-token").is_some_and(|given| *given == token());
            std::future::ready(if is_valid { StatusCode::OK } else { StatusCode::UNAUTHORIZED })
        });
        let server = Site::new()
            .page("/", &include_str!("logins/app.html").replace("STORE", store))
            .route("/session", post(session))
            .route("/me", guarded.clone())
            .route("/notes", guarded)
            .serve()
            .await;
        let project = Project::on(server.url(""))
            .with("surefoot.toml", SETTINGS)
            .with("ann.yaml", LOGIN)
            .with("password.txt", PASSWORD)
            .with("save.yaml", &format!("{SAVE}login: ann"));
        Self { server, project, epoch }
    }

    async fn run(&self, repeats: &str) -> Ran {
        self.project.run(&["run", ".", "--repeat", repeats, "--jobs", "3", "--json"]).await
    }

    fn sign_ins_and_saves(&self) -> [usize; 2] {
        ["/session", "/notes"].map(|path| self.server.requests_to(path).len())
    }
}

#[tokio::test]
async fn a_login_may_ask_a_person_once_for_all_who_need_it() {
    let app = App::keeping_its_token_in("cookie").await;
    let login = LOGIN.replace("steps: [", "steps: [{ request_human: Solve the puzzle }, ");
    let app = App { project: app.project.with("ann.yaml", &login), ..app };
    let ids = app.run("4").await.exited(4).each("approval_id");
    let ids: Vec<_> = ids.iter().filter_map(|id| id.as_str()).collect();
    assert_eq!((ids.len(), app.sign_ins_and_saves()), (1, [0, 0]));

    let ran = app.project.run(&["approvals", "approve", ids[0], "--json"]).await.exited(0);
    assert!(ran.each("approval_id").contains(&ids[0].into()));
    app.run("1").await.exited(0);
    assert_eq!(app.sign_ins_and_saves(), [1, 5]);
}

#[tokio::test]
async fn parallel_attempts_share_one_login_wherever_its_token_is_kept() {
    for store in ["cookie", "local", "session", "database"] {
        let app = App::keeping_its_token_in(store).await;
        assert_eq!(app.run("2").await.exited(0).each("status"), ["passed"; 2], "{store}");
        assert_eq!(app.sign_ins_and_saves(), [1, 2], "{store}");
    }
}

#[tokio::test]
async fn a_later_run_reuses_it_until_it_expires_and_then_signs_in_once() {
    let app = App::keeping_its_token_in("local").await;
    app.run("1").await.exited(0);
    app.run("1").await.exited(0);
    assert_eq!(app.sign_ins_and_saves(), [1, 2]);
    app.epoch.fetch_add(1, Ordering::SeqCst);
    app.run("3").await.exited(0);
    assert_eq!(app.sign_ins_and_saves(), [2, 5]);

    let files = std::fs::read_dir(app.project.path(".surefoot/logins")).unwrap();
    let mut paths = files.map(|file| file.unwrap().path());
    let stored = paths.find(|path| path.extension().unwrap() == "json").unwrap();
    assert!(!std::fs::read_to_string(&stored).unwrap().contains(PASSWORD));
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(stored.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[tokio::test]
async fn a_wrong_password_is_tried_once_and_blocks_every_attempt() {
    let mut app = App::keeping_its_token_in("cookie").await;
    app.project = app.project.with("password.txt", "neap-tide-7");
    let ran = app.run("3").await.exited(3);
    assert_eq!(ran.each("status"), ["blocked"; 3]);
    assert!(ran.each("reason")[2].as_str().unwrap().starts_with("the login \"ann\" did not pass"));
    assert_eq!(app.sign_ins_and_saves(), [1, 0]);
}

#[tokio::test]
async fn an_unknown_login_is_a_mistake_that_names_the_known_ones() {
    let project = Project::on("http://127.0.0.1:1".to_owned())
        .with("surefoot.toml", SETTINGS)
        .with("save.yaml", &format!("{SAVE}login: bob"));
    let ran = project.run(&["lint", "save.yaml"]).await.exited(2);
    let said = ran.stdout + &ran.stderr;
    assert!(said.contains("no login named \"bob\"") && said.contains("has: ann"), "{said}");
}
