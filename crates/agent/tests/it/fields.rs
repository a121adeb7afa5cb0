//! Fields that take more than setting a value.

use std::time::SystemTime;

use surefoot_domain::report::{FaultKind, Status};
use surefoot_sample::PASSWORD;
use surefoot_testkit::Server;

use crate::harness::{NOTHING, TOTP_SEED, blocked_by, finish, follow, play, sent, serve_page};

#[test]
fn a_late_suggestion_is_picked_among_others_with_its_prefix() {
    let server = serve_page(
        r#"<form onsubmit="hit('book', id_.value); return false">
          <label>Destination <input id=city role=combobox aria-controls=list aria-expanded=false autocomplete=off></label>
          <input type=hidden id=id_><button>Book</button></form>
        <script>let timer;
        city.oninput = () => { clearTimeout(timer); timer = setTimeout(suggest, 600) };
        function suggest() {
          $('list')?.remove();
          document.body.insertAdjacentHTML('beforeend', '<ul id=list role=listbox></ul>');
          city.ariaExpanded = true;
          ['Newport Beach', 'Newport', 'Newquay'].forEach((name, id) => {
            if (!name.startsWith(city.value)) return;
            const option = Object.assign(document.createElement('li'), { role: 'option', textContent: name });
            option.onclick = () => { city.value = name; id_.value = id; city.ariaExpanded = false; list.remove() };
            list.append(option);
          });
        }</script>"#,
    );
    finish(&server, &["Choose Newport as the destination", "Book it"]);
    assert_eq!(sent(&server), ["book: 1"]);
}

#[test]
fn a_drop_down_made_of_divs_is_opened_and_chosen_from() {
    let server = serve_page(
        r#"<span id=label>Priority</span>
        <div id=box role=combobox tabindex=0 aria-labelledby=label aria-expanded=false
          onclick="list.hidden = false; ariaExpanded = true">Normal</div>
        <div id=list role=listbox hidden onclick="box.textContent = event.target.textContent; hidden = true; box.ariaExpanded = false">
          <div role=option>Normal</div><div role=option>Very high</div><div role=option>High</div></div>
        <button onclick="hit('save', box.textContent)">Save</button>"#,
    );
    finish(&server, &["Set the priority to High and save"]);
    assert_eq!(sent(&server), ["save: High"]);
}

#[test]
fn clearing_a_controlled_field_reaches_its_state() {
    // Like React, it ignores an input event for a value that a script has set.
    let server = serve_page(
        r#"<input id=filter aria-label="Filter fruit" value=pe><ul id=list></ul><script>
        const native = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value');
        let tracked = filter.value;
        Object.defineProperty(filter, 'value', { get: native.get, set(it) { native.set.call(this, tracked = it) } });
        const draw = () => list.innerHTML = ['apple', 'pear', 'plum'].filter((it) => it.includes(tracked)).map((it) => `<li>${it}`).join('');
        filter.oninput = () => { if (filter.value !== tracked) { tracked = filter.value; draw() } };
        draw()</script>"#,
    );
    let yaml = "steps: [Clear the filter]\noutcomes: [{ count: { css: li }, equals: 3 }]";
    assert_eq!(play(&server, yaml).status, Status::Passed);
}

#[test]
fn native_dates_and_times_arrive_as_iso_in_any_locale() {
    for locale in ["en-US", "de-DE"] {
        let server = serve_page(
            r#"<form onsubmit="hit('save', [day.value, time.value, month.value]); return false">
            <label>Start date <input id=day type=date></label><label>Start time <input id=time type=time></label>
            <label>Billing month <input id=month type=month></label><button>Save</button></form>"#,
        );
        let yaml = format!(
            "
            locale: {locale}
            steps:
              - Set the start date to 4 March 2027
              - Set the start time to 2:30 pm
              - Choose November 2027 as the billing month and save
            outcomes: [url: /]"
        );
        assert_eq!(play(&server, &yaml).status, Status::Passed);
        assert_eq!(sent(&server), ["save: 2027-03-04,14:30,2027-11"]);
    }
}

#[test]
fn a_read_only_date_is_picked_from_its_calendar() {
    let server = serve_page(
        r#"<label>Delivery date <input id=date readonly onclick="calendar.hidden = false"></label>
        <div id=calendar hidden><button aria-label="Previous month" onclick=turn(-1)>‹</button>
          <b id=heading></b><button aria-label="Next month" onclick=turn(1)>›</button><div id=days></div></div>
        <button onclick="hit('save', date.value)">Save</button>
        <script>let month = 0;
        const day = (number) => new Date(Date.UTC(2027, month, number));
        function turn(by) {
          month += by;
          heading.textContent = day(1).toLocaleString('en', { month: 'long', year: 'numeric', timeZone: 'UTC' });
          days.innerHTML = Array.from({ length: 28 }, (_, it) => `<button onclick=pick(${it + 1})>${it + 1}</button>`).join('');
        }
        function pick(number) { date.value = day(number).toISOString().slice(0, 10); calendar.hidden = true }
        turn(0)</script>"#,
    );
    finish(&server, &["Pick 12 March 2027 as the delivery date", "Save"]);
    assert_eq!(sent(&server), ["save: 2027-03-12"]);
}

#[test]
fn a_masked_phone_field_gets_every_digit() {
    let server = serve_page(
        r#"<label>Phone <input id=phone></label><button onclick="hit('submit', digits)">Submit</button>
        <script>let digits = '';
        phone.onkeydown = (event) => {
          if (event.key === 'Tab' || event.ctrlKey) return;
          event.preventDefault();
          if (/^\d$/.test(event.key)) digits += event.key;
          if (event.key === 'Backspace') digits = digits.slice(0, -1);
          phone.value = digits.replace(/^(\d{3})(\d{1,3})/, '($1) $2').replace(/( \d{3})(\d)/, '$1-$2');
        }</script>"#,
    );
    finish(&server, &["Enter the phone number 2025550143 and submit"]);
    assert_eq!(sent(&server), ["submit: 2025550143"]);
}

#[test]
fn an_editor_with_its_own_model_gets_the_text_exactly() {
    let server = serve_page(
        r#"<div id=editor contenteditable role=textbox aria-label=Description>Old words</div>
        <button onclick="hit('save', model)">Save</button>
        <script>let model = editor.textContent, isPainted = true;
        editor.onbeforeinput = (event) => {
          event.preventDefault();
          if (isPainted && String(getSelection()) === model) model = '';
          model = event.inputType.startsWith('delete') ? model.slice(0, -1) : model + (event.data ?? '');
          isPainted = false;
          requestAnimationFrame(() => {
            editor.textContent = model;
            getSelection().collapse(editor, editor.childNodes.length);
            isPainted = true;
          });
        }</script>"#,
    );
    finish(&server, &[r#"Replace the description with "Hand-thrown stoneware""#, "Save"]);
    assert_eq!(sent(&server), ["save: Hand-thrown stoneware"]);
}

#[test]
fn protected_fields_block_and_keep_their_values() {
    for step in ["Change the account number to 999", "Change the plan to Gold"] {
        let server = serve_page(
            r#"<label>Account number <input id=account value=123 readonly></label>
            <label>Plan <input id=plan value=Basic disabled></label><label>Notes <input id=notes></label>
            <button onclick="hit('values', [account.value, plan.value, notes.value])">Report</button>"#,
        );
        let yaml = format!("steps: [{step}]\noutcomes: [url: /]\nteardown: [Click Report]");
        assert_eq!(blocked_by(&play(&server, &yaml)), Some(FaultKind::Unusable));
        assert_eq!(sent(&server), ["values: 123,Basic,"]);
    }
}

/// The second field hands its focus to the first, which reports whatever reaches it.
fn focus_thief(second: &str) -> Server {
    serve_page(&format!(
        r#"<label>Name <input id=first oninput="hit('stray', value)"></label>
        <label>{second} id=second onfocus="setTimeout(() => first.focus())"></label>
        <button onclick="hit('save', second.value)">Save</button>"#
    ))
}

#[test]
fn text_reaches_its_own_field_or_the_run_stops() {
    let server = focus_thief("Address <input");
    let report = follow(&server, &["Enter 7 Quay Lane as the address", "Save"]);
    if report.status == Status::Passed {
        assert_eq!(sent(&server), ["save: 7 Quay Lane"]);
    } else {
        assert_eq!(blocked_by(&report), Some(FaultKind::Unusable));
        assert_eq!(sent(&server), NOTHING);
    }
}

#[test]
fn a_secret_never_lands_in_the_field_that_stole_the_focus() {
    let server = focus_thief("Password <input type=password");
    let report = play(
        &server,
        "
        secrets: { password: { env: PASSWORD } }
        steps: [Enter the password, Save]
        outcomes: [url: /]",
    );
    if report.status == Status::Passed {
        assert_eq!(sent(&server), [format!("save: {PASSWORD}")]);
    } else {
        assert_eq!(sent(&server), NOTHING);
    }
}

#[test]
fn a_one_time_code_fills_six_boxes_that_submit_themselves() {
    let server = serve_page(
        r#"<h1>Two-step verification</h1><fieldset id=boxes><legend>Enter the 6-digit code</legend></fieldset>
        <script>for (let digit = 1; digit <= 6; digit++) boxes.innerHTML += `<input maxlength=1 size=1 inputmode=numeric aria-label="Digit ${digit}">`;
        boxes.oninput = ({ target }) => {
          if (target.nextElementSibling) return target.nextElementSibling.focus();
          hit('verify', [...boxes.elements].map((box) => box.value).join(''));
          document.body.innerHTML = '<h1>Welcome back</h1>';
        }</script>"#,
    );
    let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let began = now();
    let report = play(
        &server,
        "
        secrets: { code: { totp: { env: SEED } } }
        steps: [Enter the verification code]
        outcomes: [text: Welcome back]",
    );
    assert_eq!(report.status, Status::Passed);
    assert!(!format!("{report:?}").contains(TOTP_SEED));

    let seed = totp_rs::Secret::try_from_base32(TOTP_SEED).unwrap();
    let totp = totp_rs::Builder::new().with_secret(seed).build_noncompliant();
    let sent = sent(&server);
    assert!(
        (began..=now()).any(|at| sent == [format!("verify: {}", totp.generate(at))]),
        "{sent:?}"
    );
}

#[test]
fn a_field_with_a_datalist_takes_a_suggestion_or_other_text() {
    for (step, fruit) in
        [("Choose Apricot as the fruit", "Apricot"), ("Set the fruit to Kiwi", "Kiwi")]
    {
        let server = serve_page(
            r#"<label>Fruit <input id=fruit list=fruits></label><datalist id=fruits><option>Apple<option>Apricot</datalist>
            <button onclick="hit('save', fruit.value)">Save</button>"#,
        );
        finish(&server, &[step, "Save"]);
        assert_eq!(sent(&server), [format!("save: {fruit}")]);
    }
}
