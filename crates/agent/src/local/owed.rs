//! "Rename it" and "create one" are not done until their form is sent. This decides who sends it, and when.

use surefoot_domain::observation::ContainerKind;

use super::controls::ControlExt;
use super::next::{Context, Halt, Next, Outcome};
use super::scene::Scene;
use super::score::Purpose;
use super::skills::submit;
use crate::checklist::Item;
use crate::language::intent::Intent;
use crate::language::lexicon::Kind;
use crate::language::phrase::{Part, Phrase};
use crate::language::terms::content;
use crate::plan::{Situation, Skill};

/// `verb` is the task's own, which its button may say in place of "Save".
pub fn send(context: &Context, verb: &Phrase) -> Outcome {
    let has_saved_itself =
        context.scene.history.last().is_some_and(|turn| turn.wrote && turn.attempted.edits());
    if context.count(Skill::Submit) == 0
        && (context.scene.unsent_field().is_none() || context.scene.seen.dialog.is_some())
    {
        return Ok(Next::Done);
    }
    let words = Phrase { text: "save".to_owned(), ..Phrase::default() }
        .with(&if verb.is_empty() { Phrase::plain("save") } else { verb.clone() }, Part::Verb);
    match submit::submit(context, &words) {
        // A field with no button of its own may save when it is left.
        Err(Halt::Absent(_)) => Ok(Next::Done),
        Ok(Next::Make(_, crate::plan::Move::Press(..))) if has_saved_itself => Ok(Next::Done),
        outcome => outcome,
    }
}

/// Whether the items to come go on with this form.
pub fn can_wait(situation: &Situation, scene: &Scene) -> bool {
    let fills_more = |item: &Item| {
        !item.meaning.on_next_page
            && item.lead().is_some_and(Intent::fills)
            && !(item.meaning.owes_submit && names_another(item))
    };
    situation.upcoming.first().is_some_and(fills_more) || is_sent_later(situation, scene)
}

/// Whether the item has a word of the unsent form's own, so that sending it now would leave something out.
pub fn is_about_form(item: &Item, scene: &Scene) -> bool {
    item.lead().is_some_and(Intent::fills)
        && !item.meaning.on_next_page
        && names_a_field(item, scene)
}

fn names_a_field(item: &Item, scene: &Scene) -> bool {
    let Some(last) = scene.unsent_field() else { return false };
    let said: Vec<_> =
        content(&item.text).into_iter().skip(1).filter(|term| !term.is(Kind::Generic)).collect();
    let is_said = |label: &str| content(label).iter().any(|term| term.found_in(&said) > 0.8);
    let mut others = scene
        .usable()
        .filter(|field| field.form == last.form && field.id != last.id && !field.is_pressable());
    others.any(|field| is_said(field.label()))
}

fn names_another(item: &Item) -> bool {
    let Some(Intent::Set(assignment)) = item.lead() else { return false };
    assignment.field.words.iter().any(|word| word.is_name && word.part == Part::Scope)
}

/// Whether a later item settles the form, with nothing but work on it in between.
pub fn is_sent_later(situation: &Situation, scene: &Scene) -> bool {
    for item in situation.upcoming {
        if item.meaning.on_next_page
            || matches!(item.lead(), Some(Intent::Begin(_) | Intent::SignIn { .. }))
        {
            return false;
        }
        if item.lead().is_some_and(|lead| settles(lead, scene)) {
            return true;
        }
        let stays = |intent: &Intent| match intent {
            Intent::Open(target) | Intent::Press { target, .. } => scene
                .find(target, Purpose::Open)
                .is_ok_and(|found| found.control.destination(&scene.seen.url).is_none()),
            Intent::Await(_)
            | Intent::Capture { .. }
            | Intent::Scroll { .. }
            | Intent::Hover(_)
            | Intent::Focus(_) => true,
            intent => intent.fills(),
        };
        let is_unclear = matches!(item.lead(), Some(Intent::Act(_))) && names_a_field(item, scene);
        if !is_unclear && !item.readings().iter().filter_map(|reading| reading.first()).any(stays) {
            return false;
        }
    }
    false
}

fn settles(intent: &Intent, scene: &Scene) -> bool {
    match intent {
        Intent::Press { target, .. } | Intent::Act(target) => {
            scene.find(target, Purpose::Press).is_ok_and(|found| {
                let (button, field) = (found.control, scene.unsent_field());
                let layer = |control: &surefoot_domain::observation::Control| {
                    scene.within(control.container, ContainerKind::Dialog)
                };
                let is_its_own = field.is_some_and(|field| {
                    field.form == button.form && layer(field) == layer(button)
                });
                is_its_own
                    && (button.submits
                        || button.commits()
                        || button.says(Kind::Save)
                        || button.says(Kind::Refuse)
                        || button.says(Kind::Proceed))
            })
        }
        Intent::Back | Intent::Reload => false,
        // "Confirm" after a form means its review, which comes only once it is sent.
        Intent::Answer { accept: true, words, .. } => {
            scene.find(words, Purpose::Act).is_ok()
                || scene.unsent_field().is_some_and(|field| {
                    scene.within(field.container, ContainerKind::Dialog).is_some()
                })
        }
        intent => intent.settles(),
    }
}
