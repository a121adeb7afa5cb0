//! Typed questions, put to a model that only writes JSON.

use serde_json::{Map, Value, json};

use super::Flaw;
use crate::question::{Kind, Said};
use crate::{Answers, Prompt, Question, object_schema};

/// OpenAI's limit for one schema. Past it a choice is any string, and is checked on arrival as always.
const MOST_ENUM_VALUES: usize = 1000;

/// The choices describe the page, so they go with the evidence.
pub fn prompt(prompt: &Prompt, questions: &[Question]) -> Prompt {
    let mut instructions =
        format!("{}\n\n{}", prompt.instructions, include_str!("../../prompts/quiz.txt"));
    let mut choices = Map::new();
    for question in questions {
        let scale = match &question.kind {
            Kind::Choice(offered) => {
                let offered = offered.iter().map(|it| (&it.value, it.description.as_str()));
                choices.insert(question.name.clone(), offered.collect());
                String::new()
            }
            Kind::Predicate => " (the probability of yes, from 0 to 1)".to_owned(),
            Kind::Score(levels) => {
                let levels = levels.iter().enumerate().map(|(at, label)| format!("{at}: {label}"));
                format!(" ({})", levels.collect::<Vec<_>>().join(", "))
            }
        };
        instructions.push_str(&format!("- {}: {}{scale}\n", question.name, question.instructions));
    }
    let evidence = json!({ "evidence": prompt.evidence, "choices": choices });
    Prompt { instructions, evidence, image: prompt.image.clone() }
}

pub fn schema(questions: &[Question]) -> Value {
    let number = |most: usize| json!({ "type": "number", "minimum": 0, "maximum": most });
    let mut room = MOST_ENUM_VALUES;
    let mut answer = |question: &Question| match &question.kind {
        Kind::Predicate => number(1),
        Kind::Score(levels) => number(levels.len().saturating_sub(1)),
        Kind::Choice(choices) => {
            let mut choice = json!({ "type": "string" });
            if let Some(left) = room.checked_sub(choices.len()) {
                room = left;
                choice["enum"] = choices.iter().map(|it| it.value.as_str()).collect();
            }
            object_schema([("choice", choice), ("confidence", number(1))])
        }
    };
    object_schema(questions.iter().map(|question| (question.name.as_str(), answer(question))))
}

pub fn answers(written: &Value, questions: &[Question]) -> Result<Answers, Flaw> {
    let read = |question: &Question| {
        let answer = written.get(&question.name);
        let answer =
            answer.ok_or_else(|| Flaw::lacks(&format!("answer to `{}`", question.name)))?;
        let value = answer.get("choice").unwrap_or(answer);
        // A server's grammar may enforce a number and not its bounds. Such a confidence is none.
        let none = json!(0);
        let is_odds = |it: &&Value| it.as_f64().is_some_and(|odds| (0.0..=1.0).contains(&odds));
        let confidence = answer.get("confidence").filter(is_odds).unwrap_or(&none);
        let said = Said { value, confidence, probabilities: Vec::new() };
        Ok((question.name.clone(), question.admit(said)))
    };
    questions.iter().map(read).collect::<Result<_, _>>().map(Answers)
}
