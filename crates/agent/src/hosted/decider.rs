//! One hosted decider: asks a planner what comes next, and lets no claim of success stand unchecked.

use std::time::Duration;

use async_trait::async_trait;
use surefoot_browser::Page;
use surefoot_deciders::{Model, Models, Role};
use surefoot_domain::evidence::Choice;
use surefoot_domain::observation::Observation;
use surefoot_domain::report::{Fault, FaultKind};
use surefoot_domain::scenario::Scenario;

use super::milestones::Milestones;
use super::task::{Background, Task};
use super::wording::WORDING;
use super::{claim, evaluator, read, skills, step};
use crate::language::intent::Intent;
use crate::plan::{Plan, Planner, Proposal, Situation};

/// With no move between them. A model that is told twice will not change its mind.
const MOST_SETBACKS: usize = 2;
const AMISS: &str =
    "Your last plans used something that is not on offer, or work that is already done.";

/// What a planner wants.
pub enum Wish {
    Act(Plan),
    Wait,
    Done,
    /// It gives up, or is unsure.
    Stuck(Fault),
    /// None of its plans can be carried out.
    Amiss(Fault),
}

pub struct HostedDecider {
    models: Models,
    step: Model,
    /// With it, skills are planned. Without, one primitive at a time.
    plan: Option<Model>,
    page: Page,
    background: Background,
    /// The step in hand, and its first turn.
    sentence: (String, usize),
    item: InHand,
    choice: Choice,
}

#[derive(Default)]
struct InHand {
    number: usize,
    milestones: Option<Milestones>,
    /// The page as it was when the model asked to wait.
    awaited: Option<Vec<String>>,
    /// A claim that waits for a fresh look at the page.
    claim: Option<Wish>,
    setbacks: usize,
    /// Our own words about the last setback.
    feedback: Option<String>,
}

impl HostedDecider {
    pub fn new(
        models: &Models,
        step: Model,
        plan: Option<Model>,
        page: &Page,
        scenario: &Scenario,
    ) -> Self {
        Self {
            models: models.clone(),
            step,
            plan,
            page: page.clone(),
            background: Background::of(scenario),
            sentence: Default::default(),
            item: InHand::default(),
            choice: Choice::default(),
        }
    }

    async fn decide(&mut self, situation: &Situation<'_>) -> Result<Proposal, Fault> {
        if let Some(milestones) = &mut self.item.milestones {
            milestones.catch_up(situation, &self.models).await;
        }
        let awaited = self.item.awaited.take().filter(|was| *was == gist(situation.observation));
        if !situation.has_waited && (situation.is_busy || awaited.is_some()) {
            self.item.awaited = awaited;
            return Ok(Proposal::Wait);
        }
        let (models, page) = (self.models.clone(), self.page.clone());
        let task = Task::new(situation, &self.background, &models, &page);
        if let Some(Intent::Capture { into, .. }) = situation.item.lead() {
            return read::read(&task, &self.step, into).await;
        }
        loop {
            let is_fresh = self.item.claim.is_some();
            let wish = match self.item.claim.take() {
                Some(claim) => claim,
                None => self.ask(&task).await?,
            };
            let doubt = match wish {
                Wish::Act(plan) => {
                    (self.item.setbacks, self.item.feedback) = (0, None);
                    return Ok(Proposal::Plan(plan));
                }
                Wish::Wait => {
                    self.item.awaited = Some(gist(situation.observation));
                    return Ok(Proposal::Wait);
                }
                Wish::Amiss(_) if self.tries_again(AMISS.to_owned()) => continue,
                // The page has had the whole of a model call in which to change.
                claim if !is_fresh && page.wait_for_change(Duration::ZERO).await == Ok(true) => {
                    self.item.claim = Some(claim);
                    return Ok(Proposal::Wait);
                }
                Wish::Done => None,
                Wish::Stuck(fault) | Wish::Amiss(fault) => Some(fault),
            };
            if let Some(ending) = self.review(&task, doubt).await? {
                return Ok(ending);
            }
        }
    }

    async fn ask(&mut self, task: &Task<'_>) -> Result<Wish, Fault> {
        let feedback = self.item.feedback.as_deref();
        let Some(model) = &self.plan else {
            return step::choose(task, &self.step, feedback, &mut self.choice).await;
        };
        let milestones = match &mut self.item.milestones {
            Some(milestones) => milestones,
            none => none.insert(Milestones::outline(task, model).await?),
        };
        if milestones.open() == 0 {
            return Ok(Wish::Done);
        }
        skills::choose(task, model, milestones, feedback, &mut self.choice).await
    }

    /// Has a claim of success evaluated, or a planner's `doubt`. `None` sends the planner back to work.
    async fn review(
        &mut self,
        task: &Task<'_>,
        doubt: Option<Fault>,
    ) -> Result<Option<Proposal>, Fault> {
        let situation = task.situation;
        if let Some(fault) = doubt.clone().filter(|_| !claim::has_moved(situation)) {
            return Err(fault);
        }
        let judge = self.models.for_role(Role::Judge).unwrap_or_else(|| self.step.clone());
        let lack = match claim::ending(situation, self.sentence.1) {
            None => WORDING.lacks["not_begun"].as_str(),
            Some(ending) => match evaluator::lack(task, &judge).await? {
                Some(lack) => lack,
                None => {
                    return Ok(Some(if doubt.is_some() { Proposal::Unconfirmed } else { ending }));
                }
            },
        };
        self.item.milestones.iter_mut().for_each(Milestones::reopen);
        if doubt.is_none() && self.tries_again(format!("The current step is not complete: {lack}."))
        {
            return Ok(None);
        }
        let is_at_last = self.item.milestones.as_ref().is_none_or(|it| it.open() <= 1);
        if is_at_last && claim::was_carried_out(situation) {
            return Ok(Some(Proposal::Unconfirmed));
        }
        Err(doubt.unwrap_or_else(|| {
            let message = format!("`{}` said that this was done, but {lack}", self.name());
            Fault::new(FaultKind::NoEvidence, message)
        }))
    }

    fn tries_again(&mut self, feedback: String) -> bool {
        self.item.setbacks += 1;
        self.item.feedback = Some(feedback);
        self.item.setbacks <= MOST_SETBACKS
    }

    fn take_up(&mut self, situation: &Situation) {
        if self.item.number != situation.item_number {
            self.item = InHand { number: situation.item_number, ..InHand::default() };
        }
        let item = situation.item;
        let is_whole_step = item.sentence.trim_end_matches('.') == item.text;
        if self.sentence.0 != item.sentence || is_whole_step {
            self.sentence = (item.sentence.clone(), situation.first_turn);
        }
    }
}

/// What a page says, less the digits that a clock or a counter changes.
fn gist(seen: &Observation) -> Vec<String> {
    let labels = seen.controls.iter().filter(|it| !it.disabled).map(|it| it.label());
    let texts = seen.texts.iter().map(|line| line.text.as_str());
    texts.chain(labels).map(|text| text.replace(|c: char| c.is_ascii_digit(), "")).collect()
}

#[async_trait]
impl Planner for HostedDecider {
    fn name(&self) -> &'static str {
        self.plan.as_ref().unwrap_or(&self.step).provider().name()
    }

    fn choice(&self) -> Choice {
        self.choice.clone()
    }

    fn pass_over(&mut self, situation: &Situation<'_>) {
        self.take_up(situation);
    }

    async fn propose(&mut self, situation: &Situation<'_>) -> Proposal {
        self.take_up(situation);
        self.decide(situation).await.unwrap_or_else(Proposal::Stop)
    }
}
