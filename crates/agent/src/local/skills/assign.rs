//! Gives a control a value, whatever sort it is: typed, chosen from a list, or picked from suggestions.

use surefoot_domain::observation::{ContainerKind, Control, Role};
use surefoot_domain::report::{Fault, FaultKind};
use surefoot_domain::text::comparable;
use surefoot_domain::values::Value;

use super::calendar;
use super::fields::{find_field, has_head};
use super::lists::{in_named_list, is_list_open, no_option, open_list};
use crate::language::intent::{Assignment, Companion, Intent, Manner, Wording};
use crate::language::lexicon::Kind;
use crate::language::phrase::{Part, Phrase, Word};
use crate::language::terms::content;
use crate::language::value_named;
use crate::local::controls::ControlExt;
use crate::local::ground::offers;
use crate::local::next::{Context, Halt, Next, OrElse, Outcome, click};

use crate::local::score::{Candidate, Purpose};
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
    let may_choose = !value.phrase.is_empty()
        && matches!(assignment.manner, Manner::Choose | Manner::Either)
        && pinned.is_none_or(|field| !field.is_typed());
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

fn absence(halt: Halt) -> Halt {
    if matches!(halt, Halt::Absent(_)) { halt } else { Halt::inapplicable() }
}

fn prefers_field(
    context: &Context,
    assignment: &Assignment,
    field: &Candidate,
    choice: &Candidate,
) -> bool {
    let is_true_option = choice.option.is_some()
        || choice.control.is_toggle()
        || choice.control.role == Role::Option;
    if choice.control.id == field.control.id
        || is_list_open(context, field.control) && context.scene.is_new(choice.control)
    {
        return false;
    }
    let is_guessed = assignment.manner == Manner::Choose && choice.precision > 0.99;
    let is_named =
        field.is_anchored && (has_head(&assignment.field) || field.precision > 0.5 && !is_guessed);
    is_named
        && (!is_true_option
            || assignment.manner == Manner::Either
                && field.control.is_typed()
                && field.precision > 0.7
                && choice.control.role != Role::Option)
}

fn find_choice<'a>(
    context: &Context<'_, 'a>,
    assignment: &Assignment,
    value: &Wording,
) -> Result<Candidate<'a>, Halt> {
    let scene = context.scene;
    let is_open = context.turns.iter().any(|turn| {
        turn.skill == Skill::LookAround
            && turn.control.as_ref().is_some_and(|opener| opener.is_field() || opener.has_popup)
    });
    let phrase = value
        .phrase
        .clone()
        .with(&assignment.field, if is_open { Part::Gloss } else { Part::Scope });
    let phrase = Phrase { position: value.phrase.position.clone(), ..phrase };
    // A link or a button is a value only where the step says to choose, or names what it is a value of.
    let may_press = assignment.manner == Manner::Choose || is_open;
    let list = assignment
        .field
        .pinned
        .and_then(|list| scene.seen.control(list))
        .filter(|list| !list.options.is_empty());
    let is_narrowing = matches!(context.rest.first(), Some(Intent::Apply(Companion::Run)));
    let fits = |control: &Control| {
        if let Some(list) = list {
            return control.id == list.id;
        }
        // A row's box selects the row, and is no value to filter or sort by.
        let is_row = control.role == Role::Clickable
            && scene.records(control.container).any(|(_, it)| {
                it.kind == ContainerKind::Row
                    && it.end_line > it.first_line + 2
                    && it
                        .parent
                        .and_then(|list| scene.seen.container(list))
                        .is_some_and(|list| list.kind == ContainerKind::List)
            });
        if is_narrowing && (is_row || scene.selects_row(control)) {
            return false;
        }
        !control.is_pressable()
            || control.role == Role::Option
            || (!control.commits()
                || is_open
                    && scene.is_new(control)
                    && !control.submits
                    && control.words() == value.phrase.terms())
                && (may_press || has_head(&assignment.field) && control.role != Role::Link)
    };
    let names_it = |found: Candidate<'a>| {
        let label = content(
            found.option.map_or(found.control.label(), |index| &found.control.options[index].label),
        );
        let said: Vec<_> = value.phrase.words.iter().filter(|word| !word.is_generic()).collect();
        let is_shared = |word: &&&Word| word.term.found_in(&label) > 0.0;
        let shared = said.iter().filter(is_shared).count();
        // In "Move from the More menu", "More" is only where to look.
        let is_only_its_place = shared > 0
            && said.iter().filter(is_shared).all(|word| word.part == Part::Scope)
            && said.iter().any(|word| word.part == Part::Head && word.is_name)
            && found.control.has_popup;
        let is_described = said.iter().all(|word| word.part == Part::Gloss);
        // "Choose Delete" is the menu's entry, and not the row that the menu is in.
        let is_a_label =
            || scene.usable().any(|it| it.commits() && it.words() == value.phrase.terms());
        let is_named = if label == content(&value.phrase.text) {
            true
        } else if shared == 0 && is_a_label() {
            false
        } else if is_described {
            2 * shared >= said.len() && shared > 0
        } else {
            shared > 0
                || !found.is_anchored
                    && !value.phrase.names.is_empty()
                    && assignment.manner == Manner::Choose
        };
        // The row of "Print Shop, your receipt" is what is moved to Receipts, and not where to.
        let is_the_record = matches!(found.control.role, Role::Clickable | Role::Link)
            && assignment.field.words.iter().any(|word| {
                word.part == Part::Scope
                    && word.is_name
                    && word.term.found_in(&label) > 0.0
                    && word.term.found_in(&value.phrase.terms()) == 0.0
            });
        // "Gift card" is not "Gift wrap", though any plan may be "the Student plan".
        let goes_on_otherwise = match (&value.phrase.words[..], &label[..]) {
            ([first, next], [own, other]) => {
                first.is_name
                    && value.phrase.text.starts_with(char::is_uppercase)
                    && first.term == *own
                    && next.term.found_in(&label) == 0.0
                    && !other.is_number()
            }
            _ => false,
        };
        if !is_the_record
            && !is_only_its_place
            && !goes_on_otherwise
            && (is_named || value.phrase.position.is_some())
        {
            Ok(found)
        } else {
            Err(Halt::absent(&phrase, Purpose::Choice))
        }
    };
    // A click on a row or a cell may do anything, but its box selects it.
    let by_its_box = |found: Candidate<'a>| {
        let mut boxes =
            scene.usable().filter(|it| it.container == found.control.container && it.is_toggle());
        let is_row = found.control.role == Role::Clickable && !is_narrowing;
        match boxes.find(|it| is_row && scene.selects_row(it)) {
            Some(control) => Candidate { control, ..found },
            None => found,
        }
    };
    scene.find_where(&phrase, Purpose::Choice, fits).and_then(names_it).map(by_its_box).or_try(
        || {
            // An option may be known by its value, as a country is by its code.
            let field = find_field(context, assignment).map_err(absence)?;
            let index = field.control.options.iter().position(|option| {
                option.value.eq_ignore_ascii_case(&value.phrase.text)
                    && option.value.parse::<f64>().is_err()
            });
            index
                .map(|index| Candidate { option: Some(index), ..field })
                .ok_or_else(Halt::inapplicable)
        },
    )
}

fn choose(context: &Context, choice: &Candidate) -> Outcome {
    let control = choice.control;
    let already = || Ok(Next::Already(Evidence::State(control.id)));
    match choice.option {
        Some(index) if control.options[index].selected && !control.multiple => already(),
        Some(index) if control.options[index].disabled => Err(Halt::fault(
            FaultKind::Unusable,
            format!("the option {:?} of {control} is disabled", control.options[index].label),
        )),
        Some(_)
            if !control.multiple
                && context.situation.turns().iter().any(
                    |turn| matches!(turn.attempted, Move::Select(id, _) if id == control.id),
                )
                && !control.is_blank() =>
        {
            Err(one_value(control))
        }
        Some(index) => {
            let has_picked_here = context
                .situation
                .turns()
                .iter()
                .any(|turn| turn.attempted.target() == Some(control.id));
            let keeps = control.multiple
                && (has_picked_here || !context.item().text.to_lowercase().contains("only"));
            let kept = (0..control.options.len())
                .filter(|other| keeps && *other != index && control.options[*other].selected);
            Ok(Next::Make(Skill::Choose, Move::Select(control.id, kept.chain([index]).collect())))
        }
        None if control.checked == Some(true) => already(),
        None if control.is_toggle() => {
            Ok(Next::Make(Skill::Choose, Move::SetChecked(control.id, true)))
        }
        // Where several can be chosen, a second click takes one back.
        None if control.selected
            && (control.role != Role::Option
                || context.scene.usable().any(|it| {
                    it.role == Role::Listbox && it.multiple && it.container == control.container
                })) =>
        {
            already()
        }
        None => click(Skill::Choose, control),
    }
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

fn one_value(field: &Control) -> Halt {
    Halt::fault(
        FaultKind::Unusable,
        format!("{field} holds one value, and the step gives it several"),
    )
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

fn after_typing(
    context: &Context,
    assignment: &Assignment,
    value: &Wording,
    typed: &Control,
) -> Outcome {
    let scene = context.scene;
    if assignment.twice && context.count(Skill::FillForm) == 1 {
        let later = scene.usable().skip_while(|control| control.id != typed.id).skip(1);
        let again = later
            .filter(|control| control.is_typed())
            .find(|control| control.input_type == typed.input_type);
        return again
            .map(|again| Next::Make(Skill::FillForm, Move::Fill(again.id, value.text.clone())))
            .ok_or_else(|| Halt::absent(&Phrase::plain("confirm"), Purpose::Field));
    }
    let suggests = typed.role == Role::Combobox || typed.has_popup;
    let must_pick = assignment.manner == Manner::Choose;
    // A next step that picks for itself must find the list still open.
    let next_picks = context.following().iter().any(|intent| match intent {
        Intent::Set(next) => {
            next.manner == Manner::Choose
                && next.value.as_ref().is_some_and(|next| {
                    next.phrase.position.is_some()
                        || value.phrase.terms().iter().any(|term| {
                            next.phrase
                                .terms()
                                .iter()
                                .any(|other| other.base.starts_with(&term.base))
                        })
                })
        }
        Intent::Press { target, .. } => {
            scene.find(target, Purpose::Press).is_ok_and(|found| found.control.role == Role::Option)
        }
        _ => false,
    });
    if value.phrase.is_empty()
        || next_picks
        || scene.seen.control(typed.id).is_some_and(|now| now.selected)
        || typed.is_search() && !must_pick && assignment.manner == Manner::Type
    {
        return Ok(Next::Done);
    }
    if context.made().any(|turn| turn.attempted == Move::leave(typed.id)) {
        return kept(context, value, typed);
    }
    let is_suggestion = |control: &Control| {
        let is_listed = control.role == Role::Option
            || must_pick
            || scene.within(control.container, ContainerKind::Menu).is_some();
        control.is_pressable()
            && is_listed
            && (scene.is_new(control) || suggests && control.role == Role::Option)
    };
    match scene.find_where(&value.phrase, Purpose::Choice, is_suggestion) {
        Ok(found)
            if must_pick
                || found.precision > 0.99
                || suggests && assignment.manner == Manner::Either =>
        {
            click(Skill::Choose, found.control)
        }
        Err(tie @ Halt::Fault(_))
            if must_pick || suggests && assignment.manner == Manner::Either =>
        {
            Err(tie)
        }
        Err(_) if must_pick && suggests && typed.options.is_empty() => {
            context.wait().ok_or_else(|| no_option(context, typed, value))
        }
        Err(_)
            if (suggests || must_pick)
                && let Some(wait) = context.wait_if_busy() =>
        {
            Ok(wait)
        }
        // A list drops what was typed and not picked, but only once it is left.
        _ if typed.role == Role::Combobox && !typed.is_search() && !is_still_needed(context) => {
            Ok(Next::Make(Skill::FillForm, Move::leave(typed.id)))
        }
        _ => Ok(Next::Done),
    }
}

/// Whether what comes next goes on in the field that was typed into.
fn is_still_needed(context: &Context) -> bool {
    context.following().iter().any(|intent| match intent {
        Intent::Key { .. } | Intent::Apply(_) | Intent::Await(_) => true,
        Intent::Set(next) => next.manner == Manner::Choose && !has_head(&next.field),
        Intent::Press { target, .. } | Intent::Act(target) | Intent::Open(target) => {
            let scene = context.scene;
            scene
                .find(target, Purpose::Press)
                .ok()
                .is_none_or(|it| it.control.role == Role::Option || scene.is_new(it.control))
        }
        _ => false,
    })
}

fn kept(context: &Context, value: &Wording, typed: &Control) -> Outcome {
    let scene = context.scene;
    let has_it =
        |text: &str| value.phrase.terms().iter().all(|term| term.found_in(&content(text)) > 0.0);
    let is_kept = scene.seen.control(typed.id).is_none_or(|now| {
        let mut beside =
            scene.seen.texts.iter().skip((now.line as usize).saturating_sub(2)).take(4);
        has_it(now.held()) || has_it(&now.description) || beside.any(|line| has_it(&line.text))
    });
    let message = format!("{typed} has no option {:?}, and dropped that text", value.phrase.text);
    if is_kept { Ok(Next::Done) } else { Err(Halt::fault(FaultKind::Rejected, message)) }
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
