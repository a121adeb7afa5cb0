//! Keys reach the control that they are meant for.

use surefoot_domain::action::{Action, Refusal};

use super::Visit;

fn pressing(visit: &Visit, label: Option<&str>, keys: &str) -> Action {
    Action::Press { target: label.map(|label| visit.id(label)), keys: keys.into() }
}

#[tokio::test]
async fn keys_edit_move_the_focus_and_submit() {
    let mut visit = Visit::to(
        r#"<form onsubmit="hit('sent', `${a.value},${b.value}`); return false">
        <input id="a" aria-label="First" value="old"><input id="b" aria-label="Second" value="old"><button>Go</button></form>"#,
    )
    .await;
    visit.act(Action::Focus { target: visit.id("Second") }).await;
    for keys in ["ctrl+a", "x"] {
        visit.act(pressing(&visit, None, keys)).await;
    }
    visit.act(pressing(&visit, Some("Second"), "Shift+Tab")).await;
    visit.act(pressing(&visit, None, "shift+y")).await;
    visit.act(pressing(&visit, Some("Second"), "enter")).await;
    assert_eq!(
        visit.refusal(pressing(&visit, None, "Entre")).await.to_string(),
        "\"Entre\" is not a key; name one such as Enter, Escape, Tab or ArrowDown, \
         or a combination such as Control+A"
    );
    visit.expect_hits(&["sent=Y,x"]).await;
}

#[tokio::test]
async fn enter_is_not_pressed_on_a_button_that_took_the_focus() {
    let visit = Visit::to(
        r#"<input aria-label="Search" onfocus="setTimeout(() => $('buy').focus())">
        <button id="buy" onclick="hit('buy')">Buy</button>"#,
    )
    .await;
    let refusal = visit.refusal(pressing(&visit, Some("Search"), "Enter")).await;
    assert_eq!(refusal, Refusal::FocusLost { to: r#"button "Buy""#.into() });
    visit.expect_hits(&[]).await;
}
