//! What a script may answer, and how each service would put that.

use std::sync::Arc;

use axum::http::{HeaderName, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use serde_json::{Map, Value, json};
use tokio::sync::Barrier;

use super::{Api, Asked, DECISIONS_RESPONSE, Kind, Question};

const SURE: f64 = 0.9;

#[derive(Debug, Clone)]
pub enum Reply {
    /// By question: a number, a key, a map of keys to probabilities, or null for a refusal.
    /// A question that is left out gets 0, or its last choice.
    Answers(Value),
    /// What a generative model writes.
    Json(Value),
    Refusal,
    Truncated,
    Error {
        status: u16,
        code: String,
        message: String,
        headers: Vec<(&'static str, String)>,
    },
    /// A 200 with this body.
    Raw(String),
    /// No answer, ever.
    Stall,
    /// Once as many requests wait as the barrier is for.
    Together(Arc<Barrier>, Box<Reply>),
}

impl Reply {
    /// Every reply reports these, of which [`Self::CACHED`] were cached.
    pub const INPUT_TOKENS: u64 = 1000;
    pub const CACHED: u64 = 200;
    pub const OUTPUT_TOKENS: u64 = 50;

    pub fn error(status: u16, code: &str, message: &str) -> Self {
        Self::Error {
            status,
            code: code.to_owned(),
            message: message.to_owned(),
            headers: Vec::new(),
        }
    }

    #[must_use]
    pub fn with_header(mut self, name: &'static str, value: &str) -> Self {
        if let Self::Error { headers, .. } = &mut self {
            headers.push((name, value.to_owned()));
        }
        self
    }

    pub(super) async fn send(mut self, asked: &Asked) -> Response {
        if let Self::Together(barrier, reply) = self {
            barrier.wait().await;
            self = *reply;
        }
        let body = match (&self, asked.api) {
            (Self::Stall | Self::Together(..), _) => std::future::pending().await,
            (Self::Raw(body), _) => body.clone(),
            (Self::Error { status, code, message, headers }, api) => {
                let status = StatusCode::from_u16(*status).expect("a status");
                let mut response = (status, axum::Json(error(api, code, message))).into_response();
                response.headers_mut().extend(headers.iter().map(|(name, value)| {
                    (HeaderName::from_static(name), HeaderValue::from_str(value).expect("a header"))
                }));
                return response;
            }
            // These two have no word for it, so their body just ends early.
            (Self::Truncated, Api::Decisions | Api::SystemOne) => r#"{"answers":"#.to_owned(),
            (_, Api::Decisions) => self.decisions(asked).to_string(),
            (_, Api::SystemOne) => self.system_one(asked).to_string(),
            _ => self.generation(asked).to_string(),
        };
        ([("content-type", "application/json"), ("x-request-id", "req_1")], body).into_response()
    }

    /// `None` is a refusal.
    fn answer(&self, question: &Question) -> Option<Said> {
        let Self::Answers(answers) = self else { return None };
        let others = question.choices.len().saturating_sub(1).max(1) as f64;
        let sure_of = |key: &str| {
            let rest = question.choices.iter().filter(|(it, _)| it != key);
            let rest = rest.map(|(it, _)| (it.clone(), (1.0 - SURE) / others));
            Said::Odds([(key.to_owned(), SURE)].into_iter().chain(rest).collect())
        };
        Some(match answers.get(&question.name) {
            Some(Value::Null) => return None,
            Some(Value::String(key)) => sure_of(key),
            Some(Value::Object(odds)) => Said::Odds(
                odds.iter().map(|(key, it)| (key.clone(), it.as_f64().expect("odds"))).collect(),
            ),
            None if question.kind == Kind::Choice => {
                sure_of(&question.choices.last().expect("a choice").0)
            }
            number => Said::Number(number.and_then(Value::as_f64).unwrap_or(0.0)),
        })
    }

    fn decisions(&self, asked: &Asked) -> Value {
        let answer = |question @ Question { name, .. }: &Question| match self.answer(question) {
            None => json!({ "type": "refusal", "name": name }),
            Some(Said::Odds(odds)) => json!({
                "type": "choice", "name": name, "choice": odds[0].0, "confidence": odds[0].1,
                "probabilities": odds.iter().map(|(key, it)| json!({ "value": key, "probability": it })).collect::<Value>(),
            }),
            Some(Said::Number(score)) if question.kind == Kind::Score => json!({
                "type": "score", "name": name, "score": score, "confidence": SURE,
                "probabilities": levels(question, score)
                    .map(|(at, label, it)| json!({ "value": at, "label": label, "probability": it }))
                    .collect::<Value>(),
            }),
            Some(Said::Number(it)) => {
                json!({ "type": "predicate", "name": name, "probability": it })
            }
        };
        let answers: Value = asked.questions.iter().map(answer).collect();
        let body =
            json!({ "model": asked.request["model"], "answers": answers, "usage": openai_usage() });
        DECISIONS_RESPONSE.check(&body).expect("a reply that fits the published schema");
        body
    }

    fn system_one(&self, asked: &Asked) -> Value {
        let answer = |question: &Question| {
            let answer = match self.answer(question)? {
                Said::Odds(odds) => json!({
                    "type": "choice", "choice": odds[0].0, "confidence": odds[0].1,
                    "probabilities": odds.iter().cloned().collect::<Value>(),
                }),
                Said::Number(score) if question.kind == Kind::Score => json!({
                    "type": "score", "score": score, "confidence": SURE,
                    "legend": levels(question, score).map(|(at, label, _)| (at.to_string(), label)).collect::<Value>(),
                    "probabilities": levels(question, score).map(|(at, _, it)| (at.to_string(), it)).collect::<Value>(),
                }),
                Said::Number(it) => json!({ "type": "noul", "noul": it }),
            };
            Some((question.name.clone(), answer))
        };
        let answers: Map<_, _> = asked.questions.iter().filter_map(answer).collect();
        let usage =
            json!({ "input_tokens": Self::INPUT_TOKENS, "output_tokens": Self::OUTPUT_TOKENS });
        json!({ "model": "jev-1.14.0", "answers": answers, "usage": usage })
    }

    fn generation(&self, asked: &Asked) -> Value {
        let answer = |question: &Question| {
            let answer = self.answer(question).map(|said| match said {
                Said::Odds(odds) => json!({ "choice": odds[0].0, "confidence": odds[0].1 }),
                Said::Number(number) => json!(number),
            });
            (question.name.clone(), answer)
        };
        let (text, ending) = match self {
            Self::Json(written) => (written.to_string(), 0),
            Self::Answers(_) => {
                (asked.questions.iter().map(answer).collect::<Value>().to_string(), 0)
            }
            Self::Truncated => ("{\"".to_owned(), 1),
            _ => (String::new(), 2),
        };
        let (model, refusal) =
            (&asked.request["model"], (ending == 2).then_some("I can't help with that."));
        match asked.api {
            Api::Responses => {
                let message = |phase, part| {
                    json!({
                        "type": "message", "id": "msg_1", "role": "assistant", "status": "completed",
                        "phase": phase, "content": [part],
                    })
                };
                let output_text =
                    |text: &str| json!({ "type": "output_text", "text": text, "annotations": [] });
                let part = refusal
                    .map_or(output_text(&text), |it| json!({ "type": "refusal", "refusal": it }));
                json!({
                    "id": "resp_1", "object": "response", "created_at": 1, "model": model, "error": null,
                    "status": if ending == 1 { "incomplete" } else { "completed" },
                    "incomplete_details": (ending == 1).then(|| json!({ "reason": "max_output_tokens" })),
                    "output": [
                        { "type": "reasoning", "id": "rs_1", "summary": [] },
                        message("commentary", output_text("Let me look.")),
                        message("final_answer", part),
                    ],
                    "parallel_tool_calls": false, "tool_choice": "auto", "tools": [], "usage": openai_usage(),
                })
            }
            Api::Chat => json!({
                "id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": model,
                "choices": [{
                    "index": 0, "finish_reason": if ending == 1 { "length" } else { "stop" },
                    "message": { "role": "assistant", "content": refusal.is_none().then_some(text), "refusal": refusal },
                }],
                "usage": {
                    "prompt_tokens": Self::INPUT_TOKENS, "completion_tokens": Self::OUTPUT_TOKENS,
                    "total_tokens": Self::INPUT_TOKENS + Self::OUTPUT_TOKENS,
                    "prompt_tokens_details": { "cached_tokens": Self::CACHED },
                },
            }),
            _ => json!({
                "id": "msg_1", "type": "message", "role": "assistant", "model": model,
                "stop_reason": (["end_turn", "max_tokens", "refusal"][ending]), "stop_sequence": null,
                "content": [{ "type": "thinking", "thinking": "Hm.", "signature": "s" }, { "type": "text", "text": text }],
                "usage": {
                    "input_tokens": Self::INPUT_TOKENS - Self::CACHED, "output_tokens": Self::OUTPUT_TOKENS,
                    "cache_read_input_tokens": Self::CACHED, "cache_creation_input_tokens": 0,
                },
            }),
        }
    }
}

enum Said {
    /// The first is the choice.
    Odds(Vec<(String, f64)>),
    Number(f64),
}

/// Each level with the probability that gives `score` as their mean.
fn levels(question: &Question, score: f64) -> impl Iterator<Item = (usize, &str, f64)> {
    let levels = question.choices.iter().enumerate();
    levels.map(move |(at, (label, _))| {
        (at, label.as_str(), (1.0 - (score - at as f64).abs()).max(0.0))
    })
}

fn openai_usage() -> Value {
    json!({
        "input_tokens": Reply::INPUT_TOKENS, "output_tokens": Reply::OUTPUT_TOKENS,
        "total_tokens": Reply::INPUT_TOKENS + Reply::OUTPUT_TOKENS,
        "input_tokens_details": { "cached_tokens": Reply::CACHED, "cache_write_tokens": 0 },
        "output_tokens_details": { "reasoning_tokens": 0 },
    })
}

fn error(api: Api, code: &str, message: &str) -> Value {
    match api {
        Api::Messages => {
            json!({ "type": "error", "error": { "type": code, "message": message }, "request_id": "req_1" })
        }
        Api::SystemOne => json!({ "detail": message }),
        _ => json!({ "error": { "message": message, "type": code, "param": null, "code": code } }),
    }
}
