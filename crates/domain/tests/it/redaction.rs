//! A secret is masked however it is spelt.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use surefoot_domain::redact::Redactor;

use crate::random::text_of;

fn hiding(secrets: &[&str]) -> Redactor {
    let mut redactor = Redactor::default();
    secrets.iter().for_each(|secret| redactor.add(secret));
    redactor
}

#[test]
fn random_secrets_are_masked_in_every_spelling() {
    let mut random = fastrand::Rng::with_seed(26);
    for _ in 0..500 {
        let secret = format!("k{}z", text_of(&mut random, "aB7 &<>\"'%+/\\=#é港😀", 4..16));
        let redactor = hiding(&[&secret]);
        let percent = |text: &str| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string();
        let json = serde_json::to_string(&secret).unwrap();
        for spelt in [
            secret.clone(),
            percent(&secret),
            percent(&percent(&secret)),
            url::form_urlencoded::byte_serialize(secret.as_bytes()).collect(),
            json[1..json.len() - 1].to_owned(),
            secret.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect(),
            html_escape::encode_safe(&secret).into_owned(),
            STANDARD.encode(&secret).trim_end_matches('=').to_owned(),
        ] {
            assert_eq!(
                redactor.redact(&format!("({spelt})")),
                "([secret])",
                "{secret:?} as {spelt:?}"
            );
        }
    }
}

#[test]
fn a_secret_is_masked_inside_basic_authentication() {
    for user in ["a", "ab", "abc"] {
        let header = STANDARD.encode(format!("{user}:correct horse"));
        let left = hiding(&["correct horse"]).redact(&header).replace("[secret]", "");
        assert!(left.len() <= 8, "{left}");
    }
}

#[test]
fn overlapping_secrets_leave_no_remainder() {
    assert_eq!(hiding(&["abcd", "cdef"]).redact("1 abcdef 2"), "1 [secret] 2");
}

#[test]
fn redacting_twice_changes_nothing_more() {
    let redactor = hiding(&["secret", ""]);
    assert_eq!(redactor.redact(&redactor.redact("my secret")), "my [secret]");
    assert_eq!(redactor.redact("nothing here"), "nothing here");
}
