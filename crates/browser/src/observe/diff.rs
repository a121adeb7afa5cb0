//! What differs between two observations, in the terms of an effect.

use std::collections::HashMap;

use surefoot_domain::effect::Effect;
use surefoot_domain::observation::{Control, FieldValue, Observation, TextBlock, TextKind};
use surefoot_domain::text::shorten;

const MOST_ENTRIES: usize = 200;

/// Fills in `navigated`, `appeared`, `disappeared`, `revealed` and `changed`.
pub(crate) fn diff(before: &Observation, after: &Observation, effect: &mut Effect) {
    if before.document != after.document || before.url != after.url {
        effect.navigated = Some(after.url.clone());
    }
    if before.document != after.document {
        let stands_out = |line: &&TextBlock| !matches!(line.kind, TextKind::Plain | TextKind::Term);
        let lines = after.texts.iter().filter(stands_out).take(MOST_ENTRIES);
        effect.appeared = lines.map(|line| line.text.clone()).collect();
        return;
    }
    // Nothing is known of a page that a dialog has frozen, unless the caller remembers it.
    if before.dialog.is_some() && before.controls.is_empty() || after.dialog.is_some() {
        return;
    }
    effect.appeared = lines_only_in(after, before);
    effect.disappeared = lines_only_in(before, after);
    let earlier: HashMap<_, _> = before.controls.iter().map(|it| (it.id, it)).collect();
    for control in &after.controls {
        match earlier.get(&control.id) {
            None => effect.revealed.push(control.id),
            Some(was) if effect.changed.len() < MOST_ENTRIES => {
                effect.changed.extend(describe_change(was, control));
            }
            Some(_) => {}
        }
    }
}

/// A line that occurs more often in `one` than in `other` counts too.
fn lines_only_in(one: &Observation, other: &Observation) -> Vec<String> {
    let mut spare: HashMap<&str, usize> = HashMap::new();
    for line in &other.texts {
        *spare.entry(&line.text).or_default() += 1;
    }
    let is_extra = |text: &&String| match spare.get_mut(text.as_str()) {
        Some(left @ 1..) => {
            *left -= 1;
            false
        }
        _ => true,
    };
    one.texts.iter().map(|line| &line.text).filter(is_extra).take(MOST_ENTRIES).cloned().collect()
}

fn describe_change(was: &Control, now: &Control) -> Option<String> {
    let state = |was: bool, now: bool, on: &str, off: &str| {
        (was != now).then(|| format!("is now {}", if now { on } else { off }))
    };
    let value = now.value.as_ref().filter(|_| was.value != now.value).map(|value| match value {
        FieldValue::Text(text) if !text.is_empty() => format!("now holds {:?}", shorten(text, 80)),
        FieldValue::Secret { filled: true } => "is now filled".to_owned(),
        _ => "is now empty".to_owned(),
    });
    let changes = [
        (was.name != now.name).then(|| format!("is now named {:?}", shorten(&now.name, 80))),
        value,
        state(was.checked == Some(true), now.checked == Some(true), "checked", "unchecked"),
        state(was.expanded == Some(true), now.expanded == Some(true), "expanded", "collapsed"),
        state(was.selected, now.selected, "selected", "not selected"),
        state(was.disabled, now.disabled, "disabled", "enabled"),
        state(was.invalid.is_some(), now.invalid.is_some(), "invalid", "valid"),
    ];
    let changes: Vec<_> = changes.into_iter().flatten().collect();
    (!changes.is_empty()).then(|| format!("{was} {}", changes.join(" and ")))
}
