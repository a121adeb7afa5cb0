//! Checks a planner's word against the page, since only evidence ticks an item.

use surefoot_domain::observation::{FieldValue, Observation};
use surefoot_domain::report::{Fault, FaultKind};
use surefoot_domain::values::{Value, Values};

use crate::checklist::Item;
use crate::language::intent::Intent;
use crate::language::terms::content;
use crate::plan::{Evidence, Excerpt, Move, Skill, Text, Turn};

pub fn no_evidence() -> Fault {
    Fault::new(
        FaultKind::NoEvidence,
        "the decider said that this was done, but nothing on the page shows it",
    )
}

/// Whether `evidence` shows that `item` needs no action.
pub fn satisfies(
    evidence: &Evidence,
    item: &Item,
    seen: &Observation,
    values: &Values,
    history: &[Turn],
) -> bool {
    let mut intents = item.readings().iter().flatten();
    match evidence {
        Evidence::State(id) => seen.control(*id).is_some_and(|control| {
            intents.any(|intent| match intent {
                Intent::Toggle { on, .. } => {
                    on.is_some()
                        && (control.checked == *on
                            || control.checked.is_none() && Some(control.selected) == *on)
                }
                Intent::Set(assignment) => {
                    let held = match &control.value {
                        Some(FieldValue::Text(held)) => held.as_str(),
                        _ if control.checked == Some(true) || control.selected => control.label(),
                        _ => return false,
                    };
                    let is_input = || {
                        values
                            .iter()
                            .any(|(_, value)| matches!(value, Value::Plain(text) if text == held))
                    };
                    assignment.value.as_ref().map_or_else(is_input, |value| {
                        if value.text == Text::Empty {
                            held.is_empty()
                        } else {
                            shares_a_word(held, &value.phrase.text)
                        }
                    })
                }
                Intent::Details(details) => {
                    let state = match &control.value {
                        Some(FieldValue::Text(held)) => held,
                        _ => control.label(),
                    };
                    shares_a_word(state, &details.phrase().text)
                }
                Intent::ToggleEach(several) => control.checked == Some(several.on),
                Intent::FillForm(_) => control.value.is_some(),
                Intent::Open(_) | Intent::Unfold(_) => {
                    control.selected || control.checked.or(control.expanded) == Some(true)
                }
                Intent::Begin(_) => control.value.is_some(),
                _ => false,
            })
        }),
        Evidence::Shown(text) => {
            let is_shown = seen.title == *text
                || seen.url == *text
                || seen.texts.iter().any(|line| line.text == *text)
                || seen.controls.iter().any(|control| control.label() == text);
            is_shown
                && intents.any(|intent| match intent {
                    Intent::Open(sought)
                    | Intent::Find(sought)
                    | Intent::Await(sought)
                    | Intent::SwitchTab(sought)
                    | Intent::Proceed { stage: sought, past: false } => {
                        let shown = content(text);
                        sought.words.iter().any(|word| word.term.found_in(&shown) > 0.0)
                    }
                    _ => false,
                })
        }
        Evidence::SignedIn => {
            let asks_for_password = seen
                .controls
                .iter()
                .any(|control| control.input_type.as_deref() == Some("password"));
            !asks_for_password && intents.any(|intent| matches!(intent, Intent::SignIn { .. }))
        }
        Evidence::Acknowledged => {
            let has_alerted = history
                .last()
                .and_then(Turn::effect)
                .is_some_and(|effect| !effect.dialogs.is_empty());
            has_alerted
                && seen.dialog.is_none()
                && intents.any(|intent| matches!(intent, Intent::Answer { .. }))
        }
        Evidence::Waited if item.meaning.is_optional => true,
        Evidence::Waited => intents.any(|intent| match intent {
            Intent::Await(sought) | Intent::Find(sought) => sought.is_vague(),
            _ => false,
        }),
    }
}

fn shares_a_word(a: &str, b: &str) -> bool {
    let b = content(b);
    a.is_empty() && b.is_empty() || content(a).iter().any(|term| term.found_in(&b) > 0.0)
}

/// Whether the browser saw `turn` work. A value is read back; anything pressed must have an effect.
pub fn is_confirmed(turn: &Turn) -> bool {
    let needs_effect = matches!(turn.attempted, Move::Click(..) | Move::Press(..) | Move::Drag(..));
    // A page that filters as one types has nothing left to do when the query is sent.
    let takes_focus = turn.skill == Skill::Search
        || turn.attempted.target().is_some_and(|field| turn.attempted == Move::leave(field))
        || turn.control.as_ref().is_some_and(|control| {
            control.value.is_some() && matches!(turn.attempted, Move::Click(..))
        });
    turn.effect()
        .is_some_and(|effect| !needs_effect || takes_focus || turn.wrote || effect.is_visible())
}

/// The page's own text for `excerpt`.
pub fn excerpt_text(excerpt: &Excerpt, seen: &Observation) -> Result<String, Fault> {
    let text = match excerpt {
        Excerpt::Value(id) => seen.control(*id).and_then(|control| match &control.value {
            Some(FieldValue::Text(text)) => Some(text.clone()),
            Some(FieldValue::Secret { .. }) => None,
            None => control.checked.map(|checked| checked.to_string()),
        }),
        Excerpt::Line(index, range) => {
            seen.texts.get(*index).and_then(|line| line.text.get(range.clone())).map(str::to_owned)
        }
        Excerpt::Url => Some(seen.url.clone()),
        Excerpt::Title => Some(seen.title.clone()),
    };
    text.ok_or_else(|| {
        Fault::new(FaultKind::Unusable, "that can't be read: it is a secret, or holds no value")
    })
}
