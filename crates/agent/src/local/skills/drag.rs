//! Drags a thing onto a place, or among its siblings.

use surefoot_domain::observation::{ContainerKind, ControlId};

use super::gesture::{line_named, target_of};
use crate::language::intent::Destination;
use crate::language::phrase::Phrase;
use crate::language::terms::content;
use crate::local::ground::at;
use crate::local::next::{Context, Halt, Next, OrElse, Outcome};
use crate::local::scene::{Scene, is_record};
use crate::local::score::Purpose;
use crate::plan::{Move, Skill};

pub fn drag(context: &Context, what: &Phrase, to: &Destination) -> Outcome {
    let scene = context.scene;
    if context.made().next().is_some() {
        return Ok(Next::Done);
    }
    let draggable = scene
        .find_where(what, Purpose::Press, |control| control.draggable)
        .map(|found| (found.control.id, found.control.container));
    let written = || {
        line_named(scene, what)
            .map(|line| (scene.seen.texts[line].handle, scene.seen.texts[line].container))
    };
    let (from, place) = draggable.or_try(written).or_try(|| {
        scene.find(what, Purpose::Press).map(|found| (found.control.id, found.control.container))
    })?;
    let siblings = || {
        let (_, own) = scene.records(place).next()?;
        let all: Vec<_> = scene
            .seen
            .containers
            .iter()
            .filter(|other| is_record(other) && other.parent == own.parent)
            .collect();
        let index = all.iter().position(|other| other.handle == own.handle)?;
        Some((all, index))
    };
    let onto = match to {
        Destination::Onto(target) => Some(
            part_named(scene, target)
                .ok_or_else(Halt::inapplicable)
                .or_try(|| target_of(context, target))?,
        ),
        Destination::At(position) => {
            siblings().and_then(|(all, _)| Some(at(&all, *position)?.handle))
        }
        Destination::By(offset) => siblings().and_then(|(all, index)| {
            let is_vertical = ["up", "down"].iter().any(|way| {
                content(&context.item().text.replace("up", "upward"))
                    .iter()
                    .any(|term| term.base.starts_with(way))
            });
            let step = if is_vertical { columns(scene, &all) } else { 1 };
            Some(all.get(index.checked_add_signed(offset.saturating_mul(step))?)?.handle)
        }),
    };
    Ok(Next::Make(Skill::Gesture, Move::Drag(from, onto.ok_or_else(Halt::inapplicable)?)))
}

/// How many of `items` stand side by side.
fn columns(scene: &Scene, items: &[&surefoot_domain::observation::Container]) -> isize {
    let top = |item: &&surefoot_domain::observation::Container| {
        scene.seen.control(item.handle).map(|control| control.rect.y)
    };
    let first = items.first().and_then(top);
    let beside = items
        .iter()
        .take_while(|item| first.zip(top(item)).is_some_and(|(a, b)| (a - b).abs() < 4.0))
        .count();
    isize::try_from(beside).unwrap_or(1).max(1)
}

/// The one column, list or section that is labelled so.
pub fn part_named(scene: &Scene, name: &Phrase) -> Option<ControlId> {
    let needed: Vec<_> = name.words.iter().filter(|word| word.is_needed()).collect();
    let parts = scene
        .seen
        .containers
        .iter()
        .filter(|part| part.kind != ContainerKind::Frame && !needed.is_empty());
    let named = parts
        .map(|part| (content(&part.label), part))
        .filter(|(label, _)| needed.iter().all(|word| word.term.found_in(label) > 0.0));
    // Of a column and the list inside it, the list takes the drop.
    named
        .min_by_key(|(label, part)| (label.len(), std::cmp::Reverse(part.first_line)))
        .map(|(_, part)| part.handle)
}
