//! Fields that take more than setting a value, filled from the shell.

use std::time::SystemTime;

use surefoot_testkit::Site;

use super::{Shell, assert_has, number_in, sent};
use crate::project::{Project, Ran};

#[tokio::test]
async fn suggestions_masks_dates_editors_and_sliders_reach_the_pages_own_state() {
    let server = Site::new().page("/", include_str!("fields.html")).serve().await;
    let project = Project::new();
    let shell = Shell::open(&project, &server.url("/"), &[]).await;
    let suggested = shell.input("City", "Newp").await;
    shell.ok(&["click", &number_in(&suggested, "option \"Newport\"")]).await;
    let note = "見本 مرحبا 👩\u{200d}👩\u{200d}👧";
    for (field, text) in [
        ("Filter", ""),
        ("Day", "2027-03-04"),
        ("Phone", "2025550143"),
        ("메모", note),
        ("slider", "8"),
    ] {
        shell.input(field, text).await;
    }
    for (field, reason) in [("Account", "read-only"), ("Plan", "disabled"), ("Street", "focus")] {
        assert_has(&shell.fails(3, &["input", &shell.number(field).await, "x"]).await, reason);
    }
    shell.click("Save").await;
    assert_eq!(sent(&server), [format!("save=1,,2027-03-04,2025550143,{note},8,123,Basic")]);
}

#[tokio::test]
async fn a_totp_key_gives_six_boxes_one_code_and_stays_a_key_in_the_export() {
    const KEY: &str = "JBSWY3DPEHPK3PXP";
    let page = r#"<fieldset id=boxes><legend>Code</legend></fieldset><script>
        for (let digit = 1; digit <= 6; digit++) boxes.innerHTML += `<input maxlength=1 aria-label="Digit ${digit}">`;
        boxes.oninput = ({ target }) => target.nextElementSibling ? target.nextElementSibling.focus()
          : hit('code', [...boxes.elements].map((box) => box.value).join(''))</script>"#;
    let server = Site::new().page("/", page).serve().await;
    let project = Project::new();
    let shell = Shell::open(&project, &server.url("/"), &[]).await;
    let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let (first, began) = (shell.number("Digit 1").await, now());
    let mut typing = shell.command(&["input", &first, "--secret", "otp", "--totp"]);
    Ran::of(typing.env("OTP", KEY)).await.exited(0);

    let key = totp_rs::Secret::try_from_base32(KEY).unwrap();
    let totp = totp_rs::Builder::new().with_secret(key).build_noncompliant();
    let sent = sent(&server);
    assert!((began..=now()).any(|at| sent == [format!("code={}", totp.generate(at))]), "{sent:?}");
    let exported = shell.ok(&["session", "export"]).await;
    assert!(exported.contains("totp:") && !exported.contains(KEY), "{exported}");
}
