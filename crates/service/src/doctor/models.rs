//! Asks each model one small question, to show that its address, its key and its wire format work.

use std::time::Instant;

use serde_json::json;
use surefoot_deciders::{Answer, Choice, Deciders, Model, ModelError, Models, Prompt, Question};

/// For each model: how it answered, or why it did not and what to do.
pub async fn try_models(deciders: &Deciders) -> Vec<Result<String, String>> {
    let models = deciders.for_attempt(None);
    let mut tried = Vec::new();
    for model in models.distinct() {
        tried.push(try_model(&models, &model).await);
    }
    tried
}

async fn try_model(models: &Models, model: &Model) -> Result<String, String> {
    let prompt = Prompt::new("Answer from the evidence.", json!({ "light": "green" }));
    let colours = ["red", "green"].map(|colour| Choice::new(colour, colour)).to_vec();
    let question = Question::choice("colour", "Which colour is the light?", colours);
    let (started, calls_before) = (Instant::now(), models.log().len());
    let explain = |error: ModelError| match error.help() {
        Some(help) => format!("{error}\n{help}"),
        None => error.to_string(),
    };
    let answers = model.ask(&prompt, &[question]).await.map_err(explain)?;
    let Some(Answer::Choice(chosen)) = answers.get("colour") else {
        return Err(format!("{model} answers, but not with one of the choices that it was given"));
    };
    let usage: surefoot_domain::usage::Usage =
        models.log()[calls_before..].iter().map(|call| call.usage).sum();
    let manner = if chosen.value == "green" { "rightly" } else { "wrongly" };
    Ok(format!(
        "{model} answered a test question {manner} in {} ms; {usage}",
        started.elapsed().as_millis()
    ))
}
