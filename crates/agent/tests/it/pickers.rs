//! Drop-downs and date pickers as UI kits draw them.

use surefoot_domain::report::FaultKind;

use crate::harness::{NOTHING, POST, blocked_by, finish, follow, sent, serve_page};

/// Its options have no role, and the first is marked as active though nothing is chosen.
fn drawn_list(label: &str, options: &[&str]) -> String {
    let option = |(at, text): (usize, &&str)| {
        let active = if at == 0 { "kit-select-option-active" } else { "" };
        format!(
            "<div class='kit-select-option {active}' onclick=\"post('{label}', '{text}')\">{text}</div>"
        )
    };
    let options: String = options.iter().enumerate().map(option).collect();
    format!(
        "<p><label>{label} <input readonly aria-haspopup=listbox onclick='{label}.hidden = false'></label>
        <div id={label} hidden>{options}</div>"
    )
}

#[test]
fn a_drawn_list_is_found_by_any_word_for_it_and_takes_several_values() {
    let lists =
        [drawn_list("Desk", &["Sport", "Arts"]), drawn_list("Skills", &["Java", "SQL", "Go"])];
    for (step, chosen) in [
        ("Select Sport in the Desk dropdown", &["Desk: Sport"][..]),
        ("Assign it to the Arts desk", &["Desk: Arts"]),
        ("Add Java and SQL to her skills", &["Skills: Java", "Skills: SQL"]),
        ("Under Skills pick Go and SQL", &["Skills: Go", "Skills: SQL"]),
    ] {
        let server = serve_page(&format!("{POST}{}", lists.concat()));
        finish(&server, &[step]);
        assert_eq!(sent(&server), chosen, "{step}");
    }
}

#[test]
fn text_that_a_list_drops_when_it_is_left_stops_the_run() {
    let page = "<label>Tags <input role=combobox onblur=\"value = ''\"></label>
        <p>Some text<p><button onclick=\"post('save', '')\">Save</button>";
    let server = serve_page(&format!("{POST}{page}"));
    let report = follow(&server, &["Set Tags to Hardware", "Click Save"]);
    assert_eq!(blocked_by(&report), Some(FaultKind::Rejected));
    assert_eq!(sent(&server), NOTHING);
}

/// It keeps only ISO dates, and has a calendar of March 2030.
fn date_picker(attributes: &str) -> String {
    let day = |day| format!("<button onclick=\"due.value = '2030-03-{day:02}'\">{day}</button>");
    format!(
        "{POST}<label>Due date <input id=due {attributes} onclick='days.hidden = false'
            onblur=\"if (isNaN(value.replaceAll('-', ''))) value = ''\"></label>
        <p><button onclick=\"post('due', due.value)\">Save</button>
        <div id=days hidden><h2>March 2030</h2>{}</div>",
        (1..=31).map(day).collect::<String>()
    )
}

#[test]
fn a_picker_gets_its_date_however_the_step_writes_it() {
    for attributes in ["", "readonly", "placeholder=YYYY-MM-DD"] {
        let server = serve_page(&date_picker(attributes));
        finish(&server, &["Pick March 21, 2030 as the due date", "Click Save"]);
        assert_eq!(sent(&server), ["due: 2030-03-21"], "{attributes}");
    }
}

#[test]
fn a_switch_that_only_its_label_draws_is_turned_on() {
    let page = "<button id=s role=switch aria-checked=false
        style='position: absolute; width: 1px; height: 1px; padding: 0; border: 0; clip: rect(0, 0, 0, 0)'
        onclick=\"ariaChecked = true; post('mail', 'on')\"></button><label for=s>Email reports</label>";
    let server = serve_page(&format!("{POST}{page}"));
    finish(&server, &["Turn on emailing reports"]);
    assert_eq!(sent(&server), ["mail: on"]);
}
