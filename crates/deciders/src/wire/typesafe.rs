//! TypeSafe's `POST /v1/systemone`.

use serde_json::{Value, json};

use super::Flaw;
use crate::endpoint::Endpoint;
use crate::question::{Kind, Said};
use crate::{Answers, Prompt, Question};

/// It has no roles. The page is the state, and our instructions go with each question.
pub fn request(endpoint: &Endpoint, prompt: &Prompt, questions: &[Question]) -> Value {
    let questions = questions.iter().map(|it| (&it.name, question(it, prompt)));
    let mut request = json!({
        "model": endpoint.model,
        "state": { "evidence": prompt.evidence },
        "questions": questions.collect::<Value>(),
    });
    if let Some(image) = &prompt.image {
        // The key is replaced wherever it stands, so a page must not be able to guess it.
        let key = uuid::Uuid::new_v4().to_string();
        request["state"]["picture"] = json!(format!("{} {key}", image.caption));
        request["assets"] =
            json!({ key: { "type": "image", "format": "jpeg", "data_base64": image.base64() } });
    }
    request
}

fn question(question: &Question, prompt: &Prompt) -> Value {
    let instructions = json!({ "context": prompt.instructions, "question": question.instructions });
    let mut written = json!({ "type": type_of(question), "instructions": instructions });
    match &question.kind {
        Kind::Choice(choices) => {
            written["criteria"] =
                choices.iter().map(|it| (&it.value, it.description.as_str())).collect();
        }
        Kind::Score(levels) => written["criteria"] = json!(levels),
        Kind::Predicate => {}
    }
    written
}

/// Also the name of the field that holds the answer.
fn type_of(question: &Question) -> &'static str {
    match question.kind {
        Kind::Choice(_) => "choice",
        Kind::Predicate => "noul",
        Kind::Score(_) => "score",
    }
}

pub fn answers(reply: &Value, questions: &[Question]) -> Result<Answers, Flaw> {
    let read = |question: &Question| {
        let answer = &reply["answers"][&question.name];
        let value = answer.get(type_of(question));
        let value = value.ok_or_else(|| Flaw::lacks(&format!("answer to `{}`", question.name)))?;
        let odds = answer["probabilities"].as_object().into_iter().flatten();
        let probabilities = odds.map(|(key, odds)| (key.as_str(), odds)).collect();
        let said = Said { value, confidence: &answer["confidence"], probabilities };
        Ok((question.name.clone(), question.admit(said)))
    };
    questions.iter().map(read).collect::<Result<_, _>>().map(Answers)
}
