//! `POST /chat/completions`, as llama.cpp, Ollama, vLLM and OpenRouter take it.

use serde_json::{Value, json};

use super::{Flaw, Format};
use crate::Prompt;
use crate::endpoint::Endpoint;

pub fn request(endpoint: &Endpoint, prompt: &Prompt, format: Format<'_>) -> Value {
    let evidence = prompt.evidence.to_string();
    let content = match &prompt.image {
        // The chat templates of some text models take only a string.
        None => json!(evidence),
        Some(image) => json!([
            { "type": "text", "text": evidence },
            { "type": "text", "text": image.caption },
            { "type": "image_url", "image_url": { "url": image.data_url() } },
        ]),
    };
    let mut request = json!({
        "model": endpoint.model,
        // Ollama reads no other name for this.
        "max_tokens": endpoint.answer_tokens(),
        "messages": [
            { "role": "system", "content": prompt.instructions },
            { "role": "user", "content": content },
        ],
        // llama.cpp ignores a schema that is not nested in this way.
        "response_format": { "type": "json_schema", "json_schema": {
            "name": format.name, "strict": true, "schema": format.schema,
        } },
    });
    if endpoint.access.as_ref().is_ok_and(|it| it.url.host_str() == Some("openrouter.ai")) {
        // Or it may route to a provider that ignores the schema.
        request["provider"] = json!({ "require_parameters": true });
    }
    request
}

pub fn text(reply: &Value) -> Result<String, Flaw> {
    let choice = &reply["choices"][0];
    if let Some(refusal) = choice["message"]["refusal"].as_str().filter(|it| !it.is_empty()) {
        return Err(Flaw::Refused(refusal.to_owned()));
    }
    match (choice["finish_reason"].as_str(), choice["message"]["content"].as_str()) {
        (Some("stop"), Some(text)) => Ok(text.to_owned()),
        (Some(reason @ "length"), _) => Err(Flaw::Truncated(reason.to_owned())),
        (Some(reason @ "content_filter"), _) => Err(Flaw::Refused(reason.to_owned())),
        _ => Err(Flaw::lacks("finished message")),
    }
}
