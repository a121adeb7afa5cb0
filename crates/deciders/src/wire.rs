//! Each service's request and reply. Replies are read leniently: unknown fields are no error.

mod anthropic;
mod chat;
mod decisions;
pub(crate) mod quiz;
mod responses;
mod typesafe;

use serde_json::Value;

use crate::endpoint::Endpoint;
use crate::price::Tokens;
use crate::{Answers, Prompt, Provider, Question};

/// The form that the answer must take.
#[derive(Clone, Copy)]
pub(crate) struct Format<'a> {
    pub name: &'a str,
    pub schema: &'a Value,
}

/// Why a reply that arrived is no answer.
#[derive(Debug)]
pub(crate) enum Flaw {
    Refused(String),
    Truncated(String),
    Malformed(String),
}

impl Flaw {
    fn lacks(part: &str) -> Self {
        Self::Malformed(format!("the reply has no {part}"))
    }
}

pub(crate) fn generation(endpoint: &Endpoint, prompt: &Prompt, format: Format<'_>) -> Value {
    match endpoint.provider {
        Provider::Anthropic => anthropic::request(endpoint, prompt, format),
        Provider::OpenaiCompatible => chat::request(endpoint, prompt, format),
        _ => responses::request(endpoint, prompt, format),
    }
}

/// The JSON that the model wrote.
pub(crate) fn generated(provider: Provider, reply: &Value) -> Result<Value, Flaw> {
    let text = match provider {
        Provider::Anthropic => anthropic::text(reply),
        Provider::OpenaiCompatible => chat::text(reply),
        _ => responses::text(reply),
    }?;
    serde_json::from_str(&text).map_err(|error| Flaw::Malformed(format!("it is not JSON: {error}")))
}

pub(crate) fn questioning(endpoint: &Endpoint, prompt: &Prompt, questions: &[Question]) -> Value {
    match endpoint.provider {
        Provider::OpenaiDecisions => decisions::request(endpoint, prompt, questions),
        Provider::Typesafe => typesafe::request(endpoint, prompt, questions),
        _ => {
            let format = Format { name: "answers", schema: &quiz::schema(questions) };
            generation(endpoint, &quiz::prompt(prompt, questions), format)
        }
    }
}

pub(crate) fn answers(
    provider: Provider,
    reply: &Value,
    questions: &[Question],
) -> Result<Answers, Flaw> {
    match provider {
        Provider::OpenaiDecisions => decisions::answers(reply, questions),
        Provider::Typesafe => typesafe::answers(reply, questions),
        _ => quiz::answers(&generated(provider, reply)?, questions),
    }
}

pub(crate) fn tokens(provider: Provider, reply: &Value) -> Tokens {
    let count = |path: &str| reply["usage"].pointer(path).and_then(Value::as_u64).unwrap_or(0);
    match provider {
        Provider::OpenaiCompatible => Tokens {
            input: count("/prompt_tokens"),
            cached: count("/prompt_tokens_details/cached_tokens"),
            cache_writes: 0,
            output: count("/completion_tokens"),
        },
        Provider::Anthropic => {
            let cached = count("/cache_read_input_tokens");
            let cache_writes = count("/cache_creation_input_tokens");
            // Unlike OpenAI's, its `input_tokens` leaves the cache out.
            let input = count("/input_tokens").saturating_add(cached).saturating_add(cache_writes);
            Tokens { input, cached, cache_writes, output: count("/output_tokens") }
        }
        _ => Tokens {
            input: count("/input_tokens"),
            cached: count("/input_tokens_details/cached_tokens"),
            cache_writes: count("/input_tokens_details/cache_write_tokens"),
            output: count("/output_tokens"),
        },
    }
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}
