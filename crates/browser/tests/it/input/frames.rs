//! Input lands in frames of any site, however they are placed.

use surefoot_browser::PageOptions;
use surefoot_domain::action::Refusal;
use surefoot_testkit::Site;

use super::Visit;

/// Loads each frame's `data-path` from the other of the server's two sites.
pub(super) const CROSS_SITE: &str = r#"<script>
    const other = location.hostname === "localhost" ? "127.0.0.1" : "localhost";
    for (const frame of document.querySelectorAll("[data-path]")) frame.src = `//${other}:${location.port}${frame.dataset.path}`;
    </script>"#;

#[tokio::test]
async fn a_cross_site_form_is_filled_and_then_its_parent_is_clicked() {
    let home = r#"<iframe data-path="/card" style="margin-top: 1500px"></iframe>
        <p style="margin-top: 1500px"><button onclick="hit('order')">Place order</button>"#;
    let card = r#"<form onchange="hit(event.target.name, event.target.value)">
        <input name="number" aria-label="Number"><input name="cvc" aria-label="CVC"></form>"#;
    let site = Site::new().page("/", &format!("{home}{CROSS_SITE}")).page("/card", card);
    let mut visit = Visit::site(site, PageOptions::default()).await;
    visit.fill("Number", "4242424242424242").await;
    visit.fill("CVC", "123").await;
    visit.click("Place order").await;
    let mut hits = visit.hits().await;
    hits.sort();
    assert_eq!(hits, ["cvc=123", "number=4242424242424242", "order"]);
}

#[tokio::test]
async fn small_buttons_are_hit_through_nested_transformed_frames_at_any_pixel_ratio() {
    let home = r#"<div style="margin: 1200px 90px; transform: rotate(12deg)">
        <iframe data-path="/middle" width="500" height="300" style="border: 17px solid; padding: 9px; scale: 0.7"></iframe></div>"#;
    let middle = r#"<iframe src="/grid" style="margin: 500px 33px; border: 11px solid; zoom: 1.2"></iframe>"#;
    let grid = r#"<body style="display: grid; grid: auto-flow 20px / repeat(10, 20px)"><script>
        for (let n = 0; n < 200; n++) document.write(`<button onclick="hit(${n})" aria-label="Cell ${n}"></button>`)</script>"#;
    for scale in [1.0, 1.5, 2.0] {
        let site = Site::new()
            .page("/", &format!("{home}{CROSS_SITE}"))
            .page("/middle", middle)
            .page("/grid", grid);
        let mut options = PageOptions::default();
        options.viewport.pixel_ratio = scale;
        let mut visit = Visit::site(site, options).await;
        for cell in ["Cell 187", "Cell 3", "Cell 14"] {
            visit.click(cell).await;
        }
        visit.expect_hits(&["187", "3", "14"]).await;
    }
}

#[tokio::test]
async fn a_layer_of_the_parent_covers_a_button_in_its_frame() {
    let home = r#"<iframe data-path="/inner"></iframe>
        <div onclick="hit('layer')" style="position: fixed; inset: 0">Please wait</div>"#;
    let inner = r#"<button onclick="hit('pay')">Pay</button>"#;
    let site = Site::new().page("/", &format!("{home}{CROSS_SITE}")).page("/inner", inner);
    let visit = Visit::site(site, PageOptions::default()).await;
    let refusal = visit.refusal(visit.clicking("Pay")).await;
    assert_eq!(refusal.to_string(), r#"it is covered by the layer "Please wait""#);
    visit.expect_hits(&[]).await;
}

#[tokio::test]
async fn a_covering_frame_offers_its_controls() {
    let home = r#"<button onclick="hit('save')">Save</button>
        <iframe data-path="/inner" title="Consent" style="position: fixed; inset: 0; width: 100%; height: 100%"></iframe>"#;
    let site = Site::new().page("/", &format!("{home}{CROSS_SITE}"));
    let site = site.page("/inner", "<button>Agree</button>");
    let visit = Visit::site(site, PageOptions::default()).await;
    let covered =
        Refusal::Covered { by: r#"the frame "Consent""#.into(), controls: vec![visit.id("Agree")] };
    assert_eq!(visit.refusal(visit.clicking("Save")).await, covered);
    visit.expect_hits(&[]).await;
}

#[tokio::test]
async fn a_form_in_a_frame_that_may_run_no_script_is_filled_and_sent() {
    let inner = r#"<form method="post" action="/hit/sent"><input name="q" aria-label="Query"><button>Send</button></form>"#;
    let site = Site::new().page("/", r#"<iframe src="/inner" sandbox="allow-forms"></iframe>"#);
    let mut visit = Visit::site(site.page("/inner", inner), PageOptions::default()).await;
    visit.fill("Query", "boats").await;
    visit.click("Send").await;
    visit.expect_hits(&["sent=q=boats"]).await;
}
