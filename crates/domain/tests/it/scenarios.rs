//! What a sound file means.

use std::time::Duration;

use surefoot_domain::check::{CheckKind, Pattern};
use surefoot_domain::scenario::{SecretSource, Step, is_fragment, parse_check};
use surefoot_domain::values::{Value, Values};

use crate::files::{EVERY_KEY, meaning, read, read_with, with_outcome, with_step};

#[test]
fn every_key_is_read() {
    let scenario = read(EVERY_KEY);
    assert_eq!(scenario.tags, ["smoke", "admin"]);
    assert_eq!(scenario.policy.timeout, Duration::from_secs(90));
    assert_eq!(scenario.secrets["code"].source, SecretSource::File("suite/seed.txt".into()));
    assert!(scenario.secrets["code"].totp);
    let steps: Vec<_> = scenario.route().iter().map(Step::text).collect();
    assert_eq!(steps[1], "Read the Address field into address");
    assert_eq!(scenario.steps[3].location.line, 29);
    let outcomes: Vec<_> = scenario.outcomes.iter().map(ToString::to_string).collect();
    assert_eq!(
        outcomes,
        [
            r#"text "${new_name}" in css "h1" after a reload"#,
            r#"no text matching /Error \d+/ in region "Details""#,
            r#"a URL containing "/environments/""#,
            r#"a title containing "Harbour""#,
            r#"field "Address" equal to "${address}""#,
            r#"exactly 3 of css "tbody tr""#,
            "exactly 1 PATCH request to /api/environments/* answered 2xx",
            r#"a download named *.csv containing "Harbour""#,
            r#"GET /api/environments/1 answered 200 with /port equal to "8080""#,
            r#"row "Staging" unchanged after opening /environments"#,
        ]
    );
}

#[test]
fn a_written_scenario_reads_back_the_same() {
    let without_places = |text: &str| {
        let places =
            regex::Regex::new(r#""(start_)?location":\{.*?"source_line":"(\\.|[^"\\])*"\}"#);
        places.unwrap().replace_all(&serde_json::to_string(&read(text)).unwrap(), "").into_owned()
    };
    assert_eq!(without_places(&meaning(&read(EVERY_KEY))), without_places(EVERY_KEY));
}

#[test]
fn json_is_read_as_yaml_is() {
    let yaml = read(with_step("Say \"hé\" 😀 #1"));
    let json = r#"{"name":"N","start":"\/","steps":["Say \"h\u00e9\" \ud83d\ude00 #1"],"outcomes":[{"text":"Done"}]}"#;
    assert_eq!(meaning(&read(json)), meaning(&yaml));
    let value: serde_json::Value = serde_json::from_str(json).unwrap();
    assert_eq!(meaning(&read(format!("{value:#}").replace("  ", "\t"))), meaning(&yaml));
}

#[test]
fn a_step_that_names_no_value_is_a_warning() {
    let parsed = read_with(with_step("Type ${nobody}").as_bytes(), &[]).unwrap();
    assert_eq!(parsed.warnings[0].cause, "there is no value named `nobody` at this point");
}

#[test]
fn a_value_stays_text_inside_a_pattern_a_selector_a_glob_and_an_address() {
    let mut values = Values::default();
    values.insert("v", Value::Plain("a*\"]/?${v}".to_owned()));
    let resolved = |check| parse_check(check).unwrap().resolve(&values).unwrap().to_string();
    assert_eq!(resolved("text: { matches: '^${v}' }"), r#"text matching /^a\*"\]/\?\$\{v\}/"#);
    assert!(resolved(r#"unchanged: { css: '[id="${v}"]' }"#).contains(r#"a\*\"\]"#));
    assert!(resolved("request: { path: '/x/${v}' }").contains(r"/x/a\*"));
    assert!(resolved("http: { url: '/x/${v}' }").contains("/x/a%2A%22%5D%2F%3F"));
}

#[test]
fn one_check_is_read_with_or_without_its_braces() {
    let braced = read(with_outcome("{ text: Saved, after: reload }")).outcomes.remove(0);
    let bare = parse_check("text: Saved, after: reload").unwrap();
    assert_eq!(
        (bare.kind, bare.after),
        (CheckKind::Text(Pattern::Contains("Saved".into())), braced.after)
    );
}

#[test]
fn only_a_file_of_steps_alone_is_a_fragment() {
    assert!(is_fragment(b"steps: [Sign in]") && is_fragment(b"- Sign in"));
    assert!(!is_fragment(EVERY_KEY.as_bytes()));
    assert!(!is_fragment(b"name: N\nsteps: [Save]\noutcoms: [{ text: Saved }]"));
}
