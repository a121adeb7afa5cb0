//! Steps that name one gesture, and mean no more than it.

use surefoot_domain::action::{ClickKind, Direction};
use surefoot_domain::observation::{ContainerKind, Control, ControlId, Role};
use surefoot_domain::report::{Fault, FaultKind};
use surefoot_domain::values::Value;

use super::drag::part_named;
use crate::language::lexicon::Kind;
use crate::language::name_terms;
use crate::language::phrase::{Part, Phrase, Position, Word};
use crate::language::terms::content;
use crate::local::controls::ControlExt;
use crate::local::ground::at;
use crate::local::next::{Context, Halt, Next, OrElse, Outcome};
use crate::local::scene::Scene;
use crate::local::score::{Candidate, Purpose};
use crate::plan::{Move, Proposal, Skill};

const MOST_SCROLLS: usize = 100;

pub fn once(context: &Context, planned: Move) -> Outcome {
    Ok(if context.made().count() >= context.item().times() {
        Next::Done
    } else {
        Next::Make(Skill::Gesture, planned)
    })
}

pub fn press(context: &Context, target: &Phrase, kind: ClickKind) -> Outcome {
    if context.made().count() >= context.item().times() {
        return Ok(Next::Done);
    }
    // "Twice" means the same control, though its label may count the presses.
    let again = context
        .made()
        .next_back()
        .and_then(|turn| context.scene.seen.control(turn.attempted.target()?));
    if again.is_none() && is_partial_match(context.scene, target) {
        // "Edit" in a closed menu is meant before "Edit your profile" in view.
        let Some(concealed) = context.situation.concealed else {
            return Ok(Next::Ask(Proposal::Inspect));
        };
        if concealed.iter().any(|hidden| hidden.control.label().eq_ignore_ascii_case(&target.text))
        {
            return Err(Halt::absent(target, Purpose::Press));
        }
    }
    let target = again.map_or_else(|| target_of(context, target), |again| Ok(again.id))?;
    Ok(Next::Make(Skill::Press, Move::Click(target, kind)))
}

/// The step gives a label, and the best control in view has words of its own besides.
fn is_partial_match(scene: &Scene, target: &Phrase) -> bool {
    let said = target.terms();
    let says_more = |control: &Control| {
        control.words().iter().any(|term| !term.is_number() && term.found_in(&said) == 0.0)
    };
    target.names.first() == Some(&target.text)
        && scene.find(target, Purpose::Press).is_ok_and(|found| says_more(found.control))
}

pub fn point(context: &Context, target: &Phrase, gesture: fn(ControlId) -> Move) -> Outcome {
    if context.made().next().is_some() {
        return Ok(Next::Done);
    }
    Ok(Next::Make(Skill::Gesture, gesture(target_of(context, target)?)))
}

/// A control or, since a page may listen anywhere, a line of text that is just what the step says.
pub fn target_of(context: &Context, target: &Phrase) -> Result<ControlId, Halt> {
    let scene = context.scene;
    let entry = || entry_at(scene, target).map(|entry| entry.id).ok_or_else(Halt::inapplicable);
    let written = || {
        // The name in "the bin on Dock" says only where to look.
        let is_part = |word: &Word| word.part == Part::Head && word.is_needed() && !word.is_name;
        let is_place = |word: &Word| word.part == Part::Scope && word.is_name;
        if target.words.iter().any(is_part) && target.words.iter().any(is_place) {
            return Err(Halt::inapplicable());
        }
        line_named(scene, target).map(|line| scene.seen.texts[line].handle)
    };
    let found = beside_last_field(scene, target).or_try(|| scene.find(target, Purpose::Press));
    let cell = || {
        scene.cell(target).map(|line| scene.seen.texts[line].handle).ok_or_else(Halt::inapplicable)
    };
    found.map(|found| found.control.id).or_try(entry).or_try(written).or_try(cell)
}

/// "The plus button beside it", just after typing.
fn beside_last_field<'a>(scene: &Scene<'a>, target: &Phrase) -> Result<Candidate<'a>, Halt> {
    let has_just_typed = scene.history.last().is_some_and(|turn| turn.attempted.edits());
    let points_back = ["beside it", "next to it"].iter().any(|end| target.text.ends_with(end));
    let field = scene.last_field.filter(|_| has_just_typed && points_back);
    let at = field.and_then(|field| scene.seen.controls.iter().position(|it| it.id == field.id));
    let at = at.ok_or_else(Halt::inapplicable)?;
    let near: Vec<_> = scene.seen.controls.iter().skip(at.saturating_sub(1)).take(3).collect();
    let is_near =
        |control: &Control| control.is_pressable() && near.iter().any(|it| it.id == control.id);
    scene.find_where(target, Purpose::Press, is_near)
}

/// "The first result".
pub fn entry_at<'a>(scene: &Scene<'a>, target: &Phrase) -> Option<&'a Control> {
    let (position, _) = target.position.as_ref().filter(|_| {
        target.names.is_empty() && target.words.iter().filter(|word| word.is_needed()).count() <= 1
    })?;
    scene.pick(&scene.entries(), *position, |entry| entry).copied()
}

pub fn line_named(scene: &Scene, target: &Phrase) -> Result<usize, Halt> {
    let said = target.terms();
    let needed: Vec<_> = target
        .words
        .iter()
        .filter(|word| word.is_needed() && (word.is_name || target.names.is_empty()))
        .collect();
    let is_behind_dialog = |line: usize| {
        scene.seen.containers.iter().any(|layer| layer.modal)
            && scene.within(scene.seen.texts[line].container, ContainerKind::Dialog).is_none()
    };
    let has_attributes = |line: usize| {
        let record = scene.records(scene.seen.texts[line].container).next();
        let own: Vec<_> = record
            .into_iter()
            .flat_map(|(_, it)| scene.span(it))
            .flat_map(|it| scene.line(it).to_vec())
            .collect();
        let mut asked = said.iter().filter(|term| scene.attributes.contains(term));
        record.is_none() || asked.all(|term| term.found_in(&own) > 0.0)
    };
    let is_it = |line: &usize| {
        let words = scene.line(*line);
        !needed.is_empty()
            && needed.iter().all(|word| word.term.found_in(words) > 0.9)
            && words.iter().all(|term| term.found_in(&said) > 0.0)
            && !is_behind_dialog(*line)
            && has_attributes(*line)
    };
    let lines: Vec<_> = (0..scene.seen.texts.len()).filter(is_it).collect();
    match (&target.position, &lines[..]) {
        (Some((position, _)), _) => at(&lines, *position).copied(),
        (None, [_]) => at(&lines, Position::Last).copied(),
        _ => None,
    }
    .ok_or_else(Halt::inapplicable)
}

pub fn key(context: &Context, keys: &str, target: &Phrase) -> Outcome {
    if context.made().count() >= context.item().times() {
        return Ok(Next::Done);
    }
    let scene = context.scene;
    let target = if target.is_empty() {
        // Reading a fill back may have taken the focus off the field that it was meant for.
        let last = scene.history.last().and_then(|turn| turn.attempted.target());
        scene
            .last_field
            .filter(|it| it.role != Role::Option)
            .map(|field| field.id)
            .filter(|field| Some(*field) == last)
    } else {
        Some(
            scene
                .find(target, Purpose::Field)
                .or_try(|| scene.find(target, Purpose::Press))?
                .control
                .id,
        )
    };
    Ok(Next::Make(Skill::Press, Move::Press(target, keys.to_owned())))
}

pub fn scroll(context: &Context, direction: Direction, to_end: bool, pane: &Phrase) -> Outcome {
    let (scene, seen) = (context.scene, context.scene.seen);
    let is_at_end = context
        .made()
        .next_back()
        .and_then(|turn| turn.effect())
        .is_some_and(|effect| !effect.scrolled);
    if is_at_end
        || context.made().count() >= if to_end { MOST_SCROLLS } else { context.item().times() }
    {
        return Ok(Next::Done);
    }
    let mut panes =
        seen.containers.iter().filter(|part| part.scroll.is_some_and(|scroll| scroll.max > 0.0));
    let pane = match part_named(scene, pane)
        .and_then(|handle| seen.containers.iter().find(|part| part.handle == handle))
    {
        Some(named) => panes
            .find(|part| part.first_line < named.end_line && named.first_line < part.end_line)
            .map(|part| part.handle),
        None if pane.role == Some(Kind::FieldWord) => {
            Some(scene.find(pane, Purpose::Field)?.control.id)
        }
        None if seen.scroll.max > 0.0 => None,
        None => panes.max_by_key(|part| part.end_line - part.first_line).map(|part| part.handle),
    };
    Ok(Next::Make(Skill::Gesture, Move::Scroll(pane, direction)))
}

pub fn upload(context: &Context, file: &Phrase, target: &Phrase) -> Outcome {
    let scene = context.scene;
    if context.made().next().is_some() {
        return Ok(Next::Done);
    }
    let files = context.situation.values.iter().filter_map(|(name, value)| match value {
        Value::File(path) => {
            Some((name, [name_terms(name), content(&path.file_name()?.to_string_lossy())].concat()))
        }
        _ => None,
    });
    let mut files: Vec<_> = files
        .map(|(name, words)| {
            (file.terms().iter().map(|term| term.found_in(&words)).sum::<f32>(), name)
        })
        .collect();
    files.sort_by(|a, b| b.0.total_cmp(&a.0));
    let name = match files[..] {
        [(best, name), (next, _), ..] if best > next => name,
        [(fit, name)] if fit > 0.0 || file.names.is_empty() => name,
        _ => {
            let fault = Fault::new(
                FaultKind::MissingInput,
                format!("no one declared file fits {:?}", file.text),
            );
            return Err(fault
                .with_help("declare it under `files`, and use its name in the step")
                .into());
        }
    };
    let place = Phrase { text: target.text.clone(), ..Phrase::default() }
        .with(target, Part::Head)
        .with(file, Part::Gloss);
    let chooser = |control: &surefoot_domain::observation::Control| control.role == Role::File;
    let mut inputs = scene.usable().filter(|control| chooser(control));
    let only = inputs
        .next()
        .filter(|_| inputs.next().is_none() && target.names.is_empty())
        .ok_or_else(Halt::inapplicable);
    let opens_chooser =
        place.clone().with(&Phrase::plain("upload choose browse file"), Part::Gloss);
    let found = scene
        .find_where(&place, Purpose::Press, chooser)
        .map(|found| found.control)
        .or_try(|| only);
    let found = found.or_try(|| {
        scene
            .find_where(&opens_chooser, Purpose::Press, |control| {
                control.is_pressable()
                    && !control.submits
                    && control.destination(&scene.seen.url).is_none()
            })
            .map(|found| found.control)
    })?;
    Ok(Next::Make(Skill::FillForm, Move::Upload(found.id, name.to_owned())))
}
