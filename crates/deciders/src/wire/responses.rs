//! OpenAI's `POST /v1/responses`, with Structured Outputs.

use serde_json::{Value, json};

use super::{Flaw, Format, items};
use crate::endpoint::Endpoint;
use crate::{Image, Prompt};

pub fn request(endpoint: &Endpoint, prompt: &Prompt, format: Format<'_>) -> Value {
    let mut content = vec![json!({ "type": "input_text", "text": prompt.evidence.to_string() })];
    content.extend(prompt.image.iter().flat_map(image_parts));
    json!({
        "model": endpoint.model,
        // The default keeps the page's content at the vendor for at least 30 days.
        "store": false,
        "instructions": prompt.instructions,
        "reasoning": { "effort": "low" },
        "max_output_tokens": endpoint.answer_tokens(),
        "prompt_cache_options": { "mode": "explicit" },
        "input": [{ "role": "user", "content": content }],
        "text": { "format": {
            "type": "json_schema", "name": format.name, "strict": true, "schema": format.schema,
        } },
    })
}

pub fn image_parts(image: &Image) -> [Value; 2] {
    [
        json!({ "type": "input_text", "text": image.caption }),
        json!({ "type": "input_image", "image_url": image.data_url(), "detail": "high" }),
    ]
}

pub fn text(reply: &Value) -> Result<String, Flaw> {
    match (reply["status"].as_str(), reply["incomplete_details"]["reason"].as_str()) {
        (Some("completed"), _) => {}
        (Some("incomplete"), Some(reason @ "content_filter")) => {
            return Err(Flaw::Refused(reason.into()));
        }
        (Some("incomplete"), reason) => {
            return Err(Flaw::Truncated(reason.unwrap_or("incomplete").into()));
        }
        _ => return Err(Flaw::lacks("status `completed`")),
    }
    let parts = items(&reply["output"])
        .filter(|item| item["type"] == "message" && item["phase"] != "commentary")
        .flat_map(|message| items(&message["content"]));
    let mut text = String::new();
    for part in parts {
        if part["type"] == "refusal" {
            return Err(Flaw::Refused(part["refusal"].as_str().unwrap_or_default().to_owned()));
        }
        text.push_str(part["text"].as_str().unwrap_or_default());
    }
    Ok(text)
}
