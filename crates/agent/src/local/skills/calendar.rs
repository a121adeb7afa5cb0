//! Picks a date from a pop-up calendar, for a field that can't be typed into.

use jiff::civil::Date;
use surefoot_domain::observation::Control;
use surefoot_domain::report::FaultKind;

use crate::language::dates;
use crate::language::lexicon::Kind;
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Halt, Outcome, click};
use crate::plan::Skill;

/// `None` when `text` is no date, or the field opens no calendar.
pub fn pick(context: &Context, field: &Control, text: &str) -> Option<Outcome> {
    let wanted = dates::date(text, context.situation.month_first)?;
    let days: Vec<_> = context
        .scene
        .usable()
        .filter_map(|control| Some((day_of(context, control)?, control)))
        .collect();
    if days.len() < 28 {
        let beside =
            context.scene.usable().skip_while(|control| control.id != field.id).nth(1).filter(
                |next| {
                    next.is_pressable()
                        && !next.submits
                        && !next.commits()
                        && next.line.abs_diff(field.line) <= 1
                },
            );
        let opener = [field].into_iter().chain(beside).find(|opener| !context.has_used(opener))?;
        return Some(click(Skill::LookAround, opener));
    }
    let is_wanted = |control: &&Control| {
        dates::date(&control.name, context.situation.month_first) == Some(wanted)
    };
    if let Some(day) = days.iter().map(|(_, control)| *control).find(is_wanted) {
        return Some(click(Skill::Choose, day));
    }
    let shown = shown_month(context, days[0].1)?;
    if shown == wanted.first_of_month() {
        // The grid may begin with the end of the month before.
        let day = days
            .iter()
            .skip_while(|(day, _)| *day != 1 && days.iter().any(|(day, _)| *day == 1))
            .find(|(day, _)| *day == wanted.day());
        return Some(day.map_or_else(
            || {
                Err(Halt::fault(
                    FaultKind::Unusable,
                    format!("the calendar does not offer {wanted}"),
                ))
            },
            |(_, day)| click(Skill::Choose, day),
        ));
    }
    let way = if shown < wanted { Kind::NextPage } else { Kind::PreviousPage };
    let is_near = |control: &&Control| {
        control.is_pressable()
            && control.line.abs_diff(days[0].1.line) < 25
            && control.suggests(way)
    };
    let by_month = |control: &&Control| {
        (
            control.label().to_lowercase().contains("year") || control.label().contains(['«', '»']),
            control.line.abs_diff(days[0].1.line),
        )
    };
    let turner = context.scene.usable().filter(is_near).min_by_key(by_month)?;
    Some(click(Skill::LookAround, turner))
}

fn day_of(context: &Context, control: &Control) -> Option<i8> {
    let numbered = control.label().trim().parse().ok().filter(|day| (1..=31).contains(day));
    numbered
        .or_else(|| Some(dates::date(&control.name, context.situation.month_first)?.day()))
        .filter(|_| control.is_pressable())
}

/// The month named above the grid that starts with `first_day`.
fn shown_month(context: &Context, first_day: &Control) -> Option<Date> {
    let texts = &context.scene.seen.texts;
    let above = texts.get(..(first_day.line as usize + 1).min(texts.len()))?;
    let lines = above.iter().rev().take(50).map(|line| line.text.clone());
    let pairs =
        above.windows(2).rev().take(50).map(|pair| format!("{} {}", pair[0].text, pair[1].text));
    let held = context.scene.seen.controls.iter().filter(|control| {
        !control.options.is_empty() && control.line.abs_diff(first_day.line) < 25
    });
    let chosen = held.map(ControlExt::held).collect::<Vec<_>>().join(" ");
    lines.chain(pairs).chain([chosen]).find_map(|text| dates::month(&text))
}
