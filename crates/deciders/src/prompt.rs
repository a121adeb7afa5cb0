//! What a model is told and what it is shown. The two travel apart.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use crate::Question;

const QUIZ_TOKENS: usize = 80;

#[derive(Debug, Clone)]
pub struct Prompt {
    /// Ours and the user's. Nothing that a page wrote belongs here.
    pub instructions: String,
    /// An object with what the page shows.
    pub evidence: Value,
    pub image: Option<Image>,
}

#[derive(Debug, Clone)]
pub struct Image {
    pub jpeg: Vec<u8>,
    /// Says what the picture is. Without this, models misread it.
    pub caption: &'static str,
    /// Whether the request is pointless without it. Otherwise a model that takes none gets the text.
    pub is_needed: bool,
}

impl Prompt {
    pub fn new(instructions: impl Into<String>, evidence: Value) -> Self {
        Self { instructions: instructions.into(), evidence, image: None }
    }

    #[must_use]
    pub fn with_image(self, image: Option<Image>) -> Self {
        Self { image, ..self }
    }

    /// Of its text.
    pub fn tokens(&self) -> usize {
        estimate_tokens(&self.instructions) + estimate_tokens(&self.evidence.to_string())
    }

    /// With `questions`, and the words that put them to a generative model.
    pub fn tokens_with(&self, questions: &[Question]) -> usize {
        self.tokens() + QUIZ_TOKENS + questions.iter().map(Question::tokens).sum::<usize>()
    }
}

impl Image {
    /// About what a picture of the default viewport costs.
    pub const TOKENS: usize = 1200;

    pub(crate) fn base64(&self) -> String {
        STANDARD.encode(&self.jpeg)
    }

    pub(crate) fn data_url(&self) -> String {
        format!("data:image/jpeg;base64,{}", self.base64())
    }
}

/// On the high side for prose, and about right for JSON and for scripts without spaces.
pub fn estimate_tokens(text: &str) -> usize {
    // Some tokenizers give each digit a token of its own.
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    digits + (text.len() - digits).div_ceil(3)
}

/// Passes each string in `value` through `change`.
pub(crate) fn map_strings(value: &mut Value, change: &dyn Fn(&str) -> String) {
    match value {
        Value::String(text) => *text = change(text),
        Value::Array(items) => items.iter_mut().for_each(|item| map_strings(item, change)),
        Value::Object(members) => members.values_mut().for_each(|item| map_strings(item, change)),
        _ => {}
    }
}
