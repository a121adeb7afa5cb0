//! The decider that needs no model: it reads an item, grounds it on the page, looks around when
//! it must, and stops when it is unsure. It holds no rule about any site or task.

mod choice;
mod controls;
mod ground;
mod lessons;
mod long_lists;
mod look;
mod next;
mod objections;
mod obstacles;
mod owed;
mod places;
mod scene;
mod score;
mod skills;
mod weights;

use async_trait::async_trait;
use surefoot_domain::evidence::Choice;
use surefoot_domain::report::{Fault, FaultKind};
use surefoot_domain::text::shorten;
use surefoot_fit::Tuning;

use self::lessons::Weighing;
pub use self::lessons::{Label, weights_in_use};
use self::look::Memory;
use self::next::{Context, Halt, Miss, Next, OrElse, Outcome};
use self::scene::Scene;
use self::weights::Grounding;
use crate::language::intent::Intent;
use crate::plan::{Evidence, Planner, Proposal, Situation, Skill};

#[derive(Default)]
pub struct LocalDecider {
    item_number: usize,
    progress: Progress,
    /// An earlier item named a whole task, and its form has not been sent yet.
    owes_submit: bool,
    memory: Memory,
    choice: Choice,
    grounding: Grounding,
    tuning: Tuning,
    /// What the last proposal weighed, and how many moves had been made by then.
    weighed: (usize, Vec<Weighing>),
}

/// How far the item in hand has come.
#[derive(Default)]
struct Progress {
    /// Set once a reading has shown that it applies.
    reading: Option<usize>,
    /// Which intent of that reading is in hand, and the turn at which it began.
    part: usize,
    part_start: usize,
    /// Where the sending of an owed form began, while that lasts.
    sending_from: Option<usize>,
    evidence: Option<Evidence>,
}

#[async_trait]
impl Planner for LocalDecider {
    fn name(&self) -> &'static str {
        "local"
    }

    fn choice(&self) -> Choice {
        self.choice.clone()
    }

    fn pass_over(&mut self, situation: &Situation<'_>) {
        self.memory.note(situation.observation);
        let was_sent = situation.turns().iter().any(|turn| turn.skill == Skill::Submit);
        let is_settled = was_sent || situation.item.lead().is_some_and(Intent::settles);
        self.owes_submit = (self.owes_submit || situation.item.meaning.owes_submit) && !is_settled;
    }

    async fn propose(&mut self, situation: &Situation<'_>) -> Proposal {
        if self.item_number != situation.item_number {
            self.item_number = situation.item_number;
            self.progress = Progress { part_start: situation.first_turn, ..Progress::default() };
        }
        self.memory.note(situation.observation);
        log::trace!("{:?} on {}", situation.item.text, serde_json::json!(situation.observation));
        self.learn(situation);
        let mut scene = Scene::new(situation);
        scene.grounding = self.grounding;
        let outcome = self.decide(situation, &scene);
        self.weighed = (situation.history.len(), scene.weighings.take());
        match outcome {
            Ok(Next::Make(skill, only)) => {
                self.choice = scene.choice(skill, &only);
                Proposal::single(skill, only)
            }
            Ok(Next::Done) => Proposal::Done,
            Ok(Next::Already(evidence)) => Proposal::Satisfied(evidence),
            Ok(Next::Ask(proposal)) => proposal,
            Err(Halt::Fault(fault)) => Proposal::Stop(*fault),
            Err(Halt::Absent(miss)) => Proposal::Stop(
                obstacles::shut_out(&scene, &miss).unwrap_or_else(|| not_found(situation, *miss)),
            ),
        }
    }
}

impl LocalDecider {
    pub fn new(tuning: &Tuning) -> Self {
        let grounding = Grounding::with(tuning.weights.as_ref());
        Self { grounding, tuning: tuning.clone(), ..Self::default() }
    }

    /// The move that followed the last proposal labels it, whichever decider chose that move.
    fn learn(&self, situation: &Situation) {
        let (moves, weighings) = &self.weighed;
        let made = situation.history.get(*moves).filter(|turn| turn.skill.advances());
        if let Some(target) = made.and_then(|turn| turn.attempted.target())
            && let Some(decision) = lessons::decision(weighings, &[target], false)
        {
            self.tuning.note(decision);
        }
    }

    fn decide<'a>(&mut self, situation: &Situation<'a>, scene: &Scene<'a>) -> Outcome {
        let item = situation.item;
        let since = |start: usize, rest| Context {
            situation,
            scene,
            turns: &situation.history[start..],
            rest,
        };
        if let Some(remedy) = obstacles::remedy(&since(situation.first_turn, &[])) {
            return remedy;
        }
        loop {
            if let Some(start) = self.progress.sending_from {
                match owed::send(&since(start, &[]))? {
                    Next::Done | Next::Already(_) => {
                        (self.owes_submit, self.progress.sending_from) = (false, None)
                    }
                    next => return Ok(next),
                }
                self.progress.part_start = situation.history.len();
            }
            let Progress { reading, part, part_start, .. } = self.progress;
            let outcome = match reading.map(|reading| &item.readings()[reading][part..]) {
                Some([]) if self.owes_submit && !owed::can_wait(situation, scene) => {
                    self.progress.sending_from = Some(situation.history.len());
                    continue;
                }
                Some([]) => return self.finish(&since(situation.first_turn, &[])),
                Some([intent, rest @ ..]) => skills::advance(&since(part_start, rest), intent),
                None => self.first_reading_that_applies(&since(part_start, &[])),
            };
            match outcome {
                Ok(Next::Done) => self.complete_part(situation),
                Ok(Next::Already(evidence)) => {
                    self.progress.evidence = Some(evidence);
                    self.complete_part(situation);
                }
                Err(Halt::Absent(miss)) => {
                    let context = since(part_start, &[]);
                    if let Some(next) = look::around(&context, &miss, &self.memory) {
                        return Ok(next);
                    }
                    // What is missing here may come after the form in hand.
                    if !self.owes_submit
                        || reading.is_some()
                        || scene.unsent_field().is_none()
                        || owed::is_sent_later(situation, scene)
                    {
                        return Err(Halt::Absent(miss));
                    }
                    self.progress.sending_from = Some(situation.history.len());
                }
                outcome => return outcome,
            }
        }
    }

    fn first_reading_that_applies(&mut self, context: &Context) -> Outcome {
        let mut outcome = Err(Halt::inapplicable());
        for (index, reading) in context.item().readings().iter().enumerate() {
            let Some((intent, rest)) = reading.split_first() else { continue };
            outcome = outcome.or_try(|| {
                let next = skills::advance(&Context { rest, ..*context }, intent)?;
                let is_tentative = match &next {
                    Next::Make(skill, _) => !skill.advances(),
                    next => matches!(next, Next::Ask(_)),
                };
                self.progress.reading = (!is_tentative).then_some(index);
                Ok(next)
            });
        }
        outcome
    }

    fn complete_part(&mut self, situation: &Situation) {
        let item = situation.item;
        let intent = self
            .progress
            .reading
            .and_then(|reading| item.readings()[reading].get(self.progress.part));
        let begins_task = item.meaning.owes_submit
            && intent.is_some_and(|intent| intent.fills() || matches!(intent, Intent::Begin(_)));
        self.owes_submit = begins_task || self.owes_submit && !intent.is_some_and(Intent::settles);
        self.progress.part += 1;
        self.progress.part_start = situation.history.len();
    }

    fn finish(&mut self, context: &Context) -> Outcome {
        if let Some(fault) = obstacles::unanswered_dialog(context) {
            return Err(fault.into());
        }
        match self.progress.evidence.take() {
            Some(evidence) if context.made().next().is_none() => Ok(Next::Already(evidence)),
            _ => Ok(Next::Done),
        }
    }
}

fn not_found(situation: &Situation, miss: Miss) -> Fault {
    let seen = situation.observation;
    if let Some(dialog) = &seen.dialog {
        return obstacles::dialog_fault(dialog);
    }
    let expected = miss.sought.first().map_or(&situation.item.text, |(phrase, _)| &phrase.text);
    let expected = if expected.is_empty() { &situation.item.text } else { expected };
    let mut fault = Fault::new(
        FaultKind::NoSuchControl,
        format!("nothing on the page fits {:?}", situation.item.text),
    )
    .comparing(
        format!("a control for {expected:?}"),
        format!("the page {:?} at {}", shorten(&seen.title, 60), shorten(&seen.url, 120)),
    )
    .with_help("quote the control's label as the page shows it, or add a step that leads to it");
    fault.nearest = miss.nearest;
    fault
}
