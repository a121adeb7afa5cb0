//! Checks a claim of success from the step and fresh evidence. It is told nothing that a planner said.

use surefoot_deciders::{Answer, Choice, Model, Profile, Prompt, Question};
use surefoot_domain::report::Fault;

use super::brief::fit;
use super::task::{Task, image};
use super::wording::{WORDING, question};

const LEAST_PROBABILITY: f64 = 0.6;
const STAGES: [&str; 4] = ["not begun", "begun", "only the final confirmation is left", "complete"];

/// What the step still lacks, in our own words. `None` when it is complete.
pub async fn lack(task: &Task<'_>, model: &Model) -> Result<Option<&'static str>, Fault> {
    let lacks = WORDING.lacks.iter().map(|(key, words)| Choice::new(key, words));
    let questions = [
        Question::predicate("complete", question("complete")),
        Question::choice("lack", question("lack"), lacks.collect()),
    ];
    let audit = [
        Question::score("progress", question("progress"), &STAGES),
        Question::predicate("unsaved", question("unsaved")),
        Question::predicate("astray", question("astray")),
    ];
    let has_picture = task.shows_picture(model);
    let instructions = task.about_step(include_str!("../../prompts/evaluate.txt"));
    let (_, prompt) = fit(task, model, has_picture, |brief| {
        let prompt = Prompt::new(instructions.clone(), brief.evidence.clone());
        let tokens = prompt.tokens_with(&questions).max(prompt.tokens_with(&audit));
        (prompt, tokens)
    })?;
    let picture = if has_picture { task.picture(model, None).await } else { None };
    let prompt = prompt.with_image(picture.as_ref().map(image));

    let told = |key: &str| Some(WORDING.lacks[key].as_str());
    let answers = model.ask(&prompt, &questions).await?;
    // A refusal confirms nothing.
    if answers.probability("complete").is_none_or(|it| it < LEAST_PROBABILITY) {
        return Ok(match answers.get("lack") {
            Some(Answer::Choice(lack)) if lack.value != "nothing" => told(&lack.value),
            _ => told("unseen"),
        });
    }
    if task.profile() < Profile::Audit {
        return Ok(None);
    }
    let answers = model.ask(&prompt, &audit).await?;
    let may_be = |name| answers.probability(name).is_none_or(|it| it >= 0.5);
    let last_stage = (STAGES.len() - 1) as f64;
    Ok(match answers.get("progress") {
        _ if may_be("astray") => told("astray"),
        _ if may_be("unsaved") => told("unsent"),
        Some(Answer::Score(stage)) if stage.round() == last_stage => None,
        _ => told("unfinished"),
    })
}
