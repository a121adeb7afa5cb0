//! Second writes that only a model would make, and that the ledger has to let through.
//!
//! The ledger allows a form to be sent again once it is edited, and a later step to save again.
//! A model may edit for no reason, or run ahead and make a later step's write early.

use std::ops::Range;

use surefoot_domain::observation::{Control, Observation, TextKind};
use surefoot_domain::report::{Fault, FaultKind};

use super::claim::{is_complaining, names};
use crate::describe::{control_in_place, record_text};
use crate::guard::is_activation;
use crate::language::intent::Intent;
use crate::plan::{Move, Plan, Proposal, Situation, Turn};

#[derive(Default)]
pub struct Repeats(Vec<Planned>);

/// A plan of a model's.
struct Planned {
    turns: Range<usize>,
    item_text: String,
    screen: Vec<String>,
}

impl Repeats {
    pub fn note(&mut self, situation: &Situation, plan: &Plan, is_by_model: bool) {
        let next = situation.history.len();
        // The last plan may have been cut short.
        if let Some(last) = self.0.last_mut() {
            last.turns.end = last.turns.end.min(next);
        }
        if is_by_model {
            self.0.push(Planned {
                turns: next..next + plan.moves.len(),
                item_text: situation.item.text.clone(),
                screen: screen(situation.observation),
            });
        }
    }

    /// What to do instead, if `plan` would make a model's write again.
    pub fn objection(&self, situation: &Situation, plan: &Plan) -> Option<Proposal> {
        let (seen, item) = (situation.observation, situation.item);
        let here = screen(seen);
        let writes: Vec<_> = (self.0.iter().filter(|planned| planned.screen == here))
            .flat_map(|planned| planned.turns.clone().map(move |index| (planned, index)))
            .filter_map(|(planned, index)| Some((planned, index, situation.history.get(index)?)))
            .filter(|(.., turn)| turn.wrote)
            .collect();
        plan.moves.iter().find_map(|planned| {
            let focused = || seen.controls.iter().find(|control| control.focused);
            let control = planned.target().map_or_else(focused, |target| seen.control(target))?;
            let same = || writes.iter().filter(|(.., turn)| is_same(turn, planned, control, seen));

            let in_item = same().filter(|(_, index, _)| *index >= situation.first_turn).count();
            let may_differ = plan.moves.iter().any(Move::edits)
                || situation.turns().last().is_some_and(|turn| turn.attempted.edits());
            let has_cause = is_complaining(seen) || is_activation(planned) && lists(&item.text);
            if in_item >= item.times() && !(may_differ && has_cause) {
                return Some(refusal(seen, control));
            }

            let (earlier, index, _) = same().next_back()?;
            let mut since = situation.history[*index..].iter().map(|turn| &turn.attempted);
            let ran_ahead = *index < situation.first_turn
                && !item.again
                && earlier.item_text != item.text
                && !names(&earlier.item_text, control)
                && !since.any(Move::edits)
                && !plan.moves.iter().any(Move::edits);
            let is_asked =
                names(&item.text, control) || matches!(item.lead(), Some(Intent::Submit(_)));
            ran_ahead.then(|| if is_asked { Proposal::Unconfirmed } else { refusal(seen, control) })
        })
    }
}

/// Tells the stages of a wizard apart, which may share an address and a Next button.
fn screen(seen: &Observation) -> Vec<String> {
    let heading = seen.texts.iter().find(|line| line.kind == TextKind::Heading);
    let fields = seen.controls.iter().filter(|it| it.value.is_some() || it.checked.is_some());
    let labels = fields.map(|field| field.label().to_owned());
    heading.map(|line| line.text.clone()).into_iter().chain(labels).collect()
}

fn is_same(turn: &Turn, planned: &Move, control: &Control, seen: &Observation) -> bool {
    let Some(earlier) = &turn.control else { return false };
    if !is_activation(planned) || !is_activation(&turn.attempted) {
        return planned.edits() && *planned == turn.attempted;
    }
    let is_enter = |attempted: &Move| matches!(attempted, Move::Press(_, keys) if keys == "Enter");
    let sends_same_form = control.form.is_some()
        && control.form == earlier.form
        && (is_enter(planned) && (earlier.submits || is_enter(&turn.attempted))
            || is_enter(&turn.attempted) && control.submits);
    sends_same_form
        || earlier.role == control.role
            && earlier.label() == control.label()
            && turn.record == record_text(seen, control)
}

/// Whether the step may be about several records, each sent by the same form.
fn lists(step: &str) -> bool {
    [" and ", ", ", " each ", " every ", " all "].iter().any(|joint| step.contains(joint))
}

fn refusal(seen: &Observation, control: &Control) -> Proposal {
    let control = control_in_place(seen, control);
    let message = format!("{control} has already made its write, and was not used again");
    let help = "if it should be, say \"again\" or \"twice\" in the step";
    Proposal::Stop(Fault::new(FaultKind::RepeatedWrite, message).with_help(help))
}
