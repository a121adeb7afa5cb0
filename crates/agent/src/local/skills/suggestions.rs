//! What follows typing: the field that asks again, or the suggestion to pick.

use super::fields::has_head;
use super::lists::{kept, no_option};
use crate::language::intent::{Assignment, Intent, Manner, Wording};
use crate::language::phrase::Phrase;
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Halt, Next, Outcome, click};
use crate::local::score::Purpose;
use crate::plan::{Move, Skill};
use surefoot_domain::observation::{ContainerKind, Control, Role};

pub(super) fn after_typing(
    context: &Context,
    assignment: &Assignment,
    value: &Wording,
    typed: &Control,
) -> Outcome {
    let scene = context.scene;
    if assignment.twice && context.count(Skill::FillForm) == 1 {
        let later = scene.usable().skip_while(|control| control.id != typed.id).skip(1);
        let again = later
            .filter(|control| control.is_typed())
            .find(|control| control.input_type == typed.input_type);
        return again
            .map(|again| Next::Make(Skill::FillForm, Move::Fill(again.id, value.text.clone())))
            .ok_or_else(|| Halt::absent(&Phrase::plain("confirm"), Purpose::Field));
    }
    let suggests = typed.role == Role::Combobox || typed.has_popup;
    let must_pick = assignment.manner == Manner::Choose;
    // A next step that picks for itself must find the list still open.
    let next_picks = context.following().iter().any(|intent| match intent {
        Intent::Set(next) => {
            next.manner == Manner::Choose
                && next.value.as_ref().is_some_and(|next| {
                    next.phrase.position.is_some()
                        || value.phrase.terms().iter().any(|term| {
                            next.phrase
                                .terms()
                                .iter()
                                .any(|other| other.base.starts_with(&term.base))
                        })
                })
        }
        Intent::Press { target, .. } => {
            scene.find(target, Purpose::Press).is_ok_and(|found| found.control.role == Role::Option)
        }
        _ => false,
    });
    if value.phrase.is_empty()
        || next_picks
        || scene.seen.control(typed.id).is_some_and(|now| now.selected)
        || typed.is_search() && !must_pick && assignment.manner == Manner::Type
    {
        return Ok(Next::Done);
    }
    if context.made().any(|turn| turn.attempted == Move::leave(typed.id)) {
        return kept(context, &value.phrase.text, typed);
    }
    let is_suggestion = |control: &Control| {
        let is_listed = control.role == Role::Option
            || must_pick
            || scene.within(control.container, ContainerKind::Menu).is_some();
        control.is_pressable()
            && is_listed
            && (scene.is_new(control) || suggests && control.role == Role::Option)
    };
    match scene.find_where(&value.phrase, Purpose::Choice, is_suggestion) {
        Ok(found)
            if must_pick
                || found.precision > 0.99
                || suggests && assignment.manner == Manner::Either =>
        {
            click(Skill::Choose, found.control)
        }
        Err(tie @ Halt::Fault(_))
            if must_pick || suggests && assignment.manner == Manner::Either =>
        {
            Err(tie)
        }
        Err(_) if must_pick && suggests && typed.options.is_empty() => {
            context.wait().ok_or_else(|| no_option(context, typed, value))
        }
        Err(_)
            if (suggests || must_pick)
                && let Some(wait) = context.wait_if_busy() =>
        {
            Ok(wait)
        }
        // A list drops what was typed and not picked, but only once it is left.
        _ if typed.role == Role::Combobox && !typed.is_search() && !is_still_needed(context) => {
            Ok(Next::Make(Skill::FillForm, Move::leave(typed.id)))
        }
        _ => Ok(Next::Done),
    }
}

/// Whether what comes next goes on in the field that was typed into.
fn is_still_needed(context: &Context) -> bool {
    context.following().iter().any(|intent| match intent {
        Intent::Key { .. } | Intent::Apply(_) | Intent::Await(_) => true,
        Intent::Set(next) => next.manner == Manner::Choose && !has_head(&next.field),
        Intent::Press { target, .. } | Intent::Act(target) | Intent::Open(target) => {
            let scene = context.scene;
            scene
                .find(target, Purpose::Press)
                .ok()
                .is_none_or(|it| it.control.role == Role::Option || scene.is_new(it.control))
        }
        _ => false,
    })
}
