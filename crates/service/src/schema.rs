//! JSON Schemas, by which an editor completes and checks a file. The reader, not they, decides what runs.

use serde_json::Value;

/// What both schemas refer to.
const DEFINITIONS: &str = include_str!("schema/definitions.json");

pub fn scenario() -> Value {
    standalone(include_str!("schema/scenario.json"))
}

pub fn contract() -> Value {
    standalone(include_str!("schema/contract.json"))
}

fn standalone(schema: &str) -> Value {
    let read = |text| serde_json::from_str::<Value>(text).expect("an embedded schema is JSON");
    let mut schema = read(schema);
    schema["definitions"] = read(DEFINITIONS);
    schema
}
