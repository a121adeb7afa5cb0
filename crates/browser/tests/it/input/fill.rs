//! Every kind of field ends up holding the text, or says that it doesn't.

use surefoot_browser::PageOptions;
use surefoot_domain::action::Refusal;
use surefoot_testkit::Site;

use super::{Visit, mismatch};

#[tokio::test]
async fn text_of_any_script_replaces_the_content_and_submits_nothing() {
    let mut visit = Visit::to(
        r#"<form onsubmit="hit('submit'); return false" onchange="hit(event.target.name, event.target.value)">
        <input name="line" aria-label="名前" value="old"><input name="keys" aria-label="이름" onkeydown="0">
        <textarea name="lines" aria-label="ملاحظات">old</textarea>
        <input name="number" type="number" aria-label="Price" value="7"><button>Go</button></form>"#,
    )
    .await;
    visit.fill("名前", "山田 مرحبا 👩‍👩‍👧\n").await;
    visit.fill("이름", "김 É&\"👩‍👩‍👧").await;
    visit.fill("ملاحظات", "one\r\n\ttwo").await;
    visit.fill("Price", "12.50").await;
    for (label, text, reason) in [
        ("名前", "a\nb", "it takes one line, and the text has several"),
        ("Price", "cheap", "it takes a number, as in 1250.5"),
        ("Go", "x", "it takes no text; click it, or choose one of its options"),
    ] {
        assert_eq!(visit.refusal(visit.filling(label, text)).await.to_string(), reason);
    }
    let hits = ["line=山田 مرحبا 👩‍👩‍👧", "keys=김 É&\"👩‍👩‍👧", "lines=one\n\ttwo", "number=12.50"];
    visit.expect_hits(&hits).await;
}

#[tokio::test]
async fn a_controlled_field_hears_of_a_new_value_and_of_being_cleared() {
    // As React does: a value set through the element's own property is not a change.
    let mut visit = Visit::to(
        r#"<input aria-label="Filter" value="red"><input type="date" aria-label="Day"><script>
        const { get, set } = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
        for (const input of document.querySelectorAll("input")) {
          let known = input.value;
          Object.defineProperty(input, "value", { get, set(value) { set.call(this, (known = value)) } });
          input.oninput = () => input.value !== known && hit("state", `[${(known = input.value)}]`);
        }</script>"#,
    )
    .await;
    visit.fill("Filter", "").await;
    visit.fill("Filter", "blue").await;
    visit.fill("Day", "2030-01-31").await;
    visit.expect_hits(&["state=[]", "state=[blue]", "state=[2030-01-31]"]).await;
}

#[tokio::test]
async fn suggestions_that_wait_for_a_key_open_and_stay_open() {
    let mut visit = Visit::to(
        r#"<input id="city" aria-label="City" onblur="$('list').hidden = true"><br><input aria-label="Zip">
        <p id="list" hidden onmousedown="hit('chosen', $('city').value)">Oslo, Norway</p>
        <script>addEventListener("keyup", () => ($("list").hidden = false))</script>"#,
    )
    .await;
    visit.fill("City", "Osl").await;
    visit.click("Oslo, Norway").await;
    visit.expect_hits(&["chosen=Osl"]).await;
}

#[tokio::test]
async fn a_field_under_the_last_fields_suggestions_is_filled_without_a_click() {
    let mut visit = Visit::to(
        r#"<input aria-label="City" oninput="$('list').hidden = false">
        <div id="list" hidden onmousedown="hit('list')" style="position: absolute; width: 300px; height: 99px">Oslo</div>
        <p><input aria-label="Zip" onchange="hit('zip', value)">"#,
    )
    .await;
    visit.fill("City", "Osl").await;
    visit.fill("Zip", "0150").await;
    visit.expect_hits(&["zip=0150"]).await;
}

#[tokio::test]
async fn masks_that_build_their_state_from_keys_get_every_character() {
    let mut visit = Visit::to(
        r#"<input id="phone" aria-label="Phone" value="(99"><input id="plate" aria-label="Plate">
        <button onclick="hit('saved', `${state.phone} ${state.plate}`)">Save</button><script>
        const state = { phone: "99", plate: "" };
        addEventListener("keydown", (event) => {
          const { key, target } = event;
          event.preventDefault();
          state[target.id] = key === "Backspace" ? state[target.id].slice(0, -1) : state[target.id] + key;
          target.value = state[target.id].replace(/^(\d{3})(\d{3})/, "($1) $2-");
        })</script>"#,
    )
    .await;
    visit.fill("Phone", "5551234567").await;
    visit.fill("Plate", "ABC").await;
    visit.click("Save").await;
    visit.expect_hits(&["saved=5551234567 ABC"]).await;
}

#[tokio::test]
async fn lost_characters_are_a_mismatch() {
    let mut visit = Visit::to(
        r#"<input aria-label="Code" maxlength="4">
        <input aria-label="Amount" oninput="value = value.replace(/\D/g, '')">"#,
    )
    .await;
    let cut = visit.act(visit.filling("Code", "Harbour")).await;
    assert_eq!(cut.mismatch, mismatch("Harbour", "Harb"));
    let whole = visit.act(visit.filling("Amount", "12.50")).await;
    assert_eq!(whole.mismatch, mismatch("12.50", "1250"));
}

#[tokio::test]
async fn a_field_that_sends_and_empties_itself_is_not_typed_in_again() {
    let mut visit = Visit::to(
        r#"<input aria-label="Tag" oninput="if (value.endsWith(',')) { hit('tag', value); value = '' }">"#,
    )
    .await;
    assert_eq!(visit.act(visit.filling("Tag", "red,")).await.mismatch, mismatch("red,", ""));
    visit.expect_hits(&["tag=red,"]).await;
}

#[tokio::test]
async fn native_fields_take_iso_text_in_any_locale() {
    let page = r#"<form onchange="hit(event.target.type, event.target.value)"><script>
        for (const type of ["date", "time", "month", "week", "datetime-local", "color", "range"])
          document.write(`<input type="${type}" aria-label="${type}">`)</script></form>"#;
    let values = [
        "date=2030-01-02",
        "time=14:30",
        "month=2030-11",
        "week=2030-W05",
        "datetime-local=2030-01-02T09:05",
        "color=#336699",
        "range=70",
    ];
    for locale in ["en-US", "de-DE"] {
        let options = PageOptions { locale: Some(locale.into()), ..PageOptions::default() };
        let mut visit = Visit::site(Site::new().page("/", page), options).await;
        for (label, text) in values.iter().filter_map(|value| value.split_once('=')) {
            visit.fill(label, text).await;
        }
        let refusal = visit.refusal(visit.filling("date", "2/1/2030")).await;
        assert_eq!(refusal.to_string(), "it takes a date, as in 2030-01-31");
        let refusal = visit.refusal(visit.filling("range", "101")).await;
        assert_eq!(refusal.to_string(), "it takes a number from 0 to 100, in steps of 1");
        visit.expect_hits(&values).await;
    }
}

#[tokio::test]
async fn an_aria_slider_is_moved_by_its_keys() {
    let mut visit = Visit::to(
        r#"<div role="slider" aria-label="Volume" tabindex="0" aria-valuenow="10" aria-valuemin="0" aria-valuemax="100"
          style="height: 20px" onblur="hit('volume', ariaValueNow)"
          onkeydown="ariaValueNow -= { ArrowLeft: 2, ArrowRight: -2, PageUp: -20 }[event.key] ?? 0"></div><button>Done</button>"#,
    )
    .await;
    assert_eq!(visit.act(visit.filling("Volume", "13")).await.mismatch, mismatch("13", "14"));
    visit.fill("Volume", "66").await;
    visit.click("Done").await;
    visit.expect_hits(&["volume=66"]).await;
}

#[tokio::test]
async fn editors_get_the_text_exactly_once() {
    let mut visit = Visit::to(
        r#"<div id="own" contenteditable aria-label="Own">Old text</div>
        <div id="plain" contenteditable aria-label="Plain"><p>Old <a href="/away">link</a></p></div>
        <iframe id="frame" srcdoc="<body aria-label=Design>Old<script>document.designMode = 'on'</script>"></iframe>
        <button onclick="hit('saved', [model, $('plain').innerText, $('frame').contentDocument.body.innerText].join('|').replace(/\n+/g, '/'))">Save</button>
        <script>
        let model = "Old text";
        $("own").onbeforeinput = (event) => {
          event.preventDefault();
          const [{ startOffset, endOffset }] = event.getTargetRanges();
          const end = getSelection().toString() === model ? model.length : endOffset;
          model = model.slice(0, startOffset) + (event.data ?? "") + model.slice(end);
          requestAnimationFrame(() => { $("own").textContent = model; getSelection().collapse($("own").firstChild ?? $("own"), model.length) });
        }</script>"#,
    )
    .await;
    visit.fill("Own", "Hello there").await;
    visit.fill("Plain", "One\nTwo").await;
    visit.fill("Design", "New").await;
    visit.click("Save").await;
    visit.expect_hits(&["saved=Hello there|One/Two|New"]).await;
}

#[tokio::test]
async fn protected_fields_are_refused_untouched() {
    let mut visit = Visit::to(
        r#"<input id="a" aria-label="Id" value="7" readonly onfocus="hit('focus')">
        <fieldset disabled><input id="b" aria-label="Plan" value="Pro"></fieldset>
        <button onclick="hit('saved', $('a').value + $('b').value)">Save</button>"#,
    )
    .await;
    assert_eq!(visit.refusal(visit.filling("Id", "8")).await, Refusal::ReadOnly);
    assert_eq!(visit.refusal(visit.filling("Plan", "")).await, Refusal::Disabled);
    visit.click("Save").await;
    visit.expect_hits(&["saved=7Pro"]).await;
}

#[tokio::test]
async fn text_never_follows_a_focus_that_moves_to_another_field() {
    for trigger in
        ["onfocus=\"setTimeout(() => $('name').focus())\"", "onkeydown=\"$('name').focus()\""]
    {
        let visit = Visit::to(&format!(
            r#"<input id="name" aria-label="Name" oninput="hit('name', value)">
            <input aria-label="Address" {trigger}>"#
        ))
        .await;
        let refusal = visit.refusal(visit.filling("Address", "1 Quay Street")).await;
        assert_eq!(refusal, Refusal::FocusLost { to: r#"textbox "Name""#.into() });
        visit.expect_hits(&[]).await;
    }
}

#[tokio::test]
async fn a_field_that_is_drawn_anew_on_each_key_gets_them_all() {
    let mut visit = Visit::to(
        r#"<form id="form"><input name="card" aria-label="Card"></form><script>
        $("form").oninput = ({ target }) => {
          const copy = target.cloneNode();
          target.replaceWith(copy);
          copy.focus();
          copy.setSelectionRange(99, 99);
          if (copy.value.length === 8) hit("card", copy.value);
        }</script>"#,
    )
    .await;
    visit.fill("Card", "12345678").await;
    visit.expect_hits(&["card=12345678"]).await;
}
