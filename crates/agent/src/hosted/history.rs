//! What has been done, as the browser recorded it. No planner's reasoning is in it.

use serde_json::{Value, json};
use surefoot_domain::action::{ClickKind, Direction};
use surefoot_domain::text::shorten;

use crate::plan::{Move, Situation, Text, Turn};

/// The last `most` moves, oldest first.
pub fn recent(situation: &Situation, most: usize) -> Value {
    let first = situation.history.len().saturating_sub(most);
    let entry = |(index, turn): (usize, &Turn)| {
        let step = if index < situation.first_turn { "earlier" } else { "current" };
        json!({ "step": step, "action": action(turn), "result": result(turn) })
    };
    situation.history.iter().enumerate().skip(first).map(entry).collect()
}

fn action(turn: &Turn) -> String {
    let mut on = turn.control.as_ref().map_or("a part of the page".to_owned(), ToString::to_string);
    if !turn.record.is_empty() {
        on += &format!(" in {:?}", shorten(&turn.record, 60));
    }
    match &turn.attempted {
        Move::Click(_, ClickKind::Double) => format!("double-click {on}"),
        Move::Click(_, ClickKind::Right) => format!("right-click {on}"),
        Move::Click(..) => format!("click {on}"),
        Move::Hover(_) | Move::Focus(_) => format!("point at {on}"),
        Move::Fill(_, Text::Named(name)) => format!("type ${{{name}}} into {on}"),
        Move::Fill(_, Text::Words(words)) => format!("type {:?} into {on}", shorten(words, 60)),
        Move::Fill(_, Text::Count) => format!("type the count into {on}"),
        Move::Fill(_, Text::Empty) => format!("clear {on}"),
        Move::Select(_, chosen) => {
            let options = turn.control.as_ref().map_or(&[][..], |control| &control.options);
            let labels =
                chosen.iter().filter_map(|index| Some(options.get(*index)?.label.as_str()));
            format!("choose {:?} in {on}", shorten(&labels.collect::<Vec<_>>().join(", "), 60))
        }
        Move::SetChecked(_, true) => format!("tick {on}"),
        Move::SetChecked(_, false) => format!("untick {on}"),
        Move::Press(Some(_), keys) => format!("press {keys} in {on}"),
        Move::Press(None, keys) => format!("press {keys}"),
        Move::Scroll(_, Direction::Down) => "scroll down".to_owned(),
        Move::Scroll(_, Direction::Up) => "scroll up".to_owned(),
        Move::Drag(..) => format!("drag {on}"),
        Move::Upload(_, file) => format!("attach ${{{file}}} through {on}"),
        Move::Visit(address) => format!("open {}", shorten(address, 100)),
        Move::Back => "go back".to_owned(),
        Move::Forward => "go forward".to_owned(),
        Move::Reload => "reload".to_owned(),
        Move::Answer { accept: true, .. } => "accept the dialog".to_owned(),
        Move::Answer { accept: false, .. } => "dismiss the dialog".to_owned(),
        Move::SwitchTab(_) => "switch to another tab".to_owned(),
        Move::CloseTab(_) => "close a tab".to_owned(),
    }
}

fn result(turn: &Turn) -> Value {
    let effect = match &turn.result {
        Ok(effect) if effect.is_visible() || turn.wrote => effect,
        Ok(_) if turn.attempted.edits() => return json!("it holds the value"),
        Ok(_) => return json!("nothing was seen to change"),
        Err(refusal) => return json!(format!("not made: {}", shorten(&refusal.to_string(), 120))),
    };
    let writes = effect.requests.iter().filter(|request| request.may_write());
    let parts: [(&str, Vec<String>); 7] = [
        ("sent", writes.map(ToString::to_string).collect()),
        ("opened", effect.navigated.iter().cloned().collect()),
        ("appeared", effect.appeared.iter().take(3).cloned().collect()),
        ("disappeared", effect.disappeared.iter().take(2).cloned().collect()),
        ("changed", effect.changed.iter().take(2).cloned().collect()),
        ("dialogs", effect.dialogs.iter().map(|dialog| dialog.message.clone()).collect()),
        ("downloaded", effect.downloads.iter().map(|file| file.name.clone()).collect()),
    ];
    let told = parts.into_iter().filter(|(_, texts)| !texts.is_empty()).map(|(name, texts)| {
        (name, texts.iter().take(3).map(|text| shorten(text, 80)).collect::<Value>())
    });
    let result: Value = told.collect();
    if result == json!({}) { json!("the page changed") } else { result }
}
