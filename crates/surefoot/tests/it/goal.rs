//! `surefoot do`

use surefoot_testkit::Site;

use crate::project::{Project, Ran, SAVE_PAGE};

#[tokio::test]
async fn a_goal_passes_only_by_a_check() {
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let url = server.url("/");
    for (check, status, code) in [
        (&[][..], "unverified", 0),
        (&["--expect-text", "Stored"], "passed", 0),
        (&["--expect-text", "Stored", "--expect-url", "/done"], "failed", 1),
    ] {
        let ran = Project::new()
            .run(&[&["do", "Click Save", "--url", &url, "--json"], check].concat())
            .await;
        assert_eq!(ran.exited(code).json()["status"], status);
    }
    assert_eq!(server.hits(), ["save"; 3]);
}

#[tokio::test]
async fn inputs_and_secrets_are_typed_as_given() {
    let form = r#"<form method="post" action="/in"><label>Username <input name="user"></label>
        <label>Password <input type="password" name="password"></label><button>Sign in</button></form>"#;
    let server = Site::new().page("/", form).page("/in", "Welcome").serve().await;
    let project = Project::on(server.url("/"));
    let mut command = project.command(&[
        "do",
        "Sign in",
        "--input",
        "username=a=${b}",
        "--secret",
        "password=PIN",
    ]);
    let ran = Ran::of(command.env("PIN", "s3cret-pin")).await.exited(0);
    let fields = server.requests_to("/in")[0].fields();
    assert_eq!((&*fields["user"], &*fields["password"]), ("a=${b}", "s3cret-pin"));
    assert!(!ran.stdout.contains("s3cret"));
}

#[tokio::test]
async fn a_sensitive_effect_needs_its_own_allowance() {
    let page =
        r#"<button onclick="hit('delete'); this.replaceWith('Gone')">Delete account</button>"#;
    let server = Site::new().page("/", page).serve().await;
    let project = Project::on(server.url("/"));
    let ran = project.run(&["do", "Delete the account", "--allow", "purchase"]).await.exited(4);
    assert!(ran.stdout.contains("needs approval for `delete`"), "{}", ran.stdout);
    assert_eq!(server.writes(), [""; 0]);
    for class in ["delete", "all"] {
        project.run(&["do", "Delete the account", "--allow", class]).await.exited(0);
    }
    assert_eq!(server.hits(), ["delete"; 2]);
}
