//! A session's policy, and its secrets.

use surefoot_testkit::Site;

use super::{Shell, assert_has};
use crate::project::{Project, Ran};

#[tokio::test]
async fn a_policy_holds_for_as_long_as_the_session() {
    let other = Site::new().page("/", "Elsewhere").serve().await;
    let page = format!(r#"<a href="{}">Away</a><input aria-label="Note">"#, other.url("/"));
    let server = Site::new().page("/", &page).serve().await;
    let (project, url) = (Project::new(), server.url("/"));
    let policy = ["--origin", &server.url(""), "--allowed-actions", "navigate,read,click"];
    let shell = Shell::open(&project, &url, &policy).await;
    shell.ok(&["browser", "open", "default", &url]).await;
    assert_has(&shell.fails(2, &["browser", "open", "default", "--allow-eval"]).await, "policy");
    assert_has(&shell.fails(3, &["eval", "1"]).await, "--allow-eval");
    assert_has(&shell.fails(3, &["input", "--selector", "input", "a"]).await, "`type`");
    assert_has(&shell.fails(3, &["navigate", &other.url("/")]).await, "not an allowed origin");
    let left = shell.run(&["click", &shell.number("Away").await]).await.exited(3);
    assert_has(&left.stdout, "not an allowed origin");
    assert!(other.log().is_empty());
}

#[tokio::test]
async fn a_secret_reaches_its_field_and_no_output() {
    const SECRET: &str = "tide&Pool 77";
    let form = r#"<input aria-label="Token" oninput="echo.textContent = this.value + ' ' + encodeURIComponent(this.value)">
        <p id="echo"></p><button onclick="fetch('/in', { method: 'POST', body: echo.textContent })">Go</button>
        <a id="away" href="/">Partner</a><script>away.hostname = 'localhost'</script>"#;
    let server = Site::new().page("/", form).serve().await;
    let project = Project::new();
    let shell = Shell::open(&project, &server.url("/"), &[]).await;
    let type_it = async || {
        let mut command = shell.command(&["input", "--selector", "input", "--secret", "token"]);
        Ran::of(command.env("TOKEN", SECRET)).await
    };
    let mut shown = type_it().await.exited(0).stdout + &shell.click("Go").await;
    for reading in
        ["state --json", "get html", "get markdown", "network requests", "session export"]
    {
        shown += &shell.ok(&reading.split(' ').collect::<Vec<_>>()).await;
    }
    assert!(!shown.contains("Pool"), "{shown}");
    assert_has(&server.requests_to("/in")[0].body, SECRET);

    shell.click("Partner").await;
    assert_has(&type_it().await.exited(3).stderr, "may not be typed on http://localhost");
}
