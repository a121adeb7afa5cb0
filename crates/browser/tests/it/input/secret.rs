//! A secret goes into its own field, on an allowed origin, and nowhere else.

use std::time::SystemTime;

use surefoot_browser::PageOptions;
use surefoot_domain::action::{Action, Refusal, Typed};
use surefoot_domain::policy::Origin;
use surefoot_domain::values::Secret;
use surefoot_testkit::Site;

use super::frames::CROSS_SITE;
use super::{Visit, mismatch};

const SEED: &str = "JBSWY3DPEHPK3PXP";

fn entering(visit: &Visit, label: &str, content: &str, totp: bool) -> Action {
    let origins = Origin::of(&visit.server.url("/")).into_iter().collect();
    let secret = Secret { name: "key".into(), content: content.into(), totp, origins };
    Action::Fill { target: visit.id(label), text: Typed::Secret(secret) }
}

#[tokio::test]
async fn only_a_field_of_an_allowed_origin_gets_it() {
    let field = |label| format!(r#"<input aria-label="{label}" oninput="hit('{label}', value)">"#);
    let home = format!(r#"{}<iframe data-path="/inner"></iframe>{CROSS_SITE}"#, field("Ours"));
    let site = Site::new().page("/", &home).page("/inner", &field("Theirs"));
    let mut visit = Visit::site(site, PageOptions::default()).await;

    let refusal = visit.refusal(entering(&visit, "Theirs", "open sesame", false)).await;
    let origin = visit.server.cross_site_url("");
    assert_eq!(refusal, Refusal::SecretOrigin { name: "key".into(), origin });
    let effect = visit.act(entering(&visit, "Ours", "open sesame", false)).await;
    assert!(!format!("{effect:?}{:?}", visit.seen).contains("sesame"));
    visit.expect_hits(&["Ours=open sesame"]).await;
}

#[tokio::test]
async fn it_does_not_follow_the_focus_into_another_frame() {
    let home = r#"<input type="password" aria-label="Password"><iframe src="/inner"></iframe>
        <script>onkeydown = () => frames[0].document.querySelector("input").focus()</script>"#;
    let inner = r#"<input aria-label="Chat" oninput="hit('chat', value)">"#;
    let site = Site::new().page("/", home).page("/inner", inner);
    let visit = Visit::site(site, PageOptions::default()).await;
    let refusal = visit.refusal(entering(&visit, "Password", "open sesame", false)).await;
    assert!(matches!(refusal, Refusal::FocusLost { .. }), "{refusal}");
    visit.expect_hits(&[]).await;
}

#[tokio::test]
async fn a_mismatch_shows_no_part_of_it() {
    let mut visit =
        Visit::to(r#"<input type="password" aria-label="Password" maxlength="8">"#).await;
    let effect = visit.act(entering(&visit, "Password", "open sesame", false)).await;
    assert_eq!(effect.mismatch, mismatch("the secret `key`", "something else"));
    assert_eq!(
        visit.refusal(entering(&visit, "Password", "not a seed!", true)).await.to_string(),
        "the secret `key` is not a TOTP seed; give the Base32 key that the site showed"
    );
}

#[tokio::test]
async fn a_one_time_code_is_spread_over_boxes_that_submit_themselves() {
    let home = r#"<form id="form" action="/done"><script>
        for (let n = 1; n <= 6; n++) document.write(`<span><input name="d" maxlength="1" aria-label="Digit ${n}"></span>`);
        $("form").oninput = ({ target }) => {
          const next = target.parentNode.nextElementSibling?.firstChild;
          next ? next.focus() : $("form").submit();
        }</script></form>"#;
    let done = r#"<script>document.write("Code " + location.search.replace(/\D/g, ""))</script>"#;
    let site = Site::new().page("/", home).page("/done", done);
    let mut visit = Visit::site(site, PageOptions::default()).await;
    let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();

    let started = now();
    let effect = visit.act(entering(&visit, "Digit 1", &SEED.to_lowercase(), true)).await;
    assert_eq!(effect.mismatch, None);
    let seed = totp_rs::Secret::try_from_base32(SEED).unwrap();
    let totp = totp_rs::Builder::new().with_secret(seed).build_noncompliant();
    let sent = visit.server.requests_to("/done");
    assert_eq!(sent.len(), 1);
    let code = sent[0].query.replace(['d', '=', '&'], "");
    assert!((started..=now()).any(|time| totp.generate(time).to_string() == code), "{code}");
    assert_eq!(visit.seen.texts[0].text, "Code [secret]");
}

#[tokio::test]
async fn boxes_are_filled_in_turn_but_narrow_fields_keep_their_text() {
    let mut visit = Visit::to(
        r#"<form id="form"><p><input maxlength="1" aria-label="Code" value="9"><input maxlength="1" value="9"><input maxlength="1"></p>
        <p><input style="width: 40px" aria-label="Small"><input style="width: 40px" aria-label="Large"></p></form>
        <button onclick="hit('saved', [...$('form').elements].map((it) => it.value))">Save</button>"#,
    )
    .await;
    let refusal = visit.refusal(visit.filling("Code", "1234")).await;
    assert_eq!(refusal.to_string(), "the text is too long for its 3 boxes");
    visit.fill("Code", "1-2-3").await;
    visit.fill("Small", "45").await;
    visit.click("Save").await;
    visit.expect_hits(&["saved=1,2,3,45,"]).await;
}
