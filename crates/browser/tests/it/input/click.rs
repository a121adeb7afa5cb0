//! A click reaches its target once, wherever that is, or is refused.

use surefoot_browser::PageOptions;
use surefoot_domain::action::{Action, ClickKind, Refusal};
use surefoot_testkit::Site;

use super::Visit;

#[tokio::test]
async fn a_link_far_below_is_scrolled_to_even_with_smooth_scrolling() {
    let mut visit = Visit::to(
        r##"<style>html { scroll-behavior: smooth }</style>
        <a href="#" onclick="hit('top')">Details</a><div style="height: 3000px"></div>
        <div style="height: 99px; overflow: auto"><div style="height: 900px"></div>
        <a href="#" onclick="hit('bottom', event.isTrusted)">Details</a></div>"##,
    )
    .await;
    visit.click("Details").await;
    visit.expect_hits(&["bottom=true"]).await;
}

#[tokio::test]
async fn double_and_right_clicks_and_hovers_raise_their_own_events() {
    let mut visit = Visit::to(
        r#"<button ondblclick="hit('double')" oncontextmenu="hit('right'); return false">File</button>
        <button disabled onpointerenter="hit('hover')">Help</button>"#,
    )
    .await;
    for kind in [ClickKind::Double, ClickKind::Right] {
        visit.act(Action::Click { target: visit.id("File"), kind }).await;
    }
    visit.act(Action::Hover { target: visit.id("Help") }).await;
    visit.expect_hits(&["double", "right", "hover"]).await;
}

#[tokio::test]
async fn buttons_in_nested_and_closed_shadow_roots_are_reached() {
    let mut visit = Visit::to(
        r#"<button onclick="hit('light')">Save</button><div id="outer"></div><div id="shut"><b>Send</b></div>
        <div id="declared"><template shadowrootmode="closed">
          <button onclick="hit('declared', $('declared').shadowRoot)">Sign</button></template></div>
        <script>
          const outer = $("outer").attachShadow({ mode: "open" });
          outer.innerHTML = "<p>Save</p>";
          outer.firstChild.attachShadow({ mode: "open" }).innerHTML = `<button onclick="hit('inner')"><slot></slot></button>`;
          $("shut").attachShadow({ mode: "closed" }).innerHTML = `<button onclick="hit('shut')"><slot></slot></button>`;
        </script>"#,
    )
    .await;
    for label in ["Save", "Send", "Sign"] {
        visit.click(label).await;
    }
    visit.expect_hits(&["inner", "shut", "declared"]).await;
}

#[tokio::test]
async fn a_target_that_went_changed_or_cannot_be_used_is_refused() {
    let mut visit = Visit::to(
        r#"<div onclick="hit(event.target.id)"><button id="a">Gone</button><button id="b">Archive</button>
        <button id="c">Hide</button><button id="d" disabled>Off</button><button id="e">Same</button></div>
        <p id="clock">0</p>
        <button onclick="$('a').remove(); $('b').textContent = 'Delete'; $('c').style.visibility = 'hidden'; $('clock').textContent++">Shuffle</button>"#,
    )
    .await;
    let before = visit.seen.clone();
    visit.click("Shuffle").await;
    visit.seen = before;

    assert_eq!(visit.refusal(visit.clicking("Gone")).await, Refusal::Gone);
    assert_eq!(
        visit.refusal(visit.clicking("Archive")).await.to_string(),
        r#"it has changed since it was seen: button "Delete""#
    );
    assert_eq!(visit.refusal(visit.clicking("Hide")).await, Refusal::Hidden);
    assert_eq!(visit.refusal(visit.clicking("Off")).await, Refusal::Disabled);
    visit.click("Same").await;
    visit.expect_hits(&["e"]).await;
}

#[tokio::test]
async fn a_click_is_swallowed_when_another_button_takes_the_place() {
    let mut visit = Visit::to(
        r#"<div id="gap" hidden><button onclick="hit('delete')" onpointerdown="hit('down')">Delete all</button></div>
        <button onpointerenter="$('gap').hidden = false" onclick="hit('save')">Save</button>"#,
    )
    .await;
    visit.click("Save").await;
    visit.expect_hits(&["save"]).await;
}

#[tokio::test]
async fn a_button_that_moves_when_a_field_loses_the_focus_is_still_clicked() {
    let mut visit = Visit::to(
        r#"<input aria-label="Name" onblur="$('hint').remove()"><p id="hint" style="height: 90px">Required</p>
        <div><button onclick="hit('save')">Save</button></div>"#,
    )
    .await;
    visit.fill("Name", "Ada").await;
    visit.click("Save").await;
    visit.expect_hits(&["save"]).await;
}

#[tokio::test]
async fn a_sliding_button_is_clicked_once_it_rests() {
    let mut visit = Visit::to(
        r#"<button id="go" onclick="hit('go', this.getAnimations().length)">Go</button>
        <button onclick="$('go').animate({ translate: '0 600px' }, 2000)">Slide</button>"#,
    )
    .await;
    visit.click("Slide").await;
    visit.click("Go").await;
    visit.expect_hits(&["go=0"]).await;
}

#[tokio::test]
async fn a_click_on_a_row_avoids_the_button_in_its_middle() {
    let mut visit = Visit::to(
        r#"<div role="button" aria-label="Order" onclick="hit(event.target.localName)" style="text-align: center">
        Order 7 <button style="width: 50%">Delete</button></div>"#,
    )
    .await;
    visit.click("Order").await;
    visit.expect_hits(&["div"]).await;
}

#[tokio::test]
async fn a_click_that_opens_a_dialog_or_leaves_the_page_returns() {
    let home = r#"<button onmousedown="confirm('Sure?')">Early</button>
        <button onclick="confirm('Really?') && hit('yes')">Late</button><a href="/next">Next</a>"#;
    let site = Site::new().page("/", home).page("/next", "<title>Next</title>");
    let mut visit = Visit::site(site, PageOptions::default()).await;
    for (label, message) in [("Early", "Sure?"), ("Late", "Really?")] {
        visit.click(label).await;
        assert_eq!(visit.seen.dialog.as_ref().unwrap().message, message);
        visit.act(Action::AnswerDialog { accept: true, text: None }).await;
    }
    visit.click("Next").await;
    assert_eq!(visit.seen.title, "Next");
    visit.expect_hits(&["yes"]).await;
}
