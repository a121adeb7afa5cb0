//! Each refusal gives the line, the cause and the fix.

use surefoot_domain::scenario::MAX_FILE_BYTES;

use crate::files::{EVERY_KEY, HEAD, read_with, refusal, with_outcome, with_step};

#[test]
fn a_misspelt_key_gets_one_message_with_a_suggestion() {
    for (right, wrong) in [
        ("outcomes", "outcome"),
        ("steps", "Steps"),
        ("no_text", "no-text"),
        ("if_visible", "ifVisible"),
        ("times", "time"),
        ("region", "regoin"),
        ("timeout", "timout"),
    ] {
        let key = regex::Regex::new(&format!(r"\b{right}:")).unwrap();
        let text = key.replace(EVERY_KEY, format!("{wrong}:"));
        let first = read_with(text.as_bytes(), &[]).unwrap_err().diagnostics.remove(0);
        assert_eq!(first.fix.split(" (").next().unwrap(), format!("did you mean `{right}`?"));
        assert!(first.location.source_line.contains(wrong), "{first}");
    }
}

#[test]
fn every_mistake_is_reported_at_once() {
    let text = "start: ftp://files\nsteps: [Save]\noutcomes:\n  - txt: A\n  - text: ''\n";
    let diagnostics = read_with(text.as_bytes(), &[]).unwrap_err().diagnostics;
    let lines: Vec<_> = diagnostics.iter().map(|found| found.location.line).collect();
    assert_eq!(lines, [1, 1, 4, 5]);
}

#[test]
fn a_check_that_could_prove_nothing_is_refused() {
    for (check, cause) in [
        ("text: ''", "`text` is empty"),
        ("no_text: \"\\u200B \"", "`no_text` is empty"),
        ("url:", "`url` is empty"),
        ("text: ${blank}", "`text` is empty"),
        ("text: { matches: 'a*' }", "matches empty text"),
        ("text: { matches: '(' }", "not a regular expression"),
        ("{ text: A, in: { row: '' } }", "`row` is empty"),
        ("request: {}", "any request would do"),
        ("request: { path: '*' }", "any request would do"),
        ("request: { method: PSOT, times: 0 }", "`method` can't be"),
        ("request: { path: orders, times: 0 }", "`path` can't be"),
        ("download: {}", "needs `name` or `contains`"),
        ("field: Name", "needs `equals`"),
        ("field: Name\n    equals:", "`equals` has no value"),
        ("{ text: A, equals: B }", "`equals` means nothing"),
        ("{ url: /a, in: { css: p } }", "`in` means nothing"),
        ("{ text: A, no_text: B }", "can't have both"),
        ("http: { url: /a, json: /b }", "go together"),
        ("text: ${pin}", "can only be typed"),
        ("text: ${blnk}", "no value named"),
        ("judge: It looks right", "`judge` can't be the only kind of outcome"),
    ] {
        let values = "inputs: { blank: '' }\nsecrets: { pin: { env: PIN } }\n";
        let error = refusal(with_outcome(check) + values);
        assert!(error.cause.contains(cause) && error.location.line >= 5, "{check}: {error}");
    }
}

#[test]
fn a_scenario_needs_an_outcome() {
    for ending in ["", "outcomes:", "outcomes: []"] {
        let error = refusal(format!("{HEAD}goal: Save\n{ending}"));
        assert!(error.cause.contains("has no outcome"), "{error}");
    }
    assert_eq!(refusal("# nothing\n").cause, "the file is empty");
}

#[test]
fn a_newer_version_is_refused_before_its_keys() {
    assert_eq!(refusal("novelty: 1\nversion: 2").fix, "update Surefoot");
}

#[test]
fn a_secret_written_in_the_file_is_not_repeated() {
    for secret in ["hunter2", "{ value: hunter2 }", "{ totp: hunter2 }", "{ env: hunter2 x }"] {
        let error = refusal(format!("{}secrets:\n  password: {secret}", with_step("Save")));
        assert!(error.location.line == 8 && !format!("{error:?}").contains("hunter2"), "{error:?}");
    }
}

#[test]
fn the_page_may_not_overwrite_an_input() {
    let text = with_step("{ read: the total, into: total }") + "inputs: { total: 5 }";
    assert_eq!(refusal(text).cause, "there is already a value named `total`");
}

#[test]
fn input_past_a_limit_is_refused() {
    let doubling = |line: fn(usize) -> String| (1..40).map(line).collect::<String>();
    let aliases = doubling(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1));
    let inputs = doubling(|n| format!("  v{n}: ${{v{0}}}${{v{0}}}\n", n - 1));
    for (text, cause) in [
        ("#".repeat(MAX_FILE_BYTES + 1), "larger than 1 MiB"),
        ("[".repeat(100_000), "nested more than 32 deep"),
        (format!("a0: &a0 [x]\n{aliases}"), "aliases expand"),
        (format!("{}inputs:\n  v0: x\n{inputs}", with_step("Save")), "inputs expand"),
        (with_step(&format!("[{}]", "“a, ".repeat(100_000))), "this is not a step"),
        (with_step(&"Save and ".repeat(2000)), "longer than 10000 characters"),
        (with_step(&["Save"; 2001].join("\n  - ")), "more than 2000 steps"),
        (with_outcome(&["text: A"; 2001].join("\n  - ")), "more than 2000 checks"),
    ] {
        let error = refusal(text);
        assert!(error.cause.contains(cause), "{error}");
    }
}
