//! OpenAI's `POST /v1/decisions`.

use serde_json::{Value, json};

use super::{Flaw, items};
use crate::endpoint::Endpoint;
use crate::question::{Kind, Said};
use crate::{Answer, Answers, Prompt, Question};

/// An `input_json` part holds 256 KiB and 10,000 values. More goes as text.
const MOST_JSON_BYTES: usize = 256 << 10;
const MOST_JSON_VALUES: usize = 10_000;

pub fn request(endpoint: &Endpoint, prompt: &Prompt, questions: &[Question]) -> Value {
    let text = prompt.evidence.to_string();
    let fits = text.len() < MOST_JSON_BYTES && count_values(&prompt.evidence) < MOST_JSON_VALUES;
    let mut content = vec![if fits && prompt.evidence.is_object() {
        json!({ "type": "input_json", "data": prompt.evidence })
    } else {
        json!({ "type": "input_text", "text": text })
    }];
    content.extend(prompt.image.iter().flat_map(super::responses::image_parts));
    json!({
        "model": endpoint.model,
        "input": [
            { "role": "developer", "content": prompt.instructions },
            { "role": "user", "content": content },
        ],
        "questions": questions.iter().map(question).collect::<Vec<_>>(),
        // By default each input is written to the cache at a charge, and no page is shown twice.
        "prompt_cache_options": { "mode": "explicit" },
    })
}

fn count_values(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(count_values).sum(),
        Value::Object(members) => members.values().map(count_values).sum(),
        _ => 0,
    }
}

fn question(question: &Question) -> Value {
    let mut written = json!({
        "type": type_of(question), "name": question.name, "instructions": question.instructions,
    });
    match &question.kind {
        Kind::Choice(choices) => {
            let each = choices
                .iter()
                .map(|it| json!({ "value": it.value, "description": it.description }));
            written["choices"] = each.collect();
        }
        Kind::Score(levels) => {
            written["levels"] = levels.iter().map(|label| json!({ "label": label })).collect();
        }
        Kind::Predicate => {}
    }
    written
}

fn type_of(question: &Question) -> &'static str {
    match question.kind {
        Kind::Choice(_) => "choice",
        Kind::Predicate => "predicate",
        Kind::Score(_) => "score",
    }
}

pub fn answers(reply: &Value, questions: &[Question]) -> Result<Answers, Flaw> {
    let answers = reply["answers"].as_array().filter(|answers| answers.len() == questions.len());
    let answers = answers.ok_or_else(|| Flaw::lacks("answer for each question"))?;
    let read = |(question, answer): (&Question, &Value)| {
        let is_its_own = answer["name"].as_str().is_none_or(|name| name == question.name);
        let value = match answer["type"].as_str().filter(|_| is_its_own) {
            Some("refusal") => return Ok((question.name.clone(), Answer::Refused)),
            Some(kind) if kind == type_of(question) => {
                &answer[if kind == "predicate" { "probability" } else { kind }]
            }
            _ => return Err(Flaw::lacks(&format!("answer to `{}`", question.name))),
        };
        let probabilities = items(&answer["probabilities"])
            .filter_map(|entry| Some((entry["value"].as_str()?, &entry["probability"])))
            .collect();
        let said = Said { value, confidence: &answer["confidence"], probabilities };
        Ok((question.name.clone(), question.admit(said)))
    };
    questions.iter().zip(answers).map(read).collect::<Result<_, _>>().map(Answers)
}
