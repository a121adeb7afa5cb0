//! Files as people really type and save them.

use surefoot_domain::check::{CheckKind, Pattern, Scope};
use surefoot_domain::scenario::parse_contract;

use crate::files::{EVERY_KEY, as_saved, meaning, read, refusal, with_outcome, with_step};

#[test]
fn encodings_and_line_endings_change_nothing() {
    let text = EVERY_KEY.replace("Dock", "Döck 港 😀");
    let mut saved = as_saved(&text);
    saved.extend([
        text.replace("name: ", "name:\t").into_bytes(),
        format!("# A note\n---\n{text}...\n").into_bytes(),
    ]);
    for (index, bytes) in saved.iter().enumerate() {
        assert_eq!(meaning(&read(bytes)), meaning(&read(&text)), "form {index}");
    }
}

#[test]
fn another_encoding_is_refused_at_its_first_odd_letter() {
    let error = refusal(b"name: N\nstart: /caf\xE9\n");
    assert_eq!((error.location.line, error.location.column), (2, 12));
    assert_eq!(error.fix, "save the file as UTF-8");
}

#[test]
fn a_tab_for_indentation_is_named() {
    let error = refusal(with_step("Save").replace("  - Save", "\t- Save"));
    assert_eq!((error.location.line, &*error.cause), (4, "this line is indented with a tab"));
}

#[test]
fn a_sentence_is_kept_as_it_was_typed() {
    for sentence in [
        "Open order #42",
        "Set it to: Hello",
        "Set the note to: Call back: today",
        "Open ticket #7 and set its title to: Fix #8",
        "Click “Save”",
        "“Save” the draft",
        "\"Save\" the draft",
        "Type 50% off & more into the box, then [Enter]",
        "Go to https://example.com/a#b at 10:30",
        "Type C:\\Users\\me into Path",
        "007",
        "no",
    ] {
        assert_eq!(read(with_step(sentence)).steps[0].text(), sentence);
    }
}

#[test]
fn comments_and_quotes_around_a_sentence_are_not_a_part_of_it() {
    for typed in ["Save it # why", "Save it  #why", "“Save it”", "‘Save it’", "Save\n    it"]
    {
        assert_eq!(read(with_step(typed)).steps[0].text(), "Save it", "{typed}");
    }
}

#[test]
fn a_hash_that_may_be_text_or_a_comment_is_refused() {
    let error = refusal(with_step("Open the #general channel"));
    assert_eq!((error.location.line, error.location.column), (4, 14));
    assert!(error.fix.contains("quotes"), "{error}");
}

#[test]
fn a_scalar_is_the_text_as_written() {
    for value in ["007", "12.50", "no", "null", "~", "1e3", "0x1F", "2024-01-02", "+1 555", "#42"] {
        let scenario = read(format!("{}inputs:\n  v: {value}\n", with_step("Save")));
        assert_eq!(scenario.inputs["v"], value);
    }
}

#[test]
fn a_check_keeps_all_of_its_text() {
    for (typed, text) in [
        ("text: Order #42", "Order #42"),
        ("text: Cart: 1", "Cart: 1"),
        ("text: 1,200", "1,200"),
        ("{ text: Order #42 }", "Order #42"),
        ("{ text: Run ${run.id} }", "Run ${run.id}"),
        ("{ text: “Saved, thanks” }", "Saved, thanks"),
    ] {
        let kind = CheckKind::Text(Pattern::Contains(text.to_owned()));
        assert_eq!(read(with_outcome(typed)).outcomes[0].kind, kind);
    }
    for typed in ["unchanged: { css: #total }", "unchanged:\n      css: #total"] {
        let kind = CheckKind::Unchanged(Scope::Css("#total".to_owned()));
        assert_eq!(read(with_outcome(typed)).outcomes[0].kind, kind);
    }
}

#[test]
fn text_that_yaml_would_cut_short_is_refused() {
    for typed in [
        "{ text: 1,200 }",
        "{ text: Saved, thanks }",
        "text: Saved, after: reload",
        "text: !important news",
        "text: &more to come",
        "text: *Required",
        "text: [draft]",
        "text: Saved\n    text: Sent",
    ] {
        assert!(refusal(with_outcome(typed)).location.line >= 5, "{typed}");
    }
    assert_eq!(refusal(with_step("Open it\n    - Save it")).fix, "line up the dashes");
}

#[test]
fn json_may_have_comments_and_trailing_commas() {
    let commented = r#"// A note
    { "name": "N", "start": "/", // why
      "inputs": { "price": 12.50 // net
      },
      "steps": [
        // "Delete it",
        "Go to https://a.test // b",
      ],
      "outcomes": [{ "text": "Done" }], }"#;
    let clean = with_step("Go to https://a.test // b") + "inputs: { price: 12.50 }";
    assert_eq!(meaning(&read(commented)), meaning(&read(clean)));
    let error = refusal(commented.replace(r#"// "Delete it","#, r#"/* "Delete it", */"#));
    assert_eq!((error.location.line, &*error.cause), (6, "a `/* … */` comment is not read"));
}

#[test]
fn null_in_json_is_neither_typed_nor_sought_as_a_word() {
    let file = |rest| format!(r#"{{ "name": "N", "start": "/", "goal": "Save", {rest} }}"#);
    let typed = r#""inputs": { "price": null }, "outcomes": [{ "text": "A" }]"#;
    assert_eq!(refusal(file(typed)).cause, "`price` is null");
    assert_eq!(refusal(file(r#""outcomes": [{ "no_text": null }]"#)).cause, "`no_text` is null");
    let answer =
        r#""login": null, "outcomes": [{ "http": { "url": "/", "json": "/a", "equals": null } }]"#;
    assert_eq!(read(file(answer)).login, None);
}

#[test]
fn a_code_fence_that_came_with_a_paste_is_named() {
    assert_eq!(refusal(format!("```yaml\n{EVERY_KEY}```")).cause, "this is Markdown's code fence");
}

#[test]
fn a_contract_is_read_in_the_same_forms() {
    let text =
        "task: Café\ntarget_url: /\nrequired_state:\n  market: NO\nrequired_fields: [plan]\n";
    for bytes in as_saved(text) {
        let parsed = parse_contract("c.yml".as_ref(), &bytes, &|_| unreachable!()).unwrap();
        assert_eq!(parsed.scenario.name, "Café");
        assert_eq!(parsed.scenario.contract.unwrap().required_state["market"], "NO");
    }
}
