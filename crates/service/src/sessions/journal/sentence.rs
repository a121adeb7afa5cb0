//! An action as a step that names its control by what a person sees, and never by a number.

use surefoot_domain::action::{Action, ClickKind, Direction};
use surefoot_domain::observation::{ContainerKind, Control, ControlId, Observation, Role};
use surefoot_domain::values::literal;

use crate::sessions::numbers::record_name;

const LONGEST_QUOTE: usize = 120;
const NAMELESS: &str = "an action on an element that has no name to be found by";
const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

/// `value` stands for what is typed or uploaded. The error says what can't be put into words.
pub fn of(seen: &Observation, action: &Action, value: &str) -> Result<String, &'static str> {
    let on = |id: &ControlId| name(seen, *id).ok_or(NAMELESS);
    Ok(match action {
        Action::Click { target, kind: ClickKind::Double } => {
            format!("Double-click {}", on(target)?)
        }
        Action::Click { target, kind: ClickKind::Right } => format!("Right-click {}", on(target)?),
        Action::Click { target, .. } => {
            let toggle =
                seen.control(*target).filter(|it| matches!(it.role, Role::Checkbox | Role::Switch));
            let verb = match toggle.and_then(|toggle| toggle.checked) {
                Some(false) => "Check",
                Some(true) => "Uncheck",
                None => "Click",
            };
            format!("{verb} {}", on(target)?)
        }
        Action::Hover { target } => format!("Hover over {}", on(target)?),
        Action::Fill { target, .. } if value.is_empty() => format!("Clear {}", on(target)?),
        Action::Fill { target, .. } => format!("Type {value} into {}", on(target)?),
        Action::Select { target, options } => {
            let offered = &seen.control(*target).ok_or(NAMELESS)?.options;
            let labels = options.iter().map(|index| quote(&offered.get(*index)?.label));
            let labels = labels.collect::<Option<Vec<_>>>().ok_or(NAMELESS)?;
            format!("Choose {} in {}", labels.join(" and "), on(target)?)
        }
        Action::Press { target: Some(target), keys } => format!("Press {keys} in {}", on(target)?),
        Action::Press { target: None, keys } => format!("Press {keys}"),
        Action::Scroll { direction: Direction::Up, .. } => "Scroll up".to_owned(),
        Action::Scroll { direction: Direction::Down, .. } => "Scroll down".to_owned(),
        Action::Drag { from, to } => format!("Drag {} to {}", on(from)?, on(to)?),
        Action::Upload { target, .. } => format!("Upload {value} to {}", on(target)?),
        Action::Back => "Go back".to_owned(),
        Action::Forward => "Go forward".to_owned(),
        Action::Reload => "Reload the page".to_owned(),
        Action::AnswerDialog { accept: false, .. } => "Dismiss the dialog".to_owned(),
        Action::AnswerDialog { .. } if value.is_empty() => "Accept the dialog".to_owned(),
        Action::AnswerDialog { .. } => format!("Answer the dialog with {value}"),
        Action::CloseTab { tab } if seen.tabs.iter().any(|it| it.id == *tab && it.active) => {
            "Close the tab".to_owned()
        }
        Action::SwitchTab { tab } => {
            let title = seen.tabs.iter().find(|it| it.id == *tab).and_then(|it| quote(&it.title));
            format!("Switch to the {} tab", title.ok_or("a switch to a tab that has no title")?)
        }
        _ => return Err("an action that no step can describe"),
    })
}

/// `None` for text that quotes would not carry exactly.
pub fn quote(text: &str) -> Option<String> {
    let is_plain = !text.is_empty()
        && text.len() <= LONGEST_QUOTE
        && text.trim() == text
        && !text.contains("  ")
        && !text.contains(|c: char| c.is_control() || matches!(c, '"' | '“' | '”' | '\\'));
    is_plain.then(|| format!("\"{}\"", literal(text)))
}

/// A label as the name of a value, such as `new_password`.
pub fn identifier(label: &str, fallback: &str) -> String {
    let words = label.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    let name = words.take(4).collect::<Vec<_>>().join("_").to_lowercase();
    if name.is_empty() { fallback.to_owned() } else { name }
}

/// The leading words of a text that is too long or too odd to quote whole.
fn quote_start(text: &str) -> Option<String> {
    let words = text.split_whitespace().take_while(|word| quote(word).is_some());
    quote(text).or_else(|| quote(&words.take(8).collect::<Vec<_>>().join(" ")))
}

fn name(seen: &Observation, id: ControlId) -> Option<String> {
    let Some(control) = seen.control(id) else {
        let part = seen.containers.iter().find(|part| part.handle == id && !part.label.is_empty());
        let line = || seen.texts.iter().find(|line| line.handle == id).map(|line| &line.text);
        return quote_start(part.map(|part| &part.label).or_else(line)?);
    };
    let named = format!("{} {}", quote_start(control.label())?, noun(control));
    let named = named.trim_end();
    let is_alike = |other: &&Control| {
        other.role == control.role && other.label() == control.label() && !other.inert
    };
    let alike: Vec<_> = seen.controls.iter().filter(is_alike).collect();
    // A row is named even when it is the only one, since the next run may find more.
    let row =
        record_name(seen, control).filter(|_| alike.len() > 1 || control.role == Role::Button);
    let is_only = |place: fn(&Observation, &Control) -> Option<String>| {
        alike.iter().filter(|other| place(seen, other) == place(seen, control)).count() <= 1
    };
    if let Some(row) = row.and_then(quote_start)
        && is_only(|seen, control| record_name(seen, control).map(str::to_owned))
    {
        return Some(format!("the {named} in the {row} row"));
    }
    if alike.len() <= 1 {
        return Some(format!("the {named}"));
    }
    if let Some(section) = section(seen, control).filter(|_| is_only(section)) {
        return Some(format!("the {named} in the {section} section"));
    }
    let ordinal = ORDINALS.get(alike.iter().position(|other| other.id == id)?)?;
    Some(format!("the {ordinal} {named}"))
}

fn section(seen: &Observation, control: &Control) -> Option<String> {
    let mut around =
        seen.ancestry(control.container).filter(|(_, it)| it.kind != ContainerKind::Frame);
    around.find_map(|(_, container)| quote(&container.label))
}

fn noun(control: &Control) -> &'static str {
    match control.role {
        Role::Button | Role::Link | Role::Checkbox | Role::Tab | Role::Option => {
            control.role.as_str()
        }
        Role::Textbox | Role::Searchbox | Role::Spinbutton => "field",
        _ => "",
    }
}
