//! Contract files, sound and mistaken.

use std::path::Path;

use surefoot_domain::policy::{ActionClass, EffectClass};
use surefoot_domain::scenario::{Scenario, parse_contract};

use crate::harness::PRICING;

fn read(text: &str) -> Result<Scenario, String> {
    let parsed = parse_contract(Path::new("c.yaml"), text.as_bytes(), &|path| std::fs::read(path));
    parsed.map(|it| it.scenario).map_err(|error| error.to_string())
}

#[test]
fn a_contract_that_says_nothing_may_only_look() {
    let lead = "task: t\ntarget_url: https://a.test\nrequired_fields: plan, price";
    for silent in ["", "\napproval_required:\nallowed_actions:"] {
        let policy = read(&format!("{lead}{silent}")).unwrap().policy;
        assert_eq!(policy.approval_required, EffectClass::ALL);
        assert_eq!(
            policy.allowed_actions,
            [ActionClass::Navigate, ActionClass::Read, ActionClass::Click]
        );
    }
    assert_eq!(
        read(&format!("{lead}\napproval_required: []")).unwrap().policy.approval_required,
        []
    );
    assert_eq!(read(PRICING).unwrap().policy.approval_required.len(), 3);
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (rest, message) in [
        (
            "required_feilds: [plan]",
            "c.yaml:3:1: `required_feilds` is not a key of a contract; did you mean `required_fields`?",
        ),
        ("required_fields: []", "no field is required"),
        ("required_fields: [plan, plan]", "the field `plan` is listed twice"),
        ("required_fields: { price: money }", "one of text, number, integer, price, boolean, url"),
        ("required_fields: [plan]\nkey: plna", "did you mean `plan`?"),
        ("required_fields: [plan]\nrequired_state: { market: }", "`market` is empty"),
        ("required_fields: [plan]\nallowed_actions: [click]", "may not read"),
        ("required_fields: [plan]\nmax_pages: 0", "a whole number from 1 to 1000"),
    ] {
        let error = read(&format!("task: t\ntarget_url: https://a.test\n{rest}")).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
    assert!(
        read("task: t\ntarget_url: file:///tmp/a.html\nrequired_fields: [plan]")
            .unwrap_err()
            .contains("http://")
    );
}
