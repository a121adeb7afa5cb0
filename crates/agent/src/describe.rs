//! Controls and actions in words that a person would recognise them by.

use surefoot_domain::action::{Action, ClickKind, Direction, Typed};
use surefoot_domain::observation::{
    Container, ContainerKind, Control, ControlId, Observation, TextBlock,
};
use surefoot_domain::text::shorten;

pub fn lines<'a>(observation: &'a Observation, container: &Container) -> &'a [TextBlock] {
    observation
        .texts
        .get(container.first_line as usize..container.end_line as usize)
        .unwrap_or_default()
}

/// The start of the text of the row or card that `control` stands in, if that says more than it does.
pub fn record_text(observation: &Observation, control: &Control) -> String {
    let texts = observation.ancestry(control.container).filter_map(|(_, container)| {
        let others = lines(observation, container).iter().filter(|line| {
            !line.text.contains(control.label()) || line.text.len() > control.label().len() + 1
        });
        let text = others.take(3).map(|line| line.text.as_str()).collect::<Vec<_>>().join(" · ");
        (matches!(container.kind, ContainerKind::Row | ContainerKind::Card) && !text.is_empty())
            .then_some(text)
    });
    texts.into_iter().next().unwrap_or_default()
}

/// Such as `button "Save" in "Billing"`.
pub fn control_in_place(observation: &Observation, control: &Control) -> String {
    let record = record_text(observation, control);
    let labels = observation
        .ancestry(control.container)
        .filter(|(_, around)| around.kind != ContainerKind::Frame);
    let section = labels
        .map(|(_, around)| around.label.as_str())
        .find(|label| !label.is_empty() && *label != control.label());
    let is_field = control.value.is_some();
    match Some(record.as_str()).filter(|record| !record.is_empty() && !is_field).or(section) {
        Some(place) => format!("{control} in {:?}", shorten(place, 60)),
        None => control.to_string(),
    }
}

/// What `action` does on the page `seen`. A secret is named, never shown.
pub fn describe(seen: &Observation, action: &Action) -> String {
    let on = |id: &ControlId| {
        let text = || {
            seen.texts
                .iter()
                .find(|line| line.handle == *id)
                .map(|line| format!("the text {:?}", shorten(&line.text, 60)))
        };
        let part = || {
            seen.containers
                .iter()
                .find(|part| part.handle == *id && !part.label.is_empty())
                .map(|part| format!("{:?}", part.label))
        };
        let control = seen.control(*id).map(|control| control_in_place(seen, control));
        control.or_else(text).or_else(part).unwrap_or_else(|| "a part of the page".to_owned())
    };
    let shown = |text: &Typed| match text {
        Typed::Plain(text) => format!("{:?}", shorten(text, 80)),
        Typed::Secret(secret) => format!("the secret `{}`", secret.name),
    };
    match action {
        Action::Click { target, kind: ClickKind::Single } => format!("click {}", on(target)),
        Action::Click { target, kind: ClickKind::Double } => format!("double-click {}", on(target)),
        Action::Click { target, kind: ClickKind::Right } => format!("right-click {}", on(target)),
        Action::Click { target, kind: ClickKind::At { x, y } } => {
            format!("click {}, {}% across and {}% down", on(target), x / 10, y / 10)
        }
        Action::Hover { target } => format!("hover over {}", on(target)),
        Action::Focus { target } => format!("focus {}", on(target)),
        Action::Fill { target, text: Typed::Plain(text) } if text.is_empty() => {
            format!("clear {}", on(target))
        }
        Action::Fill { target, text } => format!("type {} into {}", shown(text), on(target)),
        Action::Select { target, options } => {
            let offered = seen.control(*target).map_or(&[][..], |control| &control.options);
            let labels: Vec<_> = options
                .iter()
                .filter_map(|index| Some(offered.get(*index)?.label.as_str()))
                .collect();
            format!("choose {:?} in {}", labels.join(", "), on(target))
        }
        Action::SetChecked { target, checked } => {
            format!("{} {}", if *checked { "tick" } else { "untick" }, on(target))
        }
        Action::Press { target: Some(target), keys } => format!("press {keys} in {}", on(target)),
        Action::Press { target: None, keys } => format!("press {keys}"),
        Action::Scroll { direction: Direction::Up, .. } => "scroll up".to_owned(),
        Action::Scroll { direction: Direction::Down, .. } => "scroll down".to_owned(),
        Action::Drag { from, to } => format!("drag {} to {}", on(from), on(to)),
        Action::Upload { target, files } => {
            let names: Vec<_> =
                files.iter().filter_map(|file| Some(file.file_name()?.to_string_lossy())).collect();
            format!("upload {} through {}", names.join(", "), on(target))
        }
        Action::Navigate { url } => format!("open {url}"),
        Action::Back => "go back".to_owned(),
        Action::Forward => "go forward".to_owned(),
        Action::Reload => "reload".to_owned(),
        Action::AnswerDialog { accept, text } => {
            let message = seen.dialog.as_ref().map_or("", |dialog| &dialog.message);
            let with =
                text.as_ref().map(|text| format!(" with {}", shown(text))).unwrap_or_default();
            format!(
                "{} the dialog {:?}{with}",
                if *accept { "accept" } else { "dismiss" },
                shorten(message, 80)
            )
        }
        Action::SwitchTab { tab } => format!("switch to tab {}", tab.0),
        Action::CloseTab { tab } => format!("close tab {}", tab.0),
    }
}
