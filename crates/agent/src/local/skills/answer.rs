//! Answers a question, be it the browser's own dialog or one that the page draws.

use surefoot_domain::observation::{ContainerKind, Control, DialogKind};

use crate::language::intent::Intent;
use crate::language::lexicon::Kind;
use crate::language::phrase::{Part, Phrase};
use crate::language::terms::content;
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Halt, Next, OrElse, Outcome, click};
use crate::local::score::Purpose;
use crate::plan::{Evidence, Move, Skill, Text};

/// While the browser's dialog is open the page is frozen, so an intent either answers it or has to wait.
pub fn browser_dialog(context: &Context, intent: &Intent) -> Outcome {
    let is_prompt =
        context.scene.seen.dialog.as_ref().is_some_and(|dialog| dialog.kind == DialogKind::Prompt);
    let answer = |accept, text| Ok(Next::Make(Skill::Confirm, Move::Answer { accept, text }));
    let has_acted = context.made().next().is_some();
    match intent {
        Intent::Set(assignment) if is_prompt && !has_acted => {
            answer(true, assignment.value.as_ref().map(|value| value.text.clone()))
        }
        _ if has_acted => Ok(Next::Done),
        Intent::Answer { accept, text, .. } => answer(*accept, text.clone().filter(|_| is_prompt)),
        Intent::Press { target, .. } if target.has(Kind::Refuse) => answer(false, None),
        Intent::Press { target, .. } if target.has(Kind::Agree) => answer(true, None),
        Intent::Act(target)
            if target.terms_of(Part::Verb).iter().any(|verb| verb.is(Kind::Refuse)) =>
        {
            answer(false, None)
        }
        Intent::Act(target)
            if target.terms_of(Part::Verb).iter().any(|verb| verb.base == "leave") =>
        {
            answer(true, None)
        }
        Intent::Apply(_) => Ok(Next::Done),
        _ => Err(Halt::inapplicable()),
    }
}

pub fn page_dialog(
    context: &Context,
    accept: bool,
    text: Option<&Text>,
    words: &Phrase,
) -> Outcome {
    let scene = context.scene;
    if context.count(Skill::Confirm) > 0 {
        return Ok(Next::Done);
    }
    let dialog = scene
        .usable()
        .filter_map(|control| scene.within(control.container, ContainerKind::Dialog))
        .next_back();
    let is_in_it =
        |control: &Control| dialog.is_none_or(|dialog| scene.is_inside(control.container, dialog));
    let previous = context.situation.history[..context.situation.first_turn].last();
    if dialog.is_none()
        && let Some(told) = previous.and_then(|turn| turn.effect()?.dialogs.last())
        && matches!(told.kind, surefoot_domain::observation::DialogKind::Alert)
    {
        return Ok(Next::Already(Evidence::Acknowledged));
    }
    // "Confirm with Create" names the button, but "DELETE" is to be typed.
    if let Some(Text::Words(label)) = text
        && let Some(button) = scene
            .usable()
            .find(|it| it.is_pressable() && is_in_it(it) && it.words() == content(label))
        && label != &label.to_uppercase()
    {
        return click(Skill::Confirm, button);
    }
    let was_given = |field: &Control| {
        scene
            .history
            .iter()
            .any(|turn| turn.attempted.edits() && turn.attempted.target() == Some(field.id))
    };
    if let Some(text) = text.filter(|_| dialog.is_some() && context.made().next().is_none())
        && let Some(field) =
            scene.usable().find(|field| field.is_typed() && is_in_it(field) && !was_given(field))
    {
        return Ok(Next::Make(Skill::FillForm, Move::Fill(field.id, text.clone())));
    }
    let is_specific = words.words.iter().any(|word| word.is_needed() && word.part != Part::Verb);
    let named = scene.find_where(words, Purpose::Act, is_in_it).map(|found| found.control);
    // With no dialog, "cancel the order" is an action, and the next reading's to take.
    if dialog.is_none() && is_specific && (!accept || !words.names.is_empty()) {
        return Err(Halt::inapplicable());
    }
    let button = named.or_try(|| {
        let asked = previous
            .and_then(|turn| turn.control.as_ref())
            .map(ControlExt::words)
            .unwrap_or_default();
        let is_yes = |control: &Control| {
            let is_repeat = control.words().first().is_some_and(|verb| {
                (verb.orders(Kind::Commits) || dialog.is_some())
                    && (!verb.is(Kind::Refuse) || control.ends_something())
                    && verb.found_in(&asked) > 0.0
            });
            let is_fresh = dialog.is_some()
                || scene.is_new(control)
                || previous.is_some_and(|turn| turn.document != scene.seen.document)
                    && control.submits;
            is_fresh && control.expanded.is_none() && (is_repeat || leads(control, Kind::Agree))
                || dialog.is_none() && leads(control, Kind::Agree) && !leads(control, Kind::Proceed)
        };
        let is_no = |control: &Control| {
            (dialog.is_some() || !is_specific)
                && !control.ends_something()
                && (leads(control, Kind::Refuse)
                    || control.name.is_empty() && control.suggests(Kind::Dismiss))
        };
        let buttons =
            || scene.usable().filter(|control| control.is_pressable() && is_in_it(control));
        let closes =
            words.terms_of(Part::Verb).iter().any(|verb| verb.found_in(&content("close")) > 0.0);
        let mut fitting: Vec<_> = buttons()
            .filter(|control| {
                if accept {
                    is_yes(control)
                } else {
                    is_no(control) && (dialog.is_some() || !closes)
                }
            })
            .collect();
        if fitting.is_empty() && dialog.is_some() {
            fitting = buttons()
                .filter(|control| {
                    if accept {
                        control.commits() && !control.says(Kind::Refuse)
                    } else {
                        closes && leads(control, Kind::Acknowledge)
                    }
                })
                .collect();
        }
        let has_twins = fitting.iter().skip(1).any(|other| {
            other.label() == fitting[0].label()
                && (other.form.is_none() || other.form != fitting[0].form)
        });
        let is_clear = fitting.len() == 1
            || !has_twins && (!accept || fitting.iter().skip(1).all(|other| !other.commits()));
        fitting.first().copied().filter(|_| is_clear).ok_or_else(Halt::inapplicable)
    })?;
    click(Skill::Confirm, button)
}

fn leads(control: &Control, kind: Kind) -> bool {
    control.words().first().is_some_and(|first| first.is(kind))
}
