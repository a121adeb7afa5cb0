//! The scores behind a move, kept for whoever later asks why that control.

use surefoot_domain::evidence::{Choice, Weighed};
use surefoot_domain::observation::ControlId;

use super::scene::Scene;
use super::score::Candidate;
use crate::describe::control_in_place;
use crate::plan::{Move, Skill};

const MOST_KEPT: usize = 5;

/// The best candidates for one phrase.
pub struct Ranking {
    phrase: String,
    best: Vec<(ControlId, Option<usize>, f32, Option<String>)>,
}

impl Scene<'_> {
    pub(super) fn keep_ranking(&self, phrase: &str, ranked: &[Candidate]) {
        let best = ranked.iter().take(MOST_KEPT).map(|one| {
            (one.control.id, one.option, one.score, one.objection.as_ref().map(ToString::to_string))
        });
        self.rankings
            .borrow_mut()
            .push(Ranking { phrase: phrase.to_owned(), best: best.collect() });
    }

    pub(super) fn choice(&self, skill: Skill, chosen: &Move) -> Choice {
        let rankings = self.rankings.borrow();
        let found = rankings.iter().rev().find_map(|ranking| {
            let is_target = |(id, _, _, objection): &(_, _, _, Option<_>)| {
                Some(*id) == chosen.target() && objection.is_none()
            };
            Some((ranking, ranking.best.iter().position(is_target)?))
        });
        let Some((ranking, place)) = found else {
            let reason = match skill {
                Skill::LookAround => "what the step names was not in view, and this may lead to it",
                Skill::Dismiss => "a layer was in the way, and this closes it",
                _ => "it is the control that does this job on the page; no other was weighed",
            };
            return Choice { reason: reason.to_owned(), candidates: Vec::new() };
        };
        let weighed =
            ranking.best.iter().enumerate().filter_map(|(at, (id, option, score, why))| {
                let control = self.seen.control(*id)?;
                let name = control_in_place(self.seen, control);
                let control = match option.and_then(|index| control.options.get(index)) {
                    Some(option) => format!("option {:?} of {name}", option.label),
                    None => name,
                };
                let score = if score.is_finite() { *score } else { 0.0 };
                Some(Weighed { control, score, is_chosen: at == place, objection: why.clone() })
            });
        Choice { reason: format!("it fits {:?}", ranking.phrase), candidates: weighed.collect() }
    }
}
