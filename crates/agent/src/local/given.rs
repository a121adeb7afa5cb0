//! Watches the values that steps have given, since a move that no step asked for may undo one.

use surefoot_domain::observation::{Control, ControlId, Role};
use surefoot_domain::report::{Fault, FaultKind};

use super::controls::ControlExt;
use crate::plan::{Situation, Skill};

#[derive(Default)]
pub struct Given {
    /// How many moves had been made when `values` were read.
    moves: usize,
    values: Vec<(ControlId, String)>,
}

impl Given {
    /// The fault, if the last move was the decider's own idea and changed one of them.
    pub fn check(&mut self, situation: &Situation) -> Option<Fault> {
        let (seen, history) = (situation.observation, situation.history);
        let edits = history.iter().filter(|turn| turn.skill.advances() && turn.attempted.edits());
        let now = edits.filter_map(|turn| seen.control(turn.attempted.target()?));
        let now = now.map(|field| (field.id, field.held().to_owned())).collect();
        let before = std::mem::replace(&mut self.values, now);
        let moves = std::mem::replace(&mut self.moves, history.len());
        let last = history.get(moves).filter(|turn| !turn.wrote)?;
        let is_undone = |field: &Control| match last.skill {
            // "Add" empties its field, and a list goes back to its first option.
            Skill::Apply => field.options.iter().skip(1).any(|it| it.selected) && !field.multiple,
            // A list empties its field once that has been made a tag.
            Skill::Dismiss => {
                !field.is_search() && field.role != Role::Combobox || !field.options.is_empty()
            }
            _ => false,
        };
        let (field, was) = before.iter().find_map(|(id, was)| {
            let field = seen.control(*id).filter(|it| !was.is_empty() && it.held() != was)?;
            (is_undone(field) && (field.is_blank() || !field.is_typed())).then_some((field, was))
        })?;
        let cause = last.control.as_ref().map_or("a key".to_owned(), ToString::to_string);
        let fault = Fault::new(FaultKind::Rejected, format!("{field} lost its value to {cause}"));
        Some(fault.comparing(was, field.held()))
    }
}
