//! Lists and toggles are set once, and read back after the page has had its say.

use surefoot_domain::action::{Action, Refusal};

use super::{Visit, mismatch};

fn selecting(visit: &Visit, label: &str, options: &[usize]) -> Action {
    Action::Select { target: visit.id(label), options: options.into() }
}

fn setting(visit: &Visit, label: &str, checked: bool) -> Action {
    Action::SetChecked { target: visit.id(label), checked }
}

#[tokio::test]
async fn options_of_single_and_multiple_lists_are_chosen() {
    let mut visit = Visit::to(
        r#"<form oninput="event.target.heard = true"
          onchange="hit(event.target.heard, [...event.target.selectedOptions].map((it) => it.value))">
        <select aria-label="Size"><option>S<option>M<option disabled>L</select>
        <select aria-label="Extras" multiple><option selected>Ice<option>Lime<option>Mint</select></form>"#,
    )
    .await;
    for (label, options) in [("Size", &[1][..]), ("Size", &[1]), ("Extras", &[1, 2])] {
        assert_eq!(visit.act(selecting(&visit, label, options)).await.mismatch, None);
    }
    for (options, reason) in
        [(&[2][..], r#"its option "L" is disabled"#), (&[0, 1], "it takes exactly one option")]
    {
        assert_eq!(visit.refusal(selecting(&visit, "Size", options)).await.to_string(), reason);
    }
    visit.expect_hits(&["true=M", "true=Lime,Mint"]).await;
}

#[tokio::test]
async fn an_index_into_a_list_that_has_changed_is_refused() {
    let mut visit = Visit::to(
        r#"<select id="city" aria-label="City" onchange="hit('city')"><option>Any<option>Oslo</select>
        <button onclick="$('city').options[1] = new Option('Rome')">Italy</button>"#,
    )
    .await;
    let before = visit.seen.clone();
    visit.click("Italy").await;
    visit.seen = before;
    let refusal = visit.refusal(selecting(&visit, "City", &[1])).await;
    assert!(matches!(refusal, Refusal::Changed { .. }), "{refusal}");
    visit.expect_hits(&[]).await;
}

#[tokio::test]
async fn a_toggle_is_clicked_only_when_it_differs() {
    let mut visit = Visit::to(
        r#"<label><input type="checkbox" checked onclick="hit('news', checked)">News</label>
        <label><input type="radio" checked>Post</label>
        <button role="switch" aria-checked="false" onclick="hit('dark').then(() => (ariaChecked = true))">Dark</button>"#,
    )
    .await;
    for (label, checked) in [("News", true), ("News", false), ("Dark", true), ("Dark", true)] {
        assert_eq!(visit.act(setting(&visit, label, checked)).await.mismatch, None);
    }
    assert_eq!(
        visit.refusal(setting(&visit, "Post", false)).await.to_string(),
        "a radio button can't be unchecked; choose another one"
    );
    visit.expect_hits(&["news=false", "dark"]).await;
}

#[tokio::test]
async fn a_choice_that_the_page_takes_back_is_a_mismatch() {
    let mut visit = Visit::to(
        r#"<label><input type="checkbox" onclick="hit('admin').then(() => (checked = false))">Admin</label>
        <select aria-label="Plan" onchange="hit('plan').then(() => (selectedIndex = 0))"><option>Free<option>Pro</select>"#,
    )
    .await;
    let toggled = visit.act(setting(&visit, "Admin", true)).await;
    assert_eq!(toggled.mismatch, mismatch("checked", "unchecked"));
    assert_eq!(visit.act(selecting(&visit, "Plan", &[1])).await.mismatch, mismatch("Pro", "Free"));
    visit.expect_hits(&["admin", "plan"]).await;
}
