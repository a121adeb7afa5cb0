//! Sets a checkbox, a switch or a pressed button, and leaves one alone that is already so.

use surefoot_domain::observation::{ContainerKind, Control, Role};

use crate::language::intent::Several;
use crate::language::lexicon::Kind;
use crate::language::phrase::{Part, Phrase};
use crate::local::controls::ControlExt;
use crate::local::ground::{ALIKE, offers};
use crate::local::next::{Context, Halt, Next, OrElse, Outcome, click};
use crate::local::score::{Candidate, Purpose};
use crate::plan::{Evidence, Move, Skill};

pub fn toggle(context: &Context, target: &Phrase, on: Option<bool>) -> Outcome {
    let scene = context.scene;
    if context.made().next().is_some() {
        return Ok(Next::Done);
    }

    // In an open list that takes several options, a click takes one back.
    if on == Some(false)
        && let Some(option) = chosen_option(context, target)
    {
        return click(Skill::Choose, option);
    }
    let control = scene.find(target, Purpose::Toggle).map(|found| found.control).or_try(|| {
        let found = scene.find_where(target, Purpose::Press, |control| {
            control.role == Role::Button
                && !control.submits
                && !control.commits()
                && control.expanded.is_none()
        })?;
        if found.precision > 0.9 { Ok(found.control) } else { Err(Halt::inapplicable()) }
    })?;
    let is_on = control.checked.unwrap_or(control.selected);
    match on {
        Some(on) if on == is_on => Ok(Next::Already(Evidence::State(control.id))),
        _ if control.is_toggle() => {
            Ok(Next::Make(Skill::Choose, Move::SetChecked(control.id, !is_on)))
        }
        _ => click(Skill::Choose, control),
    }
}

fn chosen_option<'a>(context: &Context<'_, 'a>, target: &Phrase) -> Option<&'a Control> {
    let said = target.only(|word| word.part == Part::Head).terms();
    context.scene.usable().find(|it| it.role == Role::Option && it.selected && it.words() == said)
}

pub fn withdraw(context: &Context, other: &Phrase) -> Outcome {
    let is_it = |it: &&Control| {
        it.role == Role::Checkbox
            && it.checked == Some(true)
            && it.words().iter().filter(|term| term.found_in(&other.terms()) == 0.0).count() <= 1
            && other
                .words
                .iter()
                .filter(|word| word.is_needed())
                .all(|word| word.term.found_in(&it.words()) > 0.0)
    };
    Ok(match context.scene.usable().filter(is_it).collect::<Vec<_>>()[..] {
        [only] if !other.is_vague() => Next::Make(Skill::Choose, Move::SetChecked(only.id, false)),
        _ => Next::Done,
    })
}

/// "Both of Ada's", "every one except Dock": each box that fits, if there are as many as the step counts.
pub fn toggle_each(context: &Context, several: &Several) -> Outcome {
    let scene = context.scene;
    let left_out = several.except.iter().map(|it| Ok(scene.find(it, Purpose::Toggle)?.control.id));
    let left_out: Vec<_> = left_out.collect::<Result<_, Halt>>()?;
    let is_single = |one: &&Control| one.role != Role::Radio && !one.says(Kind::Everything);
    let boxes = offers(scene.usable().filter(is_single), Purpose::Toggle);
    let mut fitting = scene.rank(&several.target, Purpose::Toggle, &boxes);
    fitting.retain(|one| one.objection.is_none());
    if fitting.iter().any(|one| scene.selects_row(one.control)) {
        fitting.retain(|one| scene.selects_row(one.control));
    }
    let best = fitting.iter().map(|one| one.recall).fold(0.0, f32::max);
    fitting.retain(|one| best - one.recall < ALIKE && !left_out.contains(&one.control.id));
    let list = |one: &Candidate| scene.within(one.control.container, ContainerKind::List);
    let is_one_set = fitting.windows(2).all(|pair| list(&pair[0]) == list(&pair[1]));
    if fitting.is_empty() || !is_one_set || several.count.is_some_and(|it| it != fitting.len()) {
        return Err(Halt::absent(&several.target, Purpose::Toggle));
    }
    Ok(match fitting.iter().find(|one| one.control.checked != Some(several.on)) {
        Some(one) => Next::Make(Skill::Choose, Move::SetChecked(one.control.id, several.on)),
        None if context.made().next().is_some() => Next::Done,
        None => Next::Already(Evidence::State(fitting[0].control.id)),
    })
}
