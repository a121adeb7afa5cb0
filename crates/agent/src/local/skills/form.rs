//! Fills a form from the inputs that are named like its fields.

use surefoot_domain::observation::Control;

use super::assign::{input_for, no_input};
use crate::language::intent::Wording;
use crate::language::phrase::Phrase;
use crate::language::terms::content;
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Halt, Next, Outcome};
use crate::local::score::Purpose;
use crate::plan::{Evidence, Move, Skill, Text};

pub fn fill(context: &Context, form: &Phrase) -> Outcome {
    let scene = context.scene;
    let is_open = |field: &&Control| field.is_field() && !field.read_only && !field.is_search();
    let section: Vec<_> = form.words.iter().filter(|word| word.is_needed()).collect();
    let is_within = |field: &&Control| {
        scene.seen.ancestry(field.container).any(|(_, around)| {
            !section.is_empty()
                && section.iter().all(|word| word.term.found_in(&content(&around.label)) > 0.0)
        })
    };
    let is_narrowed = scene.usable().filter(is_open).any(|field| is_within(&field));
    let fields: Vec<_> =
        scene.usable().filter(is_open).filter(|field| !is_narrowed || is_within(field)).collect();
    let inputs = |form| {
        fields
            .iter()
            .filter(|field| field.form == form && input_for(context, field).is_some())
            .count()
    };
    let best =
        fields.iter().rev().map(|field| field.form).max_by_key(|form| inputs(*form)).flatten();
    let fields = fields.iter().filter(|field| field.form == best);
    if let Some(needy) = fields
        .clone()
        .find(|field| field.required && field.is_blank() && input_for(context, field).is_none())
        .filter(|_| inputs(best) > 0 && !context.following().iter().any(|next| next.fills()))
    {
        return Err(no_input(needy));
    }
    let mut given =
        fields.filter_map(|field| Some((*field, input_for(context, field)?))).peekable();
    let first = given
        .peek()
        .map(|(field, _)| field.id)
        .ok_or_else(|| Halt::absent(form, Purpose::Field))?;
    Ok(
        match given
            .filter(|(field, _)| !context.has_used(field))
            .find_map(|(field, value)| filling(field, &value))
        {
            Some(planned) => Next::Make(Skill::FillForm, planned),
            None if context.made().next().is_some() => Next::Done,
            None => Next::Already(Evidence::State(first)),
        },
    )
}

pub fn leave_empty(context: &Context, field: &Phrase) -> Outcome {
    let field = context.scene.find(field, Purpose::Field)?.control;
    Ok(match field.is_typed() && !field.is_blank() && !context.has_used(field) {
        true => Next::Make(Skill::FillForm, Move::Fill(field.id, Text::Empty)),
        false => Next::Done,
    })
}

fn filling(field: &Control, value: &Wording) -> Option<Move> {
    let text = &value.phrase.text;
    match field.options.iter().position(|option| {
        option.label.eq_ignore_ascii_case(text) || option.value.eq_ignore_ascii_case(text)
    }) {
        Some(index) => {
            (!field.options[index].selected).then(|| Move::Select(field.id, vec![index]))
        }
        None => (field.is_typed() && (text.is_empty() || field.held() != text))
            .then(|| Move::Fill(field.id, value.text.clone())),
    }
}

fn only_choice(list: &Control) -> Option<Move> {
    let mut real = list
        .options
        .iter()
        .enumerate()
        .filter(|(_, option)| !option.value.is_empty() && !option.disabled);
    let (index, _) = real.next().filter(|_| real.next().is_none())?;
    Some(Move::Select(list.id, vec![index]))
}

/// A required field that no step has mentioned, given the unused input that is named like it, or its only option.
pub(super) fn complete_from_inputs(
    context: &Context,
    form: Option<surefoot_domain::observation::ContainerId>,
) -> Option<Move> {
    let history = context.scene.history;
    let is_used = |text: &Text| {
        history.iter().any(|turn| matches!(&turn.attempted, Move::Fill(_, typed) if typed == text))
    };
    let is_untouched =
        |field: &Control| !history.iter().any(|turn| turn.attempted.target() == Some(field.id));
    let needy = context.scene.usable().filter(|field| {
        field.form == form
            && field.required
            && field.is_field()
            && !field.read_only
            && field.is_blank()
            && is_untouched(field)
    });
    let says_to_omit = context
        .item()
        .sentence
        .to_lowercase()
        .split(|c: char| !c.is_alphabetic())
        .any(|word| ["without", "empty", "blank"].contains(&word));
    needy.filter(|_| !says_to_omit).find_map(|field| {
        let input = input_for(context, field).filter(|value| !is_used(&value.text));
        let is_under_way = context.scene.unsent_field().is_some();
        input.map_or_else(
            || only_choice(field).filter(|_| is_under_way),
            |input| filling(field, &input),
        )
    })
}
