//! The decider that needs no model: it reads an item, grounds it on the page, looks around when
//! it must, and stops when it is unsure. It holds no rule about any site or task.

mod account;
mod cells;
mod choice;
mod controls;
mod given;
mod ground;
mod lessons;
mod long_lists;
mod look;
mod near_names;
mod next;
mod objections;
mod obstacles;
mod other_records;
mod owed;
mod places;
mod prices;
mod record_ways;
mod scene;
mod score;
mod sides;
mod skills;
mod waypoints;
mod weights;

use std::sync::Arc;

use async_trait::async_trait;
use surefoot_domain::evidence::Choice;
use surefoot_domain::report::{Fault, FaultKind};
use surefoot_domain::text::shorten;
use surefoot_fit::Tuning;

use self::account::Account;
use self::given::Given;
use self::lessons::Weighing;
pub use self::lessons::{Label, weights_in_use};
use self::look::Memory;
pub(crate) use self::look::is_guess;
use self::next::{Context, Halt, Miss, Next, OrElse, Outcome};
use self::scene::Scene;
use self::weights::Grounding;
use crate::language::intent::Intent;
use crate::language::phrase::{Part, Phrase};
use crate::plan::{Evidence, Planner, Proposal, Situation, Skill};

#[derive(Default)]
pub struct LocalDecider {
    item_number: usize,
    progress: Progress,
    /// An earlier item named a whole task, and its form has not been sent yet. With the task's verb, if it has its own.
    owed: Option<Phrase>,
    memory: Memory,
    given: Given,
    choice: Choice,
    grounding: Grounding,
    tuning: Tuning,
    /// What the last proposal weighed, and how many moves had been made by then.
    weighed: (usize, Vec<Weighing>),
}

/// How far the item in hand has come.
#[derive(Default)]
struct Progress {
    /// What is left of the reading, once one has shown that it applies.
    reading: Option<Arc<[Intent]>>,
    /// The turn at which its first intent began.
    part_start: usize,
    /// Where the sending of an owed form began, while that lasts.
    sending_from: Option<usize>,
    evidence: Option<Evidence>,
    account: Account,
}

#[async_trait]
impl Planner for LocalDecider {
    fn name(&self) -> &'static str {
        Self::NAME
    }

    fn choice(&self) -> Choice {
        self.choice.clone()
    }

    fn pass_over(&mut self, situation: &Situation<'_>) {
        self.memory.note(situation.observation);
        let was_sent = situation.turns().iter().any(|turn| turn.skill == Skill::Submit);
        let is_settled = was_sent || situation.item.lead().is_some_and(Intent::settles);
        let begun = situation.item.meaning.owes_submit.then(Phrase::default);
        self.owed = self.owed.take().or(begun).filter(|_| !is_settled);
    }

    async fn propose(&mut self, situation: &Situation<'_>) -> Proposal {
        if self.item_number != situation.item_number {
            self.item_number = situation.item_number;
            let (part_start, account) = (situation.first_turn, Account::new(situation));
            self.progress = Progress { part_start, account, ..Progress::default() };
        }
        self.memory.note(situation.observation);
        log::trace!("{:?} on {}", situation.item.text, serde_json::json!(situation.observation));
        self.learn(situation);
        if let Some(fault) = self.given.check(situation) {
            return Proposal::Stop(fault);
        }
        let started = std::time::Instant::now();
        let mut scene = Scene::new(situation);
        scene.grounding = self.grounding;
        self.progress.account.note_page(situation, &scene);
        scene.attributes = self.progress.account.attributes();
        let outcome = self.decide(situation, &scene);
        self.weighed = (situation.history.len(), scene.weighings.take());
        match outcome {
            Ok(Next::Make(skill, only)) => {
                self.choice = scene.choice(skill, &only);
                self.progress.account.note_move(situation, &scene, skill, &only);
                let is_last = self.progress.reading.as_ref().is_some_and(|it| it.len() == 1);
                let target = only.target().and_then(|id| scene.seen.control(id));
                let sends = skill == Skill::Act && target.is_some_and(|button| button.submits);
                let is_final = skill == Skill::Submit || sends && is_last;
                if let Some(fault) = self.progress.account.shortfall().filter(|_| is_final) {
                    return Proposal::Stop(fault);
                }
                let (controls, took) = (scene.seen.controls.len(), started.elapsed().as_micros());
                log::trace!("chose a move among {controls} controls in {took} µs");
                Proposal::single(skill, only)
            }
            Ok(Next::Done | Next::Expand(_)) => Proposal::Done,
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
    pub const NAME: &str = "local";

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
                match owed::send(&since(start, &[]), &self.owed.clone().unwrap_or_default())? {
                    Next::Done | Next::Already(_) => {
                        (self.owed, self.progress.sending_from) = (None, None)
                    }
                    next => return Ok(next),
                }
                self.progress.part_start = situation.history.len();
            }
            let (reading, part_start) = (self.progress.reading.clone(), self.progress.part_start);
            let outcome = match reading.as_deref() {
                Some([]) if let Some(fault) = self.progress.account.shortfall() => {
                    Err(fault.into())
                }
                Some([]) if self.owed.is_some() && !owed::can_wait(situation, scene) => {
                    self.progress.sending_from = Some(situation.history.len());
                    continue;
                }
                Some([]) => return self.finish(&since(situation.first_turn, &[])),
                Some([intent, rest @ ..]) => {
                    skills::advance(&Context { rest, ..since(part_start, &[]) }, intent)
                }
                None => self.first_reading_that_applies(&since(part_start, &[])),
            };
            match outcome {
                Ok(Next::Done) => self.complete_part(situation, Vec::new()),
                Ok(Next::Expand(parts)) => self.complete_part(situation, parts),
                Ok(Next::Already(evidence)) => {
                    if let Evidence::State(id) = &evidence
                        && let Some(control) = scene.seen.control(*id)
                    {
                        self.progress.account.note_state(scene, control);
                    }
                    self.progress.evidence = Some(evidence);
                    self.complete_part(situation, Vec::new());
                }
                Err(Halt::Absent(miss)) => {
                    let context = since(part_start, &[]);
                    if situation.item.meaning.is_optional && situation.turns().is_empty() {
                        return Ok(context
                            .wait_if_busy()
                            .unwrap_or(Next::Already(Evidence::Waited)));
                    }
                    if let Some(next) = look::around(&context, &miss, &self.memory) {
                        return Ok(next);
                    }
                    // What is missing here may come after the form in hand.
                    if self.owed.is_none()
                        || reading.is_some()
                        || scene.unsent_field().is_none()
                        || owed::is_sent_later(situation, scene)
                        || owed::is_about_form(situation.item, scene)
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
        let (mut unmet, mut has_tried_list) = (None, false);
        for reading in context.item().readings() {
            let Some((intent, rest)) = reading.split_first() else { continue };
            // A list that lacks "Red and Blue" may have each of them.
            outcome = match outcome {
                Err(Halt::Fault(fault)) if fault.kind == FaultKind::NoSuchControl => {
                    unmet.get_or_insert(fault);
                    Err(Halt::inapplicable())
                }
                outcome => outcome,
            };
            // A form, a label or a list that accounts for every word settles what the grammar alone could not.
            let is_tied =
                matches!(&outcome, Err(Halt::Fault(fault)) if fault.kind == FaultKind::Ambiguous);
            let is_list = matches!(&reading[..], [Intent::Set(_), Intent::Set(_), ..]);
            let is_first_list = is_list && !std::mem::replace(&mut has_tried_list, true);
            if is_tied
                && (is_first_list || matches!(intent, Intent::Details(_) | Intent::Labelled(_)))
                && skills::advance(context, intent).is_ok()
            {
                outcome = Err(Halt::inapplicable());
            }
            outcome = outcome.or_try(|| {
                let next = skills::advance(&Context { rest, ..*context }, intent)?;
                let is_tentative = match &next {
                    Next::Make(skill, _) => !skill.advances(),
                    next => matches!(next, Next::Ask(_)),
                };
                self.progress.reading = (!is_tentative).then(|| reading[..].into());
                Ok(next)
            });
        }
        match unmet {
            Some(fault) if outcome.is_err() => Err(Halt::Fault(fault)),
            _ => outcome,
        }
    }

    /// Puts `parts` in the place of the intent in hand.
    fn complete_part(&mut self, situation: &Situation, parts: Vec<Intent>) {
        let Some(reading) = self.progress.reading.take() else { return };
        let Some((intent, rest)) = reading.split_first() else { return };
        let meaning = &situation.item.meaning;
        let task = match intent {
            Intent::Details(details) => details.task().cloned(),
            Intent::Launch(task) => Some(task.only(|word| word.part == Part::Verb)),
            _ => None,
        };
        if task.is_some() && !meaning.withholds {
            self.owed = task;
        } else if meaning.owes_submit && (intent.fills() || matches!(intent, Intent::Begin(_))) {
            self.owed.get_or_insert_default();
        } else if intent.settles() {
            self.owed = None;
        }
        self.progress.reading = Some(parts.into_iter().chain(rest.iter().cloned()).collect());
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
