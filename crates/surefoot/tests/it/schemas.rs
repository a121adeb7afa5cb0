//! The JSON Schemas agree with the reader.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};
use surefoot_domain::scenario::{parse, parse_contract};

use crate::project::Project;

fn scenario() -> Value {
    json!({
        "name": "All keys", "start": "/", "version": 1, "tags": ["a"], "locale": "de", "login": "ann",
        "viewport": { "width": 800, "height": 600 },
        "policy": { "origins": "https://a.test", "approval_required": ["delete"], "timeout": "90s" },
        "inputs": { "code": 7 }, "files": { "logo": "logo.png" },
        "secrets": { "pin": { "totp": { "env": "SEED" } } },
        "steps": [{ "do": "Save", "expect": [{ "title": "A" }] }, { "read": "Total", "into": "t" }, "Save"],
        "outcomes": [
            { "text": { "matches": "a+" }, "in": { "row": "A" }, "after": { "open": "/" } },
            { "request": { "method": "POST", "status": "2xx", "times": 1 } },
            { "download": { "name": "*.csv" } },
            { "http": { "url": "/a", "status": 200, "json": { "pointer": "/n", "equals": 3 } } },
            { "field": "Agree", "equals": true, "after": "reload" },
        ],
    })
}

fn contract() -> Value {
    json!({
        "task": "plans", "target_url": "/", "required_state": { "market": "US" }, "max_pages": 3,
        "required_fields": ["plan", { "seats": "integer" }], "allowed_actions": ["read"],
    })
}

/// The first complaint of the reader, as its fix.
fn complaint(kind: &str, file: &Value) -> Option<String> {
    let read = if kind == "scenario" { parse } else { parse_contract };
    let result = read(Path::new("a.json"), file.to_string().as_bytes(), &|_| unreachable!());
    Some(result.err()?.diagnostics.remove(0).fix)
}

async fn schema(kind: &str) -> (Value, impl Fn(&Value) -> bool + use<>) {
    let schema = Project::new().run(&["schema", kind]).await.exited(0).json();
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:schema", schema.clone()).unwrap();
    let index = compiler.compile("urn:schema", &mut schemas).unwrap();
    (schema, move |file: &Value| schemas.validate(file, index).is_ok())
}

#[tokio::test]
async fn each_map_has_the_keys_that_the_reader_takes() {
    for (kind, mut file, in_file, in_schema) in
        [("contract", contract(), "", ""), ("scenario", scenario(), "", "")].into_iter().chain(
            [
                ("/policy", "/definitions/policy"),
                ("/viewport", "/definitions/viewport/anyOf/1"),
                ("/secrets/pin", "/definitions/secret"),
                ("/secrets/pin/totp", "/definitions/secret/properties/totp"),
                ("/steps/0", "/definitions/step/anyOf/1"),
                ("/outcomes/0", "/definitions/check"),
                ("/outcomes/0/in", "/definitions/scope"),
                ("/outcomes/1/request", "/definitions/request"),
                ("/outcomes/2/download", "/definitions/download"),
                ("/outcomes/3/http", "/definitions/http"),
            ]
            .map(|(in_file, in_schema)| ("scenario", scenario(), in_file, in_schema)),
        )
    {
        let (schema, accepts) = schema(kind).await;
        assert!(accepts(&file) && complaint(kind, &file).is_none(), "{:?}", complaint(kind, &file));

        file.pointer_mut(in_file).unwrap()["not_a_key_at_all"] = json!(1);
        assert!(!accepts(&file), "{in_file}");
        let fix = complaint(kind, &file).unwrap();
        let listed = fix.strip_prefix("use one of ").unwrap().split(" (").next().unwrap();
        let offered = schema.pointer(in_schema).unwrap()["properties"].as_object().unwrap();
        let offered: BTreeSet<_> = offered.keys().map(String::as_str).collect();
        assert_eq!(offered, listed.split(", ").collect());
    }
}

#[tokio::test]
async fn a_wrong_value_is_refused_by_both() {
    let (_, accepts) = schema("scenario").await;
    for (place, value) in [
        ("/version", json!(2)),
        ("/outcomes", json!([])),
        ("/outcomes/0", json!({ "text": "A", "no_text": "B" })),
        ("/outcomes/0", json!({ "field": "A" })),
        ("/outcomes/0/text", json!("")),
        ("/outcomes/0/after", json!("refresh")),
        ("/outcomes/1/request", json!({})),
        ("/outcomes/1/request/status", json!("ok")),
        ("/steps/1", json!({ "read": "Total" })),
        ("/secrets/pin", json!("1234")),
        ("/policy/approval_required", json!(["buy"])),
    ] {
        let mut file = scenario();
        *file.pointer_mut(place).unwrap() = value;
        assert!(!accepts(&file) && complaint("scenario", &file).is_some(), "{place}");
    }
}

#[tokio::test]
async fn the_first_scenario_points_an_editor_at_its_schema() {
    let project = Project::new();
    project.run(&["init"]).await.exited(0);
    let first = project.read("scenarios/first.yaml");
    let path = first.lines().find_map(|it| it.strip_prefix("# yaml-language-server: $schema="));
    let written = project.read(&format!("scenarios/{}", path.unwrap()));
    assert_eq!(serde_json::from_str::<Value>(&written).unwrap(), schema("scenario").await.0);
}
