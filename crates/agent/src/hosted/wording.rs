//! The words in which operations, skills and questions are put to a model.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

pub static WORDING: LazyLock<Wording> = LazyLock::new(|| {
    toml::from_str(include_str!("../../prompts/wording.toml")).expect("valid wording")
});

#[derive(Deserialize)]
pub struct Wording {
    pub operations: IndexMap<String, String>,
    pub skills: IndexMap<String, String>,
    pub lacks: IndexMap<String, String>,
    questions: IndexMap<String, String>,
}

pub fn question(name: &str) -> &'static str {
    &WORDING.questions[name]
}

pub fn question_about(name: &str, key: &str) -> String {
    question(name).replace("{}", key)
}
