//! Which elements are controls, what they are called, and what state they are in.

use surefoot_domain::observation::{FieldValue, Range};

use super::{lines, listing, see, show};
use crate::support::{click, control};

#[tokio::test]
async fn names_follow_chromiums_rules() {
    let seen = see(r#"<style>.next::after { content: " page" }</style>
        <label for="a">Email <b hidden>never</b></label><input id="a" placeholder="you@example.test">
        <label>Copies <input type="number" value="2"></label>
        <span id="verb" hidden>Delete</span><button id="b" aria-labelledby="verb b">draft</button>
        <a href="/home"><img alt="Home" src="data:,"><span aria-hidden="true">★</span></a>
        <button class="next" style="text-transform: capitalize">next</button>
        <input type="submit"><input placeholder="Find"><button title="Close"></button>"#)
    .await;
    let expected = [
        r#"textbox "Email""#,
        r#"spinbutton "Copies""#,
        r#"button "Delete draft""#,
        r#"link "Home""#,
        r#"button "Next page""#,
        r#"button "Submit""#,
        r#"textbox "Find""#,
        r#"button "Close""#,
    ];
    assert_eq!(listing(&seen), expected);
    assert_eq!(control(&seen, "Email").description, "you@example.test");
}

#[tokio::test]
async fn a_field_without_a_name_takes_the_text_beside_it() {
    let seen = see(r#"<p>City <input> Zip <input></p>
        <div>Street</div><div><input placeholder="12 Main Road"></div>
        <p><input type="checkbox"> Gift wrap</p>
        <table><tr><th>Item<th>Quantity<tr><td>Lamp<td><input></table>
        <label for="s">Author</label><select id="s" hidden></select><div><span role="combobox">Ada</span></div>"#)
    .await;
    let captions: Vec<_> = seen.controls.iter().map(|control| control.caption.as_str()).collect();
    assert_eq!(captions, ["City", "Zip", "Street", "Gift wrap", "Quantity", "Author"]);
}

#[tokio::test]
async fn an_icon_is_known_by_its_class_picture_or_link() {
    let seen = see(r##"<button class="btn-trash"><svg width="9" height="9"></svg></button>
        <button><svg width="9" height="9"><use href="#pencil"/></svg></button>
        <a href="/account/settings?tab=1"><i class="fa fa-cog"></i>&nbsp;</a>
        <button><img src="/img/starFilled.png" width="9" height="9"></button>"##)
    .await;
    let hints: Vec<_> = seen.controls.iter().map(|control| control.hints.as_str()).collect();
    assert_eq!(hints, ["btn trash", "pencil", "fa cog settings", "star filled"]);
}

#[tokio::test]
async fn an_element_that_only_listens_is_a_control_but_one_that_delegates_is_not() {
    let (page, server) = show(
        r#"<div id="app"><div id="tile">Plain tile</div><p>Some prose.</p>
        <div style="cursor: pointer"><b>Pointed</b> at</div><button>Save</button></div>
        <script>
          $("tile").addEventListener("click", () => hit("tile"));
          $("app").addEventListener("click", () => {});
        </script>"#,
    )
    .await;
    let seen = click(&page, "Plain tile").await.observation;
    let expected = [r#"clickable "Plain tile""#, r#"clickable "Pointed at""#, r#"button "Save""#];
    assert_eq!(listing(&seen), expected);
    assert_eq!(server.hits(), ["tile"]);
}

#[tokio::test]
async fn a_hidden_input_counts_only_when_something_is_drawn_for_it() {
    let seen = see(r#"<label><input type="checkbox" checked style="display: none">Undrawn</label>
        <label><input type="radio" style="position: absolute; clip: rect(0 0 0 0)">Clipped</label>
        <input type="checkbox" aria-label="Alone" hidden>
        <div hidden><label><input type="checkbox">Put away</label></div>
        <input aria-label="Trap" style="position: absolute; left: -9999px">
        <div style="height: 0; overflow: hidden"><button>Collapsed</button></div>
        <div style="opacity: 0; pointer-events: none"><button>Faded out</button></div>"#)
    .await;
    assert_eq!(listing(&seen), [r#"checkbox "Undrawn""#, r#"radio "Clipped""#]);
    assert_eq!(seen.controls[0].checked, Some(true));
}

#[tokio::test]
async fn state_and_form_ownership_are_reported() {
    let seen = see(r#"<form id="f" method="post"><input name="method" aria-label="Mail" type="email" value="x" required autofocus>
        <select aria-label="Size" multiple><option selected>S<option value="m" selected>M<option disabled>L</select>
        <input aria-label="Level" type="range" max="5"><fieldset disabled><button type="button">Off</button></fieldset></form>
        <button form="f">Send</button><button aria-expanded="false" aria-haspopup="menu">More</button>
        <div contenteditable aria-label="Notes"><p>Draft</p></div>"#)
    .await;
    let (mail, size, send) =
        (control(&seen, "Mail"), control(&seen, "Size"), control(&seen, "Send"));
    assert!(mail.required && mail.invalid.is_some() && !mail.submits);
    assert_eq!(size.value, Some(FieldValue::Text("S, M".into())));
    assert!(size.multiple && size.options[1].value == "m" && size.options[2].disabled);
    assert_eq!(control(&seen, "Level").range, Some(Range { min: 0.0, max: 5.0 }));
    assert!(control(&seen, "Off").disabled);
    assert!(send.submits && send.form == mail.form && send.container.is_none());
    assert!(seen.container(send.form.unwrap()).unwrap().posts);
    let more = control(&seen, "More");
    assert!(more.has_popup && more.expanded == Some(false) && !more.submits);
    assert_eq!(control(&seen, "Notes").value, Some(FieldValue::Text("Draft".into())));
    assert_eq!(lines(&seen), ["Off", "Send More"]);
}

#[tokio::test]
async fn any_script_and_half_an_emoji_arrive_as_text() {
    let seen = see(r#"<button>保存</button><button>حفظ</button><button id="b"></button>
        <script>document.title = $("b").textContent = "Half \ud83d"</script>"#)
    .await;
    assert_eq!(seen.title, "Half \u{fffd}");
    let names: Vec<_> = seen.controls.iter().map(|control| control.name.as_str()).collect();
    assert_eq!(names, ["保存", "حفظ", "Half \u{fffd}"]);
}

#[tokio::test]
async fn concealed_controls_come_with_what_reveals_them() {
    let (page, _server) = show(
        r#"<button aria-controls="panel">Billing</button><a href="/help">Help</a>
        <div><button>Account</button><ul hidden><li><a href="/out">Sign out</a></ul></div>
        <details><summary>Advanced</summary><label>Port <input></label></details>
        <div><span>Products</span><div hidden><a href="/lamps">Lamps</a></div></div>
        <div id="panel" hidden><button>Pay</button></div>"#,
    )
    .await;
    let seen = page.observe().await.unwrap();
    let concealed = page.concealed(&seen).await.unwrap();
    let found: Vec<_> = concealed.iter().map(|it| (it.control.label(), it.openers[0])).collect();
    let id = |label| control(&seen, label).id;
    let products = seen.texts.iter().find(|line| line.text == "Products").unwrap().handle;
    let expected = [
        ("Sign out", id("Account")),
        ("Port", id("Advanced")),
        ("Lamps", products),
        ("Pay", id("Billing")),
    ];
    assert_eq!(found, expected);
}
