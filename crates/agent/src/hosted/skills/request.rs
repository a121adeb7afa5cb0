//! What the page planner and the vision planner are each sent.

use indexmap::{IndexMap, IndexSet};
use serde::Deserialize;
use serde_json::{Value, json};
use surefoot_browser::MarkedPicture;
use surefoot_deciders::{Image, Model, ModelError, Prompt, object_schema};
use surefoot_domain::report::Fault;

use super::Source;
use super::compile::{Compiler, POINT};
use crate::hosted::brief::{Brief, fit};
use crate::hosted::milestones::Milestones;
use crate::hosted::offer::Offer;
use crate::hosted::step::NONE;
use crate::hosted::task::{Task, image};
use crate::hosted::wording::WORDING;
use crate::plan::Situation;

const MOST_PLANS: usize = 3;
const MOST_FIELDS: usize = 20;
/// These are parts of skills, and none by themselves.
const PRIMITIVES: [&str; 7] = ["click", "enter", "fill", "select", "check", "uncheck", "upload"];

/// A plan as a model wrote it.
#[derive(Deserialize)]
pub struct Written {
    pub skill: String,
    pub fields: Vec<Field>,
    pub target: String,
    #[serde(default)]
    pub destination: String,
    #[serde(default)]
    pub x: f32,
    #[serde(default)]
    pub y: f32,
    pub item: usize,
    pub completes: bool,
    pub confidence: f64,
}

#[derive(Deserialize)]
pub struct Field {
    pub target: String,
    pub value: String,
}

pub struct Requests<'a> {
    brief: Brief<'a>,
    offer: Offer,
    after_edits: Offer,
    picture: Option<MarkedPicture>,
    of_page: (Prompt, Value),
    of_vision: Option<(Prompt, Value)>,
}

impl<'a> Requests<'a> {
    pub async fn prepare(
        task: &Task<'a>,
        model: &Model,
        milestones: &Milestones,
        feedback: Option<&str>,
    ) -> Result<Self, Fault> {
        let situation = task.situation;
        let has_vision = task.models.uses_vision() && task.can_picture(model);
        let has_picture = has_vision || task.shows_picture(model);
        let write = |brief: &Brief, offer: &Offer, source, may_point| {
            let skills = skills(situation, offer, may_point);
            let mut brief_text = include_str!("../../../prompts/plan.txt").to_owned();
            if source == Source::Vision {
                brief_text += include_str!("../../../prompts/vision.txt");
            }
            brief_text += "Skills:\n";
            brief_text
                .extend(skills.iter().map(|(name, meaning)| format!("- {name}: {meaning}\n")));
            let instructions = format!("{}\n{milestones}", task.for_planner(&brief_text, feedback));
            let mut evidence = brief.evidence.clone();
            if let Some(others) = other_targets(brief, offer) {
                evidence["other_targets"] = others;
            }
            (Prompt::new(instructions, evidence), schema(brief, offer, &skills, milestones, source))
        };
        let (brief, offer) = fit(task, model, has_picture, |brief| {
            let offer = Offer::new(situation, brief);
            let longer = if has_vision { Source::Vision } else { Source::Page };
            let tokens = write(brief, &offer, longer, has_vision).0.tokens();
            (offer, tokens)
        })?;
        let picture = if has_picture { task.picture(model, Some(&brief)).await } else { None };

        let mut of_page = write(&brief, &offer, Source::Page, false);
        let of_vision = picture.as_ref().filter(|_| has_vision).map(|picture| {
            let may_point = picture.marks.iter().any(|mark| mark.is_surface);
            let (prompt, schema) = write(&brief, &offer, Source::Vision, may_point);
            let evidence = legend(prompt.evidence, picture);
            let image = Some(Image { is_needed: true, ..image(picture) });
            (Prompt { evidence, image, ..prompt }, schema)
        });
        // Two planners are worth more when each has evidence of its own.
        if of_vision.is_none() {
            of_page.0.image = picture.as_ref().map(image);
        }
        let after_edits = Offer::after_edits(situation, &brief);
        Ok(Self { brief, offer, after_edits, picture, of_page, of_vision })
    }

    /// No plans from a planner that is not in use.
    pub async fn send(&self, model: &Model, source: Source) -> Result<Vec<Written>, ModelError> {
        let request =
            if source == Source::Page { Some(&self.of_page) } else { self.of_vision.as_ref() };
        let Some((prompt, schema)) = request else { return Ok(Vec::new()) };
        let answer = model.generate(prompt, "plans", schema).await?;
        let plans = answer["plans"].as_array().into_iter().flatten();
        Ok(plans.filter_map(|plan| Written::deserialize(plan).ok()).collect())
    }

    pub fn compiler<'c>(
        &'c self,
        situation: &'c Situation<'c>,
        milestones: &'c Milestones,
    ) -> Compiler<'c> {
        let Self { brief, offer, after_edits, picture, .. } = self;
        Compiler { situation, milestones, brief, offer, after_edits, picture: picture.as_ref() }
    }
}

fn skills(
    situation: &Situation,
    offer: &Offer,
    may_point: bool,
) -> IndexMap<&'static str, &'static str> {
    let is_frozen = situation.observation.dialog.is_some();
    let named =
        WORDING.skills.iter().filter(|(name, _)| !is_frozen && (*name != POINT || may_point));
    let operations = WORDING.operations.iter().filter(|(name, _)| match name.as_str() {
        "done" | "blocked" => true,
        "wait" => !situation.has_waited,
        name => offer.targets.contains_key(name) && !PRIMITIVES.contains(&name),
    });
    named.chain(operations).map(|(name, meaning)| (name.as_str(), meaning.as_str())).collect()
}

/// The targets that are neither controls nor lines, by skill.
fn other_targets(brief: &Brief, offer: &Offer) -> Option<Value> {
    let is_listed = |key: &String| {
        brief.controls.iter().any(|(it, _)| it == key)
            || brief.lines.iter().any(|(it, _)| it == key)
    };
    let others: serde_json::Map<_, _> = (offer.targets.iter())
        .filter(|(operation, targets)| {
            !PRIMITIVES.contains(operation) && !is_listed(&targets[0].key)
        })
        .map(|(operation, targets)| {
            (
                (*operation).to_owned(),
                targets.iter().map(|it| (&it.key, it.description.as_str())).collect(),
            )
        })
        .collect();
    (!others.is_empty()).then(|| others.into())
}

/// What the vision planner needs beside the picture: what each mark is, less its name and place.
fn legend(mut evidence: Value, picture: &MarkedPicture) -> Value {
    let marks = picture.marks.iter().map(|mark| {
        let key = format!("e{}", mark.number);
        let mut entry = evidence["controls"][&key].as_object().cloned().unwrap_or_default();
        entry.retain(|name, _| ["role", "options", "value", "checked"].contains(&name.as_str()));
        if mark.is_surface {
            entry.insert("takes_points".to_owned(), json!(true));
        }
        (key, Value::from(entry))
    });
    evidence["controls"] = marks.collect();
    evidence["picture"] = json!({ "width": picture.width, "height": picture.height });
    if let Some(parts) = evidence.as_object_mut() {
        parts.retain(|name, _| !["text", "regions", "omitted"].contains(&name.as_str()));
    }
    evidence
}

fn schema(
    brief: &Brief,
    offer: &Offer,
    skills: &IndexMap<&str, &str>,
    milestones: &Milestones,
    source: Source,
) -> Value {
    let one_of = |keys: IndexSet<&str>| json!({ "type": "string", "enum": keys });
    let whole = |most: usize| json!({ "type": "integer", "minimum": 0, "maximum": most });
    let list =
        |items: Value, most: usize| json!({ "type": "array", "items": items, "maxItems": most });
    let controls = || brief.controls.iter().map(|(key, _)| key.as_str()).chain([NONE]);
    let offered = offer.targets.iter().filter(|(operation, _)| **operation != "select");
    let offered = offered.flat_map(|(_, targets)| targets).map(|target| target.key.as_str());

    let field = object_schema([
        ("target", one_of(controls().collect())),
        ("value", json!({ "type": "string" })),
    ]);
    let mut plan = vec![
        ("skill", one_of(skills.keys().copied().collect())),
        ("fields", list(field, MOST_FIELDS)),
        ("target", one_of(controls().chain(offered).collect())),
    ];
    if !offer.destinations.is_empty() {
        let keys = offer.destinations.iter().map(|place| place.key.as_str());
        plan.push(("destination", one_of(keys.chain([NONE]).collect())));
    }
    if source == Source::Vision {
        plan.extend([("x", whole(10_000)), ("y", whole(10_000))]);
    }
    // Whole numbers, since llama.cpp's grammar keeps to the bounds of no others.
    plan.extend([
        ("item", whole(milestones.len())),
        ("completes", json!({ "type": "boolean" })),
        ("confidence", whole(100)),
    ]);
    object_schema([("plans", list(object_schema(plan), MOST_PLANS))])
}
