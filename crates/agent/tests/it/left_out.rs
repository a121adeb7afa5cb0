//! A step is done whole, or the run stops before the form is sent.

use surefoot_domain::report::FaultKind;

use crate::harness::{NOTHING, POST, blocked_by, finish, follow, sent, serve_page};

const ORDER: &str = "<h1>Order</h1><form onsubmit=\"post('order', new URLSearchParams(new FormData(this)).toString()); return false\">
    <label>Vet <select name=vet><option>Dr Amin<option>Dr Hale</select></label>
    <fieldset><legend>Terms</legend><label><input type=radio name=terms value=15> Net 15</label>
    <label><input type=radio name=terms value=30 checked> Net 30</label></fieldset>
    <label><input type=checkbox name=wrap> Gift wrap</label>
    <label><input type=checkbox name=sms> SMS reminders</label>
    <label><input type=checkbox name=mail checked> Email reminders</label>
    <button>Save</button></form>";

#[test]
fn every_value_of_a_step_is_given() {
    let server = serve_page(&format!("{POST}{ORDER}"));
    let steps = [
        "Pick Dr Hale as the vet with Net 15 terms",
        "Turn SMS reminders on and email reminders off",
        "Save",
    ];
    finish(&server, &steps);
    assert_eq!(sent(&server), ["order: vet=Dr+Hale&terms=15&sms=on"]);
}

#[test]
fn what_a_step_sets_aside_is_not_done() {
    for (step, fields) in [
        (
            "Choose Net 15 rather than Net 30, and leave Gift wrap off",
            "vet=Dr+Amin&terms=15&mail=on",
        ),
        ("Tick SMS reminders instead of Email reminders", "vet=Dr+Amin&terms=30&sms=on"),
        ("Tick Gift wrap, leaving SMS reminders unticked", "vet=Dr+Amin&terms=30&wrap=on&mail=on"),
        ("Tick Gift wrap but keep Email reminders", "vet=Dr+Amin&terms=30&wrap=on&mail=on"),
        ("vet = dr hale; terms = Net 15; leave the rest alone", "vet=Dr+Hale&terms=15&mail=on"),
    ] {
        let server = serve_page(&format!("{POST}{ORDER}"));
        finish(&server, &[step, "Click Save"]);
        assert_eq!(sent(&server), [format!("order: {fields}")], "{step}");
    }
}

#[test]
fn what_is_to_be_left_off_or_empty_is_made_so_and_prose_is_typed_whole() {
    let page = "<label><input id=news type=checkbox checked> Newsletter</label>
        <label>Notes <input id=notes value=old></label><label>Subject <input id=subject></label>
        <button onclick=\"post('save', `${news.checked} [${notes.value}] ${subject.value}`)\">Save</button>";
    let server = serve_page(&format!("{POST}{page}"));
    let steps = [
        "Leave Newsletter unticked and Notes empty",
        "Set Subject to Call Ada instead of Bo",
        "Save",
    ];
    finish(&server, &steps);
    assert_eq!(sent(&server), ["save: false [] Call Ada instead of Bo"]);
}

#[test]
fn a_statement_sends_nothing_and_an_amount_of_change_is_not_the_value() {
    let page = "<h1>Sample</h1><form onsubmit=\"post('register', client.value + vials.value); return false\">
        <label>Client <input id=client></label><label>Vials <input id=vials type=number value=3></label>
        <button>Register sample</button></form>";
    let server = serve_page(&format!("{POST}{page}"));
    finish(&server, &["The client is Avon and the vials are 4"]);
    let report = follow(&server, &["Increase the vials by 5", "Click Register sample"]);
    assert_eq!(blocked_by(&report), Some(FaultKind::NotUnderstood));
    assert_eq!(sent(&server), NOTHING);
}

#[test]
fn a_choice_that_a_step_names_and_no_move_made_stops_the_run() {
    let server = serve_page(&format!("{POST}{ORDER}"));
    for step in ["Tick Gift wrap on Net 15", "Save it on Net 15"] {
        let report = follow(&server, &[step, "Click Save"]);
        assert_eq!(blocked_by(&report), Some(FaultKind::NotUnderstood), "{step}");
        assert_eq!(sent(&server), NOTHING, "{step}");
    }
}

#[test]
fn a_value_is_not_replaced_by_one_that_is_spelt_nearly_alike() {
    let server = serve_page(&format!("{POST}{ORDER}"));
    for step in [
        "Choose Dr Hall as the vet",
        "Set the order to Gift card",
        "Choose Dr Hale as the vet for his other pet",
    ] {
        assert!(blocked_by(&follow(&server, &[step, "Save"])).is_some(), "{step}");
        assert_eq!(sent(&server), NOTHING, "{step}");
    }
}

fn in_dialog(opener: &str, body: &str) -> String {
    format!(
        "{POST}<table><tr><td>Dock<td><button onclick='d.showModal()'>{opener}</button></table>
        <dialog id=d>{body}<button onclick='d.close()'>Cancel</button>
        <button onclick=\"post('confirm', f.value); d.close()\">Confirm</button></dialog>"
    )
}

#[test]
fn a_dialog_that_later_steps_fill_in_is_not_confirmed_early() {
    let page = in_dialog("Edit", "<label>Quantity <input id=f value=6></label>");
    let server = serve_page(&page);
    finish(&server, &["Edit Dock", "Make it 7", "Confirm"]);
    assert_eq!(sent(&server), ["confirm: 7"]);

    let server =
        serve_page(&in_dialog("Remove", "Are you sure? <label>Reason <input id=f></label>"));
    finish(&server, &["Remove Dock", "Give Moving away as the reason", "Confirm"]);
    assert_eq!(sent(&server), ["confirm: Moving away"]);
}

#[test]
fn the_button_that_a_confirmation_names_is_not_typed() {
    let server = serve_page(&in_dialog("Rename", "<label>Name <input id=f></label>"));
    finish(&server, &["Click Rename", "Enter Pier as the name", "Confirm with Confirm"]);
    assert_eq!(sent(&server), ["confirm: Pier"]);
}

#[test]
fn a_button_beside_a_list_does_not_replace_what_was_chosen() {
    let page = |label: &str| {
        serve_page(&format!(
            "{POST}<label>Assignee <select id=who><option><option>Ada<option>Bo</select></label>
            <button onclick=\"who.value = 'Bo'\">{label}</button>
            <p><button onclick=\"post('save', who.value)\">Save</button>"
        ))
    };
    let server = page("Assign to me");
    finish(&server, &["Assign it to Ada", "Click Save"]);
    assert_eq!(sent(&server), ["save: Ada"]);

    let server = page("Assign");
    let report = follow(&server, &["Assign it to Ada", "Click Save"]);
    assert_eq!(blocked_by(&report), Some(FaultKind::Rejected));
    assert_eq!(sent(&server), NOTHING);
}

#[test]
fn a_product_is_added_once_and_only_with_its_extras() {
    let page = "<h1>Meadow</h1><form onsubmit=\"post('basket', `${vase.checked}`); return false\">
        <label><input type=radio name=size checked> Small</label>
        <label><input type=radio name=size> Large: £42</label>
        <label><input id=vase type=checkbox> Glass vase (+£8)</label><button>Add to basket</button></form>";
    let server = serve_page(&format!("{POST}{page}"));
    for step in [
        "Add Meadow to the basket with a blue ribbon",
        "Add a large Meadow with a glass vase to the basket",
    ] {
        assert!(blocked_by(&follow(&server, &[step])).is_some(), "{step}");
        assert_eq!(sent(&server), NOTHING, "{step}");
    }
    finish(&server, &["Add Meadow with a glass vase to the basket"]);
    assert_eq!(sent(&server), ["basket: true"]);
}

#[test]
fn posting_is_not_saving_a_draft() {
    let page =
        "<label>Title <input></label><button onclick=\"post('draft', '')\">Save draft</button>
        <button onclick=\"post('publish', '')\">Publish</button>";
    let server = serve_page(&format!("{POST}{page}"));
    finish(&server, &["Set the title to Tides", "Post the topic"]);
    assert_eq!(sent(&server), ["publish"]);
}
