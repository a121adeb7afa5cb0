//! Turns the choices among controls into decisions that weights can be fitted to.

use std::time::{Duration, Instant};

use serde::Deserialize;
use surefoot_domain::observation::{ControlId, Observation};
use surefoot_domain::values::Values;
use surefoot_fit::{Decision, Tuning, Weights};

use super::LocalDecider;
use super::weights::{Features, Grounding};
use crate::checklist::Checklist;
use crate::language::Discourse;
use crate::plan::{Evidence, Planner, Proposal, Situation};

/// The controls that nothing ruled out for one phrase, best first.
pub type Weighing = Vec<(ControlId, Features)>;

/// The built-in weights, with those of `tuning` in their place.
pub fn weights_in_use(tuning: &Tuning) -> Weights {
    Grounding::with(tuning.weights.as_ref()).named()
}

/// The latest weighing that had a right control in it.
pub fn decision(weighings: &[Weighing], right: &[ControlId], are_tied: bool) -> Option<Decision> {
    let weighing = weighings.iter().rfind(|it| it.iter().any(|(id, _)| right.contains(id)))?;
    let mut decision = Decision { options: Vec::new(), right: Vec::new() };
    for (id, features) in weighing {
        if right.contains(id) {
            // When any of several will do, the others are no rivals of the best.
            if !are_tied && !decision.right.is_empty() {
                continue;
            }
            decision.right.push(decision.options.len());
        }
        decision.options.push(features.named());
    }
    (decision.is_sound() && (!are_tied || decision.right.len() > 1)).then_some(decision)
}

/// A step, and the controls of a page that it may mean.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Label {
    pub step: String,
    /// Any one of them will do. With none, the page has nothing for the step.
    pub right: Vec<ControlId>,
    /// The step doesn't say which of them, so only a stop is right.
    #[serde(default)]
    pub tied: bool,
}

/// What the local decider made of a [`Label`].
pub struct Answer {
    /// `None` when it chose no control.
    pub is_right: Option<bool>,
    /// Only where there were rivals to weigh.
    pub decision: Option<Decision>,
    /// From the sentence to the move.
    pub took: Duration,
}

impl Label {
    pub fn should_stop(&self) -> bool {
        self.tied || self.right.is_empty()
    }

    /// Asks for the step's first move, as if `page` had just been opened.
    pub async fn put(&self, page: &Observation, tuning: &Tuning) -> Answer {
        let (started, values) = (Instant::now(), Values::default());
        let labels = Checklist::labels(page);
        let items =
            Checklist::read(&self.step, &values, &labels, &mut Discourse::default(), false).items;
        let Some((item, upcoming)) = items.split_first() else {
            return Answer { is_right: None, decision: None, took: started.elapsed() };
        };
        let situation = Situation {
            item,
            item_number: 1,
            upcoming,
            observation: page,
            concealed: Some(&[]),
            values: &values,
            history: &[],
            first_turn: 0,
            is_busy: false,
            has_waited: true,
            month_first: false,
        };
        let mut decider = LocalDecider::new(tuning);
        let chosen = match decider.propose(&situation).await {
            // A look elsewhere is harmless, and no choice yet.
            Proposal::Plan(plan) => {
                plan.moves.first().and_then(|first| first.target()).filter(|target| {
                    plan.skill.advances() || self.right.contains(target) && !self.tied
                })
            }
            Proposal::Satisfied(Evidence::State(control)) => Some(control),
            _ => None,
        };
        Answer {
            took: started.elapsed(),
            is_right: chosen.map(|chosen| self.right.contains(&chosen)),
            decision: decision(&decider.weighed.1, &self.right, self.tied),
        }
    }
}
