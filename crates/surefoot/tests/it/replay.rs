//! A second run follows the first one's route, and stays right when the page has changed.

use std::sync::{Arc, Mutex};

use serde_json::Value;
use surefoot_sample::{PASSWORD, PASSWORD_VARIABLE, SCENARIOS, Sample};
use surefoot_testkit::axum::response::Html;
use surefoot_testkit::axum::routing::get;
use surefoot_testkit::{Server, Site};

use crate::project::{Project, Ran, SAVE, SAVE_PAGE};

const ROUTE: &str = ".surefoot/routes/a.yaml.toml";
const HIT: &str =
    "<script>const hit = (name) => fetch(`/hit/${name}`, { method: 'POST' })</script>";

/// An app whose one page is another with each release.
struct Releases {
    page: Arc<Mutex<String>>,
    server: Server,
    project: Project,
}

impl Releases {
    async fn of(scenario: &str) -> Self {
        let page = Arc::<Mutex<String>>::default();
        let served = page.clone();
        let route = get(move || {
            std::future::ready(Html(format!("<!doctype html>{HIT}{}", served.lock().unwrap())))
        });
        let server = Site::new().route("/", route).serve().await;
        Self { page, project: Project::on(server.url("")).with("a.yaml", scenario), server }
    }

    /// The attempt's report, and the writes that the server got during it.
    async fn run(&self, page: &str, code: i32) -> (Value, Vec<String>) {
        *self.page.lock().unwrap() = page.to_owned();
        let earlier = self.server.hits().len();
        let ran = self.project.run(&["run", "a.yaml", "--json"]).await.exited(code);
        (ran.json()["scenarios"][0].take(), self.server.hits().split_off(earlier))
    }
}

fn deciders(attempt: &Value) -> Vec<&str> {
    let steps = attempt["steps"].as_array().unwrap().iter();
    let actions = steps.flat_map(|step| step["actions"].as_array().unwrap());
    actions.map(|action| action["decider"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn every_sample_journey_is_replayed_whole_on_another_copy_of_the_app() {
    let project = Project::new().with("surefoot.toml", "routes = \"routes\"");
    for (scenario, project) in SCENARIOS.iter().map(|scenario| (scenario, &project)) {
        std::fs::write(project.path(scenario.name), scenario.yaml).unwrap();
        let mut runs = Vec::new();
        for _ in 0..2 {
            let app = Sample::start(&[]).await.unwrap();
            let mut command =
                project.command(&["run", scenario.name, "--json", "--base-url", &app.url()]);
            let ran = Ran::of(command.env(PASSWORD_VARIABLE, PASSWORD)).await.exited(0);
            let route = project.read(&format!("routes/{}.toml", scenario.name));
            assert!(!route.contains(PASSWORD) && !route.contains("127.0.0.1"), "{route}");
            runs.push((ran.json()["scenarios"][0].take(), app.writes(), route));
        }
        let [(first, first_writes, first_route), (second, writes, route)] = &runs[..] else {
            unreachable!()
        };
        assert_eq!((&first["replayed"], &second["replayed"]), (&false.into(), &true.into()));
        assert!(
            deciders(second).iter().all(|name| *name == "route"),
            "{:?}\n{route}",
            deciders(second)
        );
        assert_eq!((writes, route), (first_writes, first_route));
    }
}

fn table(names: &[&str]) -> String {
    let row = |name| {
        format!(
            r#"<tr><td>{name}</td><td><button onclick="hit('{name}'); state.textContent = 'Gone'">Delete</button></td></tr>"#
        )
    };
    format!(r#"<table>{}</table><p id="state"></p>"#, names.iter().map(row).collect::<String>())
}

fn deleting(what: &str) -> String {
    format!("name: Delete\nstart: /\nsteps:\n  - Delete {what}\noutcomes:\n  - text: Gone\n")
}

/// Hazard 30.
#[tokio::test]
async fn a_row_is_found_by_its_name_or_not_at_all() {
    let app = Releases::of(&deleting("Beta")).await;
    app.run(&table(&["Alpha", "Beta", "Gamma"]), 0).await;
    let (attempt, writes) = app.run(&table(&["Beta", "Gamma", "Alpha"]), 0).await;
    assert_eq!((deciders(&attempt), writes), (vec!["route"], vec!["Beta".to_owned()]));
    assert_eq!(app.run(&table(&["Alpha", "Delta", "Gamma"]), 3).await.1, [""; 0]);
}

#[tokio::test]
async fn a_row_that_was_picked_by_its_place_is_picked_again_once_the_list_differs() {
    let app = Releases::of(&deleting("the first row")).await;
    assert_eq!(app.run(&table(&["Alpha", "Beta"]), 0).await.1, ["Alpha"]);
    assert_eq!(app.run(&table(&["Beta", "Alpha"]), 0).await.1, ["Beta"]);
}

/// Hazard 31.
#[tokio::test]
async fn a_promotion_may_come_and_go() {
    let promotion = r#"<dialog id="offer"><p>Half price today</p><button onclick="offer.close()">No thanks</button></dialog>
        <script>offer.showModal()</script>"#;
    let covered = format!("{SAVE_PAGE}{promotion}");
    for pages in [[&covered, SAVE_PAGE], [SAVE_PAGE, &covered]] {
        let app = Releases::of(SAVE).await;
        for page in pages {
            assert_eq!(app.run(page, 0).await.1, ["save"]);
        }
    }
}

#[tokio::test]
async fn a_repair_is_shown_and_kept_and_repeats_no_write() {
    let page = |name: &str| {
        format!(
            r#"<button onclick="hit('check'); this.after('Checked')">Check</button>{}"#,
            SAVE_PAGE.replace(">Save<", name)
        )
    };
    let app = Releases::of(&SAVE.replace("steps:", "steps:\n  - Click Check")).await;
    app.run(&page(">Save<"), 0).await;
    let (attempt, writes) = app.run(&page(">Save note<"), 0).await;
    assert_eq!(deciders(&attempt), ["route", "local"]);
    assert_eq!(writes, ["check", "save"]);
    let repair = &attempt["repairs"][0];
    assert_eq!(repair["was"][0], r#"click button "Save" in "Notes""#);
    assert_eq!(repair["now"][0], r#"click button "Save note" in "Notes""#);
    assert_eq!(deciders(&app.run(&page(">Save note<"), 0).await.0), ["route", "route"]);
}

#[tokio::test]
async fn a_move_that_has_another_result_than_before_is_not_made_again() {
    let page = |more: &str| {
        format!(
            r#"<p>Count: <b id="n">0</b></p><p id="note" role="alert"></p><button onclick="n.textContent++; {more}">Add</button>"#
        )
    };
    let app =
        Releases::of("name: Add\nstart: /\nsteps: [Click Add]\noutcomes: [text: 'Count: 1']").await;
    for more in ["", "note.textContent = 'Added'", "hit('add')", ""] {
        assert_eq!(deciders(&app.run(&page(more), 0).await.0).len(), 1, "{more}");
    }
    assert_eq!(app.server.hits(), ["add"]);
}

#[tokio::test]
async fn an_outcome_is_never_repaired_and_a_failure_keeps_the_route() {
    let app = Releases::of(SAVE).await;
    app.run(SAVE_PAGE, 0).await;
    let route = app.project.read(ROUTE);
    let (attempt, writes) =
        app.run(&SAVE_PAGE.replace("Stored", "Kept").replace(">Save<", ">Save note<"), 1).await;
    assert_eq!((&attempt["outcomes"][0]["passed"], writes.len()), (&false.into(), 1));
    assert_eq!(app.project.read(ROUTE), route);
}

#[tokio::test]
async fn another_input_or_the_flag_sets_the_route_aside() {
    let page = r#"<label>Size <select onchange="hit(this.value)"><option></option><option>Small</option><option>Large</option></select></label>"#;
    let scenario = "name: Choose\nstart: /\ninputs: { size: Small }\nsteps: [Choose the size]\noutcomes: [request: { method: POST }]";
    let mut app = Releases::of(scenario).await;
    assert_eq!(app.run(page, 0).await.1, ["Small"]);
    let afresh = app.project.run(&["run", "a.yaml", "--json", "--no-replay"]).await.exited(0);
    assert_eq!(afresh.each("replayed"), [false]);
    app.project = app.project.with("a.yaml", &scenario.replace("Small", "Large"));
    assert_eq!(app.run(page, 0).await.1, ["Large"]);
}

#[tokio::test]
async fn a_route_as_git_leaves_it_is_followed_or_warned_of() {
    let mut app = Releases::of(SAVE).await;
    app.run(SAVE_PAGE, 0).await;
    let route = app.project.read(ROUTE);
    let newer = route.replace("version = 1", "version = 2");
    for (text, warning, afterwards) in [
        (format!("\u{feff}{}", route.replace('\n', "\r\n")), None, None),
        (format!("<<<<<<< HEAD\n{route}"), Some("a run that passes replaces it"), Some(&route)),
        (newer, Some("update Surefoot"), None),
    ] {
        app.project = app.project.with(ROUTE, &text);
        let (attempt, _) = app.run(SAVE_PAGE, 0).await;
        assert_eq!(attempt["replayed"], warning.is_none());
        assert!(attempt["warnings"].to_string().contains(warning.unwrap_or("[]")), "{attempt}");
        assert_eq!(&app.project.read(ROUTE), afterwards.unwrap_or(&text));
    }
}
