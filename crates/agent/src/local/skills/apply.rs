//! Presses the button that belongs to one field, such as Go or Add, if the field still needs it.

use super::lists::kept;
use super::submit::takes_enter;
use crate::checklist::Item;
use crate::language::intent::{Companion, Intent};
use crate::language::lexicon::Kind;
use crate::language::terms::{content, terms};
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Next, Outcome};
use crate::local::score::Purpose;
use crate::plan::{Move, Skill};
use surefoot_domain::observation::{ContainerKind, Control, Role};

/// Whether the steps to come fill in more, and then run the search themselves.
fn is_run_later(context: &Context) -> bool {
    let fills = |item: &&Item| item.readings().iter().flatten().any(Intent::fills);
    let next = context
        .situation
        .upcoming
        .iter()
        .find(|item| !fills(item) || matches!(item.lead(), Some(Intent::Submit(_))));
    matches!(next.and_then(Item::lead), Some(Intent::Submit(words)) if words.has(Kind::Search))
}

pub fn apply(context: &Context, companion: Companion) -> Outcome {
    let scene = context.scene;
    let last = context
        .situation
        .turns()
        .iter()
        .rfind(|turn| turn.effect().is_some() && turn.skill.advances());
    if let Some(left) = last.filter(|it| {
        matches!(it.attempted, Move::Press(..))
            && !it.wrote
            && companion == Companion::Add
            && context.made().next().is_some()
    }) && let Some(list) = left.control.as_ref().filter(|it| it.role == Role::Combobox)
    {
        return kept(context, list.held(), list);
    }
    let Some(last) = last.filter(|last| last.attempted.edits() && context.made().next().is_none())
    else {
        return Ok(Next::Done);
    };
    let Some(field) = last.attempted.target().and_then(|field| scene.seen.control(field)) else {
        return Ok(Next::Done);
    };
    let after = || {
        scene
            .seen
            .controls
            .iter()
            .skip_while(|control| control.id != field.id)
            .skip(1)
            .filter(|control| !control.inert)
    };
    let is_button = |button: &&Control| {
        button.is_pressable()
            && button.destination(&scene.seen.url).is_none()
            && !button.says(Kind::Everything)
    };
    let leads = |button: &Control, kind| button.words().first().is_some_and(|first| first.is(kind));
    let planned = match companion {
        Companion::Run
            if last.effect().is_some_and(|effect| {
                !effect.requests.is_empty() || effect.navigated.is_some()
            }) =>
        {
            None
        }
        // A page may forget its other fields once it is sent.
        Companion::Run if context.rest.is_empty() && is_run_later(context) => None,
        Companion::Run => {
            let own = after()
                .filter(|button| field.form.is_some() && button.form == field.form)
                .take(12)
                .filter(is_button)
                .find(|button| leads(button, Kind::Apply));
            let button = own.or_else(|| {
                after()
                    .take(3)
                    .filter(is_button)
                    .find(|button| leads(button, Kind::Apply) && button.form == field.form)
            });
            button
                .map(|button| Move::click(button.id))
                .or_else(|| super::search::send(scene, last).filter(|_| takes_enter(field)))
        }
        Companion::Add if field.is_typed() && field.is_blank() || field.is_toggle() => None,
        Companion::Add => {
            let sends_more = |button: &&Control| {
                button.submits
                    && scene
                        .usable()
                        .filter(|other| other.is_field() && other.form == button.form)
                        .nth(1)
                        .is_some()
            };
            let near = after()
                .filter(|control| {
                    // Suggestions come and go, but a page may also draw the field's own buttons afresh.
                    control.role == Role::Button
                        || last.effect().is_none_or(|effect| !effect.revealed.contains(&control.id))
                })
                .take_while(|control| !control.is_field())
                .take(3);
            let is_bare = |button: &&Control| {
                // "Assign to me" has its own value.
                !terms(button.label()).iter().any(|term| term.is(Kind::Filler))
                    && button.words().iter().skip(1).all(|term| {
                        term.is(Kind::Generic)
                            || term.found_in(&[field.words(), content(&field.description)].concat())
                                > 0.0
                    })
            };
            let button = near
                .filter(is_button)
                .filter(is_bare)
                .find(|button| leads(button, Kind::Transfer) && !sends_more(button));
            // Enter makes room for the next of several values, where it can't send a form.
            let has_next = (matches!(context.rest.first(), Some(Intent::Set(_)))
                || field.role == Role::Combobox
                || scene.within(field.container, ContainerKind::Menu).is_some())
                && !scene.usable().any(|button| button.submits && button.form == field.form);
            let wants_enter = takes_enter(field)
                && (has_next
                    || content(&field.description).iter().any(|term| term.base == "press"));
            button
                .map(|button| Move::click(button.id))
                .or_else(|| wants_enter.then(|| Move::enter(field.id)))
                .or_else(|| {
                    (field.role == Role::Combobox && field.is_typed())
                        .then(|| Move::leave(field.id))
                })
        }
    };
    let Some(planned) = planned else { return Ok(Next::Done) };
    // A next step that presses the same button is the one to do it.
    let is_next = context.following().iter().any(|intent| match intent {
        Intent::Press { target, .. } | Intent::Act(target) => {
            target.names.len() <= 1
                && scene.find(target, Purpose::Press).is_ok_and(|found| {
                    Some(found.control.id) == planned.target()
                        && found.precision > 0.9
                        && found.recall > 0.6
                })
        }
        _ => false,
    });
    Ok(if is_next { Next::Done } else { Next::Make(Skill::Apply, planned) })
}
