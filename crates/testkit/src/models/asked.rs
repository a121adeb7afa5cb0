//! A request in the same terms, whichever service it was written for.

use std::time::Instant;

use serde_json::Value;

use super::{Api, items, members};

#[derive(Debug, Clone)]
pub struct Asked {
    pub api: Api,
    pub at: Instant,
    pub request: Value,
    /// All that came in the developer's role.
    pub instructions: String,
    /// The JSON that came in the user's.
    pub evidence: Value,
    /// In Base64.
    pub image: Option<String>,
    pub questions: Vec<Question>,
    /// What a generated answer must fit.
    pub schema: Value,
}

#[derive(Debug, Clone)]
pub struct Question {
    pub name: String,
    pub kind: Kind,
    /// Keys and descriptions; for a score, its levels.
    pub choices: Vec<(String, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Choice,
    Predicate,
    Score,
}

impl Asked {
    pub(super) fn read(api: Api, request: &Value) -> Self {
        let (instructions, content, schema) = match api {
            Api::Decisions => {
                (&request["input"][0]["content"], &request["input"][1]["content"], &Value::Null)
            }
            Api::Responses => (
                &request["instructions"],
                &request["input"][0]["content"],
                &request["text"]["format"]["schema"],
            ),
            Api::Chat => (
                &request["messages"][0]["content"],
                &request["messages"][1]["content"],
                &request["response_format"]["json_schema"]["schema"],
            ),
            Api::Messages => (
                &request["system"],
                &request["messages"][0]["content"],
                &request["output_config"]["format"]["schema"],
            ),
            Api::SystemOne => {
                let first =
                    members(&request["questions"]).next().map_or(&Value::Null, |(_, it)| it);
                (&first["instructions"]["context"], &Value::Null, &Value::Null)
            }
        };
        let parsed = |text: &Value| serde_json::from_str::<Value>(text.as_str()?).ok();
        let in_parts = || {
            items(content)
                .find_map(|part| part.get("data").cloned().or_else(|| parsed(&part["text"])))
        };
        let mut evidence = parsed(content)
            .or_else(in_parts)
            .unwrap_or_else(|| request["state"]["evidence"].clone());
        let sources = items(content)
            .flat_map(|it| [&it["image_url"], &it["image_url"]["url"], &it["source"]["data"]]);
        let assets = members(&request["assets"]).map(|(_, asset)| &asset["data_base64"]);
        let image =
            sources.chain(assets).find_map(Value::as_str).and_then(|it| it.rsplit(',').next());

        let questions = match api {
            Api::Decisions => items(&request["questions"]).map(of_decisions).collect(),
            Api::SystemOne => members(&request["questions"]).map(of_system_one).collect(),
            _ if evidence.get("choices").is_some() => {
                let questions =
                    members(&schema["properties"]).map(|(name, it)| of_quiz(name, it, &evidence));
                let questions = questions.collect();
                evidence = evidence["evidence"].take();
                questions
            }
            _ => Vec::new(),
        };
        Self {
            api,
            at: Instant::now(),
            request: request.clone(),
            instructions: text(instructions),
            evidence,
            image: image.map(str::to_owned),
            questions,
            schema: schema.clone(),
        }
    }

    pub fn question(&self, name: &str) -> Option<&Question> {
        self.questions.iter().find(|question| question.name == name)
    }

    /// Whether it wants JSON with this property.
    pub fn wants(&self, property: &str) -> bool {
        self.schema["properties"].get(property).is_some()
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn kind(question: &Value) -> Kind {
    match question["type"].as_str() {
        Some("choice") => Kind::Choice,
        Some("score") => Kind::Score,
        _ => Kind::Predicate,
    }
}

fn of_decisions(question: &Value) -> Question {
    let choices =
        items(&question["choices"]).map(|it| (text(&it["value"]), text(&it["description"])));
    let levels = items(&question["levels"]).map(|it| (text(&it["label"]), String::new()));
    Question {
        name: text(&question["name"]),
        kind: kind(question),
        choices: choices.chain(levels).collect(),
    }
}

fn of_system_one((name, question): (&String, &Value)) -> Question {
    let choices = members(&question["criteria"]).map(|(key, it)| (key.clone(), text(it)));
    let levels = items(&question["criteria"]).map(|it| (text(it), String::new()));
    Question { name: name.clone(), kind: kind(question), choices: choices.chain(levels).collect() }
}

/// A score and a predicate are both a number here.
fn of_quiz(name: &str, schema: &Value, evidence: &Value) -> Question {
    let choices = members(&evidence["choices"][name]).map(|(key, it)| (key.clone(), text(it)));
    let kind = if schema["type"] == "object" { Kind::Choice } else { Kind::Predicate };
    Question { name: name.to_owned(), kind, choices: choices.collect() }
}
