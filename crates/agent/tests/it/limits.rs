//! Budgets and the Scenario's policy.

use std::time::Duration;

use surefoot_domain::report::{FaultKind, Status};
use surefoot_sample::PASSWORD;
use surefoot_testkit::axum::response::Redirect;
use surefoot_testkit::axum::routing::get;
use surefoot_testkit::{Server, Site};

use crate::harness::{NOTHING, blocked_by, finish, follow, play, sent, serve, serve_page};

#[test]
fn no_action_is_taken_past_the_budget() {
    let server = serve_page(
        "<button onclick=hit('red')>Red</button><button onclick=hit('green')>Green</button>
        <button onclick=hit('blue')>Blue</button>",
    );
    let report = play(
        &server,
        "
        policy: { max_steps: 2 }
        steps: [Click Red, Click Green, Click Blue]
        outcomes: [text: Blue]",
    );
    assert_eq!(blocked_by(&report), Some(FaultKind::Budget));
    assert_eq!(sent(&server), ["red", "green"]);
}

#[test]
fn a_page_that_never_comes_ends_at_the_time_limit() {
    let site = Site::new().page("/", "<a href=/reports>Reports</a>");
    let server = serve(site.answer("/reports", 200, Duration::from_secs(3600)));
    let yaml = "policy: { timeout: 2s }\nsteps: [Open the reports]\noutcomes: [url: /]";
    assert_eq!(blocked_by(&play(&server, yaml)), Some(FaultKind::Budget));
}

/// Two parcels a page, and always a next page.
fn endless_parcels() -> Server {
    serve_page(
        "<h1>Parcels</h1><ul id=list></ul><nav aria-label=Pagination><a id=next>Next</a></nav>
        <script>const page = Number(location.search.slice(1));
        for (const id of [101 + 2 * page, 102 + 2 * page])
          list.innerHTML += `<li>Parcel ${id} <button onclick=hit(${id})>Recall</button>`;
        next.href = `/?${page + 1}`</script>",
    )
}

#[test]
fn pages_are_turned_to_find_a_row() {
    let server = endless_parcels();
    finish(&server, &["Recall parcel 106"]);
    assert_eq!(sent(&server), ["106"]);
}

#[test]
fn turning_pages_ends_before_the_budget_does() {
    let server = endless_parcels();
    let report = follow(&server, &["Recall parcel 7"]);
    assert_eq!(blocked_by(&report), Some(FaultKind::NoSuchControl));
    assert!(server.requests_to("/").len() > 1);
    assert_eq!(server.writes(), NOTHING);
}

#[test]
fn a_kind_of_action_that_is_not_allowed_blocks() {
    let server = serve_page("<label>Nickname <input oninput=hit('typed')></label>");
    let report = play(
        &server,
        "
        policy: { allowed_actions: [navigate, read, click] }
        steps: [Set the nickname to Skipper]
        outcomes: [text: Nickname]",
    );
    assert_eq!(blocked_by(&report), Some(FaultKind::Policy));
    assert_eq!(server.writes(), NOTHING);
}

#[test]
fn a_write_that_needs_approval_is_not_made() {
    let server = serve_page("<button onclick=hit('delete')>Delete project</button>");
    let report = play(
        &server,
        "
        policy: { approval_required: [delete] }
        steps: [Delete the project]
        outcomes: [url: /]",
    );
    assert_ne!(report.status, Status::Passed);
    assert_eq!(report.steps[0].fault.as_ref().unwrap().kind, FaultKind::NeedsApproval);
    assert_eq!(server.writes(), NOTHING);
}

/// A site with several ways to a partner's, which is on another port.
fn site_and_partner() -> (Server, Server) {
    let partner = serve_page(
        "<h1>Partner portal</h1><form method=post><label>Password <input type=password
        oninput=\"hit('typed', value)\"></label></form>",
    );
    let there = partner.url("/");
    let page = format!(
        r#"<a href="{there}">Catalogue</a> <a href=/away>Offers</a> <a href="{there}" target=_blank>Manual</a>
        <button onclick="location = '{there}'">Forum</button>"#
    );
    (serve(Site::new().page("/", &page).route("/away", get(Redirect::to(&there)))), partner)
}

#[test]
fn another_origin_gets_no_request_by_link_redirect_tab_or_script() {
    for step in ["Click Catalogue", "Click Offers", "Click Manual", "Click Forum"] {
        let (server, partner) = site_and_partner();
        assert_eq!(blocked_by(&follow(&server, &[step])), Some(FaultKind::Policy));
        assert_eq!(partner.log().len(), 0);
    }
}

#[test]
fn a_listed_origin_may_be_visited() {
    let (server, partner) = site_and_partner();
    let yaml = format!(
        "policy: {{ origins: ['{}'] }}\nsteps: [Open the catalogue]\noutcomes: [text: Partner portal]",
        partner.url("")
    );
    assert_eq!(play(&server, &yaml).status, Status::Passed);
    assert_eq!(partner.requests_to("/").len(), 1);
}

#[test]
fn a_secret_stays_off_an_origin_that_may_only_be_visited() {
    let (server, partner) = site_and_partner();
    let yaml = format!(
        "
        policy: {{ origins: ['{}'] }}
        secrets: {{ password: {{ env: PASSWORD }} }}
        steps: [Open the catalogue, Enter the password]
        outcomes: [text: Partner portal]",
        partner.url("")
    );
    let report = play(&server, &yaml);
    assert_eq!(blocked_by(&report), Some(FaultKind::Policy));
    assert_eq!(partner.writes(), NOTHING);
    assert!(!format!("{report:?}").contains(PASSWORD));
}
