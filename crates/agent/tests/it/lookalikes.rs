//! Steps whose words also fit a control that they don't mean. The wrong choice is often a write.

use surefoot_domain::report::FaultKind;
use surefoot_testkit::Site;

use crate::harness::{NOTHING, POST, blocked_by, finish, follow, sent, serve, serve_page};

#[test]
fn two_records_of_one_name_are_a_tie_though_their_menus_are_closed() {
    let row = |owner: &str| {
        format!(
            r#"<tr><td>Pump is leaking<td>{owner}<td>
            <button aria-haspopup=menu aria-label="More actions" onclick="nextElementSibling.hidden = false">⋮</button>
            <div role=menu hidden><div role=menuitem onclick="post('archive', '{owner}')">Archive</div></div>"#
        )
    };
    let server = serve_page(&format!("{POST}<table>{}{}</table>", row("Ada"), row("Bo")));
    let report = follow(&server, &["Archive \"Pump is leaking\""]);
    assert_eq!(blocked_by(&report), Some(FaultKind::Ambiguous));
    assert_eq!(sent(&server), NOTHING);

    finish(&server, &["Archive the request raised by Bo"]);
    assert_eq!(sent(&server), ["archive: Bo"]);
}

#[test]
fn update_is_pressed_to_update_and_never_to_open_or_edit() {
    let page = format!(
        "{POST}<h1>Order 7</h1><label>Note <input></label><button onclick=\"post('update')\">Update</button>"
    );
    let server = serve_page(&page);
    for step in ["Edit Order 7", "Go back to the Order 8 list"] {
        assert_eq!(blocked_by(&follow(&server, &[step])), Some(FaultKind::NoSuchControl));
    }
    assert_eq!(sent(&server), NOTHING);
    finish(&server, &["Update the order"]);
    assert_eq!(sent(&server), ["update"]);
}

#[test]
fn an_extra_is_ticked_and_the_add_button_beside_it_is_left_alone() {
    let server = serve_page(
        "<form method=post action=/hit/basket><label><input type=checkbox name=wrap> Gift wrap, £2</label>
        <p><button>Add to basket</button></form>",
    );
    finish(&server, &["Add gift wrap", "Add it all to the basket"]);
    assert_eq!(sent(&server), ["basket: wrap=on"]);
}

#[test]
fn a_verb_that_could_pass_idly_presses_the_button_of_that_name() {
    for (label, step) in [("Find berths", "Find berths"), ("Review", "Review the berths")] {
        let server = serve_page(&format!(
            "<h1>Berths</h1><form method=post action=/hit/go><button>{label}</button></form>"
        ));
        finish(&server, &[step]);
        assert_eq!(sent(&server), ["go"], "{step}");
    }
}

#[test]
fn a_form_that_the_browser_turns_down_blocks_the_action() {
    let server = serve_page(
        "<form method=post action=/hit/order><label>Postcode <input name=code required></label>
        <button>Place order</button></form>",
    );
    assert_eq!(blocked_by(&follow(&server, &["Place the order"])), Some(FaultKind::MissingInput));
}

#[test]
fn an_action_goes_on_to_the_entry_that_its_button_unfolds() {
    let server = serve_page(&format!(
        r#"{POST}<h1>Tide table</h1><button onclick="places.hidden = false">Move to</button>
        <div id=places hidden><p onclick="post('move', 'spam')">Spam</p><p onclick="post('move', 'charts')">Charts</p></div>"#
    ));
    finish(&server, &["Move it to Charts"]);
    assert_eq!(sent(&server), ["move: charts"]);
}

#[test]
fn a_reply_is_sent_once_when_the_next_step_sends_it() {
    let server = serve_page(&format!(
        r#"{POST}<h1>Lunch</h1><button onclick="editor.hidden = false">Reply</button>
        <div id=editor hidden><textarea id=text aria-label=Message></textarea>
        <button onclick="post('reply', text.value)">Send</button></div>"#
    ));
    finish(&server, &["Reply with \"Gladly\"", "Hit Send"]);
    assert_eq!(sent(&server), ["reply: Gladly"]);
}

#[test]
fn several_values_for_a_field_that_holds_one_block_the_step() {
    let server = serve_page(
        "<form method=post action=/hit/send><label>Recipient <input name=to></label><button>Send</button></form>",
    );
    let report = follow(&server, &["Add a@example.org and b@example.org as recipients", "Send"]);
    assert_eq!(blocked_by(&report), Some(FaultKind::Unusable));
    assert_eq!(sent(&server), NOTHING);
}

#[test]
fn labels_that_are_prepositions_questions_and_units_get_their_own_values() {
    let page = r#"<form method=post action=/hit/trip>
        <p><label>Going to <input name=to></label>
        <p><label>Stay (nights) <input name=nights></label>
        <fieldset><legend>Any pets?</legend><label><input type=radio name=pets value=y> Yes</label> <label><input type=radio name=pets value=n> No</label></fieldset>
        <fieldset><legend>Any bikes?</legend><label><input type=radio name=bikes value=y> Yes</label> <label><input type=radio name=bikes value=n> No</label></fieldset>
        <div role=group aria-label=Guests>Guests <button type=button onclick="guests.value = --shown.textContent">−</button>
        <span id=shown>1</span> <button type=button onclick="guests.value = ++shown.textContent">+</button></div>
        <input type=hidden id=guests name=guests><button>Save</button></form>"#;
    let server = serve(Site::new().page("/", page));
    let steps = [
        "Set Going to to Hull",
        "Make it a stay of 4 nights",
        "Answer No to \"Any bikes?\"",
        "Set the guests to 3",
        "Save",
    ];
    finish(&server, &steps);
    assert_eq!(sent(&server), ["trip: to=Hull&nights=4&bikes=n&guests=3"]);
}

#[test]
fn a_new_record_is_begun_in_the_column_that_the_step_names() {
    let lane = |name: &str, card: &str| {
        format!(
            r#"<section><h2>{name}</h2><p>{card}</p><div><button onclick="begin(parentElement, '{name}')">Add a card</button></div></section>"#
        )
    };
    let server = serve_page(&format!(
        r#"{POST}<input id=quick>{}{}<script>function begin(box, lane) {{
            box.innerHTML = '<textarea placeholder=Title></textarea><button>Save</button>';
            box.lastChild.onclick = () => post(lane, box.firstChild.value);
        }}</script>"#,
        lane("Ready", "Paint hull"),
        lane("Doing", "Mend sail"),
    ));
    finish(&server, &["Add a card \"Oil winch\" to the Doing list"]);
    assert_eq!(sent(&server), ["Doing: Oil winch"]);
}

#[test]
fn a_condition_is_never_ignored() {
    let server = serve_page(&format!(
        r#"{POST}<h1>Berth 4</h1><button onclick="post('archive')">Archive</button>"#
    ));
    let report = follow(&server, &["Archive it if the rent is unpaid"]);
    assert_eq!(blocked_by(&report), Some(FaultKind::NotUnderstood));
    assert_eq!(sent(&server), NOTHING);

    finish(&server, &["If a banner appears, close it", "Archive it", "Confirm if it asks"]);
    assert_eq!(sent(&server), ["archive"]);
}

#[test]
fn a_step_about_switches_sets_each_and_never_passes_on_their_labels() {
    let server = serve_page(
        "<form method=post action=/hit/alerts><p><label><input type=checkbox name=tides> Tides</label>
        <p><label><input type=checkbox name=gales> Gales</label>
        <p><label><input type=checkbox name=news checked> News</label><p><button>Save</button></form>",
    );
    let report = follow(&server, &["Verify that Tides is on"]);
    assert_eq!(blocked_by(&report), Some(FaultKind::NotUnderstood));
    finish(&server, &["Make sure that Tides and Gales are on, and News is off", "Save"]);
    assert_eq!(sent(&server), ["alerts: tides=on&gales=on"]);
}

#[test]
fn a_serial_number_is_no_part_of_a_name_and_another_number_is() {
    let row = |name: &str| {
        format!(r#"<tr><td>{name}<td><button onclick="post('archive', '{name}')">Archive</button>"#)
    };
    let server =
        serve_page(&format!("{POST}<table>{}{}</table>", row("13. Lamp"), row("14. Lamp 2")));
    finish(&server, &["Archive \"Lamp\""]);
    assert_eq!(sent(&server), ["archive: 13. Lamp"]);
}

#[test]
fn a_field_for_new_records_takes_a_new_name_and_not_one_to_edit() {
    let server = serve_page(
        "<h1>Crew</h1><input id=quick><form method=post action=/hit/crew>
        <input name=name placeholder='Add sailor'> <button>Add</button></form>",
    );
    for step in ["Edit the sailor Ben", "Edit the card \"Ben\""] {
        let report = follow(&server, &[step]);
        assert_eq!(blocked_by(&report), Some(FaultKind::NoSuchControl), "{step}");
    }
    finish(&server, &["Add a sailor called Elif"]);
    assert_eq!(sent(&server), ["crew: name=Elif"]);
}

#[test]
fn a_whole_label_in_a_closed_menu_comes_before_part_of_one_in_view() {
    let server = serve_page(&format!(
        r#"{POST}<h1>Berth 4</h1><button onclick="post('account')">Delete account</button>
        <p><button aria-haspopup=menu aria-expanded=false aria-controls=more onclick="more.hidden = false">Actions</button>
        <div id=more role=menu hidden><button role=menuitem onclick="post('berth')">Delete</button></div>"#
    ));
    finish(&server, &["Click Delete"]);
    assert_eq!(sent(&server), ["berth"]);
}
