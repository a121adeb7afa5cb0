//! Gives a control a value, whatever sort it is: typed, chosen from a list, or picked from suggestions.

use super::options::{choose, find_choice, one_value, prefers_field};
use super::suggestions::after_typing;
use surefoot_domain::observation::{Control, Role};
use surefoot_domain::report::{Fault, FaultKind};
use surefoot_domain::text::comparable;
use surefoot_domain::values::Value;

use super::calendar;
use super::fields::{find_field, has_head};
use super::lists::{in_named_list, is_list_open, no_option, open_list};
use crate::language::intent::{Assignment, Manner, Wording};
use crate::language::lexicon::Kind;
use crate::language::phrase::{Part, Phrase};
use crate::language::terms::content;
use crate::language::value_named;
use crate::local::controls::ControlExt;
use crate::local::ground::offers;
use crate::local::next::{Context, Halt, Next, OrElse, Outcome, click};

use crate::local::score::Purpose;
use crate::plan::{Evidence, Move, Skill, Text, Turn};

pub fn assign(context: &Context, assignment: &Assignment) -> Outcome {
    if context.count(Skill::Choose) + context.count(Skill::Confirm) > 0 {
        return Ok(Next::Done);
    }
    let Some(value) = &assignment.value else {
        let field = find_field(context, assignment)?.control;
        let value = input_for(context, field).ok_or_else(|| no_input(field))?;
        return assign(context, &Assignment { value: Some(value), ..assignment.clone() });
    };
    if let Some(outcome) = calendar::give(context, assignment, value) {
        return outcome;
    }
    if let Some(recast) = in_named_list(context, assignment, value) {
        return assign(context, &recast);
    }
    if assignment.manner == Manner::Pick {
        return pick(context, assignment);
    }
    if let Some(typed) = context
        .made()
        .find_map(|turn| turn.control.as_ref().filter(|_| matches!(turn.attempted, Move::Fill(..))))
    {
        return after_typing(context, assignment, value, typed);
    }
    if is_where_it_began(context, assignment, value) {
        return Ok(Next::Done);
    }
    let pinned = assignment.field.pinned.and_then(|field| context.scene.seen.control(field));
    let has_opened_list = context
        .turns
        .iter()
        .filter_map(|turn| turn.control.as_ref())
        .any(|it| it.role == Role::Combobox && (it.read_only || !it.is_typed()));
    let may_choose = !value.phrase.is_empty()
        && (matches!(assignment.manner, Manner::Choose | Manner::Either) || has_opened_list)
        && pinned.is_none_or(|field| !field.is_typed() || field.read_only);
    let field = find_field(context, assignment);
    let choice = if may_choose {
        find_choice(context, assignment, value)
    } else {
        Err(Halt::inapplicable())
    };
    match (field, choice) {
        (Ok(field), Ok(choice)) if prefers_field(context, assignment, &field, &choice) => {
            give(context, assignment, value, field.control)
        }
        (_, Ok(choice)) => choose(context, &choice),
        // Two lists have the option, and the step names one of them.
        (Ok(field), Err(Halt::Fault(_)))
            if field.has_head && !field.control.options.is_empty() && pinned.is_none() =>
        {
            let field = Phrase { pinned: Some(field.control.id), ..assignment.field.clone() };
            assign(context, &Assignment { field, ..assignment.clone() })
        }
        (Ok(field), choice)
            if field.is_anchored
                || field.control.has_popup && !assignment.field.names.is_empty()
                || assignment.manner != Manner::Choose =>
        {
            match choice {
                Err(tie @ Halt::Fault(_))
                    if !field.control.is_typed() || is_list_open(context, field.control) =>
                {
                    Err(tie)
                }
                _ => give(context, assignment, value, field.control),
            }
        }
        (_, Err(tie @ Halt::Fault(_)))
            if assignment.manner == Manner::Choose || !has_head(&assignment.field) =>
        {
            Err(tie)
        }
        (Err(tie @ Halt::Fault(_)), choice)
            if assignment.manner != Manner::Choose || has_head(&assignment.field) =>
        {
            choice.and(Err(tie)).or_try(|| find_field(context, assignment).map(|_| Next::Done))
        }
        (field, Err(miss)) if assignment.manner == Manner::Choose => Err(miss).or_try(|| {
            any_list(context, assignment, value)
                .ok_or(())
                .or_else(|()| field.map_err(absence).and(Err(Halt::inapplicable())))?
        }),
        (field, Err(miss)) => field.map(|_| Next::Done).or_try(|| Err(miss)),
    }
}

/// Only a list or a group of boxes that the step names will do.
fn pick(context: &Context, assignment: &Assignment) -> Outcome {
    let chosen = Assignment { manner: Manner::Choose, ..assignment.clone() };
    let is_list = find_field(context, &chosen).is_ok_and(|field| {
        field.is_anchored && matches!(field.control.role, Role::Combobox | Role::Listbox)
    });
    let is_box = chosen.value.as_ref().is_some_and(|value| {
        find_choice(context, &chosen, value)
            .is_ok_and(|it| it.is_anchored && it.control.is_toggle())
    });
    let has_begun = context.turns.iter().any(|turn| {
        turn.control.as_ref().is_some_and(Control::is_field)
            && !turn.control.as_ref().is_some_and(Control::is_search)
    });
    if is_list || is_box || has_begun {
        assign(context, &chosen)
    } else {
        Err(Halt::inapplicable())
    }
}

/// A card that was begun under "Doing" need not be put there as well.
fn is_where_it_began(context: &Context, assignment: &Assignment, value: &Wording) -> bool {
    let place = value.phrase.only(|word| word.is_name).terms();
    let names_it = |turn: &Turn| {
        let opens = turn.control.as_ref().is_some_and(|button| button.says(Kind::Create));
        let scene = context.scene;
        let over = scene.last_field.and_then(|field| scene.heading_over(field));
        let mut heading = content(turn.record.split('·').next().unwrap_or_default());
        heading.extend(over.into_iter().flat_map(|line| scene.line(line).to_vec()));
        opens
            && turn.document == scene.seen.document
            && turn.skill == Skill::Open
            && place.iter().all(|term| term.found_in(&heading) > 0.8)
    };
    assignment.manner == Manner::Choose
        && !place.is_empty()
        && context.situation.turns().iter().any(names_it)
}

pub(super) fn absence(halt: Halt) -> Halt {
    if matches!(halt, Halt::Absent(_)) { halt } else { Halt::inapplicable() }
}

fn give(context: &Context, assignment: &Assignment, value: &Wording, field: &Control) -> Outcome {
    if !field.options.is_empty() {
        return find_choice(context, assignment, value)
            .and_then(|choice| choose(context, &choice))
            .or_try(|| Err(no_option(context, field, value)));
    }
    let is_secret = matches!(&value.text, Text::Named(_)) && value.phrase.text.is_empty();
    let wanted = if value.text == Text::Empty { "" } else { value.phrase.text.as_str() };
    if !is_secret
        && !field.is_password()
        && comparable(field.held()) == comparable(wanted)
        && field.value.is_some()
        && !context.has_used(field)
        && !assignment.twice
    {
        return Ok(Next::Already(Evidence::State(field.id)));
    }

    // "The search" describes something, and is no text for a field that offers nothing.
    let is_described = matches!(&value.text, Text::Words(words) if words.starts_with("the "));
    if is_described
        && assignment.manner == Manner::Choose
        && field.is_typed()
        && field.role != Role::Combobox
    {
        return Err(Halt::inapplicable());
    }
    if runs_on(value) {
        return Err(Halt::inapplicable());
    }
    // With no word of its own in the step, a field is not the one whose value should be replaced.
    let was_given = context.situation.history[..context.situation.first_turn]
        .iter()
        .any(|turn| matches!(turn.attempted, Move::Fill(id, _) if id == field.id));
    let has_others = context
        .scene
        .usable()
        .any(|other| other.is_typed() && other.id != field.id && other.form == field.form);
    if was_given
        && has_others
        && !field.is_blank()
        && !field.is_search()
        && assignment.field.words.iter().all(|word| word.part == Part::Implied)
        && assignment.manner != Manner::Name
    {
        return Err(Halt::inapplicable());
    }
    let mut earlier = context.situation.turns().iter().rev().skip(context.turns.len());
    let was_typed_in = earlier.any(|turn| {
        turn.skill == Skill::FillForm
            && matches!(turn.attempted, Move::Fill(id, _) if id == field.id)
    });
    if was_typed_in && !field.is_blank() {
        return Err(one_value(field));
    }
    let may_be_several = assignment.manner == Manner::Choose && wanted.contains(" and ");
    if field.is_typed() && !((field.read_only || may_be_several) && field.role == Role::Combobox)
        || field.role == Role::Slider
    {
        return Ok(Next::Make(
            Skill::FillForm,
            Move::Fill(field.id, without_unit(&value.text, field)),
        ));
    }
    open_list(context, value, field)
}

/// "42000, paid weekly" is a figure and something else to be done, unless it is quoted.
fn runs_on(value: &Wording) -> bool {
    let Text::Words(words) = &value.text else { return false };
    let is_unquoted = value.phrase.words.iter().all(|word| !word.is_literal);
    let Some((figure, rest)) = words.split_once(' ').filter(|_| is_unquoted) else { return false };
    let is_joined =
        figure.ends_with(',') || ["as ", "and ", "with "].iter().any(|it| rest.starts_with(it));
    words.contains(" as the ") && (words.contains(", ") || words.contains(" and "))
        || figure.trim_end_matches(',').parse::<f64>().is_ok()
            && rest.starts_with(char::is_lowercase)
            && is_joined
}

/// "120 seconds" is 120 to a field that takes only numbers, or whose label has that unit.
fn without_unit(text: &Text, field: &Control) -> Text {
    let Text::Words(words) = text else { return text.clone() };
    match words.split_once(' ') {
        Some((figure, unit))
            if figure.parse::<f64>().is_ok()
                && matches!(&content(unit)[..], [unit] if !unit.is_number()
                    && (unit.found_in(&field.words()) > 0.8 && field.label().contains('(')
                        || field.role == Role::Spinbutton && unit.is_plural())) =>
        {
            Text::Words(figure.to_owned())
        }
        _ => text.clone(),
    }
}

/// The step names no list, and the value is not in view: each closed list is opened in turn.
fn any_list(context: &Context, assignment: &Assignment, value: &Wording) -> Option<Outcome> {
    let is_closed = |list: &&Control| {
        list.role == Role::Combobox
            && list.options.is_empty()
            && list.input_type.as_deref() != Some("select")
    };
    let lists = context.scene.usable().filter(is_closed).filter(|_| !has_head(&assignment.field));
    let ranked =
        context.scene.rank(&assignment.field, Purpose::Field, &offers(lists, Purpose::Field));
    let lists: Vec<_> = ranked.into_iter().map(|list| list.control).collect();
    match lists[..] {
        [only] => Some(give(context, assignment, value, only)),
        _ => lists
            .into_iter()
            .find(|list| !context.has_used(list))
            .map(|list| click(Skill::LookAround, list)),
    }
}

/// The input that is named like `field`.
pub fn input_for(context: &Context, field: &Control) -> Option<Wording> {
    let values = context.situation.values;
    let clues = [&field.name, &field.caption, &field.description, &field.hints];
    let name = clues
        .into_iter()
        .map(|clue| content(clue))
        .filter(|words| !words.is_empty())
        .find_map(|words| value_named(values, &words))?;
    (!matches!(values.get(name), Some(Value::File(_)))).then(|| Wording::named(name, values))
}

pub fn no_input(field: &Control) -> Halt {
    let name =
        content(field.label()).iter().map(|term| term.base.as_str()).collect::<Vec<_>>().join("_");
    Fault::new(FaultKind::MissingInput, format!("there is no value for {field}"))
        .with_help(format!("give it in the step, or add `{name}` under `inputs`"))
        .into()
}
