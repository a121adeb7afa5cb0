//! Finds the control that chooses a setting, and reads which way it stands.

use surefoot_agent::phrases::words;
use surefoot_agent::plan::Move;
use surefoot_domain::observation::{
    ContainerKind, Control, ControlId, FieldValue, Observation, Role,
};

use super::{Setting, Wanted};
use crate::billing::{self, Period};
use crate::markets::WORLD;
use crate::vocabulary::WORDS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Position {
    /// Its markup doesn't say.
    Unknown,
    Other,
    Wanted,
}

pub struct Switch {
    pub control: Control,
    pub position: Position,
    /// What it shows as chosen.
    pub shown: String,
    /// `None` for a closed list, which has to be opened first.
    pub towards: Option<Move>,
    pub away: Option<Move>,
}

/// `ignored` are the controls within records, such as a card's own "Annual" button.
pub fn locate(setting: &Setting, seen: &Observation, ignored: &[ControlId]) -> Option<Switch> {
    let controls: Vec<_> = seen.controls.iter().filter(|it| !ignored.contains(&it.id)).collect();
    let each = |find: &dyn Fn(&Control) -> Option<Switch>| {
        let found = controls.iter().filter_map(|control| find(control));
        found.min_by_key(|it| (it.control.disabled, !setting.is_named_by(&about(&it.control))))
    };
    let found = each(&|control| select(setting, control))
        .or_else(|| each(&|control| toggle(setting, seen, control)))
        .or_else(|| choice(setting, seen, &controls))
        .or_else(|| each(&|control| bare_toggle(setting, seen, control)));
    match setting.wanted {
        // A page may offer a market by its currency alone.
        Wanted::Market(market) if found.is_none() && WORLD.is_only_user(market) => {
            let wanted = Wanted::Currency(&market.currency);
            locate(
                &Setting { name: "currency".into(), value: market.currency.clone(), wanted },
                seen,
                ignored,
            )
        }
        _ => found,
    }
}

/// A button that has the setting's name, and may open its choices.
pub fn openers<'a>(
    setting: &'a Setting,
    seen: &'a Observation,
) -> impl Iterator<Item = &'a Control> {
    seen.controls.iter().filter(|control| {
        let is_short = words(control.label()).len() <= 4;
        let opens = matches!(control.role, Role::Button | Role::Combobox | Role::Clickable)
            && control.options.is_empty();
        opens
            && is_short
            && !control.submits
            && control.expanded != Some(true)
            && setting.is_named_by(&about(control))
    })
}

/// The button that applies a choice, in a form that doesn't apply itself.
pub fn applier<'a>(seen: &'a Observation, choice: &Control) -> Option<&'a Control> {
    let choice = seen.control(choice.id)?;
    let is_with = |it: &&Control| {
        if choice.form.is_some() {
            it.form == choice.form
        } else {
            it.container == choice.container
        }
    };
    let applies = |it: &&Control| {
        it.role == Role::Button && WORDS.apply.starts(&words(it.label())) && !it.disabled
    };
    seen.controls.iter().filter(is_with).find(applies)
}

fn about(control: &Control) -> String {
    format!("{} {} {} {}", control.name, control.caption, control.description, control.hints)
}

fn position(is_wanted: bool) -> Position {
    if is_wanted { Position::Wanted } else { Position::Other }
}

fn select(setting: &Setting, control: &Control) -> Option<Switch> {
    let is_named = setting.is_named_by(&about(control));
    let is_wanted = |index: &usize| {
        let option = &control.options[*index];
        let by_value = || is_named && option.value.eq_ignore_ascii_case(&setting.value);
        setting.is_chosen_by(&option.label).unwrap_or_else(by_value)
    };
    let indices = || 0..control.options.len();
    let chosen = indices().find(|index| control.options[*index].selected);
    let wanted = chosen.filter(is_wanted).or_else(|| indices().find(is_wanted));
    let is_other =
        |index: &usize| setting.is_chosen_by(&control.options[*index].label) == Some(false);
    let other = indices().filter(|index| !control.options[*index].disabled).find(is_other);
    let choose = |index| Move::Select(control.id, vec![index]);
    (wanted.is_some() || other.is_some()).then(|| Switch {
        control: control.clone(),
        position: position(wanted.is_some() && wanted == chosen),
        shown: chosen.map(|index| control.options[index].label.clone()).unwrap_or_default(),
        towards: wanted.map(choose),
        away: other.map(choose),
    })
}

fn toggle(setting: &Setting, seen: &Observation, control: &Control) -> Option<Switch> {
    let is_on = control.checked.filter(|_| control.role != Role::Radio)?;
    let wants_on = match setting.wanted {
        Wanted::Period(wanted) => {
            let (off, on) = ends_of(seen, control)?;
            (wanted == on || wanted == off).then_some(wanted == on)?
        }
        Wanted::Toggle(wanted) => setting.is_named_by(control.label()).then_some(wanted)?,
        _ => setting.is_chosen_by(control.label()).filter(|is_it| *is_it)?,
    };
    Some(Switch {
        control: control.clone(),
        position: position(is_on == wants_on),
        shown: if is_on { "on" } else { "off" }.to_owned(),
        towards: Some(Move::SetChecked(control.id, wants_on)),
        away: Some(Move::SetChecked(control.id, !wants_on)),
    })
}

/// Something with no words and no state between "Monthly" and "Yearly". Only the prices tell how it stands.
fn bare_toggle(setting: &Setting, seen: &Observation, control: &Control) -> Option<Switch> {
    let Wanted::Period(wanted) = setting.wanted else { return None };
    let is_bare = matches!(control.role, Role::Clickable | Role::Button) && control.name.is_empty();
    let (off, on) = ends_of(seen, control).filter(|_| is_bare)?;
    (wanted == off || wanted == on).then(|| Switch {
        control: control.clone(),
        position: Position::Unknown,
        shown: String::new(),
        towards: Some(Move::click(control.id)),
        away: Some(Move::click(control.id)),
    })
}

/// What a toggle means when off and when on. Between two labels, on is the second.
fn ends_of(seen: &Observation, control: &Control) -> Option<(Period, Period)> {
    let line = control.line as usize;
    let near =
        seen.texts.get(line.saturating_sub(1)..seen.texts.len().min(line + 2)).unwrap_or_default();
    let mut around: Vec<_> = near.iter().flat_map(|it| billing::choices_in(&it.text)).collect();
    around.dedup();
    match (&billing::choices_in(&control.name)[..], &around[..]) {
        (_, [off, on]) if !matches!(billing::choices_in(&control.name)[..], [named] if named != *on && control.caption.is_empty()) => {
            Some((*off, *on))
        }
        ([off, on], _) => Some((*off, *on)),
        ([on], _) => Some((opposite(*on), *on)),
        ([], [on]) if control.name.is_empty() => Some((opposite(*on), *on)),
        _ => None,
    }
}

fn opposite(period: Period) -> Period {
    if period == Period::Monthly { Period::Annual } else { Period::Monthly }
}

/// Radios, tabs, buttons, links or options, one for each choice; or the button of a closed list.
fn choice(setting: &Setting, seen: &Observation, controls: &[&Control]) -> Option<Switch> {
    let shown = |control: &Control| {
        let value = match &control.value {
            Some(FieldValue::Text(value)) if control.role == Role::Combobox => value.as_str(),
            _ => "",
        };
        let texts = [value, &control.name, &control.caption];
        let own = texts.into_iter().take(if control.name.is_empty() || is_opener(control) {
            3
        } else {
            2
        });
        own.into_iter().find_map(|text| Some((setting.is_chosen_by(text)?, text.to_owned())))
    };
    let is_choice =
        |it: &&&Control| it.options.is_empty() && (it.value.is_none() || it.role == Role::Combobox);
    let found: Vec<_> =
        controls.iter().filter(is_choice).filter_map(|it| Some((*it, shown(it)?))).collect();
    let is_marked = |control: &Control| control.checked.unwrap_or(control.selected);
    let is_in_footer = |it: &Control| {
        seen.ancestry(it.container).any(|(_, around)| around.kind == ContainerKind::Navigation)
    };
    let (openers, choices): (Vec<_>, Vec<_>) = found.iter().partition(|(it, _)| is_opener(it));
    let best = |is_wanted: bool| {
        let fitting = choices.iter().filter(|(_, (is_it, _))| *is_it == is_wanted);
        fitting
            .min_by_key(|(it, _)| {
                (it.inert, !is_marked(it), it.checked.is_none(), is_in_footer(it))
            })
            .copied()
    };
    let press = |control: &Control| match control.checked {
        Some(_) => Move::SetChecked(control.id, true),
        None => Move::click(control.id),
    };
    let (wanted, other) = (best(true), best(false));
    let marked =
        other.into_iter().chain(wanted).find(|(it, _)| is_marked(it)).or(openers.first().copied());
    let (control, (_, label)) = marked.or(wanted).or(other)?;
    // A lone button that names another market is the button of its list.
    let is_lone = wanted.is_none() && choices.len() == 1 && control.href.is_none();
    let position = match marked {
        Some((_, (is_wanted, _))) => position(*is_wanted),
        None if wanted.is_some_and(|(it, _)| it.checked.is_some()) => Position::Other,
        None => Position::Unknown,
    };
    (marked.is_some() || wanted.is_some() || is_lone).then(|| Switch {
        control: (*control).clone(),
        position,
        shown: label.clone(),
        towards: wanted.map(|(it, _)| press(it)),
        away: other.map(|(it, _)| press(it)),
    })
}

fn is_opener(control: &Control) -> bool {
    control.has_popup || control.expanded.is_some() || control.role == Role::Combobox
}
