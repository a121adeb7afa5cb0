//! Opens the form for a new record, or for a task that a verb names.

use surefoot_domain::observation::Control;

use crate::describe::control_in_place;
use crate::language::lexicon::Kind;
use crate::language::phrase::{Part, Phrase};
use crate::language::terms::{Term, content, has};
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Halt, Next, OrElse, Outcome, click};
use crate::local::scene::Scene;
use crate::local::score::Purpose;
use crate::plan::{Evidence, Proposal, Skill};

pub fn begin(context: &Context, sort: &Phrase) -> Outcome {
    let scene = context.scene;
    let blank = |field: &&Control| {
        field.is_typed() && field.is_blank() && !field.is_search() && !field.read_only
    };
    let is_open = |field: &Control| Ok(Next::Already(Evidence::State(field.id)));
    let kind = sort.terms_of(Part::Head);
    if let Some(pressed) = context.made().next_back() {
        // "New" may only unfold a menu of things to make.
        let revealed = pressed.effect().map_or(&[][..], |effect| &effect.revealed);
        let is_entry = |entry: &Control| {
            revealed.contains(&entry.id) && !entry.submits && is_of_sort(&kind, &entry.words())
        };
        let shows_form = scene
            .usable()
            .any(|field| field.is_field() && !field.is_search() && revealed.contains(&field.id));
        let entry = scene
            .find_where(&wanted(sort), Purpose::Act, is_entry)
            .or_try(|| scene.find_where(sort, Purpose::Open, is_entry));
        return match entry {
            Ok(entry)
                if context.made().count() == 1
                    && !shows_form
                    && pressed.document == scene.seen.document =>
            {
                click(Skill::Open, entry.control)
            }
            _ => Ok(Next::Done),
        };
    }
    let is_new_page =
        has(&content(&scene.page_name()), Kind::Create) && is_of_sort(&kind, &scene.page);
    if let Some(field) = scene.usable().find(blank).filter(|_| is_new_page) {
        return is_open(field);
    }
    let is_under_heading = |field: &&Control| {
        let heading = scene.heading_over(field).map_or(&[][..], |line| scene.line(line));
        let legend = scene.seen.ancestry(field.container).next().map(|(_, it)| content(&it.label));
        [heading, &legend.unwrap_or_default()].into_iter().any(|words| {
            words.first().is_some_and(|verb| verb.is(Kind::Create)) && is_of_sort(&kind, words)
        })
    };
    if let Some(field) = scene.usable().filter(blank).find(is_under_heading) {
        return is_open(field);
    }
    let in_field = || {
        let is_for_it = |field: &&Control| {
            field.suggests(Kind::Create)
                || field.words().len() == 1 && is_of_sort(&kind, &field.words())
        };
        scene
            .usable()
            .filter(blank)
            .find(is_for_it)
            .map_or_else(|| Err(Halt::inapplicable()), is_open)
    };
    let press = |button: &Control| {
        let before = scene.usable().take_while(|control| control.id != button.id).last();
        let before = before.filter(|field| {
            blank(field)
                && button.line.abs_diff(field.line) <= 1
                && button.destination(&scene.seen.url).is_none()
                && !button.has_popup
        });
        let own =
            scene.usable().filter(blank).find(|field| button.submits && field.form == button.form);
        own.or(before).map_or_else(|| click(Skill::Open, button), is_open)
    };
    maker(scene, sort).and_then(press).or_try(|| {
        if context.situation.concealed.is_none() {
            return Ok(Next::Ask(Proposal::Inspect));
        }
        by_another_name(context, sort).and_then(press).or_try(in_field)
    })
}

fn wanted(sort: &Phrase) -> Phrase {
    let wanted = sort.clone().with(&Phrase::plain("new"), Part::Verb);
    Phrase {
        text: format!(
            "new {}",
            sort.terms_of(Part::Head)
                .iter()
                .map(|term| term.base.as_str())
                .collect::<Vec<_>>()
                .join(" ")
        ),
        ..wanted
    }
}

/// "Add another" and "Add to basket" send what is there, and open no form.
fn only_opens(control: &Control) -> bool {
    !control.says(Kind::Repeat) && !control.label().to_lowercase().starts_with("add to ")
}

/// The last word says what a thing is: a "user group" is a group.
fn is_of_sort(kind: &[Term], words: &[Term]) -> bool {
    kind.last().is_some_and(|noun| noun.found_in(words) > 0.0)
}

/// The control that makes this sort of record. The sort may be a generic word, and still tells "Add user" from "Add group".
fn maker<'a>(scene: &Scene<'a>, sort: &Phrase) -> Result<&'a Control, Halt> {
    let kind = sort.terms_of(Part::Head);
    // A bare "Add" goes by its own place, and failing that by the page's.
    let makes_it = |control: &Control, page: &[Term]| {
        let label = control.words();
        let is_bare = label.iter().all(|term| term.is(Kind::Create) || term.is_glue());
        let is_placed = || {
            let place = content(&control_in_place(scene.seen, control));
            let address = scene.destination_words(control);
            is_of_sort(&kind, &[place, address, content(&control.hints), page.to_vec()].concat())
        };
        only_opens(control)
            && (kind.is_empty()
                || is_of_sort(&kind, &label)
                || (is_bare || control.name.is_empty()) && is_placed())
    };
    let mut noun_alone = sort.clone();
    let describes = |word: &&mut crate::language::phrase::Word| {
        word.part == Part::Head && Some(&word.term) != kind.last()
    };
    noun_alone.words.iter_mut().filter(describes).for_each(|word| word.part = Part::Gloss);
    let find = |sort: &Phrase| {
        let on = |page: &[Term]| {
            scene.find_where(&wanted(sort), Purpose::Act, |control| makes_it(control, page))
        };
        on(&[]).or_try(|| on(&scene.page))
    };
    let composes = || {
        let is_letter = kind.last().is_some_and(|noun| noun.is(Kind::Letter));
        let makes_one = |control: &Control| is_letter && control.says(Kind::Letter);
        let found = scene.find_where(&wanted(&Phrase::default()), Purpose::Act, makes_one);
        found.map_err(|_| Halt::inapplicable())
    };
    // A button that each record has adds its own record, so every word counts.
    let by_noun = || {
        let found = find(&noun_alone)?;
        if scene.has_twin(found.control)
            && sort.words.iter().any(|word| word.is_name && word.is_needed())
        {
            Err(Halt::inapplicable())
        } else {
            Ok(found)
        }
    };
    Ok(find(sort).or_try(by_noun).or_try(composes)?.control)
}

/// An app may have its own word for a note or an item. That is believed only if no control, shown or hidden, uses the step's.
fn by_another_name<'a>(context: &Context<'_, 'a>, sort: &Phrase) -> Result<&'a Control, Halt> {
    let (scene, kind) = (context.scene, sort.terms_of(Part::Head));
    let hidden =
        context.situation.concealed.unwrap_or_default().iter().map(|hidden| &hidden.control);
    let names_sort = |control: &Control| {
        let mut label = control.words();
        label.retain(|term| !term.is_number() && !term.is(Kind::Create));
        control.is_pressable()
            && label.len() == 1
            && is_of_sort(&kind, &label)
            && control.href.as_ref() != Some(&scene.seen.url)
    };
    let is_specific =
        kind.last().is_some_and(|noun| noun.is(Kind::Generic) && !noun.is(Kind::AnyRecord));
    if is_specific && !is_of_sort(&kind, &scene.page)
        || scene.usable().chain(hidden).any(names_sort)
    {
        return Err(Halt::inapplicable());
    }
    let begins = |control: &Control| {
        only_opens(control)
            && (control.name.is_empty()
                || control.words().first().is_some_and(|first| first.is(Kind::Create)))
    };
    match scene.find_where(&wanted(sort), Purpose::Act, begins) {
        Ok(found) => Ok(found.control),
        Err(_) => Err(Halt::inapplicable()),
    }
}

/// The way to the form for "log 2 hours". It says no more than the step, and can't be what does the task.
pub fn launch(context: &Context, task: &Phrase) -> Outcome {
    let scene = context.scene;
    if context.made().next().is_some() {
        return Ok(Next::Done);
    }
    let said = task.terms();
    let leads_to_form = |control: &Control| {
        let is_general = scene.telling_records(control, &control.words()).is_empty();
        let leads_on = control.destination(&scene.seen.url).is_some()
            || is_general && control.words().len() > 1;
        let is_harmless = leads_on && !control.commits()
            || is_general && (control.has_popup || control.says(Kind::SendMessage));
        let is_said =
            control.words().iter().all(|term| term.found_in(&said) > 0.0 || term.is(Kind::Generic));
        is_harmless && is_said && !control.submits
    };
    match scene.find_where(task, Purpose::Act, leads_to_form) {
        Ok(found) => click(Skill::Open, found.control),
        Err(Halt::Fault(_)) => Err(Halt::inapplicable()),
        Err(absent) => Err(absent),
    }
}
