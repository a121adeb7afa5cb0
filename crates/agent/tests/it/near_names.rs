//! The record that a step names is missing or can't be used, and a neighbour has most of its words.

use surefoot_domain::report::FaultKind;

use crate::harness::{NOTHING, POST, blocked_by, finish, follow, sent, serve_page};

fn button(label: &str, record: &str) -> String {
    format!("<button onclick=\"post('press', '{record}')\">{label}</button>")
}

/// Each of `missing` stops with no write, and `present` then writes `record`.
fn only(page: &str, missing: &[&str], present: &str, record: &str) {
    let server = serve_page(&format!("{POST}{page}"));
    for step in missing {
        assert!(blocked_by(&follow(&server, &[step])).is_some(), "{step}");
        assert_eq!(sent(&server), NOTHING, "{step}");
    }
    finish(&server, &[present]);
    assert_eq!(sent(&server), [format!("press: {record}")]);
}

#[test]
fn cards_side_by_side_under_headings_are_each_a_record() {
    let card = |name: &str, day: &str, state: &str| {
        format!(
            "<div class=box><b>{name}</b><p>An hour</p><button {state} onclick=\"post('press', '{name} {day}')\">Book</button></div>"
        )
    };
    let day = |day: &str, cards: [(&str, &str); 2]| {
        let cards = cards.map(|(name, state)| card(name, day, state)).concat();
        format!("<h2>{day}</h2><div class=grid style='display: flex'>{cards}</div>")
    };
    let page = format!(
        "<h1>Classes</h1>{}{}",
        day("Monday", [("Rowing", ""), ("Fencing", "disabled")]),
        day("Friday", [("Rowing", ""), ("Judo", "")])
    );
    let missing = ["Book the Fencing class", "Book Judo on Monday"];
    only(&page, &missing, "Book Rowing on Friday", "Rowing Friday");
}

#[test]
fn a_longer_code_or_another_figure_is_another_record() {
    let row = |name: &str, date: &str| {
        format!("<tr><td>{name}<td>{date}<td>Bay 3<td>{}", button("Renew", name))
    };
    let page =
        format!("<table>{}{}</table>", row("MAIL_HOST_OLD", "23 June"), row("PORT", "4 July"));
    let missing = ["Renew MAIL_HOST", "Renew the one from 3 June"];
    only(&page, &missing, "Renew the one from 23 June", "MAIL_HOST_OLD");
}

#[test]
fn a_record_with_no_button_is_not_replaced_by_one_that_shares_a_word() {
    let row = |name: &str| format!("<tr><td>{name}<td>{}", button("Rent", name));
    let page = format!(
        "<table><tr><th>Lane<th><tr><td>Mill Lane<td>Taken<tr><td>Dock<td>Taken{}{}</table>",
        row("Mill Square"),
        row("Dock Annex")
    );
    let missing = ["Rent Mill Lane", "Rent Dock", "Rent the Mill one (not the Square)"];
    only(&page, &missing, "Rent Dock Annex", "Dock Annex");
}

#[test]
fn a_related_product_is_not_the_one_whose_page_it_is_on() {
    let page = |own: &str| {
        format!(
            "<h1>12V Deck Lamp</h1>{own}<h2>Goes well with</h2><div class=card><h3>24V Mast Lamp</h3>{}</div>",
            button("Add to cart", "mast")
        )
    };
    let sold_out = page("<button disabled>Sold out</button>");
    only(
        &sold_out,
        &["Add the 12V Deck Lamp to the cart"],
        "Add the Mast Lamp to the cart",
        "mast",
    );
    let in_stock = page(&button("Add to cart", "deck"));
    only(
        &in_stock,
        &["Add the 12V mast lamp to the cart"],
        "Add the 12V deck lamp to the cart",
        "deck",
    );
}

#[test]
fn a_state_is_given_only_to_the_record_that_is_named() {
    let page = format!(
        "<table><tr><td>Job 7<td>Closed<tr><td>Job 8<td>{}</table>",
        button("Resolve", "8")
    );
    only(&page, &["Mark Job 9 as resolved"], "Mark Job 8 as resolved", "8");
}

#[test]
fn a_look_that_turns_out_to_write_is_stopped() {
    let server = serve_page(&format!("{POST}<h1>Harbour</h1>{}", button("Berths", "berths")));
    let report = follow(&server, &["Inspect Pier 4 among the berths"]);
    assert_eq!(blocked_by(&report), Some(FaultKind::Policy));
    assert_eq!(sent(&server), NOTHING);
}

#[test]
fn a_layer_is_never_closed_by_a_button_that_cancels_something() {
    let server = serve_page(&format!(
        "{POST}<dialog id=layer><p>Your plan renews soon.</p>{}</dialog>{}<script>layer.showModal()</script>",
        button("Cancel subscription", "cancel"),
        button("Export", "export")
    ));
    finish(&server, &["Click Export"]);
    assert_eq!(sent(&server), ["press: export"]);
}

#[test]
fn an_option_that_is_named_and_cannot_be_chosen_stops_the_action() {
    let page = "<h1>Tide chart</h1><p>A2 is sold out.</p><form onsubmit=\"post('press', size.value); return false\">
        <label>Size <select id=size><option>A4<option>A3<option disabled>A2</select></label><button>Add to basket</button></form>";
    only(page, &["Add it to the basket in size A2"], "Add it to the basket in size A3", "A3");
}

#[test]
fn a_field_of_another_owner_and_a_value_that_runs_on_are_refused() {
    let page = "<fieldset><legend>Skipper</legend><label>Berth <input onchange=\"post('press', value)\"></label></fieldset>
        <fieldset><legend>Emergency</legend><label>Insurer's phone <input onchange=\"post('press', value)\"></label></fieldset>";
    let missing = [
        "Set the emergency berth to 4",
        "Set the owner's phone to 555",
        "Set the berth to 4, paid weekly",
    ];
    only(page, &missing, "Set the skipper's berth to 4", "4");
}

#[test]
fn a_noun_of_the_step_is_not_the_verb_of_a_button() {
    let page = format!("<h1>Loans</h1>{} {}", button("Reserve", "reserve"), button("Keep", "keep"));
    only(&page, &["Open the book", "Click Save"], "Book it", "reserve");
}
