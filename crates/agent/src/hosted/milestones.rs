//! A goal's item as an ordered checklist, which only moves that the browser verified can tick.
//!
//! It lies within one item of the host's, so a model can't earn a second write by listing it twice.

use serde_json::{Value, json};
use surefoot_deciders::{Model, ModelError, Models, Prompt, object_schema};
use surefoot_domain::report::Fault;
use surefoot_domain::text::shorten;

use super::task::Task;
use crate::language::intent::Intent;
use crate::plan::{Plan, Situation};
use crate::run::is_confirmed;

const MOST: usize = 10;

pub struct Milestones {
    /// Each with whether it is ticked. An empty text stands for the whole item.
    items: Vec<(String, bool)>,
    begun: Option<Begun>,
}

/// A plan that has been handed to the loop.
struct Begun {
    first_turn: usize,
    moves: usize,
    /// The milestone that it would complete.
    ticks: Option<usize>,
    ranking: Value,
}

impl Milestones {
    /// The model sees no page for this, so the checklist may stand among the instructions.
    pub async fn outline(task: &Task<'_>, model: &Model) -> Result<Self, Fault> {
        let is_primitive = matches!(
            task.situation.item.lead(),
            Some(Intent::Press { .. } | Intent::Key { .. } | Intent::Visit(_))
        );
        let mut texts = Vec::new();
        if task.is_goal && !is_primitive {
            let list = json!({ "type": "array", "items": { "type": "string" }, "maxItems": MOST });
            let names: Vec<_> = task.situation.values.iter().map(|(name, _)| name).collect();
            let instructions = task.for_planner(include_str!("../../prompts/checklist.txt"), None);
            let prompt = Prompt::new(instructions, json!({ "named_values": names }));
            match model.generate(&prompt, "checklist", &object_schema([("items", list)])).await {
                Ok(answer) => {
                    texts = serde_json::from_value::<Vec<String>>(answer["items"].clone())
                        .unwrap_or_default()
                }
                Err(error @ (ModelError::Malformed { .. } | ModelError::Truncated { .. })) => {
                    task.models
                        .notice(format!("the goal was not broken into a checklist: {error}"));
                }
                Err(error) => return Err(error.into()),
            }
        }
        let mut items: Vec<_> = texts.iter().map(|text| (shorten(text, 120), false)).collect();
        if items.len() < 2 {
            items = vec![(String::new(), false)];
        }
        Ok(Self { items, begun: None })
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// How many are not ticked.
    pub fn open(&self) -> usize {
        self.items.iter().filter(|(_, is_ticked)| !is_ticked).count()
    }

    pub fn next(&self) -> Option<usize> {
        self.items.iter().position(|(_, is_ticked)| !is_ticked)
    }

    pub fn is_ticked(&self, index: usize) -> bool {
        self.items[index].1
    }

    /// The evaluator has found the item incomplete.
    pub fn reopen(&mut self) {
        if let (None, Some(last)) = (self.next(), self.items.last_mut()) {
            last.1 = false;
        }
    }

    pub fn begin(
        &mut self,
        situation: &Situation,
        plan: &Plan,
        completes: Option<usize>,
        ranking: Value,
    ) {
        let ticks = completes.filter(|_| plan.skill.advances());
        self.begun = Some(Begun {
            first_turn: situation.history.len(),
            moves: plan.moves.len(),
            ticks,
            ranking,
        });
    }

    /// Ticks what the last plan achieved, and keeps its ranking with the result, for fitting weights.
    pub async fn catch_up(&mut self, situation: &Situation<'_>, models: &Models) {
        let Some(Begun { first_turn, moves, ticks, mut ranking }) = self.begun.take() else {
            return;
        };
        let made = &situation.history[first_turn..];
        let has_worked = made.len() == moves && made.iter().all(is_confirmed);
        if let Some(index) = ticks.filter(|_| has_worked) {
            self.items[index].1 = true;
        }
        ranking["worked"] = json!(has_worked);
        models.keep(&format!("ranking-{first_turn:03}"), &ranking).await;
    }
}

impl std::fmt::Display for Milestones {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(f, "Checklist:")?;
        self.items.iter().zip(1..).try_for_each(|((text, is_ticked), number)| {
            let text = if text.is_empty() { "the current step" } else { text };
            writeln!(f, "{number}. [{}] {text}", if *is_ticked { "done" } else { "open" })
        })
    }
}
