//! The next move for each kind of intent. A skill keeps no state: it reads the page and its own past moves.

mod act;
mod answer;
mod apply;
mod assign;
mod begin;
mod calendar;
mod capture;
mod confirmation;
mod details;
mod drag;
mod fields;
mod form;
mod full_name;
mod gesture;
mod lists;
mod open;
mod options;
pub mod search;
mod sign_in;
mod sort;
mod stages;
mod stepper;
pub mod submit;
mod suggestions;
mod toggle;

use surefoot_domain::report::FaultKind;

use super::next::{Context, Halt, Next, OrElse, Outcome};
use crate::language::intent::Intent;
use crate::plan::Move;

pub fn advance(context: &Context, intent: &Intent) -> Outcome {
    if context.scene.seen.dialog.is_some() {
        return answer::browser_dialog(context, intent);
    }
    match intent {
        Intent::Labelled(label) => act::labelled(context, label),
        Intent::Press { target, kind } => gesture::press(context, target, *kind),
        Intent::Open(target) => open::open(context, target),
        Intent::Find(target) => open::find(context, target),
        Intent::Await(target) => open::wait_for(context, target),
        Intent::Unfold(menu) => open::unfold(context, menu),
        Intent::SwitchTab(target) => open::switch_tab(context, target),
        Intent::ExpandAll => open::expand_all(context),
        Intent::CloseTab => open::close_tab(context),
        Intent::Visit(address) => gesture::once(context, Move::Visit(address.clone())),
        Intent::Back => gesture::once(context, Move::Back),
        Intent::Forward => gesture::once(context, Move::Forward),
        Intent::Reload => gesture::once(context, Move::Reload),
        Intent::Act(phrase) => act::act(context, phrase),
        Intent::Begin(sort) => begin::begin(context, sort),
        Intent::Launch(task) => begin::launch(context, task),
        Intent::Details(words) => details::details(context, words),
        Intent::Set(assignment) if let Some(parts) = full_name::split(context, assignment) => {
            Ok(parts)
        }
        Intent::Set(assignment) => assign::assign(context, assignment).or_try(|| {
            let value = assignment.value.as_ref().ok_or_else(Halt::inapplicable)?;
            stepper::step(context, &assignment.field, value)
        }),
        Intent::FillForm(form) => form::fill(context, form),
        Intent::Submit(_) if submit::is_left_to_next_step(context) => Ok(Next::Done),
        Intent::Submit(words) => submit::submit(context, words),
        Intent::Apply(companion) => apply::apply(context, *companion),
        Intent::Proceed { stage, past } => stages::proceed(context, stage, *past),
        Intent::Toggle { target, on } => toggle::toggle(context, target, *on),
        Intent::LeaveEmpty(field) => form::leave_empty(context, field),
        Intent::Withdraw(other) => toggle::withdraw(context, other),
        Intent::ToggleEach(several) => toggle::toggle_each(context, several),
        Intent::Sort { column, order } => sort::sort(context, column, *order),
        Intent::Search { query, place } => search::search(context, query, place),
        Intent::SignIn { user, password, words } => {
            sign_in::sign_in(context, user.as_ref(), password.as_ref(), words)
        }
        Intent::Answer { accept, text, words } => {
            answer::page_dialog(context, *accept, text.as_ref(), words)
        }
        Intent::Key { keys, target } => gesture::key(context, keys, target),
        Intent::Hover(target) => gesture::point(context, target, Move::Hover),
        Intent::Focus(target) => gesture::point(context, target, Move::Focus),
        Intent::Upload { file, target } => gesture::upload(context, file, target),
        Intent::Scroll { direction, to_end, pane } => {
            gesture::scroll(context, *direction, *to_end, pane)
        }
        Intent::Drag { what, to } => drag::drag(context, what, to),
        Intent::Capture { what, into } => capture::capture(context, what, into),
        Intent::Unreadable(why) => Err(Halt::fault(FaultKind::NotUnderstood, *why)),
    }
}
