//! The same files give the same verdicts on workers, which have only the secrets.

use surefoot_testkit::Site;

use super::farm::{Farm, ended, temporal};
use super::shop::scenario;
use crate::project::{Project, Ran};

const PASSWORD: &str = "correct-horse-battery";
const SIGN_IN_PAGE: &str = r#"<form onsubmit="document.cookie = 'in=1'; hit('in-' + word.value.length); show(); return false">
<label>Password <input id=word type=password></label><button>Sign in</button></form>
<script>function show() { if (document.cookie) document.body.innerHTML = "<p>Welcome</p>" } show()</script>"#;
const UPLOAD_PAGE: &str = r#"<label>Invoice <input type=file onchange="send(this.files[0])"></label><p id=state></p>
<script>async function send(file) { await hit(file.name + "-" + await file.text()); state.textContent = document.cookie }</script>"#;
const LOGIN: &str = "name: Sign in
start: /login
secrets: { password: { file: ../keys/password } }
steps: [Type the password into Password, Click Sign in]
outcomes: [{ text: Welcome }]
";
const UPLOAD: &str = "name: Upload
start: /upload
login: admin
files: { invoice: ../files/invoice.txt }
steps: [Upload the invoice]
outcomes: [{ text: in=1 }]
";

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers that scripts/test-cluster starts"]
async fn workers_give_the_verdicts_of_a_local_run_and_temporal_sees_only_ids() {
    let site = Site::new().page("/login", SIGN_IN_PAGE).page("/upload", UPLOAD_PAGE);
    let farm = Farm::on(site, &["a"])
        .await
        .with(
            "surefoot.toml",
            "weights = 'fitted.toml'\n[logins.admin]\nscenario = 'logins/admin.yaml'\n",
        )
        .with("fitted.toml", "version = 1\nmargin = 0.2\n[features]\n")
        .with("logins/admin.yaml", LOGIN)
        .with("files/invoice.txt", "paid")
        .with(
            "suite/b.yaml",
            &scenario("b").replace("text: Stored", "request: { path: /write/b, times: 2 }"),
        )
        .with("suite/c.yaml", &scenario("c").replace("Click Save", "Type Hello into Title"))
        .with("suite/upload.yaml", UPLOAD);
    let with_key = || Project::new().with("keys/password", PASSWORD);
    let first = farm.worker_in(with_key(), &[], &[]).await;
    let ran = farm.run(&["run", "suite", "--report", "report"]).await.exited(1);
    assert_eq!(ran.each("status"), ["passed", "failed", "blocked", "passed"]);
    assert_eq!(farm.shop.server.hits(), ["in-21", "invoice.txt-paid"]);
    assert!(farm.project.path("report/pictures/1-001.jpg").is_file());

    let id = ran.json()["run_id"].as_str().unwrap().to_owned();
    for workflow in [format!("surefoot-{id}"), format!("surefoot-{id}-0")] {
        let show = ["workflow", "show", "--workflow-id", &workflow, "--follow", "--detailed"];
        let history = temporal(&show).await;
        assert!(history.contains(&format!("run: {id}")), "{history}");
        for private in [PASSWORD, "note ", "/page", "Stored", "suite/"] {
            assert!(!history.contains(private), "{private} is in {history}");
        }
    }

    drop(first);
    let _stranger = farm.worker(2).await;
    let again = farm.run(&["run", "suite/a.yaml", "suite/upload.yaml"]).await.exited(5);
    assert_eq!(again.each("replayed"), [true, false]);
    assert!(
        again.each("reason")[1].as_str().unwrap().contains("the secret `password` has no value")
    );

    let local =
        farm.project.with("keys/password", PASSWORD).run(&["run", "suite", "--json", "-j4"]).await;
    for key in ["name", "location", "status", "reason", "agent_claim"] {
        assert_eq!(local.each(key), ran.each(key));
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers that scripts/test-cluster starts"]
async fn a_run_of_several_batches_keeps_to_its_jobs() {
    // Without its secret an attempt ends at once, so that many are quick.
    let quick = scenario("a") + "secrets: { key: { env: NO_SUCH_VARIABLE } }\n";
    let farm = Farm::new(&["b", "c"]).await.with("quick.yaml", &quick);
    let worker = farm.worker(8).await;
    let ran = farm.run(&["run", "quick.yaml", "--repeat", "260"]).await.exited(5);
    assert_eq!(ran.each("repeat"), (1..=260).collect::<Vec<_>>());
    assert!(
        ran.each("reason")
            .iter()
            .all(|reason| reason.as_str().unwrap().contains("NO_SUCH_VARIABLE"))
    );

    farm.run(&["run", "suite", "--jobs", "1"]).await.exited(0);
    let log = worker.log();
    assert!(log.find(" note b: passed").unwrap() < log.find(" note c\n").unwrap(), "{log}");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the servers that scripts/test-cluster starts"]
async fn a_server_that_is_not_there_is_named_and_no_password_is_shown() {
    let farm = Farm::new(&["a"]).await;
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    for (variable, value, code, message) in [
        ("TEMPORAL_ADDRESS", closed.to_string(), 5, "Temporal can't be reached at"),
        ("TEMPORAL_ADDRESS", "http://localhost".into(), 2, "is not a host and a port"),
        ("TEMPORAL_NAMESPACE", "nowhere".into(), 5, "Temporal has no namespace"),
        ("TEMPORAL_API_KEY", PASSWORD.into(), 5, "the settings for TLS and the API key"),
        (
            "DATABASE_URL",
            format!("postgres://me:{PASSWORD}@{closed}/db"),
            5,
            "cluster's database can't be used",
        ),
        ("DATABASE_URL", format!("mysql://me:{PASSWORD}@{closed}/db"), 2, "is not a Postgres URL"),
        ("BUCKET", "s3://no-such-bucket".into(), 5, "cluster's bucket can't be used"),
    ] {
        for command in [&["run", "suite"][..], &["worker"]] {
            let started = farm.command(command).env(format!("SUREFOOT_{variable}"), &value).spawn();
            let Ran { stdout, stderr, .. } = ended(started.unwrap()).await.exited(code);
            assert!(
                stdout.contains(message) && !(stdout + &stderr).contains(PASSWORD),
                "{variable}: {stderr}"
            );
        }
    }
    assert_eq!(farm.shop.server.log().len(), 0);
}
