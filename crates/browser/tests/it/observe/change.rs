//! What changed between observations, and targets that are no longer what was seen.

use std::time::Duration;

use surefoot_browser::ActError;
use surefoot_domain::action::{Action, ClickKind, Direction, Refusal};

use super::{lines, show};
use crate::support::{click, control};

/// A thousand rows that share fifteen elements.
pub const VIRTUAL_LIST: &str = r#"<div id="pane" style="height: 300px; overflow: auto" onscroll="draw()">
  <div id="rows" style="height: 30000px; position: relative"></div></div>
  <button onclick="$('pane').scrollTop = 741 * 30; draw()">Jump</button>
  <script>
    $("rows").innerHTML = '<div style="position: absolute; height: 30px"><span></span> <button>Open</button></div>'.repeat(15);
    $("rows").onclick = (event) => hit(event.target.previousElementSibling.textContent.slice(4));
    function draw() {
      const first = Math.floor($("pane").scrollTop / 30);
      [...$("rows").children].forEach((row, n) => {
        row.style.top = `${(first + n) * 30}px`;
        row.firstChild.textContent = `Row ${first + n + 1}`;
      });
    }
    draw();
  </script>"#;

#[tokio::test]
async fn an_effect_lists_the_text_and_controls_that_changed() {
    let (page, _server) = show(
        r#"<p id="cart">Cart: 0</p><input id="c" type="checkbox" aria-label="Gift"><a id="pay" href="/pay" hidden>Pay</a>
        <p><button onclick="$('cart').textContent = 'Cart: 1'; $('pay').hidden = false; $('c').checked = true">Add</button>"#,
    )
    .await;
    let before = page.observe().await.unwrap();
    let acted = click(&page, "Add").await;
    assert_eq!(acted.effect.appeared, ["Cart: 1", "Pay"]);
    assert_eq!(acted.effect.disappeared, ["Cart: 0"]);
    assert_eq!(acted.effect.revealed, [control(&acted.observation, "Pay").id]);
    assert_eq!(acted.effect.changed, [r#"checkbox "Gift" is now checked"#]);
    assert_eq!(control(&before, "Add").id, control(&acted.observation, "Add").id);
    assert!(!page.wait_for_change(Duration::ZERO).await.unwrap());
}

#[tokio::test]
async fn a_recycled_row_is_not_taken_for_the_one_that_was_seen() {
    let (page, server) = show(VIRTUAL_LIST).await;
    let before = page.observe().await.unwrap();
    let open = Action::Click { target: control(&before, "Open").id, kind: ClickKind::Single };
    let after = click(&page, "Jump").await.observation;

    let refused = page.act(&before, &open).await.unwrap_err();
    assert!(matches!(&refused, ActError::Refused(Refusal::Changed { .. })), "{refused}");
    assert!(refused.to_string().contains("Row 742"), "{refused}");
    page.act(&after, &open).await.unwrap();
    assert_eq!(server.hits(), ["742"]);
}

#[tokio::test]
async fn a_row_that_is_recycled_as_the_pointer_arrives_is_not_clicked() {
    let (page, server) = show(
        r#"<ul><li onpointerenter="firstChild.data = 'Beta '">Alpha <button onclick="hit('delete')">Delete</button></ul>"#,
    )
    .await;
    let seen = page.observe().await.unwrap();
    let delete = Action::Click { target: control(&seen, "Delete").id, kind: ClickKind::Single };
    let refused = page.act(&seen, &delete).await.unwrap_err();
    assert!(refused.to_string().contains("Beta"), "{refused}");
    assert!(server.hits().is_empty());
}

#[tokio::test]
async fn an_inner_pane_is_scrolled_until_it_has_loaded_the_row() {
    let (page, server) = show(
        r#"<div style="position: fixed; inset: 0; display: flex">
          <nav style="overflow: auto"><p style="height: 3000px">Folders</p></nav>
          <ul id="mail" aria-label="Mail" style="overflow: auto; flex: 1"
            onscroll="if (scrollTop + clientHeight >= scrollHeight - 5) more()"></ul></div>
        <script>
          let n = 0;
          function more() {
            for (const end = n + 20; n < end; ) $("mail").insertAdjacentHTML("beforeend", `<li style="height: 60px"><button onclick="hit(${++n})">Mail ${n}</button>`);
          }
          more();
        </script>"#,
    )
    .await;
    let mut seen = page.observe().await.unwrap();
    for _ in 0..12 {
        if lines(&seen).contains(&"Mail 55") {
            break;
        }
        let pane = seen.containers.iter().find(|it| it.label == "Mail" && it.scroll.is_some());
        let scroll =
            Action::Scroll { pane: Some(pane.unwrap().handle), direction: Direction::Down };
        seen = page.act(&seen, &scroll).await.unwrap().observation;
    }
    click(&page, "Mail 55").await;
    assert_eq!(server.hits(), ["55"]);
}
