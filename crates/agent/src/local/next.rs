//! What a skill is given, and what it may answer.

use surefoot_domain::observation::Control;
use surefoot_domain::report::{Fault, FaultKind, NearMiss};

use super::scene::Scene;
use super::score::Purpose;
use crate::checklist::Item;
use crate::language::intent::Intent;
use crate::language::phrase::Phrase;
use crate::plan::{Evidence, Move, Proposal, Situation, Skill, Turn};

pub type Outcome = Result<Next, Halt>;

pub enum Next {
    Make(Skill, Move),
    /// The intent's moves have been made.
    Done,
    Already(Evidence),
    Ask(Proposal),
    /// The intent comes to these.
    Expand(Vec<Intent>),
}

pub enum Halt {
    /// It is not on this page, but may be elsewhere, or be meant otherwise.
    Absent(Box<Miss>),
    Fault(Box<Fault>),
}

#[derive(Default)]
pub struct Miss {
    pub sought: Vec<(Phrase, Purpose)>,
    pub nearest: Vec<NearMiss>,
}

impl Halt {
    pub fn absent(phrase: &Phrase, purpose: Purpose) -> Self {
        Self::Absent(Box::new(Miss {
            sought: vec![(phrase.clone(), purpose)],
            nearest: Vec::new(),
        }))
    }

    /// The reading does not apply, and there is nothing to look for.
    pub fn inapplicable() -> Self {
        Self::Absent(Box::default())
    }

    pub fn fault(kind: FaultKind, message: impl Into<String>) -> Self {
        Fault::new(kind, message).into()
    }
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Fault(Box::new(fault))
    }
}

pub trait OrElse<T> {
    /// Tries `other` when the first found nothing. If that finds nothing either, both are sought.
    fn or_try(self, other: impl FnOnce() -> Result<T, Halt>) -> Result<T, Halt>;
}

impl<T> OrElse<T> for Result<T, Halt> {
    fn or_try(self, other: impl FnOnce() -> Result<T, Halt>) -> Result<T, Halt> {
        let Err(Halt::Absent(mut miss)) = self else { return self };
        other().map_err(|halt| match halt {
            Halt::Absent(more) => {
                miss.sought.extend(more.sought);
                miss.nearest = if miss.nearest.is_empty() { more.nearest } else { miss.nearest };
                Halt::Absent(miss)
            }
            fault => fault,
        })
    }
}

/// The view from one intent.
pub struct Context<'s, 'a> {
    pub situation: &'s Situation<'a>,
    pub scene: &'s Scene<'a>,
    /// The moves since this intent began.
    pub turns: &'a [Turn],
    /// The intents that follow it in its reading.
    pub rest: &'a [Intent],
}

impl<'a> Context<'_, 'a> {
    pub fn item(&self) -> &'a Item {
        self.situation.item
    }

    /// Its moves that were delivered, look-arounds aside.
    pub fn made(&self) -> impl DoubleEndedIterator<Item = &'a Turn> + Clone + use<'a> {
        self.turns.iter().filter(|turn| turn.skill.advances() && turn.effect().is_some())
    }

    pub fn count(&self, skill: Skill) -> usize {
        self.made().filter(|turn| turn.skill == skill).count()
    }

    /// Whether this intent has already used `control` in any way.
    pub fn has_used(&self, control: &Control) -> bool {
        self.turns
            .iter()
            .any(|turn| turn.attempted.target() == Some(control.id) && turn.effect().is_some())
    }

    /// What may come straight after this intent, in each of its readings.
    pub fn following(&self) -> Vec<&'a Intent> {
        let next_item = || {
            self.situation
                .upcoming
                .iter()
                .take(1)
                .flat_map(|item| item.readings())
                .filter_map(|reading| reading.first())
                .collect()
        };
        self.rest.first().map_or_else(next_item, |next| vec![next])
    }

    /// A bounded wait, unless that has been tried on this page.
    pub fn wait(&self) -> Option<Next> {
        (!self.situation.has_waited).then_some(Next::Ask(Proposal::Wait))
    }

    pub fn wait_if_busy(&self) -> Option<Next> {
        self.wait().filter(|_| self.situation.is_busy)
    }
}

pub fn click(skill: Skill, control: &Control) -> Outcome {
    Ok(Next::Make(skill, Move::click(control.id)))
}
