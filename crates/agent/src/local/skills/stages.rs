//! Goes on through the stages of a form, until the one that a step names.

use super::form::complete_from_inputs;
use super::submit::{send_button, turned_down};
use crate::language::lexicon::Kind;
use crate::language::phrase::{Part, Phrase};
use crate::language::terms::content;
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Halt, Next, OrElse, Outcome, click};
use crate::local::score::Purpose;
use crate::plan::Skill;
use surefoot_domain::observation::Control;

const MOST_STAGES: usize = 4;

pub fn proceed(context: &Context, stage: &Phrase, past: bool) -> Outcome {
    let scene = context.scene;
    let named: Vec<_> = stage
        .words
        .iter()
        .filter(|word| {
            word.part != Part::Gloss && !word.term.is(Kind::Layout) && !word.is_generic()
        })
        .collect();
    let names = |text: &str| named.iter().any(|word| word.term.found_in(&content(text)) > 0.0);
    let mut presses = context.made().filter(|turn| turn.skill == Skill::Submit);
    if let Some(last) = presses.clone().next_back() {
        if let Some(fault) = turned_down(context, last) {
            return Err(fault);
        }
        let is_there = names(&scene.page_name());
        let has_passed = presses.any(|turn| {
            names(&turn.url)
                || turn.control.as_ref().is_some_and(|button| !past && names(button.label()))
        }) || past && context.count(Skill::Submit) > 1 && !is_there;
        let is_ahead = scene.seen.texts.iter().any(|line| names(&line.text))
            && last.effect().is_some_and(|effect| effect.is_visible());
        let goes_on = !has_passed && if past { is_there } else { !is_there && is_ahead };
        if !goes_on && context.count(Skill::Submit) >= context.item().times()
            || context.count(Skill::Submit) >= MOST_STAGES.max(context.item().times())
        {
            return Ok(Next::Done);
        }
    }
    let onward = Phrase { text: "continue".to_owned(), ..Phrase::default() }
        .with(&Phrase::plain("continue"), Part::Verb)
        .with(stage, Part::Gloss);
    let direct = || {
        let found =
            scene.find(&stage.clone().with(&Phrase::plain("continue"), Part::Gloss), Purpose::Open);
        found.map(|found| found.control).and_then(|way| {
            if past || named.is_empty() || way.disabled {
                Err(Halt::inapplicable())
            } else {
                Ok(way)
            }
        })
    };
    let is_onward = |button: &Control| {
        button
            .words()
            .iter()
            .skip(1)
            .all(|term| term.is(Kind::Generic) || term.found_in(&stage.terms()) > 0.0)
            || button.submits
            || button.label().contains(" to ")
    };
    let by_word = || scene.find_where(&onward, Purpose::Act, is_onward).map(|found| found.control);
    let by_form = || {
        scene.unsent_field().map_or_else(
            || Err(Halt::inapplicable()),
            |field| send_button(scene, &onward, Some(field)),
        )
    };
    let button = if scene.unsent_field().is_some() {
        by_word().or_try(by_form).or_try(direct)
    } else {
        direct().or_try(by_word)
    };
    match button {
        Err(Halt::Absent(_)) if context.count(Skill::Submit) > 0 => Ok(Next::Done),
        // There is no further stage, and this one shows the name.
        Ok(button)
            if button.disabled
                && !past
                && context.count(Skill::Submit) > 0
                && !scene.usable().any(|it| it.required && it.is_blank()) =>
        {
            Ok(Next::Done)
        }
        button => {
            let button = button?;
            let missing = button.form.and_then(|_| complete_from_inputs(context, button.form));
            missing.map_or_else(
                || click(Skill::Submit, button),
                |planned| Ok(Next::Make(Skill::FillForm, planned)),
            )
        }
    }
}
