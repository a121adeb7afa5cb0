//! Which turns wrote, and whether any of those writes went wrong.

use surefoot_checks::expects;
use surefoot_domain::action::ActionId;
use surefoot_domain::check::Check;
use surefoot_domain::report::{Fault, FaultKind};
use surefoot_domain::request::{Request, RequestOutcome};

use super::Runner;
use crate::guard::traffic::{has_failed, is_own_write, succeeded};
use crate::language::terms::{Term, content};
use crate::plan::{Move, Skill, Turn};

impl Runner<'_> {
    /// A write may leave long after its action, so this is worked out afresh each time.
    pub(super) fn mark_writes(&mut self) {
        let log = self.page.requests();
        let wrote: Vec<_> = self.own_writes(&log, 0).map(|(turn, ..)| turn).collect();
        for turn in wrote {
            self.history[turn].wrote = true;
        }
    }

    /// Each write of a turn from `first_turn` on, with that turn's index and its step's words.
    fn own_writes<'r>(
        &'r self,
        log: &'r [Request],
        first_turn: usize,
    ) -> impl Iterator<Item = (usize, &'r Request, Vec<Term>)> {
        let sent = log
            .iter()
            .filter(|request| request.may_write() && request.outcome != RequestOutcome::Stopped);
        sent.filter_map(move |request| {
            // The answer to a dialog carries on the action that opened it, so the last turn is the one.
            let index = self.history.iter().rposition(|turn| {
                request.cause.is_some()
                    && turn.effect().map(|effect| effect.action) == request.cause
            })?;
            let label = self.history[index].control.as_ref().map_or("", |control| control.label());
            let words = content(&format!("{} {label}", self.clauses[index]));
            (index >= first_turn && is_own_write(request, self.guard.policy(), &words))
                .then_some((index, request, words))
        })
    }

    /// The first write from `first_turn` on that failed for good and that none of `checks` expects.
    pub fn failed_write(&self, first_turn: usize, checks: &[&Check]) -> Option<(ActionId, Fault)> {
        let log = self.page.requests();
        let writes: Vec<_> = self.own_writes(&log, first_turn).collect();
        let (index, request, _) = writes.iter().find(|(index, request, words)| {
            let turn = &self.history[*index];
            // What typing sends is a draft or a validation if the form is then saved properly.
            let is_superseded = || {
                let saves = |later: &Turn| {
                    matches!(later.skill, Skill::Submit | Skill::Press | Skill::Act | Skill::SignIn)
                        && !later.attempted.edits()
                };
                matches!(turn.attempted, Move::Fill(..))
                    && writes.iter().any(|(later, write, _)| {
                        later > index
                            && saves(&self.history[*later])
                            && self.history[*later].document == turn.document
                            && succeeded(write)
                    })
            };
            turn.skill.advances()
                && has_failed(request, &log, words)
                && !is_superseded()
                && !checks.iter().any(|check| expects(check, request, &self.values))
        })?;
        let fault = Fault::new(FaultKind::WriteFailed, format!("a write failed: {request}"))
            .comparing("an answer that is not a 4xx or a 5xx", request.to_string())
            .with_help("if that is the point of the Scenario, expect it with a `request` check that gives the `status`");
        Some((self.history[*index].effect()?.action, fault))
    }

    pub fn turns_made(&self) -> usize {
        self.history.len()
    }

    /// Whether the last thing typed opened a list, which leaving the field would close.
    pub fn is_suggesting(&self) -> bool {
        let last = self.history.last().filter(|turn| matches!(turn.attempted, Move::Fill(..)));
        last.and_then(Turn::effect).is_some_and(|effect| !effect.revealed.is_empty())
    }
}
