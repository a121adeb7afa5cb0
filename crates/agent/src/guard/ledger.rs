//! A write happens once. A repeat is refused before the input where it can be foreseen, and stopped
//! at the network where it can't.

use std::collections::HashSet;

use surefoot_domain::action::ActionId;
use surefoot_domain::observation::{Control, Observation};
use surefoot_domain::policy::Policy;
use surefoot_domain::report::{Fault, FaultKind};
use surefoot_domain::request::Request;

use super::traffic::{fingerprint, is_own_write};
use crate::checklist::Item;
use crate::describe::{control_in_place, record_text};
use crate::language::intent::Intent;
use crate::language::lexicon::Kind;
use crate::language::terms::{Term, content};
use crate::plan::{Move, Turn};

/// The writes of the checklist item in hand.
#[derive(Default)]
pub struct Ledger {
    words: Vec<Term>,
    times: usize,
    /// Actions after this one are the item's.
    after: ActionId,
    /// Its actions that press nothing: what they send is neither counted nor stopped.
    exempt: HashSet<ActionId>,
    /// An action that only guessed at the way, and so may write nothing.
    guess: Option<ActionId>,
    sent: Vec<(ActionId, String)>,
    /// What the app has sent unprompted, and so may send again at any time.
    ambient: HashSet<String>,
}

impl Ledger {
    pub fn open(&mut self, item: &Item, after: ActionId) {
        let ambient = std::mem::take(&mut self.ambient);
        *self = Self {
            words: content(&item.text),
            times: item.times(),
            after,
            ambient,
            ..Self::default()
        };
    }

    pub fn close(&mut self) {
        self.times = 0;
    }

    pub fn exempt(&mut self, action: ActionId, is_exempt: bool) {
        if is_exempt {
            self.exempt.insert(action)
        } else {
            self.exempt.remove(&action)
        };
    }

    pub fn note_guess(&mut self, action: ActionId, is_guess: bool) {
        self.guess = is_guess.then_some(action);
    }

    /// Enters `request`, unless an earlier action of the item has made the same write.
    pub fn admit(&mut self, request: &Request, policy: &Policy) -> bool {
        if self.times == 0 && request.cause.is_some() && !request.on_load || !request.may_write() {
            return true;
        }
        let write = fingerprint(request);
        let Some(cause) = request.cause.filter(|_| !request.on_load) else {
            self.ambient.insert(write);
            return true;
        };
        if cause <= self.after
            || self.exempt.contains(&cause)
            || self.ambient.contains(&write)
            || !is_own_write(request, policy, &self.words)
        {
            return true;
        }
        if self.guess == Some(cause) {
            return false;
        }
        let makers: HashSet<_> =
            self.sent.iter().filter(|(_, sent)| *sent == write).map(|(maker, _)| *maker).collect();
        // Once an action has sent something new, what follows is its refetch or its retry.
        let has_sent = self.sent.iter().any(|(maker, _)| *maker == cause);
        let is_admitted = has_sent || makers.len() < self.times;
        if is_admitted {
            self.sent.push((cause, write));
        }
        is_admitted
    }
}

/// Whether it presses something, as opposed to giving it a value or looking at it.
pub fn is_activation(attempted: &Move) -> bool {
    matches!(
        attempted,
        Move::Click(..) | Move::Press(..) | Move::Answer { accept: true, .. } | Move::Drag(..)
    )
}

/// Refuses `planned` if it would make a write of `history` again. The item's turns start at `first_turn`.
pub fn refuse_repeat(
    item: &Item,
    history: &[Turn],
    first_turn: usize,
    seen: &Observation,
    planned: &Move,
) -> Result<(), Fault> {
    let focused = || seen.controls.iter().find(|control| control.focused);
    let Some(control) = planned
        .target()
        .map_or_else(focused, |target| seen.control(target))
        .filter(|_| is_activation(planned))
    else {
        return Ok(());
    };
    let record = record_text(seen, control);
    let is_same = |turn: &Turn| {
        turn.control.as_ref().is_some_and(|earlier| {
            let is_twin = earlier.role == control.role
                && earlier.label() == control.label()
                && turn.record == record
                && turn.url == seen.url;
            let form_handle = |control: &Control| Some(seen.container(control.form?)?.handle);
            let sends = |attempted: &Move, control: &Control| {
                control.submits || matches!(attempted, Move::Press(..))
            };
            let is_same_form = seen.control(earlier.id).is_some_and(|now| {
                form_handle(now).is_some() && form_handle(now) == form_handle(control)
            });
            let is_one_an_enter =
                matches!(planned, Move::Press(..)) != matches!(turn.attempted, Move::Press(..));
            earlier.id == control.id
                && (earlier.label() == control.label()
                    || turn.wrote
                        && !control.submits
                        && control.checked.is_none()
                        && turn.record == record)
                && turn.url == seen.url
                || is_twin
                || is_same_form
                    && is_one_an_enter
                    && sends(planned, control)
                    && sends(&turn.attempted, earlier)
        })
    };
    // A link may change data by GET, and a write may be on its way, so the label counts as well.
    let commits = content(control.label()).first().is_some_and(|first| first.orders(Kind::Commits));
    let is_related_edit = |turn: &Turn| {
        let field =
            turn.control.as_ref().filter(|_| turn.attempted.edits() && turn.effect().is_some());
        field.is_some_and(|field| {
            seen.control(field.id).is_none_or(|now| {
                now.form == control.form
                    && (record.is_empty() || control.form.is_some() || turn.record == record)
            })
        })
    };
    let since_edit = history.iter().rposition(is_related_edit).map_or(0, |edit| edit + 1);
    let repeats = |from: usize, counts: &dyn Fn(&Turn) -> bool| {
        history[from..]
            .iter()
            .filter(|turn| {
                turn.effect().is_some()
                    && is_activation(&turn.attempted)
                    && counts(turn)
                    && is_same(turn)
            })
            .count()
    };
    let in_item =
        repeats(since_edit.max(first_turn), &|turn| turn.wrote || commits && turn.skill.advances());
    let is_repeat = in_item >= item.times()
        || in_item == 0
            && repeats(since_edit, &|turn| turn.wrote) > 0
            && !asks_for(item, control, &record);
    if !is_repeat {
        return Ok(());
    }
    let message = format!(
        "{} has already made its write, and was not used again",
        control_in_place(seen, control)
    );
    Err(Fault::new(FaultKind::RepeatedWrite, message)
        .with_help("if it should be, say \"again\" or \"twice\" in the step"))
}

/// Whether the item's own words ask for this control, so that a later step may save again.
fn asks_for(item: &Item, control: &Control, record: &str) -> bool {
    let label = content(control.label());
    let around = [label.clone(), content(record), content(&control.hints)].concat();
    let is_named = |target: &crate::language::phrase::Phrase| {
        let is_about_another = !record.is_empty()
            && target
                .words
                .iter()
                .any(|word| word.is_needed() && word.term.found_in(&around) == 0.0);
        let leads = label.first().is_none_or(|first| {
            let is_synonym = |said: &Term| said.is(Kind::Commits) && first.likeness(said) > 0.0;
            !first.orders(Kind::Commits)
                || first.found_in(&target.terms()) > 0.8
                || target.terms().iter().any(is_synonym)
        });
        leads && !is_about_another
    };
    item.again
        || item.readings().iter().flatten().any(|intent| match intent {
            Intent::Act(target) | Intent::Press { target, .. } | Intent::Open(target) => {
                is_named(target)
            }
            Intent::Submit(_)
            | Intent::Proceed { .. }
            | Intent::Answer { .. }
            | Intent::Key { .. }
            | Intent::SignIn { .. }
            | Intent::Search { .. }
            | Intent::Begin(_) => record.is_empty(),
            Intent::Labelled(text) => content(text) == label,
            _ => false,
        })
}
