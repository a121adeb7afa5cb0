//! The values that discovery may type, from `data/values.toml`. No page and no model supplies one.

use std::sync::LazyLock;

use serde::Deserialize;
use surefoot_domain::observation::Control;

use crate::words::Phrases;

static VALUES: LazyLock<Values> = LazyLock::new(|| {
    toml::from_str(include_str!("../../data/values.toml")).expect("values.toml is valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Values {
    names: Vec<String>,
    other: Vec<String>,
    fields: Vec<Field>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Field {
    #[serde(default)]
    types: Vec<String>,
    #[serde(default)]
    words: Phrases,
    values: Vec<String>,
    /// Worth filling in even when it is optional.
    #[serde(default)]
    is_plain: bool,
}

fn entry(control: &Control) -> Option<&'static Field> {
    let input_type = control.input_type.clone().unwrap_or_default();
    let by_type = VALUES.fields.iter().find(|field| field.types.contains(&input_type));
    let is_numeric = |field: &&Field| field.values.iter().all(|value| value.parse::<f64>().is_ok());
    let by_words = VALUES.fields.iter().find(|field| field.words.occurs_in(control.label()));
    if input_type == "number" {
        by_words.filter(is_numeric).or(by_type)
    } else {
        by_type.or(by_words)
    }
}

/// Templates to try in turn.
pub fn for_field(control: &Control) -> Vec<String> {
    entry(control).map_or(&VALUES.other, |field| &field.values).clone()
}

pub fn for_name(control: &Control) -> Vec<String> {
    let names = VALUES.names.iter();
    match control.input_type.as_deref() {
        Some("email") => names.skip(1).map(|name| format!("{name}@example.test")).collect(),
        _ => names.cloned().collect(),
    }
}

pub fn is_plain(control: &Control) -> bool {
    entry(control).is_some_and(|field| field.is_plain)
}

/// Whether its label or its type asks for a value of some particular form.
pub fn has_format(control: &Control) -> bool {
    entry(control).is_some_and(|field| !field.is_plain)
}

/// The name for a record in another `role`, which does not contain the first.
pub fn name_as(name: &str, role: &str) -> String {
    name.replace("Surefoot ", &format!("Surefoot {role} "))
        .replace("surefoot-", &format!("surefoot-{role}-"))
}

/// The value for a second record of the same run.
pub fn second(value: &str) -> String {
    value.replace("sf-", "sn-")
}
