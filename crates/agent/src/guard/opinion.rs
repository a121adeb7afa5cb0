//! A model's opinion of an input whose own words say nothing. It can add a class, and never take one away.

use serde_json::json;
use surefoot_deciders::{Answer, Choice, Model, Prompt, Question};
use surefoot_domain::action::Action;
use surefoot_domain::observation::Observation;
use surefoot_domain::policy::EffectClass;
use surefoot_domain::text::shorten;

use crate::describe::describe;

const INSTRUCTIONS: &str = include_str!("../../prompts/effect.txt");
const QUESTION: &str = "side_effect";
const NONE: &str = "none";
const LINES_SHOWN: usize = 30;
/// A class that is this likely counts, even if "none" is likelier.
const DOUBT: f64 = 0.3;

/// With no answer, every class counts.
pub async fn classes(model: &Model, seen: &Observation, action: &Action) -> Vec<EffectClass> {
    let control = action.target().and_then(|target| seen.control(target));
    let end = control.map_or(seen.texts.len(), |it| seen.texts.len().min(it.line as usize + 4));
    let around = seen.texts[end.saturating_sub(LINES_SHOWN)..end].iter();
    let around: Vec<_> = around.map(|line| shorten(&line.text, 200)).collect();
    let evidence =
        json!({ "input": describe(seen, action), "title": seen.title, "text_around_it": around });
    let choices = vec![
        Choice::new(NONE, "It only moves on, searches, or saves the user's own data"),
        Choice::new(EffectClass::Purchase.as_str(), "It buys, books or pays"),
        Choice::new(
            EffectClass::SendMessage.as_str(),
            "It sends or publishes something to other people",
        ),
        Choice::new(EffectClass::Delete.as_str(), "It deletes data"),
        Choice::new(EffectClass::PermissionChange.as_str(), "It changes who may see or do what"),
    ];
    let question = Question::choice(QUESTION, "What does this input do?", choices);
    let answers = model.ask(&Prompt::new(INSTRUCTIONS, evidence), &[question]).await;
    let Some(Answer::Choice(chosen)) = answers.as_ref().ok().and_then(|it| it.get(QUESTION)) else {
        return EffectClass::SENSITIVE.to_vec();
    };
    let rival = chosen.rival.as_ref().filter(|(_, probability)| *probability >= DOUBT);
    let is_named = |class: &EffectClass| {
        chosen.value == class.as_str() || rival.is_some_and(|(it, _)| it == class.as_str())
    };
    EffectClass::SENSITIVE.into_iter().filter(is_named).collect()
}
