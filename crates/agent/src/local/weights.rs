//! The weights file, typed.

use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weights {
    pub margin: f32,
    pub places: Places,
    pub words: Words,
    pub features: Features,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Places {
    pub label: f32,
    pub description: f32,
    pub hint: f32,
    pub record: f32,
    pub outer_record: f32,
    pub section: f32,
    pub surroundings: f32,
    pub page: f32,
    pub elsewhere: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub implied: f32,
    pub optional: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Features {
    pub recall: f32,
    pub precision: f32,
    pub exact: f32,
    pub exact_case: f32,
    pub record_precision: f32,
    pub role_fit: f32,
    pub in_dialog: f32,
    pub newly_shown: f32,
    pub same_form: f32,
    pub near_last_field: f32,
    pub in_navigation: f32,
    pub unnamed_record: f32,
    pub everything: f32,
    pub disabled: f32,
}

pub static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| {
    toml::from_str(include_str!("../../data/weights.toml")).expect("the embedded weights are valid")
});
