//! Finding the way in an app whose menus and lists repeat one another's words.

use surefoot_domain::report::FaultKind;
use surefoot_testkit::{Server, Site};

use crate::harness::{NOTHING, blocked_by, finish, follow, sent, serve, serve_page};

fn form(name: &str) -> String {
    format!(
        "<h1>New {name}</h1><form method=post action=/hit/{name}><label>Name <input name=name></label><button>Create</button></form>"
    )
}

fn forge() -> Server {
    let home = r#"<nav><a href=/issues>Issues</a>
        <button aria-haspopup=menu aria-expanded=false onclick="more.hidden = false">Profile and settings</button>
        <ul id=more role=menu hidden><li><a href=/settings>Settings</a><li><a href=/new-team>New team</a></ul></nav>
        <h1>Start</h1><p><a href=/new-project>New project</a> <a href=/harbour/code>Harbour</a>"#;
    let project = "<nav><a href=/issues>Issues</a></nav><h1>Harbour</h1><nav><a href=/harbour/issues>Issues 4</a></nav>";
    let site = Site::new().page("/", home).page("/harbour/code", project);
    let site = site.page("/new-team", &form("team")).page("/new-project", &form("project"));
    serve(
        ["/issues", "/harbour/issues", "/settings"]
            .into_iter()
            .fold(site, |site, path| site.page(path, "<h1>Here</h1>")),
    )
}

#[test]
fn a_new_record_is_of_the_sort_that_was_asked_for() {
    let server = forge();
    finish(&server, &["Create a team called Dockers"]);
    assert_eq!(sent(&server), ["team: name=Dockers"]);

    let server = forge();
    let report = follow(&server, &["Create a customer called Dockers"]);
    assert_eq!(blocked_by(&report), Some(FaultKind::NoSuchControl));
    assert_eq!(sent(&server), NOTHING);
}

#[test]
fn opening_goes_on_through_a_menu() {
    let server = forge();
    finish(&server, &["Go to your account settings"]);
    assert_eq!(server.requests_to("/settings").len(), 1);
}

#[test]
fn of_two_links_alike_the_one_that_stays_in_the_project_is_followed() {
    let server = forge();
    finish(&server, &["Open Harbour", "Go to the issues"]);
    assert_eq!(
        (server.requests_to("/harbour/issues").len(), server.requests_to("/issues").len()),
        (1, 0)
    );
}

#[test]
fn a_menu_outside_its_row_still_belongs_to_it() {
    let row = |id, name| {
        format!(
            "<tr><td>{id}<td>Harbour<td>Fault<td>Open<td><a href=/{id}>{name}</a><td><button onclick='chosen = {id}; menu.hidden = false'>Actions</button>"
        )
    };
    let server = serve_page(&format!(
        "<table>{}{}</table><ul id=menu hidden><li><button onclick=\"hit('delete-' + chosen)\">Delete issue</button></ul>",
        row(1, "Add a map legend"),
        row(2, "Add a map")
    ));
    finish(&server, &["Delete the issue Add a map"]);
    assert_eq!(sent(&server), ["delete-2"]);
}

#[test]
fn the_cheapest_is_found_by_its_price_unless_two_share_it() {
    let fares = |last: &str| {
        let row = |(time, price)| {
            format!(
                "<li>Train at {time} <b>{price}</b> <button onclick=\"hit('{time}')\">Select</button>"
            )
        };
        serve_page(&format!(
            "<ul>{}</ul>",
            [("0715", "£1,020.00"), ("0905", "£98.50"), ("1205", last)].map(row).concat()
        ))
    };
    let server = fares("£101");
    finish(&server, &["Select the cheapest train", "Select the most expensive train"]);
    assert_eq!(sent(&server), ["0905", "0715"]);

    let server = fares("£98.50");
    assert!(blocked_by(&follow(&server, &["Select the cheapest train"])).is_some());
    assert_eq!(sent(&server), NOTHING);
}
