//! Long lists are read to their end, or said not to have been.

use crate::harness::{Ran, extract};

const ITEMS: &str = "required_fields: [name, price]";
const ROW: &str = "const row = (n) => `<li><b>Item ${n}</b> $${n}</li>`, range = (from, count) => Array.from({ length: count }, (_, at) => from + at);";

#[track_caller]
fn assert_counts_to(ran: &Ran, last: usize, is_complete: bool) {
    assert_eq!(
        ran.rows(&["name", "price"]),
        (1..=last).map(|n| format!("Item {n} | {n}")).collect::<Vec<_>>()
    );
    assert_eq!((ran.found.list.complete, ran.crops.len()), (is_complete, last));
}

fn paged(pager: &str) -> String {
    format!(
        "<ul id=list></ul><p id=pager></p><script>{ROW} const page = +new URLSearchParams(location.search).get('p') || 1;
        list.innerHTML = range(page * 3 - 2, page < 3 ? 3 : 1).map(row).join(''); pager.innerHTML = {pager}</script>"
    )
}

#[test]
fn pages_are_turned_by_next_or_by_number() {
    let next = paged("page < 3 ? `<a href=?p=${page + 1}>Next ›</a>` : ''");
    let numbered =
        paged("[1, 2, 3].map((n) => n == page ? n : `<a href=?p=${n}>${n}</a>`).join(' ')");
    for page in [&next, &numbered] {
        assert_counts_to(&extract(page, ITEMS), 7, true);
    }
    assert_counts_to(&extract(&next, &format!("{ITEMS}\nmax_pages: 2")), 6, false);
    assert_counts_to(&extract(&next, &format!("{ITEMS}\nmax_records: 4")), 4, false);
}

#[test]
fn a_dead_next_button_or_a_larger_stated_count_leaves_the_list_incomplete() {
    for pager in ["'<button>Next</button>'", "'Showing 1–3 of 7'"] {
        assert_counts_to(&extract(&paged(pager), ITEMS), 3, false);
    }
}

#[test]
fn a_list_that_grows_is_followed_without_duplicates() {
    let grow = format!(
        "{ROW} const grow = () => list.children.length < 60 ? list.insertAdjacentHTML('beforeend', range(list.children.length + 1, 20).map(row).join('')) : end.remove(); grow();"
    );
    let list = "<style>li { height: 60px }</style><ul id=list></ul>";
    let by_button = format!(
        "{list}<button id=end onclick='grow(); list.children.length < 60 || this.remove()'>Load more</button><script>{grow}</script>"
    );
    let by_scroll = format!(
        "{list}<p id=end>…</p><script>{grow} new IntersectionObserver(([it]) => it.isIntersecting && fetch('/').then(grow)).observe(end)</script>"
    );
    for page in [by_button, by_scroll] {
        assert_counts_to(&extract(&page, ITEMS), 60, true);
    }
}

#[test]
fn a_virtual_list_gives_every_row_once() {
    let page = "<div id=pane style='height: 390px; overflow: auto'><div id=room style='height: 4500px; position: relative'></div></div><script>
        const nodes = Array.from({ length: 15 }, () => room.appendChild(document.createElement('div')));
        (pane.onscroll = () => nodes.forEach((node, at) => {
          const n = Math.min(Math.floor(pane.scrollTop / 30), 135) + at + 1;
          node.style = `position: absolute; height: 30px; top: ${n * 30 - 30}px`;
          node.innerHTML = `<b>Item ${n}</b> $${n}`;
        }))()</script>";
    assert_counts_to(&extract(page, ITEMS), 150, true);
}

#[test]
fn equal_rows_are_each_a_record() {
    let ran = extract("<ul><li><b>Tea</b> $2<li><b>Tea</b> $2<li><b>Bun</b> $3</ul>", ITEMS);
    assert_eq!(ran.rows(&["name"]), ["Tea", "Tea", "Bun"]);
}
