//! What the browser itself has seen that could bear out a claim of success.

use surefoot_domain::observation::{Control, FieldValue, Observation, TextKind};

use crate::language::intent::Intent;
use crate::language::terms::content;
use crate::plan::{Evidence, Proposal, Situation, Text, Turn};
use crate::run::{is_confirmed, satisfies};

pub fn has_moved(situation: &Situation) -> bool {
    situation.turns().iter().any(advanced)
}

fn advanced(turn: &Turn) -> bool {
    turn.skill.advances() && turn.effect().is_some()
}

/// How the item may end if the evaluator agrees. `None` when there are only models' words for it.
/// `step_start` is the first turn of the step that the item is a clause of.
pub fn ending(situation: &Situation, step_start: usize) -> Option<Proposal> {
    if has_moved(situation) {
        return Some(Proposal::Done);
    }
    let Situation { item, observation: seen, values, history, .. } = *situation;
    let is_borne_out = |evidence: &Evidence| satisfies(evidence, item, seen, values, history);
    if let Some(evidence) = signs(situation).find(is_borne_out) {
        return Some(Proposal::Satisfied(evidence));
    }
    // The work for an earlier item may have done this one's too.
    let (index, last) = history.iter().enumerate().rfind(|(_, turn)| advanced(turn))?;
    let is_named = last.control.as_ref().is_some_and(|control| names(&item.text, control));
    let is_covered = !item.again && is_confirmed(last) && (index >= step_start || is_named);
    is_covered.then_some(Proposal::Unconfirmed)
}

fn signs<'a>(situation: &Situation<'a>) -> impl Iterator<Item = Evidence> + 'a {
    let seen = situation.observation;
    // A link to a place does not show that it is open.
    let only_looks = matches!(situation.item.lead(), Some(Intent::Find(_) | Intent::Await(_)));
    let lines = seen.texts.iter().filter(move |line| only_looks || line.kind == TextKind::Heading);
    let step = content(&situation.item.text);
    let is_meant = move |text: &str| content(text).iter().any(|term| term.found_in(&step) > 0.0);
    let is_said = is_meant.clone();
    let shown = lines.map(|line| &line.text).chain([&seen.title]).filter(move |text| is_said(text));
    let may_clear = matches!(situation.item.lead(), Some(Intent::Set(set))
    if set.value.as_ref().is_some_and(|value| value.text == Text::Empty));
    let stateful = seen.controls.iter().filter(move |it| match &it.value {
        Some(FieldValue::Text(held)) => may_clear || !held.is_empty(),
        Some(FieldValue::Secret { filled }) => *filled,
        None => it.checked.is_some() || it.selected || it.expanded == Some(true),
    });
    let offers_it = seen.controls.iter().any(|control| names(&situation.item.text, control));
    (stateful
        .filter(move |control| is_meant(control.label()))
        .map(|control| Evidence::State(control.id)))
    .chain(shown.cloned().map(Evidence::Shown))
    .chain((!offers_it).then_some(Evidence::SignedIn))
    .chain([Evidence::Acknowledged, Evidence::Waited])
}

/// Whether the last move was the one that the item asks for, so that the outcomes may overrule
/// models that can't see the result.
pub fn was_carried_out(situation: &Situation) -> bool {
    let (item, turns) = (situation.item, situation.turns());
    let Some(last) = turns.iter().rfind(|turn| advanced(turn)) else { return false };
    let is_named = last.control.as_ref().is_some_and(|control| names(&item.text, control));
    let has_sent_form = !last.attempted.edits() && turns.iter().any(|turn| turn.attempted.edits());
    let only_presses = matches!(item.lead(), Some(Intent::Press { .. } | Intent::Open(_)));
    let is_finished = match last.wrote {
        true => is_named || has_sent_form,
        // A later step could do harm on a page that this one has not reached.
        false => is_named && only_presses && situation.upcoming.is_empty(),
    };
    let seen = situation.observation;
    is_finished && seen.dialog.is_none() && !is_complaining(seen)
}

/// Whether `step` has the word that the control's label begins with.
pub fn names(step: &str, control: &Control) -> bool {
    content(control.label()).first().is_some_and(|first| first.found_in(&content(step)) > 0.0)
}

/// Whether the page objects to what a field holds.
pub fn is_complaining(seen: &Observation) -> bool {
    let is_in_form =
        |container| seen.controls.iter().any(|it| it.form.is_some() && it.form == container);
    seen.controls.iter().any(|control| control.invalid.is_some())
        || seen.texts.iter().any(|line| line.kind == TextKind::Alert && is_in_form(line.container))
}
