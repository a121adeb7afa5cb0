//! A form from start to finish: opening it, filling it from the inputs, sending it, and going on.

use surefoot_domain::observation::Control;

use super::assign::{input_for, no_input};
use crate::language::intent::Wording;
use crate::language::lexicon::Kind;
use crate::language::phrase::{Part, Phrase};
use crate::language::terms::{Term, content, has};
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Halt, Next, OrElse, Outcome, click};
use crate::local::score::Purpose;
use crate::plan::{Evidence, Move, Skill, Text};

pub fn begin(context: &Context, sort: &Phrase) -> Outcome {
    let scene = context.scene;
    if context.made().next().is_some() {
        return Ok(Next::Done);
    }
    let mut wanted = sort.clone().with(&Phrase::plain("new"), Part::Verb);
    wanted.text = format!("new {}", sort.text);
    let kind: Vec<_> = sort
        .words
        .iter()
        .filter(|word| word.part == Part::Head)
        .map(|word| word.term.clone())
        .collect();
    let found = scene
        .find_where(&wanted, Purpose::Act, |control| !control.says(Kind::Repeat))
        .and_then(|found| {
            // The sort may be a generic word, and is still what tells "Add user" from "Add group".
            let label = found.control.words();
            let is_of_sort = |words: &[Term]| kind.iter().any(|term| term.found_in(words) > 0.0);
            let is_other = label.iter().any(|term| !term.is(Kind::Create) && !term.is_glue())
                && !is_of_sort(&label);
            let is_offered_elsewhere = scene.usable().any(|link| {
                link.destination(&scene.seen.url).is_some()
                    && link.words().len() == 1
                    && is_of_sort(&link.words())
            });
            let is_placed =
                is_of_sort(&content(&crate::describe::control_in_place(scene.seen, found.control)))
                    || !is_other && is_of_sort(&scene.page);
            if is_placed || kind.is_empty() || !is_offered_elsewhere {
                Ok(found.control)
            } else {
                Err(Halt::absent(&wanted, Purpose::Act))
            }
        });
    let blank = |field: &&Control| {
        field.is_typed() && field.is_blank() && !field.is_search() && !field.read_only
    };
    let is_open = |field: &Control| Ok(Next::Already(Evidence::State(field.id)));
    let is_new_page = has(&content(&scene.page_name()), Kind::Create)
        && kind.iter().any(|term| term.found_in(&scene.page) > 0.0);
    match (found, scene.usable().find(blank)) {
        (_, Some(field)) if is_new_page => is_open(field),
        (Ok(button), _) => {
            let before = scene
                .usable()
                .take_while(|control| control.id != button.id)
                .last()
                .filter(|field| blank(field) && button.line.abs_diff(field.line) <= 1);
            let own = scene
                .usable()
                .filter(blank)
                .find(|field| button.submits && field.form == button.form);
            own.or(before
                .filter(|_| button.destination(&scene.seen.url).is_none() && !button.has_popup))
                .map_or_else(|| click(Skill::Open, button), is_open)
        }
        (Err(halt), _) => Err(halt).or_try(|| {
            let mut fields = scene.usable().filter(blank);
            let is_for_it = |field: &&Control| {
                field.suggests(Kind::Create)
                    || kind
                        .iter()
                        .any(|term| term.found_in(&field.words()) > 0.0 && field.words().len() == 1)
            };
            fields.find(is_for_it).map_or_else(|| Err(Halt::inapplicable()), is_open)
        }),
    }
}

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

/// A required field that no step has mentioned, filled from the unused input that is named like it.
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
        filling(field, &input_for(context, field).filter(|value| !is_used(&value.text))?)
    })
}
