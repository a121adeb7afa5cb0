//! What each service demands of a request, by its vendor's reference.

use std::collections::HashSet;

use axum::http::HeaderMap;
use serde_json::Value;

use super::{Api, Asked, DECISIONS_REQUEST, Kind, items, members};

const JPEG_IN_BASE64: &str = "/9j/";
const BOUNDS: [&str; 6] =
    ["minimum", "maximum", "minLength", "maxLength", "maxItems", "multipleOf"];
const UNSUPPORTED: [&str; 7] =
    ["allOf", "oneOf", "not", "if", "then", "dependentRequired", "maxLength"];

fn demand(holds: bool, rule: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(rule.to_owned()) }
}

pub(super) fn check(asked: &Asked, headers: &HeaderMap) -> Result<(), String> {
    let request = &asked.request;
    let header = |name| headers.get(name).and_then(|it| it.to_str().ok()).unwrap_or_default();
    demand(header("content-type").starts_with("application/json"), "the body must be JSON")?;
    demand(request["model"].is_string(), "`model` is required")?;
    demand(
        asked.image.as_ref().is_none_or(|it| it.starts_with(JPEG_IN_BASE64)),
        "the image is no JPEG",
    )?;
    let only = |known: &str| match members(request)
        .find(|(name, _)| !known.split(' ').any(|it| it == *name))
    {
        Some((name, _)) => Err(format!("unknown parameter `{name}`")),
        None => Ok(()),
    };
    match asked.api {
        Api::Decisions => {
            DECISIONS_REQUEST.check(request)?;
            demand(request["model"] == "gpt-6-luna", "only gpt-6-luna decides")?;
            demand(asked.evidence.to_string().len() <= 256 << 10, "input_json holds 256 KiB")?;
            questions(asked)
        }
        Api::SystemOne => {
            only("model state questions assets")?;
            let state = request["state"].to_string();
            demand(
                members(&request["assets"]).all(|(key, _)| state.contains(key)),
                "an asset is not in `state`",
            )?;
            let is_typed =
                |it: &Value| ["choice", "noul", "score"].iter().any(|kind| it["type"] == *kind);
            demand(
                members(&request["questions"]).all(|(_, it)| is_typed(it)),
                "unknown question type",
            )?;
            questions(asked)
        }
        Api::Responses => {
            only(
                "model store instructions reasoning max_output_tokens prompt_cache_options input text",
            )?;
            demand(request["store"] == false, "the page would be stored")?;
            parts(&request["input"], &["input_text", "input_image"])?;
            demand(
                request["text"]["format"]["type"] == "json_schema",
                "`text.format` is no schema",
            )?;
            strict_format(&request["text"]["format"])
        }
        Api::Chat => {
            only("model max_tokens messages response_format provider")?;
            parts(&request["messages"], &["text", "image_url"])?;
            strict_format(&request["response_format"]["json_schema"])
        }
        Api::Messages => {
            only("model max_tokens system messages output_config")?;
            demand(header("anthropic-version") == "2026-10-21", "unknown `anthropic-version`")?;
            demand(request["max_tokens"].is_u64(), "`max_tokens` is required")?;
            parts(&request["messages"], &["text", "image"])?;
            closed(&asked.schema, &BOUNDS, 1).map(drop)
        }
    }
}

fn questions(asked: &Asked) -> Result<(), String> {
    let names: HashSet<_> = asked.questions.iter().map(|question| &question.name).collect();
    demand(
        (1..=400).contains(&names.len()) && names.len() == asked.questions.len(),
        "1 to 400 unique questions",
    )?;
    asked.questions.iter().try_for_each(|question| {
        let keys: HashSet<_> = question.choices.iter().map(|(key, _)| key).collect();
        let allowed = match question.kind {
            Kind::Choice => 2..=255,
            Kind::Score => 2..=10,
            Kind::Predicate => 0..=2,
        };
        demand(
            allowed.contains(&keys.len()) && keys.len() == question.choices.len(),
            "wrong number of unique choices",
        )
    })
}

fn parts(messages: &Value, types: &[&str]) -> Result<(), String> {
    let mut parts = items(messages).flat_map(|message| items(&message["content"]));
    demand(items(messages).next().is_some(), "there is no message")?;
    demand(parts.all(|part| types.iter().any(|it| part["type"] == *it)), "unknown content type")
}

fn strict_format(format: &Value) -> Result<(), String> {
    let name = format["name"].as_str().unwrap_or_default();
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    demand(is_plain && (1..=64).contains(&name.len()), "invalid schema name")?;
    demand(format["strict"] == true, "the schema is not strict")?;
    demand(closed(&format["schema"], &[], 1)? <= 1000, "more than 1000 enum values")
}

/// Gives the number of enum values.
fn closed(schema: &Value, banned: &[&str], depth: usize) -> Result<usize, String> {
    demand(depth > 1 || schema["type"] == "object", "the schema's root is no object")?;
    demand(depth <= 10, "the schema is too deep")?;
    if let Some(keyword) = UNSUPPORTED.iter().chain(banned).find(|it| schema.get(it).is_some()) {
        return Err(format!("`{keyword}` is not supported"));
    }
    if schema["type"] == "object" {
        demand(schema["additionalProperties"] == false, "`additionalProperties` must be false")?;
        let is_required = |name: &String| items(&schema["required"]).any(|it| it == name);
        demand(
            members(&schema["properties"]).all(|(name, _)| is_required(name)),
            "a property is optional",
        )?;
    }
    let inner = members(&schema["properties"]).map(|(_, it)| it).chain(schema.get("items"));
    let inner = inner.chain(items(&schema["anyOf"])).map(|it| closed(it, banned, depth + 1));
    Ok(items(&schema["enum"]).count() + inner.sum::<Result<usize, _>>()?)
}
