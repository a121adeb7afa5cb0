//! The containers and lines that give a control its context.

use surefoot_domain::action::{Action, ClickKind};
use surefoot_domain::observation::{ContainerKind, TextKind};

use super::{containers, lines, see, show};
use crate::support::control;

#[tokio::test]
async fn rows_and_cards_are_found_with_or_without_markup_for_them() {
    let seen = see(r#"<table><tr><td>Dock<td><button>Edit</button></table>
        <div><div class="a"><b>Ada</b> <button>Call</button></div><div class="a"><b>Bo</b> <button>Call</button></div></div>
        <div><div class="b"><div><h3>Lamp</h3></div><p>$5</div><div class="b"><div><h3>Desk</h3></div><p>$9</div></div>"#)
    .await;
    assert_eq!(containers(&seen, ContainerKind::Row), [": Dock | Edit", ": Ada Call", ": Bo Call"]);
    assert_eq!(containers(&seen, ContainerKind::Card), ["Lamp: Lamp | $5", "Desk: Desk | $9"]);
    let second_call = &seen.controls[2];
    assert_eq!(lines(&seen)[second_call.line as usize], "Bo Call");
    assert_eq!(
        seen.container(second_call.container.unwrap()).unwrap().first_line,
        second_call.line
    );
}

#[tokio::test]
async fn a_heading_heads_its_box_or_what_follows_up_to_the_next() {
    let seen = see(r#"<div><h2>Billing</h2><p>Visa</p><h3>Address</h3><p>Leeds</p><h2>Shipping</h2><p>Post</p></div>
        <div><div class="panel-header"><h2>Team</h2><button>Add</button></div><p>Ada</p></div>
        <fieldset><legend>Alerts</legend>Daily</fieldset><p>Small print</p>"#)
    .await;
    let expected = [
        "Billing: Billing | Visa | Address | Leeds",
        "Address: Address | Leeds",
        "Shipping: Shipping | Post",
        "Team: Team | Add | Ada",
        "Alerts: Alerts | Daily",
    ];
    assert_eq!(containers(&seen, ContainerKind::Section), expected);
}

#[tokio::test]
async fn lines_have_their_kind() {
    let seen =
        see(r#"<h1>Orders</h1><dl><dt>Total<dd>5 <b>items</b></dl><p role="status">Saved</p>
        <div class="has-error"><p>Name</p><p class="field-error">Too short</p></div>"#)
        .await;
    let kinds: Vec<_> = seen.texts.iter().map(|line| (line.text.as_str(), line.kind)).collect();
    let expected = [
        ("Orders", TextKind::Heading),
        ("Total", TextKind::Term),
        ("5 items", TextKind::Plain),
        ("Saved", TextKind::Status),
        ("Name", TextKind::Plain),
        ("Too short", TextKind::Alert),
    ];
    assert_eq!(kinds, expected);
}

#[tokio::test]
async fn a_modal_layer_makes_the_page_behind_it_inert() {
    for layer in [
        r#"<dialog id="d"><h2>Offer</h2><button>Close</button></dialog><script>$("d").showModal()</script>"#,
        r#"<div style="position: fixed; inset: 0; background: #0008"><div><h2>Offer</h2><button>Close</button></div></div>"#,
        r#"<div style="position: fixed; inset: 0"></div>
           <div style="position: fixed; top: 40%; left: 40%"><h2>Offer</h2><button>Close</button></div>"#,
    ] {
        let seen = see(&format!("<button>Save</button>{layer}")).await;
        assert_eq!(containers(&seen, ContainerKind::Dialog), ["Offer: Offer | Close"], "{layer}");
        assert!(control(&seen, "Save").inert && !control(&seen, "Close").inert, "{layer}");
    }
}

#[tokio::test]
async fn a_banner_or_a_fixed_shell_shuts_nothing_out() {
    let seen = see(r#"<div style="position: fixed; inset: 0; background: white"><button>Save</button>
          <div style="height: 50px; overflow: auto"><p style="height: 250px; margin: 0">Log</p></div></div>
        <div class="cookie-bar" style="position: fixed; bottom: 0">Cookies? <button>No</button></div>"#)
    .await;
    assert_eq!(containers(&seen, ContainerKind::Dialog), [": Cookies? No"]);
    assert!(seen.controls.iter().all(|control| !control.inert));
    let panes: Vec<_> = seen.containers.iter().filter_map(|it| Some(it.scroll?.max)).collect();
    assert_eq!(panes, [200.0]);
}

#[tokio::test]
async fn the_last_of_ten_thousand_rows_is_reached() {
    let (page, server) = show(
        r#"<table id="t" onclick="hit(event.target.closest('tr').cells[0].textContent)"></table><script>
          $("t").innerHTML = Array.from({ length: 10000 }, (_, n) => `<tr><td>${n}<td><button>Edit</button>`).join("");
        </script>"#,
    )
    .await;
    let seen = page.observe().await.unwrap();
    assert_eq!(seen.controls.len(), 10_000);
    let last = &seen.controls[9_999];
    assert_eq!(
        lines(&seen)[seen.container(last.container.unwrap()).unwrap().first_line as usize],
        "9999"
    );
    page.act(&seen, &Action::Click { target: last.id, kind: ClickKind::Single }).await.unwrap();
    assert_eq!(server.hits(), ["9999"]);
}
