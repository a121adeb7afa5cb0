//! The step planner: one request asks for the operation and, in case it is the one, each
//! operation's target. Only the answers that the chosen operation needs are read.

use surefoot_deciders::{
    Answer, Answers, Choice, Chosen, MOST_CHOICES, Model, Profile, Prompt, Question,
};
use surefoot_domain::evidence::{self, Weighed};
use surefoot_domain::observation::FieldValue;
use surefoot_domain::report::{Fault, FaultKind};
use surefoot_domain::text::shorten;

use super::brief::{Brief, fit};
use super::claim::has_moved;
use super::decider::Wish;
use super::offer::{Offer, Target, skill_of};
use super::task::{Task, image, is_small};
use super::typeable;
use super::wording::{WORDING, question, question_about};
use crate::guard::is_activation;
use crate::plan::{Move, Plan, Text};

pub const NONE: &str = "none";
const OTHER_WORDS: &str = "other";
/// A press may write, and can't be taken back.
const LEAST_FOR_A_PRESS: f64 = 0.5;
/// Several fields are often equally good to fill next, and share the probability.
const LEAST_OTHERWISE: f64 = 0.2;
const LEAST_MARGIN: f64 = 0.1;
/// A model that is this sure that the step is complete has its claim checked before it acts again.
const SURELY_COMPLETE: f64 = 0.9;

pub fn least_confidence(planned: &Move) -> f64 {
    if is_activation(planned) { LEAST_FOR_A_PRESS } else { LEAST_OTHERWISE }
}

pub async fn choose(
    task: &Task<'_>,
    model: &Model,
    feedback: Option<&str>,
    why: &mut evidence::Choice,
) -> Result<Wish, Fault> {
    let has_picture = task.shows_picture(model);
    let instructions = task.for_planner(include_str!("../../prompts/step.txt"), feedback);
    let mut values = typeable::likely(task.situation);
    values.truncate(MOST_CHOICES - 2);
    let (brief, (offer, prompt, questions)) = fit(task, model, has_picture, |brief| {
        let offer = Offer::new(task.situation, brief);
        let questions = questions(task, model, brief, &offer, &values);
        let prompt = Prompt::new(instructions.clone(), brief.evidence.clone());
        let tokens = prompt.tokens_with(&questions);
        ((offer, prompt, questions), tokens)
    })?;
    let picture = if has_picture { task.picture(model, Some(&brief)).await } else { None };
    let prompt = prompt.with_image(picture.as_ref().map(image));
    let answers = model.ask(&prompt, &questions).await?;

    let reply = Reply { task, model, prompt: &prompt, answers, offer: &offer, values: &values };
    let operation = chosen(model, &reply.answers, "operation")?;
    let is_complete = reply.answers.probability("complete").is_some_and(|it| it >= SURELY_COMPLETE);
    match operation.value.as_str() {
        "done" => Ok(Wish::Done),
        _ if is_complete && feedback.is_none() && has_moved(task.situation) => Ok(Wish::Done),
        "wait" => Ok(Wish::Wait),
        "blocked" => Ok(Wish::Stuck(nothing_fits(task, model))),
        _ => reply.act(operation, why).await,
    }
}

fn questions(
    task: &Task,
    model: &Model,
    brief: &Brief,
    offer: &Offer,
    values: &[Text],
) -> Vec<Question> {
    let wait = (!task.situation.has_waited).then_some("wait");
    let operations = offer.targets.keys().copied().chain(wait).chain(["done", "blocked"]);
    let operations = operations.map(|name| Choice::new(name, &WORDING.operations[name]));
    let mut questions =
        vec![Question::choice("operation", question("operation"), operations.collect())];
    if task.profile() >= Profile::History {
        questions.push(Question::predicate("complete", question("complete")));
    }
    // A lone candidate needs no question.
    for (operation, targets) in offer.targets.iter().filter(|(_, targets)| targets.len() > 1) {
        let choices = targets.iter().map(|it| Choice::new(&it.key, &it.description));
        let name = format!("{operation}_target");
        questions.push(with_none(&name, question_about("target", operation), choices));
    }

    // An answer can't depend on another, so the likeliest fields each have a question of their own.
    let mut fields: Vec<_> =
        brief.controls.iter().filter(|(key, _)| offer.find("fill", key).is_some()).collect();
    fields.sort_by_key(|(_, field)| {
        let is_blank = matches!(&field.value, Some(FieldValue::Text(text)) if text.is_empty());
        !is_blank && field.value != Some(FieldValue::Secret { filled: false })
    });
    let most = if is_small(model) { 2 } else { 8 };
    questions.extend(fields.iter().take(most).map(|(key, _)| value_question(task, key, values)));
    if offer.targets.contains_key("drag") {
        let choices = offer.destinations.iter().map(|it| Choice::new(&it.key, &it.description));
        questions.push(with_none("destination", question("destination"), choices));
    }
    if offer.targets.contains_key("upload") && offer.files.len() > 1 {
        questions.push(with_none("file", question("file"), numbered(offer.files.iter().cloned())));
    }
    questions
}

fn value_question(task: &Task, key: &str, values: &[Text]) -> Question {
    let choices = numbered(values.iter().map(|text| typeable::describe(task.situation, text)));
    let other = Choice::new(OTHER_WORDS, "other words of the step");
    with_none(&format!("value_{key}"), question_about("value", key), choices.chain([other]))
}

/// Without "none", a question whose premise is false gets refused.
pub fn with_none(
    name: &str,
    instructions: impl Into<String>,
    choices: impl Iterator<Item = Choice>,
) -> Question {
    let choices = choices.take(MOST_CHOICES - 1).chain([Choice::new(NONE, "none of these")]);
    Question::choice(name, instructions, choices.collect())
}

/// The keys are `v1`, `v2` and so on: see [`pick`].
pub fn numbered(descriptions: impl Iterator<Item = String>) -> impl Iterator<Item = Choice> {
    descriptions
        .zip(1..)
        .map(|(description, number)| Choice::new(format!("v{number}"), description))
}

pub fn pick<'a, T>(offered: &'a [T], chosen: &Chosen) -> Option<&'a T> {
    offered.get(chosen.value.strip_prefix('v')?.parse::<usize>().ok()?.checked_sub(1)?)
}

/// As many of `choices` as fit in `room` tokens.
pub fn fitting(choices: impl Iterator<Item = Choice>, room: usize) -> impl Iterator<Item = Choice> {
    choices.scan(room, |left, choice| {
        *left = left.checked_sub(choice.tokens())?;
        Some(choice)
    })
}

/// The answer to a question that the action depends on.
pub fn chosen<'a>(model: &Model, answers: &'a Answers, name: &str) -> Result<&'a Chosen, Fault> {
    let message = match answers.get(name) {
        Some(Answer::Choice(chosen)) => return Ok(chosen),
        Some(Answer::Unoffered(said)) => {
            format!("{model} answered `{name}` with {said}, which was not offered")
        }
        _ => format!("{model} refused to answer `{name}`"),
    };
    Err(Fault::new(FaultKind::Refused, message))
}

pub fn nothing_fits(task: &Task, model: &Model) -> Fault {
    let (seen, step) = (task.situation.observation, &task.situation.item.text);
    let page = format!("the page {:?} at {}", shorten(&seen.title, 60), shorten(&seen.url, 120));
    Fault::new(FaultKind::NoSuchControl, format!("{model} finds no way to {step:?}"))
        .comparing(format!("a way to {step:?}"), page)
        .with_help("quote the control's label as the page shows it, or add a step that leads to it")
}

pub fn unsure(model: &Model, best: &str, rival: Option<&str>) -> Fault {
    let message = match rival {
        Some(rival) => format!("{model} can't choose between {best} and {rival}"),
        None => format!("{model} is not sure enough of {best}"),
    };
    Fault::new(FaultKind::Ambiguous, message)
        .with_help("say which one in the step, by its label, row or section")
}

struct Reply<'a> {
    task: &'a Task<'a>,
    model: &'a Model,
    prompt: &'a Prompt,
    answers: Answers,
    offer: &'a Offer,
    values: &'a [Text],
}

impl Reply<'_> {
    async fn act(&self, operation: &Chosen, why: &mut evidence::Choice) -> Result<Wish, Fault> {
        let (model, name) = (self.model, operation.value.as_str());
        let chosen = match self.offer.targets.get(name).map(Vec::as_slice) {
            Some([only]) => Chosen { value: only.key.clone(), rival: None, ..*operation },
            _ => chosen(model, &self.answers, &format!("{name}_target"))?.clone(),
        };
        let Some(target) = self.offer.find(name, &chosen.value) else {
            return Ok(Wish::Stuck(nothing_fits(self.task, model)));
        };
        let rival = chosen
            .rival
            .as_ref()
            .and_then(|(key, odds)| Some((self.offer.find(name, key)?, *odds)));
        let close = rival.filter(|(_, odds)| {
            is_activation(&target.planned) && chosen.probability - odds < LEAST_MARGIN
        });
        if close.is_some()
            || chosen.probability < least_confidence(&target.planned)
            || operation.probability < LEAST_OTHERWISE
        {
            let rival = close.map(|(rival, _)| rival.description.as_str());
            return Ok(Wish::Stuck(unsure(model, &target.description, rival)));
        }
        let weighed = |(weighed, odds): (&Target, f64)| Weighed {
            control: weighed.description.clone(),
            score: odds as f32,
            is_chosen: weighed.key == target.key,
            objection: None,
        };
        *why = evidence::Choice {
            reason: format!("{model} gave `{name}` a probability of {:.2}", operation.probability),
            candidates: [(target, chosen.probability)]
                .into_iter()
                .chain(rival)
                .map(weighed)
                .collect(),
        };
        Ok(match self.complete(target).await? {
            Some(planned) => Wish::Act(Plan {
                skill: skill_of(self.task.situation, &planned),
                moves: vec![planned],
            }),
            None if target.planned.edits() => Wish::Stuck(
                Fault::new(
                    FaultKind::MissingInput,
                    format!("there is no value for {}", target.description),
                )
                .with_help("quote it in the step, or add it under `inputs`"),
            ),
            None => Wish::Stuck(nothing_fits(self.task, model)),
        })
    }

    /// The move with its text, file or destination.
    async fn complete(&self, target: &Target) -> Result<Option<Move>, Fault> {
        let (offer, answer) = (self.offer, |name| chosen(self.model, &self.answers, name));
        Ok(match target.planned.clone() {
            Move::Fill(field, _) => {
                self.text(&target.key).await?.map(|text| Move::Fill(field, text))
            }
            Move::Upload(field, _) => match &offer.files[..] {
                [only] => Some(only),
                files => pick(files, answer("file")?),
            }
            .map(|file| Move::Upload(field, file.clone())),
            Move::Drag(from, _) => {
                let key = &answer("destination")?.value;
                offer
                    .destinations
                    .iter()
                    .find(|it| it.key == *key)
                    .map(|to| Move::Drag(from, to.id))
            }
            planned => Some(planned),
        })
    }

    async fn text(&self, key: &str) -> Result<Option<Text>, Fault> {
        let (task, model, name) = (self.task, self.model, format!("value_{key}"));
        let prompt = self.prompt.clone().with_image(None);
        let later;
        let answers = match self.answers.get(&name) {
            Some(_) => &self.answers,
            None => {
                later = model.ask(&prompt, &[value_question(task, key, self.values)]).await?;
                &later
            }
        };
        let value = chosen(model, answers, &name)?;
        if value.value != OTHER_WORDS {
            return Ok(pick(self.values, value).cloned());
        }
        let words = typeable::words(task.situation);
        let instructions = format!("{} {}", question_about("value", key), question("words"));
        let bare = Question::predicate("words", instructions.clone());
        let room = model.prompt_tokens().saturating_sub(prompt.tokens_with(&[bare.clone(), bare]));
        let choices = numbered(words.iter().map(|text| typeable::describe(task.situation, text)));
        let choices: Vec<_> = fitting(choices, room).collect();
        if choices.is_empty() {
            return Ok(None);
        }
        let asked = [with_none("words", instructions, choices.into_iter())];
        let answers = model.ask(&prompt, &asked).await?;
        Ok(pick(&words, chosen(model, &answers, "words")?).cloned())
    }
}
