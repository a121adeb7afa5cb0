//! Does something to a record, with the option and the quantity that the step gives.

use super::confirmation::follow_through;
use surefoot_domain::observation::{Control, Role};

use super::form::complete_from_inputs;
use super::submit;
use crate::language::lexicon::Kind;
use crate::language::phrase::{Part, Phrase};
use crate::language::terms::{Term, content};
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Halt, Next, OrElse, Outcome, click};
use crate::local::score::Purpose;
use crate::plan::{Evidence, Move, Skill, Text, Turn};

pub fn act(context: &Context, phrase: &Phrase) -> Outcome {
    let scene = context.scene;
    let presses = context.count(Skill::Act);
    if context.count(Skill::Submit) > 0 {
        return submit::submit(context, phrase);
    }
    if presses > 0 {
        let has_set_quantity = context.made().any(|turn| {
            matches!(turn.attempted, Move::Fill(_, Text::Count)) || turn.skill == Skill::FillForm
        });
        let last = context.made().next_back();
        let sent = last.filter(|turn| turn.control.as_ref().is_some_and(|button| button.submits));
        if let Some(fault) = sent.and_then(|sent| submit::turned_down(context, sent)) {
            return Err(fault);
        }
        if let Some(entry) = last.and_then(|last| named_entry(context, last, phrase)) {
            return click(Skill::Act, entry);
        }
        if let Some(next) = follow_through(context, &phrase.terms()) {
            return Ok(next);
        }
        if has_set_quantity || presses >= context.item().times() {
            return Ok(Next::Done);
        }
    }
    if presses == 0
        && let Some(next) = extra(context, phrase)
    {
        return Ok(next);
    }
    let found = scene.find(phrase, Purpose::Act);
    if let Some(choice) = variant(context, phrase, found.as_ref().ok().map(|found| found.control)) {
        return Ok(Next::Make(Skill::Choose, choice));
    }
    let finishes_form = phrase.words.iter().any(|word| {
        word.part == Part::Verb
            && [Kind::Save, Kind::Purchase, Kind::SendMessage]
                .iter()
                .any(|kind| word.term.is(*kind))
    }) || phrase.has(Kind::Order)
        && phrase.has(Kind::Commits)
        && !phrase.has(Kind::Refuse)
        && !phrase.has(Kind::Delete);
    let button = match found {
        Ok(found) => found.control,
        Err(halt)
            if presses == 0
                && finishes_form
                && phrase.names.is_empty()
                && !phrase.has(Kind::Create)
                && scene.find(phrase, Purpose::Toggle).is_err()
                && submit::is_under_way(context) =>
        {
            return Err(halt).or_try(|| submit::submit(context, phrase));
        }
        Err(halt) => return Err(halt),
    };
    let opened = context.turns.last().filter(|turn| turn.attempted.target() == Some(button.id));
    if let Some(entry) = opened.and_then(|opened| named_entry(context, opened, phrase)) {
        return click(Skill::Act, entry);
    }
    if presses == 0
        && let Some(quantity) = quantity_move(context, button)
    {
        return Ok(Next::Make(Skill::FillForm, quantity));
    }
    let form = button.form.filter(|_| button.submits && finishes_form);
    if let Some(planned) = form.and_then(|_| complete_from_inputs(context, form)) {
        return Ok(Next::Make(Skill::FillForm, planned));
    }
    click(Skill::Act, button)
}

/// "Move to" only unfolds a list, and one of its entries is the rest of the step.
fn named_entry<'a>(context: &Context<'_, 'a>, last: &Turn, phrase: &Phrase) -> Option<&'a Control> {
    let effect = last.effect().filter(|it| !last.wrote && it.navigated.is_none())?;
    let pressed = last.control.as_ref()?.words();
    let mut left = phrase.only(|word| word.is_needed() && word.part != Part::Verb).terms();
    left.retain(|term| {
        term.found_in(&pressed) == 0.0 && term.found_in(&content(&last.record)) == 0.0
    });
    let is_named = |entry: &&Control| {
        let label = entry.words();
        let is_said = |term: &Term| term.found_in(&left) > 0.8;
        effect.revealed.contains(&entry.id)
            && entry.is_pressable()
            && label.iter().any(is_said)
            && label.iter().all(|term| {
                is_said(term) || term.is(Kind::Generic) || term.found_in(&pressed) > 0.0
            })
    };
    let shows_form = context
        .scene
        .usable()
        .any(|it| it.is_field() && !it.is_search() && effect.revealed.contains(&it.id));
    let mut entries = context.scene.usable().filter(is_named);
    entries
        .next()
        .filter(|_| entries.next().is_none() && !shows_form && last.skill != Skill::Confirm)
}

/// "Add gift wrap" ticks the box of that name, and does not press "Add to basket" beside it.
fn extra(context: &Context, phrase: &Phrase) -> Option<Next> {
    let verb = phrase.terms_of(Part::Verb).pop()?;
    let on = match verb.base.as_str() {
        "add" | "include" => true,
        "remove" | "exclude" => false,
        _ => return None,
    };
    let said = phrase.only(|word| word.is_needed() && word.part != Part::Verb).terms();
    let is_named = |toggle: &&Control| {
        let label = toggle.words();
        toggle.is_toggle()
            && !label.first().is_some_and(|first| first.is(Kind::Unfilled))
            && !said.is_empty()
            && said.iter().all(|term| term.found_in(&label) > 0.8)
    };
    let mut toggles = context.scene.usable().filter(is_named);
    let toggle = toggles.next().filter(|_| toggles.next().is_none())?;
    let row = context.scene.records(toggle.container).next().map(|(row, _)| row);
    let has_own_button = context.scene.usable().any(|button| {
        button.is_pressable()
            && verb.found_in(&button.words()) > 0.0
            && row.is_some_and(|row| context.scene.is_inside(button.container, row))
    });
    (!has_own_button).then(|| match toggle.checked == Some(on) {
        true if context.has_used(toggle) => Next::Done,
        true => Next::Already(Evidence::State(toggle.id)),
        false => Next::Make(Skill::Choose, Move::SetChecked(toggle.id, on)),
    })
}

/// The whole clause as one label, such as "Add to favourites".
pub fn labelled(context: &Context, label: &str) -> Outcome {
    if context.count(Skill::Press) >= context.item().times() {
        return Ok(Next::Done);
    }
    let words = content(label);
    let is_it = |control: &Control| !control.is_field() && control.words() == words;
    if !context.scene.usable().any(is_it) {
        return Err(Halt::inapplicable());
    }
    click(
        Skill::Press,
        context.scene.find_where(&Phrase::literal(label), Purpose::Press, is_it)?.control,
    )
}

/// An option that the step names and that is not yet chosen, as "medium" in "add the medium tote".
fn variant(context: &Context, phrase: &Phrase, button: Option<&Control>) -> Option<Move> {
    let scene = context.scene;
    let said: Vec<_> = phrase
        .words
        .iter()
        .filter(|word| word.is_needed() && word.part != Part::Verb)
        .map(|word| word.term.clone())
        .collect();
    // Only "with" asks for a box, since a record's own may have its name.
    let extras = phrase.extras();
    let is_said = |label: &str| {
        let name = content(label.split(['(', '–', '—', '·']).next().unwrap_or_default());
        !name.is_empty() && name.iter().all(|term| term.found_in(&said) > 0.9)
    };
    scene
        .usable()
        .filter(|control| !context.has_used(control) && control.role != Role::Listbox)
        .find_map(|control| {
            let (choice, label) = match control
                .options
                .iter()
                .position(|option| !option.disabled && is_said(&option.label))
            {
                Some(index) if !control.options[index].selected => {
                    (Move::Select(control.id, vec![index]), &control.options[index].label)
                }
                None if control.role == Role::Radio
                    && control.checked == Some(false)
                    && is_said(control.label()) =>
                {
                    (Move::SetChecked(control.id, true), &control.name)
                }
                None if control.role == Role::Checkbox
                    && control.checked == Some(false)
                    && control.words().first().is_some_and(|first| extras.contains(first))
                    && is_said(control.label()) =>
                {
                    (Move::SetChecked(control.id, true), &control.name)
                }
                _ => return None,
            };
            let chosen = content(label);
            let mut rest = phrase.clone();
            rest.words.retain(|word| word.part == Part::Verb || word.term.found_in(&chosen) == 0.0);
            let button = button.or_else(|| Some(scene.find(&rest, Purpose::Act).ok()?.control))?;
            goes_with(context, control, button).then_some(choice)
        })
}

/// Whether `field` is one of the settings of `button`.
fn goes_with(context: &Context, field: &Control, button: &Control) -> bool {
    let scene = context.scene;
    match scene.telling_records(button, &button.words()).first() {
        Some((record, _))
            if field.form != button.form
                || button.form.is_none_or(|form| scene.is_inside(Some(*record), form)) =>
        {
            scene.is_inside(field.container, *record)
        }
        _ => {
            field.form == button.form
                && (button.form.is_some() || field.line.abs_diff(button.line) < 12)
        }
    }
}

fn quantity_move(context: &Context, button: &Control) -> Option<Move> {
    let item = context.item();
    let is_quantity = |field: &&Control| {
        let is_beside_it = field.held() == "1" && field.container == button.container;
        field.is_field()
            && !field.read_only
            && (field.suggests(Kind::Quantity) || is_beside_it)
            && goes_with(context, field, button)
    };
    let field =
        context.scene.usable().find(is_quantity).filter(|field| {
            item.meaning.is_quantity && item.times() > 1 && !context.has_used(field)
        })?;
    match field.options.iter().position(|option| option.label.trim() == item.times().to_string()) {
        Some(index) => Some(Move::Select(field.id, vec![index])),
        None => field.is_typed().then_some(Move::Fill(field.id, Text::Count)),
    }
}
