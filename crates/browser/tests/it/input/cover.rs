//! What lies over a control is named and never clicked; what merely dresses it up is no cover.

use surefoot_domain::action::{Action, Refusal};

use super::Visit;

#[tokio::test]
async fn a_layer_that_came_after_the_observation_is_named_with_its_controls() {
    let mut visit = Visit::to(
        r#"<button onclick="hit('save')">Save</button><input aria-label="Name" oninput="hit('name')">
        <button onclick="$('consent').hidden = false">Later</button>
        <div id="consent" hidden onclick="hit('layer'); this.remove()" style="position: fixed; inset: 0">
          <h2>We use cookies</h2><button>Accept</button></div>"#,
    )
    .await;
    let before = visit.seen.clone();
    visit.click("Later").await;
    let accept = visit.id("Accept");
    let after = std::mem::replace(&mut visit.seen, before);

    let covered =
        |controls| Refusal::Covered { by: r#"the layer "We use cookies""#.into(), controls };
    assert_eq!(visit.refusal(visit.clicking("Save")).await, covered(vec![]));
    visit.seen = after;
    assert_eq!(visit.refusal(visit.filling("Name", "Ada")).await, covered(vec![accept]));
    visit.click("Accept").await;
    visit.click("Save").await;
    visit.expect_hits(&["layer", "save"]).await;
}

#[tokio::test]
async fn a_bare_backdrop_is_named_by_its_dialog() {
    let pages = [
        r#"<div style="position: fixed; inset: 0"></div>
        <div role="dialog" aria-label="Offer" style="position: fixed; top: 50%"><button>Close</button></div>"#,
        r#"<dialog id="offer"><h2>Offer</h2><button>Close</button></dialog><script>$("offer").showModal()</script>"#,
    ];
    for layer in pages {
        let visit =
            Visit::to(&format!(r#"<button onclick="hit('save')">Save</button>{layer}"#)).await;
        let controls = vec![visit.id("Close")];
        let covered = Refusal::Covered { by: r#"the dialog "Offer""#.into(), controls };
        assert_eq!(visit.refusal(visit.clicking("Save")).await, covered);
        visit.expect_hits(&[]).await;
    }
}

#[tokio::test]
async fn a_button_is_scrolled_out_from_under_a_tall_sticky_header() {
    let mut visit = Visit::to(
        r#"<header onclick="hit('header')" style="position: sticky; top: 0; height: 70vh">Shop</header>
        <p style="margin: 2000px 0"><button onclick="hit('buy')">Buy</button></p>"#,
    )
    .await;
    visit.click("Buy").await;
    visit.expect_hits(&["buy"]).await;
}

#[tokio::test]
async fn the_free_part_of_a_covered_or_wrapped_control_is_clicked() {
    let mut visit = Visit::to(
        r##"<button onclick="hit('wide')" style="width: 400px">Wide</button>
        <div onclick="hit('badge')" style="position: fixed; top: 0; left: 0; width: 300px; height: 40px"></div>
        <p style="width: 20ch; margin-top: 60px; font-family: monospace">aaaaaaaaaaaaaaa <a href="#" onclick="hit('link')">two rows</a></p>"##,
    )
    .await;
    visit.click("Wide").await;
    visit.click("two rows").await;
    visit.expect_hits(&["wide", "link"]).await;
}

#[tokio::test]
async fn styled_checkboxes_over_hidden_inputs_are_no_cover() {
    let mut visit = Visit::to(
        r#"<style>i { display: inline-block; width: 20px; height: 20px; position: relative; background: teal }
          input { position: absolute; margin: 0 }</style>
        <form onchange="hit(event.target.id)">
        <p><label><input type="checkbox" id="under" style="opacity: 0"><i></i> Under</label></p>
        <p><input type="checkbox" id="none" style="display: none"><label for="none">None</label></p>
        <p><input type="checkbox" id="away" style="left: -9999px"><label for="away">Away</label></p>
        <p><input type="checkbox" id="twin" aria-label="Twin"><i onclick="$('twin').click()"></i></p>
        <p><label><input type="checkbox" id="terms" style="width: 1px; height: 1px; clip: rect(0 0 0 0)">I take
          <a href="/terms">the long terms of service</a></label></p></form>"#,
    )
    .await;
    for label in ["Under", "None", "Away", "Twin", "I take the long terms of service"] {
        let effect = visit.act(Action::SetChecked { target: visit.id(label), checked: true }).await;
        assert_eq!(effect.mismatch, None, "{label}");
    }
    visit.expect_hits(&["under", "none", "away", "twin", "terms"]).await;
}
