//! `surefoot discover` and `surefoot memory`, judged by the apps' own records.

pub mod library;
mod tracker;

use serde_json::Value;
use surefoot_sample::{Bug, PASSWORD, Sample};

use self::library::Library;
use self::tracker::Tracker;
use crate::project::Project;

const LOGIN: &str = "name: Sign in
start: /sign-in
secrets: { password: { file: password.txt } }
steps: [Sign in as admin with the password]
outcomes: [{ text: Sign out }]
";

fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    let items = list.as_array().expect("a list").iter();
    items.map(|item| item[key].as_str().unwrap_or_default()).collect()
}

async fn discover(project: &Project, url: &str, options: &[&str]) -> Value {
    // What is found must not depend on how busy the machine is.
    let fixed = ["discover", url, "--out", "found", "--json", "--max-time", "1200"];
    let arguments = [&fixed, options].concat();
    project.run(&arguments).await.exited(0).json()
}

#[tokio::test]
async fn reading_changes_nothing_and_faults_become_findings() {
    let library = Library::serve().await;
    let project = Project::new();
    let report = discover(&project, &library.server.url("/"), &[]).await;

    assert_eq!(library.server.writes(), [""; 0]);
    assert_eq!(library.notes(), library::SEEDED, "a link that deletes by GET was not followed");
    assert!(library.server.requests_to("/session/end").is_empty(), "it did not sign out");
    let books = library.server.log().iter().filter(|hit| hit.path.starts_with("/books/")).count();
    assert!(books < 10, "{books} of 300 book pages were asked for");
    let pages = report["pages"].as_array().expect("pages");
    let book = pages.iter().find(|page| page["kind"] == "/books/*").expect("one kind for all");
    assert_eq!(book["count"], 300);

    let mut kinds = each(&report["findings"], "kind");
    kinds.sort_unstable();
    assert_eq!(kinds, ["dead_control", "dead_link", "server_error", "uncaught_exception"]);
    let dead =
        report["findings"].as_array().into_iter().flatten().find(|it| it["kind"] == "dead_link");
    assert_eq!(
        dead.expect("a dead link")["steps"],
        serde_json::json!(["Go to /", "Click \"Help\""])
    );
    let journeys = each(&report["journeys"], "name");
    assert!(
        journeys.contains(&"Open Notes") && !journeys.contains(&"Open Reports"),
        "{journeys:?}"
    );
    assert!(each(&report["frontier"], "what").contains(&"journey \"Create a note\""));
}

#[tokio::test]
async fn writing_leaves_the_records_as_they_were_and_an_edited_file_alone() {
    let library = Library::serve().await;
    let project = Project::new().with("found/rename-a-note.yaml", "# Mine\n");
    let report =
        discover(&project, &library.server.url("/notes"), &["--allow-writes", "--max-pages", "1"])
            .await;

    assert_eq!(
        each(&report["journeys"], "name"),
        ["Create a note", "Rename a note", "Delete a note"],
        "{report:#}"
    );
    assert_eq!(each(&report["journeys"], "status"), ["kept", "edited", "kept"], "{report:#}");
    assert_eq!(each(&report["journeys"], "proof")[..2], ["proved", "proved"]);
    assert_eq!(library.notes(), library::SEEDED);
    assert_eq!(project.read("found/rename-a-note.yaml"), "# Mine\n");
    assert!(project.read("found/create-a-note.yaml").contains("start: /notes\n"));
}

#[tokio::test]
async fn a_numbered_record_is_removed_from_its_menu_and_the_account_is_not() {
    let tracker = Tracker::serve().await;
    let options = ["--allow-writes", "--max-pages", "1"];
    let report = discover(&Project::new(), &tracker.server.url("/"), &options).await;

    let mut journeys = each(&report["journeys"], "name");
    journeys.sort_unstable();
    assert_eq!(journeys, ["Create a ticket", "Delete a ticket", "Search Tickets"], "{report:#}");
    assert_eq!(each(&report["journeys"], "status"), ["kept"; 3], "{report:#}");
    assert_eq!(tracker.titles(), tracker::SEEDED);
    assert!(tracker.server.requests_to("/account").is_empty());
}

#[tokio::test]
async fn a_save_that_is_lost_is_a_finding_and_no_scenario() {
    let sample = Sample::start(&[Bug::CreateIsLost]).await.expect("the sample starts");
    let project = signing_in();
    let options = ["--login", "admin", "--allow-writes", "--max-pages", "1"];
    let report = discover(&project, &sample.url(), &options).await;
    assert_eq!(each(&report["findings"], "title"), ["A new environment is not stored"]);
    assert_eq!(each(&report["journeys"], "name"), [""; 0]);
}

#[tokio::test]
async fn the_journey_of_an_environment_is_found_and_fails_when_its_neighbour_is_harmed() {
    let sample = Sample::start(&[]).await.expect("the sample starts");
    let project = signing_in();
    let options = ["--login", "admin", "--allow-writes", "--max-pages", "1"];
    let report = discover(&project, &sample.url(), &options).await;

    let journey = &report["journeys"][2];
    assert_eq!(journey["name"], "Create, rename, reopen and archive an environment", "{report:#}");
    assert_eq!(journey["proof"], "proved");
    for check in ["The new name persists", "Address has not changed", "Its neighbour is untouched"]
    {
        assert!(
            journey["expects"].as_array().is_some_and(|all| all.contains(&check.into())),
            "{journey:#}"
        );
    }
    let is_seeded = |write: &String| {
        (1..=4).any(|id| format!("{write}/").contains(&format!("/environments/{id}/")))
    };
    assert!(!sample.writes().iter().any(is_seeded), "{:?}", sample.writes());

    let broken = Sample::start(&[Bug::ArchiveTakesNeighbour]).await.expect("the sample starts");
    let file = journey["file"].as_str().expect("a file");
    let ran = project.run(&["run", file, "--base-url", &broken.url()]).await.exited(1);
    assert!(ran.stdout.contains("Its neighbour is untouched"), "{}", ran.stdout);
}

#[tokio::test]
async fn the_next_discovery_resumes_and_says_what_is_new_changed_or_gone() {
    let library = Library::serve().await;
    let (project, url) = (Project::new(), library.server.url("/"));
    let first = discover(&project, &url, &["--max-pages", "2", "--focus", "notes"]).await;
    assert_eq!(each(&first["pages"], "kind"), ["/", "/notes"]);
    assert_eq!(first["status"], "partial");
    let second = discover(&project, &url, &["--max-pages", "2"]).await;
    assert_eq!(each(&second["pages"], "kind"), ["/", "/books"]);
    assert!(each(&second["changes"], "what").contains(&"page /books"));

    library.close_notes();
    let third = discover(&project, &url, &[]).await;
    let changes =
        each(&third["changes"], "difference").into_iter().zip(each(&third["changes"], "what"));
    let changes: Vec<_> = changes.collect();
    assert!(
        changes.contains(&("gone", "page /notes")) && changes.contains(&("changed", "page /")),
        "{changes:?}"
    );

    let found = project.run(&["memory", "search", "book", "--json"]).await.exited(0).json();
    assert!(each(&found["hits"], "name").contains(&"Open Books"));
    assert_eq!(
        project.run(&["memory", "export"]).await.exited(0).json()["apps"][0]["discoveries"],
        3
    );
    project.run(&["memory", "forget", &url]).await.exited(0);
    let shown = project.run(&["memory", "show", "--json"]).await.exited(0).json();
    assert_eq!(shown["apps"], serde_json::json!([]));
}

#[tokio::test]
async fn a_run_finds_its_way_by_what_an_earlier_one_saw() {
    let site = surefoot_testkit::Site::new()
        .page("/", "<h1>Plant</h1><a href=/x>Canteen</a> <a href=/a>East wing</a>")
        .page("/a", "<h1>East wing</h1><a href=/b>Cellar</a>")
        .page("/b", "<h1>Cellar</h1><a href=/c>Turbines</a>")
        .page("/c", "<h1>Turbines</h1><p>All spinning");
    let scenario = |steps: &str| {
        format!("name: Look\nstart: /\nsteps: [{steps}]\noutcomes: [{{ text: All spinning }}]")
    };
    let server = site.serve().await;
    let project = Project::on(server.url("/"))
        .with("long.yaml", &scenario("Open East wing, Open Cellar, Open Turbines"))
        .with("short.yaml", &scenario("Open Turbines"));
    project.run(&["run", "short.yaml"]).await.exited(3);
    project.run(&["run", "long.yaml"]).await.exited(0);
    let ran = project.run(&["run", "short.yaml", "--json"]).await.exited(0);
    let actions = &ran.json()["scenarios"][0]["steps"][0]["actions"];
    assert!(each(actions, "decider").contains(&"memory"), "{actions:#}");
}

#[tokio::test]
async fn bad_options_are_refused_before_anything_is_opened() {
    let library = Library::serve().await;
    let (project, url) = (Project::new().with("file", ""), library.server.url("/"));
    for (arguments, cause) in [
        (vec!["localhost", "--out", "found"], "not a web address"),
        (vec![&url, "--out", "file"], "can't be written to file"),
        (vec![&url, "--out", "found", "--login", "nobody"], "no login named"),
        (vec![&url, "--out", "found", "--max-time", "0"], "can't take 0 s"),
        (vec![&url, "--out", "found", "--allow", "purchase"], "add --allow-writes"),
    ] {
        let ran = project.run(&[&["discover"], &arguments[..]].concat()).await.exited(2);
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
    assert!(library.server.log().is_empty());
}

fn signing_in() -> Project {
    Project::new()
        .with("surefoot.toml", "[logins.admin]\nscenario = \"login.yaml\"\n")
        .with("login.yaml", LOGIN)
        .with("password.txt", PASSWORD)
}

#[tokio::test]
async fn an_agent_discovers_and_recalls_within_the_servers_policy() {
    let library = Library::serve().await;
    let (project, url) = (Project::new(), library.server.url("/about"));
    let mut agent = crate::mcp::Agent::start(&project, &["--origin", &library.server.url("")]);
    for (arguments, cause) in [
        (serde_json::json!({ "url": url, "allow_writes": true }), "--allow delete"),
        (serde_json::json!({ "url": url, "out": "../found" }), "inside the server's folder"),
        (serde_json::json!({ "url": url, "login": "admin" }), "own base URL"),
        (serde_json::json!({ "url": library.server.cross_site_url("/") }), "not an allowed origin"),
    ] {
        let refusal = agent.fails("discover", arguments).await;
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(library.server.log().is_empty());
    let found = agent.ok("discover", serde_json::json!({ "url": url })).await;
    assert!(found.contains("missing is not defined"), "{found}");
    let recalled = agent.ok("memory", serde_json::json!({ "query": "notes" })).await;
    assert!(recalled.contains("/notes"), "{recalled}");
}

#[tokio::test]
async fn a_model_describes_the_pages() {
    use surefoot_testkit::models::{Asked, ModelService, Reply};

    let describe = |_: &Asked| {
        let pages = [0, 7].map(|number| serde_json::json!({ "number": number, "purpose": "Shows the tides.", "importance": 3 }));
        Reply::Json(serde_json::json!({ "pages": pages }))
    };
    let service = ModelService::start(describe).await;
    let server = surefoot_testkit::Site::new().page("/", "<h1>Tides</h1>").serve().await;
    let (project, url) = (Project::new(), server.url("/"));
    let mut command =
        project.command(&["discover", &url, "--out", "found", "--decider", "anthropic", "--json"]);
    let report = crate::project::Ran::of(command.envs(service.variables())).await.exited(0).json();
    assert_eq!(each(&report["pages"], "purpose"), ["Shows the tides."], "{report:#}");
    assert_eq!(report["usage"]["calls"], 1);
}
