//! JSON schemas: checking an answer against one, and fitting one to a service.

use serde_json::{Map, Value, json};
use surefoot_domain::text::shorten;

/// Anthropic answers 400 to these, so they are left to [`validate`].
const BOUNDS: [&str; 9] = [
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
];

/// An object as strict modes want it: every property required, and no others.
pub fn object_schema<'a>(properties: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    let properties: Map<_, _> =
        properties.into_iter().map(|(name, it)| (name.to_owned(), it)).collect();
    let required: Vec<_> = properties.keys().collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

/// Some servers ignore a schema, so their word is never taken.
pub(crate) fn validate(schema: &Value, answer: &Value) -> Result<(), String> {
    const NAME: &str = "urn:surefoot:answer";
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    let compiled = compiler
        .add_resource(NAME, schema.clone())
        .and_then(|()| compiler.compile(NAME, &mut schemas));
    let index = compiled.map_err(|error| format!("the schema is invalid: {error}"))?;
    schemas.validate(answer, index).map_err(|error| {
        let cause = error.causes.first().unwrap_or(&error).to_string();
        format!("it does not fit the schema: {}", shorten(cause.lines().next().unwrap_or(""), 200))
    })
}

pub(crate) fn without_bounds(schema: &Value) -> Value {
    let mut schema = schema.clone();
    remove_bounds(&mut schema);
    schema
}

fn remove_bounds(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.retain(|keyword, _| !BOUNDS.contains(&keyword.as_str()));
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("properties" | "$defs", Value::Object(named)) => {
                named.values_mut().for_each(remove_bounds)
            }
            ("anyOf", Value::Array(variants)) => variants.iter_mut().for_each(remove_bounds),
            ("items", items) => remove_bounds(items),
            _ => {}
        }
    }
}

/// Gives each enum value the case that `schema` has, which Anthropic does not promise to keep.
pub(crate) fn restore_case(schema: &Value, answer: &mut Value) {
    match answer {
        Value::String(said) => {
            let offered =
                || schema["enum"].as_array().into_iter().flatten().filter_map(Value::as_str);
            if !offered().any(|value| value == said)
                && let Some(value) = offered().find(|value| value.eq_ignore_ascii_case(said))
            {
                *said = value.to_owned();
            }
        }
        Value::Array(items) => {
            items.iter_mut().for_each(|item| restore_case(&schema["items"], item))
        }
        Value::Object(members) => {
            members
                .iter_mut()
                .for_each(|(name, member)| restore_case(&schema["properties"][name], member));
        }
        _ => {}
    }
}
