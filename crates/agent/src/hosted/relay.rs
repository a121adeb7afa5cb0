//! A list of deciders. Each item starts with the first, which hands it on only when unsure.

use async_trait::async_trait;
use surefoot_domain::evidence::Choice;
use surefoot_domain::report::{Fault, FaultKind};

use super::repeats::Repeats;
use crate::plan::{Planner, Proposal, Situation};

pub struct Member {
    pub planner: Box<dyn Planner>,
    pub is_model: bool,
}

pub struct Relay {
    members: Vec<Member>,
    item_number: usize,
    /// Why each member before the one in hand gave the item up.
    doubts: Vec<String>,
    repeats: Repeats,
}

impl Relay {
    pub fn new(members: Vec<Member>) -> Self {
        Self { members, item_number: 0, doubts: Vec::new(), repeats: Repeats::default() }
    }

    fn in_hand(&self) -> &Member {
        &self.members[self.doubts.len()]
    }

    async fn first_sure(&mut self, situation: &Situation<'_>) -> Proposal {
        loop {
            let at = self.doubts.len();
            match self.members[at].planner.propose(situation).await {
                Proposal::Stop(fault) if is_doubt(&fault) && at + 1 < self.members.len() => {
                    self.doubts.push(format!("`{}` was unsure: {}", self.name(), fault.message));
                }
                proposal => return proposal,
            }
        }
    }
}

/// A refusal, a limit or a policy is an answer, and asking someone else would get round it.
fn is_doubt(fault: &Fault) -> bool {
    matches!(fault.kind, FaultKind::NotUnderstood | FaultKind::NoSuchControl | FaultKind::Ambiguous)
}

#[async_trait]
impl Planner for Relay {
    fn name(&self) -> &'static str {
        self.in_hand().planner.name()
    }

    fn choice(&self) -> Choice {
        let choice = self.in_hand().planner.choice();
        let reasons = self.doubts.iter().chain([&choice.reason]).map(String::as_str);
        Choice { reason: reasons.collect::<Vec<_>>().join("; "), ..choice }
    }

    fn pass_over(&mut self, situation: &Situation<'_>) {
        self.members.iter_mut().for_each(|member| member.planner.pass_over(situation));
    }

    async fn propose(&mut self, situation: &Situation<'_>) -> Proposal {
        if self.item_number != situation.item_number {
            self.item_number = situation.item_number;
            self.doubts.clear();
        }
        let mut proposal = self.first_sure(situation).await;
        if let Proposal::Plan(plan) = &proposal {
            match self.repeats.objection(situation, plan) {
                Some(instead) => proposal = instead,
                None => self.repeats.note(situation, plan, self.in_hand().is_model),
            }
        }
        match &mut proposal {
            Proposal::Done | Proposal::Unconfirmed | Proposal::Satisfied(_) => {
                let at = self.doubts.len();
                let others = self.members.iter_mut().enumerate().filter(|(other, _)| *other != at);
                others.for_each(|(_, member)| member.planner.pass_over(situation));
            }
            Proposal::Stop(fault) if !self.doubts.is_empty() => {
                fault.message += &format!(" (before that, {})", self.doubts.join("; "));
            }
            _ => {}
        }
        proposal
    }
}
