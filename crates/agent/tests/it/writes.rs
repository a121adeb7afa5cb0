//! A write is made as often as the step says, and no more.

use surefoot_domain::report::{Status, StepStatus};
use surefoot_testkit::{Server, Site};

use crate::harness::{NOTHING, actions, finish, play, sent, serve, serve_page};

/// The button stays enabled, and the badge follows after `delay_ms`.
fn product_page(delay_ms: u32) -> Server {
    serve_page(&format!(
        r#"<p>Cart: <span id=badge>0</span></p><h1>Garden trowel</h1>
        <button onclick="hit('add'); setTimeout(() => badge.textContent++, {delay_ms})">Add to cart</button>"#
    ))
}

#[test]
fn a_slow_badge_gets_no_second_click() {
    let server = product_page(3000);
    let report = play(&server, "steps: [Add the trowel to the cart]\noutcomes: [text: 'Cart: 1']");
    assert_eq!(report.status, Status::Passed);
    assert_eq!(sent(&server), ["add"]);
}

#[test]
fn add_it_writes_once() {
    let server = product_page(0);
    finish(&server, &["Add it to the cart"]);
    assert_eq!(sent(&server), ["add"]);
}

#[test]
fn add_it_twice_writes_twice() {
    let server = product_page(0);
    finish(&server, &["Add it to the cart twice"]);
    assert_eq!(sent(&server), ["add", "add"]);
}

#[test]
fn a_number_of_things_is_that_many_writes() {
    let server = product_page(0);
    finish(&server, &["Put three garden trowels in the cart"]);
    assert_eq!(sent(&server), ["add", "add", "add"]);
}

#[test]
fn a_quantity_field_takes_the_count_in_one_write() {
    let server = serve_page(
        r#"<h1>Garden trowel</h1><form onsubmit="hit('add', quantity.value); return false">
        <label>Quantity <input id=quantity type=number value=1></label><button>Add to cart</button></form>"#,
    );
    finish(&server, &["Add two of them to the cart"]);
    assert_eq!(sent(&server), ["add: 2"]);
}

#[test]
fn a_later_step_may_save_again() {
    let server = serve_page(
        r#"<form onsubmit="hit('save', motto.value); return false">
        <label>Motto <input id=motto></label><button>Save</button></form>"#,
    );
    finish(
        &server,
        &["Set the motto to Onward and save", "Change the motto to Upward and save again"],
    );
    assert_eq!(sent(&server), ["save: Onward", "save: Upward"]);
}

#[test]
fn a_filled_search_is_still_submitted() {
    let form = "<form action=/results><input type=search name=q aria-label=Search value=kettle><button>Go</button></form>";
    let server = serve(Site::new().page("/", form).page("/results", "2 results"));
    let report = play(&server, "steps: [Search for kettle]\noutcomes: [text: 2 results]");
    assert_eq!(report.status, Status::Passed);
    let queries: Vec<_> = server.requests_to("/results").into_iter().map(|hit| hit.query).collect();
    assert_eq!(queries, ["q=kettle"]);
}

fn transfer_with_review() -> Server {
    let form = "<h1>New transfer</h1><form action=/review>
        <label>Amount <input name=amount required></label><button>Continue</button></form>";
    let review = "<h1>Review your transfer</h1><p>Nothing has been sent yet.</p>
        <form method=post action=/transfers><a href=/>Edit</a> <button>Confirm transfer</button></form>";
    serve(Site::new().page("/", form).page("/review", review).page("/transfers", "Transfer sent"))
}

#[test]
fn a_review_screen_is_not_taken_for_the_end() {
    let server = transfer_with_review();
    let report = play(
        &server,
        "
        steps: [Enter 40 as the amount, Complete the transfer]
        outcomes: [text: Transfer sent]",
    );
    assert_eq!(report.status, Status::Passed);
    assert_eq!(server.writes(), ["POST /transfers"]);
}

#[test]
fn a_review_screen_is_confirmed_by_the_step_that_says_so() {
    let server = transfer_with_review();
    let report = finish(&server, &["Enter 40 as the amount and continue", "Confirm the transfer"]);
    assert_eq!(server.writes(), ["POST /transfers"]);
    assert_eq!(report.steps[1].actions.len(), 1);
}

#[test]
fn a_review_screen_is_left_alone_when_no_step_confirms() {
    let server = transfer_with_review();
    let report = play(
        &server,
        "
        steps: [Enter 40 as the amount and continue]
        outcomes: [text: Review your transfer]",
    );
    assert_eq!(report.status, Status::Passed);
    assert_eq!(server.writes(), NOTHING);
}

#[test]
fn steps_that_are_already_satisfied_do_nothing() {
    let server = serve_page(
        r#"<form onchange="hit('change')">
        <label><input type=checkbox checked> Email notifications</label>
        <label>Theme <select><option>Light<option selected>Dark</select></label>
        <label>City <input value=Saltby></label></form>
        <button role=switch aria-checked=false onclick="hit('toggle')">Public profile</button>"#,
    );
    let report = finish(
        &server,
        &[
            "Turn on email notifications",
            "Choose the Dark theme",
            "Set the city to Saltby",
            "Make sure the public profile is off",
        ],
    );
    assert!(report.steps.iter().all(|step| step.status == StepStatus::Verified));
    assert_eq!(actions(&report).count(), 0);
    assert_eq!(server.writes(), NOTHING);
}

#[test]
fn the_apps_own_drafts_block_no_step() {
    let server = serve_page(
        r#"<form onsubmit="hit('publish', headline.value); return false">
        <label>Headline <input id=headline oninput="fetch('/draft', { method: 'PUT' })"></label>
        <button>Publish</button></form>
        <script>setInterval(() => fetch('/draft', { method: 'PUT' }), 150)</script>"#,
    );
    finish(&server, &["Write Spring sale as the headline and publish"]);
    assert_eq!(sent(&server), ["publish: Spring sale"]);
}
