//! Sets a checkbox, a switch or a pressed button, and leaves one alone that is already so.

use surefoot_domain::observation::Role;

use crate::language::phrase::Phrase;
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Next, OrElse, Outcome, click};
use crate::local::score::Purpose;
use crate::plan::{Evidence, Move, Skill};

pub fn toggle(context: &Context, target: &Phrase, on: Option<bool>) -> Outcome {
    let scene = context.scene;
    if context.made().next().is_some() {
        return Ok(Next::Done);
    }
    let is_named_after_it = |found: crate::local::score::Candidate<'_>| found.precision > 0.9;
    let control = scene.find(target, Purpose::Toggle).map(|found| found.control).or_try(|| {
        let found = scene.find_where(target, Purpose::Press, |control| {
            control.role == Role::Button
                && !control.submits
                && !control.commits()
                && control.expanded.is_none()
        })?;
        if is_named_after_it(found.clone()) {
            Ok(found.control)
        } else {
            Err(crate::local::next::Halt::inapplicable())
        }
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
