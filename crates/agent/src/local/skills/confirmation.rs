//! Sees an action through the page's own confirmation, unless a later step answers that.

use crate::language::intent::Intent;
use crate::language::lexicon::Kind;
use crate::language::phrase::Part;
use crate::language::terms::{Term, content, has};
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Next};
use crate::local::score::Purpose;
use crate::plan::{Move, Skill, Turn};
use surefoot_domain::observation::{ContainerKind, Control, TextKind};

const MOST_CONFIRMATIONS: usize = 2;

/// The yes of a dialog or a review page that the last press brought up, unless the next step is about that.
pub fn follow_through(context: &Context, said: &[Term]) -> Option<Next> {
    let last = context
        .made()
        .next_back()
        .filter(|_| context.count(Skill::Confirm) < MOST_CONFIRMATIONS * context.item().times())?;
    // What another window asks, such as leave to use an account, is never answered unasked.
    let seen = context.scene.seen;
    if last.document != seen.document
        && seen.tabs.iter().any(|tab| !tab.active && tab.url == last.url)
    {
        return None;
    }
    let only_shows = |verb: &Term| verb.is(Kind::Edit) || verb.is(Kind::View);
    if last.skill == Skill::Act && last.control.as_ref()?.words().first().is_some_and(only_shows) {
        return None;
    }
    let button = confirmation(context, last, said)?;
    let label = button.words();
    let handles_it = |intent: &&Intent| match intent {
        Intent::Answer { .. } | Intent::Proceed { .. } | Intent::Back | Intent::Key { .. } => true,
        Intent::Submit(_) | Intent::Find(_) | Intent::Await(_) | Intent::Capture { .. } => {
            answers_later(context, &label)
        }
        Intent::Press { target, .. } => context
            .scene
            .find(target, Purpose::Press)
            .is_ok_and(|found| is_beside(context, found.control, button)),
        Intent::Act(target) => {
            let verb = target.terms_of(Part::Verb);
            let is_its_verb = label
                .first()
                .is_some_and(|first| first.found_in(&verb) > 0.0 && first.found_in(said) == 0.0);
            is_its_verb
                || target.names.is_empty()
                    && context
                        .scene
                        .find(target, Purpose::Act)
                        .is_ok_and(|found| is_beside(context, found.control, button))
        }
        Intent::Set(assignment) => context
            .scene
            .find(&assignment.field, Purpose::Field)
            .is_ok_and(|found| is_beside(context, found.control, button)),
        // One of the dialog's boxes may decide what is kept, in whichever words.
        Intent::Toggle { target, .. } if target.terms_of(Part::Verb) == content("keep") => {
            context.scene.usable().any(|it| it.is_toggle() && is_beside(context, it, button))
        }
        Intent::Toggle { target, .. } => context
            .scene
            .find(target, Purpose::Toggle)
            .is_ok_and(|found| is_beside(context, found.control, button)),
        _ => false,
    };
    let fills_it_in = context.following().iter().any(|intent| intent.fills())
        && context.scene.usable().any(|it| !it.is_pressable() && is_beside(context, it, button))
        && answers_later(context, &label);
    (!fills_it_in && !context.following().iter().any(handles_it))
        .then(|| Next::Make(Skill::Confirm, Move::click(button.id)))
}

/// Whether one of the next few items says yes or no.
fn answers_later(context: &Context, label: &[Term]) -> bool {
    let leads = context.situation.upcoming.iter().take(3).filter_map(|item| item.lead());
    leads.into_iter().any(|intent| match intent {
        Intent::Answer { .. } | Intent::Submit(_) | Intent::Back => true,
        Intent::Press { target, .. } | Intent::Act(target) => {
            target.has(Kind::Refuse)
                || label.first().is_some_and(|verb| verb.found_in(&target.terms()) > 0.0)
        }
        _ => false,
    })
}

fn is_beside(context: &Context, control: &Control, button: &Control) -> bool {
    let dialog = context.scene.within(button.container, ContainerKind::Dialog);
    dialog.map_or_else(
        || control.line.abs_diff(button.line) < 6,
        |dialog| context.scene.is_inside(control.container, dialog),
    )
}

pub(super) fn confirmation<'a>(
    context: &Context<'_, 'a>,
    last: &Turn,
    said: &[Term],
) -> Option<&'a Control> {
    let (scene, effect) = (context.scene, last.effect()?);
    let is_new_page = last.document != scene.seen.document || effect.navigated.is_some();
    let is_new = |control: &&Control| {
        is_new_page
            || effect.revealed.contains(&control.id)
            || last.control.as_ref().is_some_and(|pressed| {
                pressed.id == control.id && pressed.label() != control.label() && !last.wrote
            })
    };
    let is_yes = |control: &&Control| {
        let label = control.words();
        let repeats_verb = label.first().is_some_and(|verb| {
            let is_in_dialog = scene.within(control.container, ContainerKind::Dialog).is_some();
            let is_own_deed = is_in_dialog
                && last.skill == Skill::Act
                && last.control.iter().any(|pressed| pressed.words().first() == Some(verb))
                && ![Kind::Edit, Kind::View, Kind::Create, Kind::Search]
                    .iter()
                    .any(|kind| verb.is(*kind));
            (verb.orders(Kind::Commits) || is_own_deed)
                && (verb.found_in(said) > 0.0
                    || last.control.iter().any(|pressed| verb.found_in(&pressed.words()) > 0.0))
        });
        let agrees = label.first().is_some_and(|first| first.is(Kind::Agree))
            && (label.len() == 1 || !label[0].is(Kind::Proceed));
        let closes = last.skill == Skill::Submit
            && !last.wrote
            && label.first().is_some_and(|verb| {
                verb.is(Kind::Save) && !verb.is(Kind::Create) || verb.orders(Kind::Purchase)
            });
        control.is_pressable()
            && control.destination(&scene.seen.url).is_none()
            && (repeats_verb || agrees || closes)
    };
    let asks = |button: &Control| {
        let dialog = scene.within(button.container, ContainerKind::Dialog);
        let is_question = |text: &str| {
            text.trim_end().ends_with('?')
                || text.contains("? ")
                || content(text)
                    .iter()
                    .any(|term| term.orders(Kind::Confirmation) && term.base != "confirmed")
        };
        let lines = scene.seen.texts.iter().enumerate().filter(|(index, line)| match dialog {
            Some(dialog) => scene.is_inside(line.container, dialog),
            None if is_new_page => {
                line.kind == TextKind::Heading && *index <= button.line as usize
                    || index.abs_diff(button.line as usize) < 4
            }
            None => effect.appeared.contains(&line.text),
        });
        let is_asked = lines.into_iter().any(|(_, line)| is_question(&line.text))
            || is_new_page && is_question(&scene.seen.title);
        let mates = || {
            scene.usable().filter(|other| {
                dialog.map_or(other.form.is_some() && other.form == button.form, |dialog| {
                    scene.is_inside(other.container, dialog)
                })
            })
        };
        let has_no = mates().any(|other| other.says(Kind::Refuse));
        let wants_more = mates().any(|other| {
            other.is_field()
                && (!is_asked || other.is_typed() && other.is_blank() && other.required)
        });
        let is_acknowledgement = last.wrote
            && !has(&button.words(), Kind::Commits)
            && !has_no
            && (dialog.is_some() || button.says(Kind::Proceed));
        // A form that comes back with a warning is not asking to be sent again.
        let is_same_form =
            last.control.as_ref().is_some_and(|it| it.submits && it.label() == button.label())
                && mates().any(ControlExt::is_field);
        !wants_more
            && !is_same_form
            && !is_acknowledgement
            && (is_asked || dialog.is_some() && has_no && !last.wrote)
    };
    let mut yeses = scene.usable().filter(is_new).filter(is_yes).filter(|button| asks(button));
    let first = yeses.next()?;
    yeses
        .all(|other| {
            other.label() == first.label() && other.form == first.form && other.form.is_some()
                || other.words().len() > first.words().len()
        })
        .then_some(first)
}
