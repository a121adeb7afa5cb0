//! Frames and shadow roots are seen in place.

use std::collections::HashSet;

use surefoot_domain::observation::ContainerKind;
use surefoot_testkit::Site;

use super::{containers, lines, listing, show};
use crate::support::{click, control, open};

#[tokio::test]
async fn frames_of_any_site_are_spliced_into_reading_order() {
    let site = Site::new()
        .page(
            "/",
            r#"<section aria-label="Pay"><button>Back</button><iframe id="f" role="presentation"></iframe></section>
            <iframe hidden srcdoc="<button>Unseen</button>"></iframe><form><button>Order</button></form>
            <script>$("f").src = `http://localhost:${location.port}/card`</script>"#,
        )
        .page("/card", r#"<form><label>Card <input></label></form><iframe srcdoc="<a href=/terms>Terms</a>"></iframe>"#);
    let (page, _server) = open(site).await;
    let seen = page.observe().await.unwrap();

    let expected =
        [r#"button "Back""#, r#"textbox "Card""#, r#"link "Terms""#, r#"button "Order""#];
    assert_eq!(listing(&seen), expected);
    assert_eq!(containers(&seen, ContainerKind::Section), ["Pay: Back | Card | Terms"]);
    assert_eq!(containers(&seen, ContainerKind::Form), [": Card", ": Order"]);
    for control in &seen.controls {
        assert_eq!(lines(&seen)[control.line as usize], control.name);
    }
    let around = seen.ancestry(control(&seen, "Terms").container).map(|(_, it)| it.kind);
    assert!(around.eq([ContainerKind::Frame, ContainerKind::Frame, ContainerKind::Section]));
    for label in ["Card", "Order"] {
        assert_eq!(control(&seen, label).form, control(&seen, label).container);
    }
    assert_eq!(seen.controls.iter().map(|control| control.id).collect::<HashSet<_>>().len(), 4);
}

#[tokio::test]
async fn closed_roots_are_seen_without_a_listener_and_stay_closed() {
    let (page, server) = show(
        r#"<div id="a"><b>Slotted</b></div><x-late id="b"></x-late>
        <div><template shadowrootmode="closed"><p>Declared</p>
          <span><template shadowrootmode="closed"><a href="/deep">Deep</a></template></span></template></div>
        <button onclick="$('b').attachShadow({ mode: 'closed' }).innerHTML = '<p>Late</p>'; hit(String($('a').shadowRoot))">Add</button>
        <script>$("a").attachShadow({ mode: "closed" }).innerHTML = "<label><slot></slot><input></label>"</script>"#,
    )
    .await;
    let seen = click(&page, "Add").await.observation;
    assert_eq!(listing(&seen), [r#"textbox "Slotted""#, r#"link "Deep""#, r#"button "Add""#]);
    assert_eq!(lines(&seen), ["Slotted", "Late", "Declared", "Deep", "Add"]);
    assert_eq!(server.hits(), ["null"]);
}

#[tokio::test]
async fn collecting_garbage_mixes_nothing_of_the_pages_world_with_ours() {
    let (page, server) = show(
        r#"<button onclick="renew()">Renew</button><main></main><script>
        const hosts = [];
        function renew() {
          const main = document.querySelector("main");
          for (const host of hosts) host.hidden = true;
          hit(hosts.every((host) => host.shadowRoot instanceof ShadowRoot));
          const host = document.body.appendChild(document.createElement("div"));
          host.attachShadow({ mode: "open" }).innerHTML = "<p>Inside</p>";
          hosts.push(host);
          main.innerHTML = "<input aria-label=Title>".repeat(50);
          for (const field of main.children) field.addEventListener("keyup", () => {});
          for (let round = 0; round < 2e6; round++) window.garbage = [round, {}];
        }</script>"#,
    )
    .await;
    for _ in 0..4 {
        let seen = click(&page, "Renew").await.observation;
        let types: Vec<_> = seen.controls.iter().map(|it| it.input_type.as_deref()).collect();
        assert_eq!(types[1..], [Some("text"); 50]);
    }
    assert_eq!(server.hits(), ["true"; 4]);
}
