//! Finds the option, the box or the entry that a value names, and chooses it.

use super::assign::absence;
use super::fields::{find_field, has_head};
use super::lists::is_list_open;
use crate::language::intent::{Assignment, Companion, Intent, Manner, Wording};
use crate::language::phrase::{Part, Phrase, Word};
use crate::language::terms::content;
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Halt, Next, OrElse, Outcome, click};
use crate::local::places::{Place, Sighting};
use crate::local::score::{Candidate, Purpose};
use crate::plan::{Evidence, Move, Skill};
use surefoot_domain::observation::{ContainerKind, Control, Role};
use surefoot_domain::report::FaultKind;

pub(super) fn prefers_field(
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

pub(super) fn find_choice<'a>(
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
            // "Express overnight" is not "Express", on a page that says nothing of that word.
            ([first, next], [own]) => {
                first.is_name
                    && value.phrase.text.starts_with(char::is_uppercase)
                    && first.term == *own
                    && next.is_needed()
                    && Sighting::on_page(scene, &next.term).place == Place::Nowhere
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

pub(super) fn choose(context: &Context, choice: &Candidate) -> Outcome {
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

pub(super) fn one_value(field: &Control) -> Halt {
    Halt::fault(
        FaultKind::Unusable,
        format!("{field} holds one value, and the step gives it several"),
    )
}
