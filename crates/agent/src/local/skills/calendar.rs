//! Gives a date to a picker: by typing where it keeps that, and otherwise from its calendar.

use jiff::civil::Date;
use surefoot_domain::observation::{Control, Role};
use surefoot_domain::report::FaultKind;

use super::fields::find_field;
use crate::language::dates;
use crate::language::intent::{Assignment, Wording};
use crate::language::lexicon::Kind;
use crate::language::terms::content;
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Halt, Next, Outcome, click};
use crate::plan::{Evidence, Move, Skill};

const FEWEST_DAYS: usize = 28;

/// `None` when the value is no date, or its field is no picker.
pub fn give(context: &Context, assignment: &Assignment, value: &Wording) -> Option<Outcome> {
    let wanted = dates::date(&value.phrase.text, context.situation.month_first)?;
    let holds_it = |field: &Control| {
        let prompt = field.description.to_lowercase();
        let month_first = prompt.find("mm").zip(prompt.find("dd")).map(|(month, day)| month < day);
        field.held() == value.phrase.text
            || dates::date(field.held(), month_first.unwrap_or(context.situation.month_first))
                == Some(wanted)
    };
    // A calendar that is always on the page is no field's.
    let was_opened = |(_, day): &&(i8, &Control)| {
        context.scene.revealer(day).is_some_and(|turn| turn.skill != Skill::Dismiss)
    };
    let is_open = days(context).iter().filter(was_opened).count() >= FEWEST_DAYS;
    if let Some(typed) = context.made().find(|turn| turn.attempted.edits()) {
        let field = context.scene.seen.control(typed.attempted.target()?)?;
        return match context.made().count() {
            // A picker takes what was typed only when it is left, and drops what it can't read.
            1 if is_open || field.has_popup => {
                Some(Ok(Next::Make(Skill::FillForm, Move::leave(field.id))))
            }
            1 => None,
            _ if holds_it(field) => Some(Ok(Next::Done)),
            _ => pick(context, Some(field), wanted).or_else(|| {
                let message = format!("{field} did not keep the date {}", value.phrase.text);
                Some(Err(Halt::fault(FaultKind::Rejected, message)))
            }),
        };
    }
    if is_open && !context.turns.is_empty() {
        return pick(context, None, wanted);
    }
    // A list of a few dates is a list.
    if context.scene.usable().any(|it| it.role == Role::Option && context.scene.is_new(it)) {
        return None;
    }
    let field = find_field(context, assignment).ok()?.control;
    let is_for_dates = [&field.name, &field.caption, &field.description, &field.hints]
        .iter()
        .any(|text| content(text).iter().any(|term| term.is(Kind::Date)));
    match field.is_typed() {
        true if field.read_only && holds_it(field) => {
            Some(Ok(Next::Already(Evidence::State(field.id))))
        }
        true if field.read_only => pick(context, Some(field), wanted),
        true if is_for_dates && !holds_it(field) => {
            Some(Ok(Next::Make(Skill::FillForm, Move::Fill(field.id, value.text.clone()))))
        }
        false if is_for_dates && field.options.is_empty() => pick(context, Some(field), wanted),
        _ => None,
    }
}

fn days<'a>(context: &Context<'_, 'a>) -> Vec<(i8, &'a Control)> {
    context.scene.usable().filter_map(|day| Some((day_of(context, day)?, day))).collect()
}

/// `None` when the field opens no calendar.
fn pick(context: &Context, field: Option<&Control>, wanted: Date) -> Option<Outcome> {
    let days = days(context);
    if days.len() < FEWEST_DAYS {
        let field = field?;
        let after = context.scene.usable().skip_while(|control| control.id != field.id).nth(1);
        let beside = after.filter(|next| {
            next.is_pressable()
                && !next.submits
                && !next.commits()
                && next.line.abs_diff(field.line) <= 1
        });
        let is_new = |opener: &&Control| {
            context.turns.iter().all(|turn| turn.attempted != Move::click(opener.id))
        };
        return Some(click(Skill::LookAround, [field].into_iter().chain(beside).find(is_new)?));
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
