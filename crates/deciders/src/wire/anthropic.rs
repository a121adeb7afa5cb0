//! Anthropic's `POST /v1/messages`. It answers 400 to a temperature, so none is sent.

use serde_json::{Value, json};

use super::{Flaw, Format, items};
use crate::endpoint::Endpoint;
use crate::{Prompt, schema};

pub fn request(endpoint: &Endpoint, prompt: &Prompt, format: Format<'_>) -> Value {
    let mut content = Vec::new();
    if let Some(image) = &prompt.image {
        let source =
            json!({ "type": "base64", "media_type": "image/jpeg", "data": image.base64() });
        content.push(json!({ "type": "text", "text": image.caption }));
        content.push(json!({ "type": "image", "source": source }));
    }
    content.push(json!({ "type": "text", "text": prompt.evidence.to_string() }));
    json!({
        "model": endpoint.model,
        "max_tokens": endpoint.answer_tokens(),
        "system": prompt.instructions,
        "messages": [{ "role": "user", "content": content }],
        "output_config": {
            "effort": "low",
            "format": { "type": "json_schema", "schema": schema::without_bounds(format.schema) },
        },
    })
}

pub fn text(reply: &Value) -> Result<String, Flaw> {
    match reply["stop_reason"].as_str() {
        // Thinking comes first, in blocks of its own.
        Some("end_turn") => Ok(items(&reply["content"])
            .filter(|block| block["type"] == "text")
            .filter_map(|block| block["text"].as_str())
            .collect()),
        Some(reason @ "refusal") => Err(Flaw::Refused(reason.to_owned())),
        Some(reason @ ("max_tokens" | "model_context_window_exceeded")) => {
            Err(Flaw::Truncated(reason.to_owned()))
        }
        Some(reason) => Err(Flaw::Malformed(format!("it stopped with `{reason}`"))),
        None => Err(Flaw::lacks("stop reason")),
    }
}
