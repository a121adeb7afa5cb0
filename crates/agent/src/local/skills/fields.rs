//! Finds the field that an assignment is for.

use surefoot_domain::observation::{Control, Role};
use surefoot_domain::values::Value;

use crate::language::intent::{Assignment, Manner, Wording};
use crate::language::lexicon::Kind;
use crate::language::phrase::{Part, Phrase, Word};
use crate::language::terms::{Term, content};
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Halt, OrElse};
use crate::local::score::{Candidate, Purpose};
use crate::plan::{Text, Turn};

pub(super) fn has_head(field: &Phrase) -> bool {
    field.words.iter().any(|word| word.part == Part::Head && word.is_needed())
}

pub(super) fn find_field<'a>(
    context: &Context<'_, 'a>,
    assignment: &Assignment,
) -> Result<Candidate<'a>, Halt> {
    let scene = context.scene;
    let phrase = &assignment.field;
    let is_secret = match &assignment.value {
        Some(Wording { text: Text::Named(name), .. }) => {
            matches!(context.situation.values.get(name), Some(Value::Secret(_)))
        }
        _ => false,
    };
    let is_vague = !has_head(phrase);
    let fits = |control: &Control| {
        let takes_text = control.is_typed() || control.role == Role::Slider;
        let is_for_search = !is_vague
            || phrase.has(Kind::Search)
            || assignment.manner == Manner::Type
                && phrase.words.iter().all(|word| word.part != Part::Head);
        (is_for_search || !control.is_search())
            && (takes_text
                || !is_vague
                || matches!(assignment.manner, Manner::Choose | Manner::Either))
            && (!control.is_password()
                || is_secret
                || !is_vague
                || phrase.has(Kind::Password)
                || assignment.manner == Manner::Type)
            && (assignment.manner != Manner::Name || control.is_typed() && !control.is_search())
    };
    if assignment.manner == Manner::Name {
        // Whatever the page calls it: name, title, subject.
        let names = |control: &Control| {
            fits(control)
                && (control.says(Kind::Name)
                    || control.name.is_empty() && control.suggests(Kind::Name))
        };
        // What only turned up in a search for it, such as a filter, is not waiting for a name.
        let was_asked_for = |turn: &Turn| {
            turn.skill.advances() || turn.control.as_ref().is_some_and(|it| it.says(Kind::Edit))
        };
        let is_ready = |control: &Control| {
            fits(control)
                && (control.focused
                    || scene.is_new(control) && scene.revealer(control).is_some_and(was_asked_for))
        };
        // A lone field may be labelled "Add participant".
        let is_for_new = |control: &Control| {
            let is_said = |term: &Term| term.found_in(&phrase.terms()) > 0.8;
            let label = control.words();
            fits(control)
                && control.is_blank()
                && !is_renaming(context)
                && label.iter().any(is_said)
                && label.iter().all(|term| is_said(term) || term.is(Kind::Create))
        };
        let mut named = phrase.clone().with(&Phrase::plain("name title"), Part::Gloss);
        named.text.clone_from(&phrase.text);
        let is_own = |found: &Candidate| {
            !found.control.is_blank()
                || !is_renaming(context)
                || scene.is_new(found.control)
                || found.control.focused
        };
        let own = |found: Candidate<'a>| {
            if is_own(&found) { Ok(found) } else { Err(Halt::absent(&named, Purpose::Field)) }
        };
        let is_just_name = |control: &Control| {
            names(control)
                && control
                    .words()
                    .iter()
                    .all(|term| term.is(Kind::Name) || term.found_in(&phrase.terms()) > 0.0)
        };
        let is_waiting =
            |control: &Control| fits(control) && control.focused && scene.is_new(control);
        let find = |keep: &dyn Fn(&Control) -> bool| scene.find_where(&named, Purpose::Field, keep);
        return find(&is_just_name)
            .and_then(own)
            .or_try(|| find(&is_waiting))
            .or_try(|| find(&names).and_then(own))
            .or_try(|| find(&is_for_new))
            .or_try(|| find(&is_ready));
    }
    let is_first =
        |control: &Control| fits(control) && !(assignment.twice && control.says(Kind::Repeat));
    let found = scene.find_where(phrase, Purpose::Field, is_first);
    let usable = || scene.usable().filter(|control| control.is_field() && is_first(control));
    // A form's one large field takes its prose, whatever it is labelled.
    let found = found.or_try(|| {
        let is_prose = phrase.names.is_empty()
            && phrase
                .terms_of(Part::Head)
                .iter()
                .chain(&phrase.terms_of(Part::Gloss))
                .any(|term| term.is(Kind::Prose));
        let is_plain = phrase
            .words
            .iter()
            .filter(|word| word.is_needed())
            .all(|word| word.term.is(Kind::Prose));
        let large: Vec<_> =
            usable().filter(|field| field.is_multiline()).map(|field| (field, None)).collect();
        let is_in_hand =
            |field: &Control| scene.unsent_field().is_some_and(|last| last.form == field.form);
        match &scene.rank(phrase, Purpose::Field, &large)[..] {
            [only]
                if is_prose && is_plain && only.control.is_blank() && is_in_hand(only.control) =>
            {
                Ok(Candidate { is_anchored: true, ..only.clone() })
            }
            _ => Err(Halt::inapplicable()),
        }
    });
    match found {
        Err(Halt::Fault(_)) if assignment.twice => {
            let offers: Vec<_> = usable().map(|control| (control, None)).collect();
            scene
                .rank(phrase, Purpose::Field, &offers)
                .into_iter()
                .next()
                .ok_or_else(Halt::inapplicable)
        }
        // With nothing to go by, the field that has the focus or the only one still empty is meant.
        Err(tie @ Halt::Fault(_))
            if is_vague && phrase.position.is_none() && assignment.manner != Manner::Choose =>
        {
            let offers: Vec<_> = usable().map(|control| (control, None)).collect();
            let mut open = scene.rank(phrase, Purpose::Field, &offers);
            let is_hinted = open.iter().any(|one| one.is_anchored && one.precision > 0.0);
            open.retain(|one| {
                one.objection.is_none()
                    && (one.is_anchored || !is_hinted)
                    && one.control.is_typed()
                    && one.control.is_blank()
                    && !one.control.is_search()
            });
            if open.len() > 1 {
                open.retain(|one| one.control.focused && !is_hinted);
            }
            if open.len() == 1 && !is_in_spare_row(context, open[0].control) {
                Ok(open.remove(0))
            } else {
                settle_tie(context, assignment, usable()).ok_or(tie)
            }
        }
        Err(tie @ Halt::Fault(_)) => settle_tie(context, assignment, usable()).ok_or(tie),
        Ok(found)
            if !found.is_anchored
                && phrase.position.is_none()
                && assignment.manner != Manner::Type
                && !found.control.is_blank()
                && !(found.control.focused && scene.is_new(found.control))
                && !(found.control.is_multiline() && phrase.has(Kind::Prose))
                && usable().nth(1).is_some() =>
        {
            Err(Halt::absent(phrase, Purpose::Field))
        }
        Ok(found) if !found.is_anchored && is_another_thing(context, assignment, found.control) => {
            Err(Halt::absent(phrase, Purpose::Field))
        }
        found => found,
    }
}

/// "Add a card X" and "update the ticket" name no field, so the page's only one is not thereby meant.
fn is_another_thing(context: &Context, assignment: &Assignment, field: &Control) -> bool {
    let names_thing = |word: &Word| {
        word.part == Part::Head
            && word.is_generic()
            && !word.term.is(Kind::Prose)
            && !["text", "value", "number"].contains(&word.term.base.as_str())
    };
    assignment.manner == Manner::Either
        && assignment.field.role.is_none()
        && assignment.field.words.iter().any(names_thing)
        && !(assignment.value.is_some() && (field.focused || context.scene.is_new(field)))
}

/// Of fields that differ only by a number, as the lines of an address do, the first is meant.
/// Of a field and its twins in spare rows, the one that has a value is meant.
fn settle_tie<'a>(
    context: &Context<'_, 'a>,
    assignment: &Assignment,
    fields: impl Iterator<Item = &'a Control>,
) -> Option<Candidate<'a>> {
    let offers: Vec<_> = fields.map(|control| (control, None)).collect();
    let mut tied = context.scene.rank(&assignment.field, Purpose::Field, &offers);
    tied.retain(|one| one.objection.is_none());
    let best = tied.first()?.score;
    tied.retain(|one| best - one.score < context.scene.grounding.margin);
    tied.sort_by_key(|one| offers.iter().position(|(field, _)| field.id == one.control.id));
    // A list that shares a field's label, as that of its unit does, can't take a value that it lacks.
    let given = assignment.value.as_ref().map(|value| value.phrase.terms()).unwrap_or_default();
    let can_take = |one: &&Candidate| {
        let options = &one.control.options;
        options.is_empty()
            || options
                .iter()
                .any(|it| given.iter().any(|term| term.found_in(&content(&it.label)) > 0.0))
    };
    if let [only] = tied.iter().filter(can_take).collect::<Vec<_>>()[..]
        && tied.iter().all(|one| one.control.container == only.control.container)
    {
        return Some(only.clone());
    }
    // "6 hours" is for the field of that unit, and only a field with a value can be changed.
    let is_its_unit = |one: &&Candidate| {
        given.len() == 2 && given[0].is_number() && one.control.words() == given[1..]
    };
    let changes = content(&context.item().text).first().is_some_and(|verb| verb.base == "change");
    let is_changed = |one: &&Candidate| {
        changes
            && !one.control.is_blank()
            && tied.iter().all(|it| it.control.words() == one.control.words())
    };
    for is_meant in [&is_its_unit as &dyn Fn(&&Candidate) -> bool, &is_changed] {
        if let [only] = tied.iter().filter(is_meant).collect::<Vec<_>>()[..]
            && (is_its_unit(&only)
                || tied.iter().filter(|it| it.control.form == only.control.form).count() == 1)
        {
            return Some(only.clone());
        }
    }
    // "The pet's name" is in the section that is called just "Pet".
    let is_in_named_section = |one: &&Candidate| {
        let mut around = context.scene.seen.ancestry(one.control.container);
        let label = around.find(|(_, it)| !it.label.is_empty()).map(|(_, it)| content(&it.label));
        label.is_some_and(|it| it.iter().all(|term| term.found_in(&assignment.field.terms()) > 0.8))
    };
    if let [only] = tied.iter().filter(is_in_named_section).collect::<Vec<_>>()[..] {
        return Some(only.clone());
    }
    // In "the delivery name to Ada and the city to Leeds", the city is the delivery's too.
    let before = context.situation.turns().iter().rfind(|turn| turn.attempted.edits());
    let before = before.and_then(|turn| context.scene.seen.control(turn.attempted.target()?));
    let mut beside =
        tied.iter().filter(|one| before.is_some_and(|it| it.container == one.control.container));
    if let (Some(only), None) = (beside.next(), beside.next())
        && before.is_some_and(|it| it.id != only.control.id)
    {
        return Some(only.clone());
    }
    let (first, others) = tied.split_first()?;
    let parts = |one: &Candidate| -> (Vec<_>, Vec<_>) {
        one.control.words().into_iter().partition(Term::is_number)
    };
    let (number, rest) = parts(first);
    let is_settled = if first.control.is_blank() {
        others.iter().map(parts).all(|(other, same)| same == rest && other != number)
    } else {
        assignment.manner == Manner::Either
            && others.iter().all(|other| {
                other.control.label() == first.control.label()
                    && is_in_spare_row(context, other.control)
            })
    };
    is_settled.then(|| first.clone())
}

/// A row of empty fields with no text of its own, which a form offers for one more record.
fn is_in_spare_row(context: &Context, field: &Control) -> bool {
    let scene = context.scene;
    let row = scene.records(field.container).next();
    field.is_blank()
        && row.is_some_and(|(_, row)| !scene.span(row).any(|line| scene.tells(line, &[])))
}

/// A new record's name goes into an empty field; a new name replaces one that is there.
fn is_renaming(context: &Context) -> bool {
    context.item().meaning.owes_submit
        && context.item().readings().first().is_some_and(|reading| reading.len() == 1)
}
