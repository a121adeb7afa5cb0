//! Sorting, selecting and acting in tables as UI kits draw them.

use crate::harness::{NOTHING, POST, blocked_by, finish, follow, sent, serve_page};

/// Its head is a table of its own, its rows listen for clicks, and nothing declares its order.
fn stock() -> String {
    let row = |(name, kind, count): (&str, &str, u32)| {
        format!(
            "<tr onclick=''><td><input type=checkbox aria-label='Select row' onchange=\"post('select', '{name}')\">
            <td>{name}<td>{kind}<td>{count}
            <td><input type=checkbox role=switch onchange=\"post('active', '{name}')\">
            <td><a onclick=\"post('retire', '{name}')\">Retire</a>"
        )
    };
    let rows =
        [("Safety gloves", "Wear", 80), ("Safety goggles", "Wear", 9), ("Tape", "Packaging", 260)];
    format!(
        "{POST}<script>let way = -1; function sort() {{
            way = -way;
            rows.append(...[...rows.rows].sort((a, b) => way * (a.cells[3].innerText - b.cells[3].innerText)));
            }}</script><button onclick=\"post('top', rows.rows[0].cells[1].innerText)\">Send</button>
        <div><div><table><thead><tr><th><th>Product<th>Kind<th onclick='sort()'>Count<th>Active<th></thead></table></div>
        <div><table><tbody id=rows>{}</table></div></div>",
        rows.map(row).concat()
    )
}

fn writes(step: &str) -> Vec<String> {
    let server = serve_page(&stock());
    finish(&server, &[step]);
    sent(&server)
}

#[test]
fn a_heading_is_pressed_until_its_column_runs_the_way_that_was_asked() {
    assert_eq!(writes("Sort by count, lowest first, then click Send"), ["top: Safety goggles"]);
    assert_eq!(writes("Sort the table by Count, descending, then click Send"), ["top: Tape"]);
}

#[test]
fn a_row_is_selected_by_its_box_and_switched_by_its_switch() {
    let both = ["select: Safety gloves", "select: Safety goggles"];
    assert_eq!(writes("Select Safety gloves and Safety goggles"), both);
    assert_eq!(writes("Tick both Wear products"), both);
    assert_eq!(writes("Select every row except Tape"), both);
    assert_eq!(writes("Turn on Active for Tape"), ["active: Tape"]);
    assert_eq!(writes("Switch Tape on"), ["active: Tape"]);
}

#[test]
fn a_row_that_listens_is_not_taken_for_the_link_in_it() {
    assert_eq!(writes("Retire Safety goggles"), ["retire: Safety goggles"]);
}

#[test]
fn a_row_is_no_filter_and_a_wrong_count_selects_nothing() {
    let server = serve_page(&stock());
    for step in ["Filter by the Packaging kind", "Tick all three Wear products"] {
        assert!(blocked_by(&follow(&server, &[step])).is_some(), "{step}");
        assert_eq!(sent(&server), NOTHING, "{step}");
    }
}

#[test]
fn a_search_does_not_hide_the_rows_that_show_a_record_to_be_the_wrong_one() {
    let search = "<input type=search aria-label=Search
        oninput='for (const row of rows.rows) row.hidden = !row.innerText.includes(value)'>";
    let server = serve_page(&format!("{search}{}", stock()));
    assert!(blocked_by(&follow(&server, &["Tick the wear Tape"])).is_some());
    assert_eq!(sent(&server), NOTHING);
}

#[test]
fn a_cell_is_found_by_its_column_and_its_row() {
    let page = "<table><tr><th>Unit<th>Rent<tr><td>Elm 1<td>900<tr><td>Elm 2<td>1200</table>
        <script>document.ondblclick = (event) => post('cell', event.target.innerText)</script>";
    let server = serve_page(&format!("{POST}{page}"));
    finish(&server, &["Double-click the rent of Elm 2"]);
    assert_eq!(sent(&server), ["cell: 1200"]);
}

#[test]
fn the_name_of_a_view_is_no_order_to_the_button_that_sounds_like_it() {
    let page = "<label><input type=radio name=v checked> Pending</label>
        <label><input type=radio name=v onchange=\"post('view', 'approved')\"> Approved</label>
        <table><tr><td>Dock<td><button onclick=\"post('approve', 'Dock')\">Approve</button></table>";
    let server = serve_page(&format!("{POST}{page}"));
    finish(&server, &["Switch to the Approved view"]);
    assert_eq!(sent(&server), ["view: approved"]);
}
