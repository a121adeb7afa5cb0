//! Everyday ways of saying what a control's label says otherwise.

use crate::harness::{POST, finish, sent, serve_page};

fn writes(page: &str, steps: &[&str]) -> Vec<String> {
    let server = serve_page(&format!("{POST}{page}"));
    finish(&server, steps);
    sent(&server)
}

#[test]
fn a_noun_after_a_light_verb_names_the_deed() {
    let row = |name: &str| {
        format!(
            "<tr><td>{name}<td><button onclick=\"post('copy', '{name}')\">Duplicate</button> <button onclick=\"post('star', '{name}')\">Star</button>"
        )
    };
    let page = format!("<table>{}{}</table>", row("Atlas"), row("Ferry"));
    let steps = ["Make a copy of Ferry", "Give Atlas a star"];
    assert_eq!(writes(&page, &steps), ["copy: Ferry", "star: Atlas"]);
}

#[test]
fn boxes_are_ticked_by_a_list_and_unticked_by_a_refusal() {
    let page = "<form onsubmit=\"post('save', [...new FormData(this).keys()]); return false\">
        <label><input type=checkbox name=a> bug</label> <label><input type=checkbox name=b> needs tests</label>
        <label><input type=checkbox name=c checked> Send a digest</label> <button>Save</button></form>";
    let steps = ["Tick bug and needs tests", "Don't send a digest", "Save"];
    assert_eq!(writes(page, &steps), ["save: a,b"]);
}

#[test]
fn a_sort_goes_the_way_that_is_said() {
    let page = "<label>Sort by <select onchange=\"post('sort', value)\"><option>Name
        <option>Price: high to low<option>Price: low to high</select></label>";
    let steps = ["Sort by price, lowest first", "Sort by price high to low"];
    assert_eq!(writes(page, &steps), ["sort: Price: low to high", "sort: Price: high to low"]);
}

#[test]
fn until_goes_on_until_the_name_is_there() {
    let page = "<ul id=list><li>Entry 1<li>Entry 2</ul><button onclick=\"list.insertAdjacentHTML('beforeend',
        list.children.length < 4 ? '<li>Filler' : '<li>Lighthouse <button onclick=post(`pin`)>Pin</button>')\">Show older</button>";
    assert_eq!(
        writes(page, &["Load older entries until Lighthouse shows up", "Click Pin"]),
        ["pin"]
    );
}

#[test]
fn a_swatch_is_known_by_its_colour_and_a_cell_by_its_column() {
    let swatch = |colour: &str| {
        format!(
            "<button style='background: {colour}; width: 2em; height: 2em' onclick=\"post('paint', '{colour}')\"></button>"
        )
    };
    let cell = |day: &str| format!("<td><button onclick=\"post('hold', '{day}')\">Hold</button>");
    let page = format!(
        "<p>{}{}</p><table><tr><th>Room<th>Monday<th>Friday<tr><td>Loft{}{}</table>",
        swatch("#d01c1c"),
        swatch("#1c50d8"),
        cell("mon"),
        cell("fri")
    );
    let steps = ["Click the blue button", "Hold Loft on Friday"];
    assert_eq!(writes(&page, &steps), ["paint: #1c50d8", "hold: fri"]);
}

#[test]
fn a_stated_wait_lasts_that_long() {
    let page = "<button onclick=\"post('late', performance.now() > 3000)\">Go</button>";
    assert_eq!(writes(page, &["Wait 3 seconds", "Click Go"]), ["late: true"]);
}

#[test]
fn a_whole_name_is_parted_between_two_fields() {
    let page = "<form onsubmit=\"post('save', [...new FormData(this).values()]); return false\">
        <label>First name <input name=a></label> <label>Surname <input name=b></label>
        <label>Preferred name <input name=c></label> <button>Save</button></form>";
    assert_eq!(writes(page, &["Set the name to Ada Byron", "Save"]), ["save: Ada,Byron,"]);
}
