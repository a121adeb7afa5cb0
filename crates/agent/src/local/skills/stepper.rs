//! Sets a number that a page shows between a minus button and a plus button.

use surefoot_domain::observation::Control;

use super::fields::has_head;
use crate::language::intent::Wording;
use crate::language::lexicon::Kind;
use crate::language::phrase::{Part, Phrase};
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Halt, Next, Outcome, click};
use crate::local::scene::Scene;
use crate::local::score::Purpose;
use crate::plan::{Evidence, Skill};

/// More presses than this are a mistake in the step.
const MOST_PRESSES: i64 = 30;

pub fn step(context: &Context, field: &Phrase, value: &Wording) -> Outcome {
    let scene = context.scene;
    let wanted = value.phrase.text.parse::<i64>().ok().filter(|_| has_head(field));
    let wanted = wanted.ok_or_else(Halt::inapplicable)?;
    let mut place = Phrase::default().with(field, Part::Scope);
    place.words.retain(|word| !word.term.is(Kind::Quantity) && !word.is_generic());
    let plus = place.with(&Phrase::plain("add"), Part::Head);
    let is_plus =
        |button: &Control| is_sign(button, Kind::Plus) && minus_of(scene, button).is_some();
    let plus = match scene.find_where(&plus, Purpose::Press, is_plus) {
        Err(Halt::Absent(_)) => return Err(Halt::inapplicable()),
        found => found?.control,
    };
    let minus = minus_of(scene, plus).ok_or_else(Halt::inapplicable)?;
    let (line, shown) = figure_between(scene, minus, plus).ok_or_else(Halt::inapplicable)?;
    match wanted.saturating_sub(shown) {
        0 if context.made().next().is_some() => Ok(Next::Done),
        0 => Ok(Next::Already(Evidence::Shown(line.to_owned()))),
        1..=MOST_PRESSES => click(Skill::FillForm, plus),
        gap if (-MOST_PRESSES..0).contains(&gap) => click(Skill::FillForm, minus),
        _ => Err(Halt::inapplicable()),
    }
}

fn is_sign(button: &Control, sign: Kind) -> bool {
    button.is_pressable() && !button.submits && button.suggests(sign)
}

/// It stands next to `plus`, and is often disabled at the lowest number.
fn minus_of<'a>(scene: &Scene<'a>, plus: &Control) -> Option<&'a Control> {
    let controls = &scene.seen.controls;
    let at = controls.iter().position(|control| control.id == plus.id)?;
    let beside = [at.checked_sub(1), Some(at + 1)].into_iter().flatten();
    beside.filter_map(|at| controls.get(at)).find(|button| is_sign(button, Kind::Minus))
}

/// The line that has the number, and the number.
fn figure_between<'a>(
    scene: &Scene<'a>,
    minus: &Control,
    plus: &Control,
) -> Option<(&'a str, i64)> {
    let (first, last) = (minus.line.min(plus.line), minus.line.max(plus.line));
    let mut lines = scene.seen.texts.iter().take(last as usize + 1).skip(first as usize);
    lines.find_map(|line| {
        let inside = line.text.rsplit_once(['−', '–', '-']).map_or(&*line.text, |(_, after)| after);
        let inside = inside.split('+').next()?;
        let mut figures = inside.split_whitespace().filter_map(|word| word.parse().ok());
        Some((line.text.as_str(), figures.next().filter(|_| figures.next().is_none())?))
    })
}
