//! Targets that are covered, or scrolled out of reach.

use surefoot_domain::report::Status;
use surefoot_testkit::Server;

use crate::harness::{NOTHING, actions, blocked_by, finish, follow, play, sent, serve_page};

const COVER: &str = "position: fixed; inset: 0; background: #fffe";

#[test]
fn a_late_consent_layer_is_declined_on_purpose() {
    let server = serve_page(&format!(
        r#"<label>Nickname <input></label><button onclick="hit('save')">Save</button>
        <div id=layer hidden style="{COVER}" onclick="hit('layer', event.target.id); hidden = true">
          <p style="margin-top: 200px">We use cookies to improve your experience.</p>
          <button id=accept>Accept all</button><button id=reject>Reject all</button></div>
        <script>setTimeout(() => layer.hidden = false, 500); setTimeout(() => document.body.append('Ready'), 500)</script>"#
    ));
    let report = finish(&server, &["Wait until Ready appears", "Save"]);
    assert_eq!(sent(&server), ["layer: reject", "save"]);
    assert!(actions(&report).any(|action| action.skill == "dismiss"));
}

#[test]
fn a_promotion_in_a_modal_dialog_is_closed() {
    let server = serve_page(
        r#"<button onclick="hit('export')">Export</button>
        <dialog id=promotion><h2>Join our newsletter</h2><button onclick="hit('subscribe')">Subscribe</button>
        <button onclick="promotion.close()">No thanks</button></dialog><script>promotion.showModal()</script>"#,
    );
    finish(&server, &["Click Export"]);
    assert_eq!(sent(&server), ["export"]);
}

#[test]
fn a_cover_that_cannot_be_dismissed_is_named_and_not_clicked() {
    let server = serve_page(&format!(
        r#"<button onclick="hit('save')">Save</button><div style="{COVER}" onclick="hit('cover')">Down for maintenance</div>"#
    ));
    let report = follow(&server, &["Save"]);
    assert!(blocked_by(&report).is_some());
    assert!(report.reason.contains("Down for maintenance"));
    assert_eq!(server.writes(), NOTHING);
}

#[test]
fn a_styled_checkbox_over_a_hidden_input_is_not_covered() {
    let server = serve_page(
        r#"<label style="position: relative; padding-left: 30px">
        <input type=checkbox style="position: absolute; left: 0; opacity: 0" onchange="hit('terms', checked)">
        <span style="position: absolute; left: 0; width: 24px; height: 24px; background: teal"></span>
        I agree to the terms</label>"#,
    );
    finish(&server, &["Agree to the terms"]);
    assert_eq!(sent(&server), ["terms: true"]);
}

#[test]
fn the_right_inner_pane_is_scrolled_until_its_third_batch_loads() {
    let server = serve_page(
        r#"<body style="display: flex; height: 100vh; margin: 0; overflow: hidden">
        <style>ul { flex: 1; margin: 0; overflow: auto } li { height: 60px }</style>
        <ul id=folders aria-label=Folders></ul><ul id=tickets aria-label=Tickets></ul>
        <script>for (let it = 1; it <= 40; it++) folders.innerHTML += `<li>Folder ${it}`;
        let count = 0, isLoading = false;
        function load() {
          for (const end = count + 20; count < end; count++)
            tickets.insertAdjacentHTML('beforeend', `<li>Ticket ${count} <button onclick="hit('${count}')">Resolve</button>`);
          isLoading = false;
        }
        tickets.onscroll = () => {
          if (isLoading || tickets.scrollTop + tickets.clientHeight < tickets.scrollHeight - 5) return;
          isLoading = true;
          setTimeout(load, 150);
        };
        load()</script>"#,
    );
    finish(&server, &["Resolve ticket 53"]);
    assert_eq!(sent(&server), ["53"]);
}

/// A thousand rows that share fifteen nodes.
fn virtual_list() -> Server {
    serve_page(
        r#"<button onclick="hit('refresh')">Refresh</button>
        <div id=pane style="height: 420px; overflow: auto"><ul id=list style="position: relative; height: 30000px; margin: 0"></ul></div>
        <script>list.innerHTML = `<li style="position: absolute; height: 30px"><span></span> <button>Open</button>`.repeat(15);
        (pane.onscroll = () => [...list.children].forEach((row, index) => {
          const number = Math.min(Math.floor(pane.scrollTop / 30), 985) + index + 1;
          row.style.top = `${(number - 1) * 30}px`;
          row.firstChild.textContent = `Row ${number}`;
          row.lastChild.onclick = () => hit(number);
        }))()</script>"#,
    )
}

#[test]
fn a_far_row_of_a_virtual_list_is_opened() {
    let server = virtual_list();
    finish(&server, &["Open row 742"]);
    assert_eq!(sent(&server), ["742"]);
}

#[test]
fn one_screenful_of_a_virtual_list_proves_no_absence() {
    let report = play(&virtual_list(), "steps: [Click Refresh]\noutcomes: [no_text: Row 900]");
    assert_eq!(report.status, Status::Failed);
}
