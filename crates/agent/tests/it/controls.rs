//! Controls that have no name or no role, or that need a gesture.

use surefoot_domain::report::Status;
use surefoot_testkit::Server;

use crate::harness::{NOTHING, finish, follow, play, sent, serve_page};

#[test]
fn an_element_with_only_a_listener_is_clicked() {
    let server = serve_page(
        "<div id=renew>Renew licence</div><div>Licence terms</div>
        <script>renew.addEventListener('click', () => hit('renew'))</script>",
    );
    finish(&server, &["Renew the licence"]);
    assert_eq!(sent(&server), ["renew"]);
}

#[test]
fn an_item_whose_listener_is_on_the_document_is_clicked() {
    let server = serve_page(
        "<style>span { cursor: pointer }</style><p><span>Weekly</span> <span>Monthly</span></p>
        <script>document.addEventListener('click', ({ target }) => hit(target.textContent))</script>",
    );
    finish(&server, &["Click Monthly"]);
    assert_eq!(sent(&server), ["Monthly"]);
}

#[test]
fn icons_are_known_by_title_drawing_class_image_and_glyph() {
    let server = serve_page(
        r##"<style>i, svg, img { display: inline-block; width: 16px; height: 16px }</style>
        <button title=Print onclick="hit('print')"><i></i></button>
        <button onclick="hit('share')"><svg><title>Share</title></svg></button>
        <button onclick="hit('settings')"><svg><use href="#icon-gear"/></svg></button>
        <button onclick="hit('edit')"><i class="fa fa-pencil"></i></button>
        <button onclick="hit('refresh')"><img src="/icons/reload.png"></button>
        <button onclick="hit('close')">×</button>"##,
    );
    let steps = [
        "Print it",
        "Share it",
        "Open the settings",
        "Edit it",
        "Click the refresh icon",
        "Close it",
    ];
    finish(&server, &steps);
    assert_eq!(sent(&server), ["print", "share", "settings", "edit", "refresh", "close"]);
}

fn files(row: &str, rest: &str) -> Server {
    let rows = ["budget", "minutes", "roadmap"].map(|name| row.replace("NAME", name)).concat();
    serve_page(&format!("<h1>Files</h1><ul>{rows}</ul>{rest}"))
}

#[test]
fn an_icon_is_found_in_the_named_row() {
    let server = files(
        r#"<li>NAME.txt <i class=icon-star onclick="hit('star', 'NAME')"></i><i class=icon-trash onclick="hit('delete', 'NAME')"></i>"#,
        "<style>i { display: inline-block; width: 16px; height: 16px; background: grey }</style>",
    );
    finish(&server, &["Delete minutes.txt"]);
    assert_eq!(sent(&server), ["delete: minutes"]);
}

#[test]
fn a_button_that_shows_only_on_hover_is_found() {
    let server = files(
        r#"<li>NAME.txt <button onclick="hit('archive', 'NAME')">Archive</button>"#,
        "<style>li:not(:hover) button { visibility: hidden }</style>",
    );
    finish(&server, &["Archive roadmap.txt"]);
    assert_eq!(sent(&server), ["archive: roadmap"]);
}

#[test]
fn a_rows_overflow_menu_is_opened_for_its_command() {
    let server = files(
        r#"<li>NAME.txt <button aria-label="More actions" aria-haspopup=menu onclick="file = 'NAME'; menu.hidden = false">⋯</button>"#,
        r#"<div id=menu role=menu hidden onclick="hit(event.target.textContent, file); hidden = true">
        <div role=menuitem>Rename</div><div role=menuitem>Duplicate</div></div>"#,
    );
    finish(&server, &["Duplicate minutes.txt"]);
    assert_eq!(sent(&server), ["Duplicate: minutes"]);
}

#[test]
fn a_context_menu_is_opened_and_chosen_from() {
    let server = files(
        r#"<li oncontextmenu="file = 'NAME'; menu.hidden = false; return false">NAME.txt"#,
        r#"<div id=menu role=menu hidden onclick="hit(event.target.textContent, file); hidden = true">
        <div role=menuitem>Rename</div><div role=menuitem>Duplicate</div></div>"#,
    );
    finish(&server, &["Right-click minutes.txt and choose Duplicate"]);
    assert_eq!(sent(&server), ["Duplicate: minutes"]);
}

#[test]
fn a_double_click_is_one_gesture() {
    let server = files(r#"<li ondblclick="hit('open', 'NAME')">NAME.txt"#, "");
    finish(&server, &["Double-click roadmap.txt"]);
    assert_eq!(sent(&server), ["open: roadmap"]);
}

#[test]
fn a_hover_menu_is_used_whether_or_not_the_step_says_to_hover() {
    for step in [
        "Hover over Account and click Invoices",
        "Go to Invoices in the Account menu",
        "Open the invoices",
    ] {
        let server = serve_page(
            r##"<style>li:not(:hover) > ul { display: none }</style><nav><ul>
            <li><span>Products</span><ul><li><a href="#tools" onclick="hit('tools')">Tools</a></ul>
            <li><span>Account</span><ul><li><a href="#invoices" onclick="hit('invoices')">Invoices</a></ul>
            </ul></nav>"##,
        );
        finish(&server, &[step]);
        assert_eq!(sent(&server), ["invoices"]);
    }
}

#[test]
fn native_and_scripted_sliders_are_set() {
    let server = serve_page(
        r#"<label>Volume <input id=volume type=range value=20></label>
        <div id=heat role=slider tabindex=0 aria-label=Temperature aria-valuemin=10 aria-valuemax=30 aria-valuenow=18
          style="width: 200px; height: 20px; background: grey"></div>
        <button onclick="hit('apply', [volume.value, heat.ariaValueNow])">Apply</button>
        <script>const steps = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 };
        heat.onkeydown = ({ key }) => heat.ariaValueNow = Number(heat.ariaValueNow) + (steps[key] ?? 0)</script>"#,
    );
    finish(
        &server,
        &["Slide the volume to 65", "Turn the temperature up to 22", "Apply the changes"],
    );
    assert_eq!(sent(&server), ["apply: 65,22"]);
}

/// A board that remembers where each card was dropped. `wiring` makes its cards movable.
fn assert_card_moves(wiring: &str) {
    let server = serve_page(&format!(
        r#"<style>section {{ float: left; width: 200px; height: 300px; border: 1px solid; user-select: none }}</style>
        <section id=todo><h2>To do</h2><div class=card id=docs>Write docs</div><div class=card id=bug>Fix login</div></section>
        <section id=done><h2>Done</h2></section>
        <script>const cards = document.querySelectorAll('.card');
        let held;
        cards.forEach((card) => $(localStorage[card.id] ?? 'todo').append(card));
        function drop(column) {{
          column.append(held);
          localStorage[held.id] = column.id;
          hit('move', [held.id, column.id]);
          held = null;
        }}
        {wiring}</script>"#
    ));
    let report = play(
        &server,
        r#"
        steps: [Drag "Fix login" to the Done column]
        outcomes: [{ text: Fix login, in: { region: Done }, after: reload }]"#,
    );
    assert_eq!(report.status, Status::Passed);
    assert_eq!(sent(&server), ["move: bug,done"]);
}

#[test]
fn a_card_is_moved_by_html_drag_and_drop() {
    assert_card_moves(
        "cards.forEach((card) => { card.draggable = true; card.ondragstart = () => { held = card } });
        for (const column of [todo, done]) { column.ondragover = () => false; column.ondrop = () => drop(column) }",
    );
}

#[test]
fn a_card_is_moved_by_pointer_events() {
    assert_card_moves(
        "cards.forEach((card) => card.onpointerdown = () => { held = card });
        onpointerup = ({ x, y }) => held && drop(document.elementFromPoint(x, y).closest('section'))",
    );
}

/// Sliders with no role, each `row` holding a `.slider` and a `.shown` for its value.
fn bare_sliders(rows: &str) -> Server {
    serve_page(&format!(
        r#"<style>.slider {{ height: 12px; margin: 9px }} .handle {{ display: block; width: 12px; height: 12px; background: grey }}</style>
        {}<button onclick="hit('apply', values)">Apply</button>
        <script>const values = [];
        document.querySelectorAll('.handle').forEach((handle, index) => {{
          const shown = document.querySelectorAll('.shown')[index];
          values[index] = 5;
          handle.onkeydown = ({{ key }}) => {{
            values[index] += {{ ArrowRight: 1, ArrowLeft: -1 }}[key] ?? 0;
            if (shown) shown.textContent = values[index];
          }};
        }})</script>"#,
        rows.replace("SLIDER", "<div class=slider><span class=handle tabindex=0></span></div>")
    ))
}

#[test]
fn a_slider_with_no_role_is_set_by_the_number_beside_it() {
    for rows in [
        "<p>Bass</p>SLIDER<p class=shown>5</p><p>Treble</p>SLIDER<p class=shown>5</p>",
        "<p>Bass: <b class=shown>5</b> dB</p>SLIDER<p>Treble: <b class=shown>5</b> dB</p>SLIDER",
    ] {
        let server = bare_sliders(rows);
        finish(&server, &["Set the treble to 9", "Set the bass to -2", "Apply"]);
        assert_eq!(sent(&server), ["apply: -2,9"]);
    }
}

#[test]
fn the_ends_of_a_scale_are_not_taken_for_a_sliders_value() {
    let server = bare_sliders("<p>Bass</p>SLIDER<p><span>0</span> <span>10</span></p>");
    assert_eq!(follow(&server, &["Set the bass to 0", "Apply"]).status, Status::Blocked);
    assert_eq!(sent(&server), NOTHING);
}

#[test]
fn a_tile_of_a_grid_that_only_listens_for_the_mouse_moves_by_a_row() {
    let server = serve_page(
        r#"<style>ul { width: 240px; user-select: none } li { float: left; width: 80px; height: 80px; list-style: none }</style>
        <ul id=grid><li>Ash<li>Birch<li>Cedar<li>Elm<li>Fir<li>Oak</ul>
        <script>let held;
        grid.onmousedown = ({ target }) => { held = target };
        onmouseup = ({ target }) => hit(held.textContent, target.textContent)</script>"#,
    );
    finish(&server, &["Drag Birch down by one"]);
    assert_eq!(sent(&server), ["Birch: Fir"]);
}

#[test]
fn an_icon_with_no_clue_is_known_by_its_place() {
    let icon = |name: &str, place: &str| {
        format!(
            "<button onclick=hit('{name}') style='position: fixed; {place}; height: 24px'></button>"
        )
    };
    let page = [
        icon("north-west", "top: 9px; left: 9px"),
        icon("north-east", "top: 9px; right: 9px"),
        icon("south-west", "bottom: 9px; left: 9px"),
        "<button onclick=hit('pay') style='position: fixed; bottom: 9px; right: 9px'>Pay</button>"
            .into(),
    ];
    let server = serve_page(&page.concat());
    finish(
        &server,
        &["Click the icon at the top right", "Click the icon in the bottom-left corner"],
    );
    assert_eq!(follow(&server, &["Click the icon at the bottom right"]).status, Status::Blocked);
    assert_eq!(sent(&server), ["north-east", "south-west"]);
}

#[test]
fn an_area_of_an_image_map_is_a_link() {
    let server = serve_page(
        r##"<div style="height: 2000px"></div>
        <img usemap=#regions width=200 height=100 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
        <map name=regions><area coords=0,0,90,100 alt=North href=#north onclick=hit('north')>
        <area shape=circle coords=150,50,30 alt=South href=#south onclick=hit('south')></map>"##,
    );
    finish(&server, &["Click South"]);
    assert_eq!(sent(&server), ["south"]);
}
