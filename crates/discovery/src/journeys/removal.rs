//! Finds out how a record of the discovery's own is removed, and removes what runs have left behind.

use surefoot_agent::foresight::{singular, words};
use surefoot_domain::observation::{ContainerKind, Control, Role};
use surefoot_domain::scenario::Step;
use surefoot_domain::text::contains_whole;

use super::draft::{cite, go_to, quote, step_with, var};
use crate::discover::FindingKind;
use crate::fence::Leave;
use crate::memory::Obstacle;
use crate::sheet::{Sheet, is_name, unnumbered, without_icons};
use crate::walk::{Stuck, Walk};
use crate::words::{Phrases, WORDS};

const MOST_CONFIRMATIONS: usize = 2;
/// From the list, to the record, to its form.
const MOST_HOPS: usize = 3;

#[derive(Debug, Clone)]
pub struct Removal {
    /// Such as `delete` or `archive`.
    pub verb: String,
    /// What its row says afterwards, if it stays in the list.
    pub mark: Option<String>,
    /// The address of the list, as a template.
    list: String,
    input: String,
    steps: Vec<String>,
}

/// The step that presses a control with one of `verbs` for the record that `input` names, and that verb.
/// The control is in the record's row or, `is_open`, anywhere on the record's own page, closed
/// menus included.
pub async fn press(
    walk: &Walk<'_, '_>,
    verbs: &Phrases,
    input: &str,
    noun: &str,
    is_open: bool,
) -> Option<(String, String)> {
    let (sheet, concealed) = (walk.sheet(), walk.concealed().await);
    let row = sheet.rows_with(&walk.input(input)).first().map(|row| row.id).filter(|_| !is_open);
    // A record's page may be made of cards, and the one that it heads is no other record's.
    let mut rows = sheet.rows();
    let has_list = rows.len() > 1;
    rows.retain(|row| !contains_whole(row.name, &walk.input(input)));
    let belongs = |control: &&Control| match row {
        Some(row) => sheet.is_inside(control.container, row),
        None => {
            let is_listed = has_list
                && rows
                    .iter()
                    .any(|row| row.cells.len() > 1 && sheet.is_inside(control.container, row.id));
            is_open && !is_listed && !sheet.is_navigation(control.container)
        }
    };
    let said = |control: &Control| match control.name.is_empty() && control.caption.is_empty() {
        true => verbs.found_in(&format!("{} {}", control.description, control.hints)),
        false => {
            Some(without_icons(control.label()).to_owned()).filter(|label| verbs.starts(label))
        }
    };
    let pressable =
        |it: &&Control| it.value.is_none() && it.checked.is_none() && !it.disabled && !it.inert;
    let controls = walk.seen.controls.iter().chain(concealed.iter().map(|it| &it.control));
    let labels = controls.filter(pressable).filter(belongs).filter_map(|it| Some((said(it)?, it)));
    let is_about_it = |(label, _): &(String, &Control)| {
        row.is_some() || label.contains(&walk.input(input)) || names_only(label, verbs, noun)
    };
    let (label, control) =
        labels.filter(is_about_it).min_by_key(|(label, _)| (verbs.rank(label), label.len()))?;
    let target = quote(&walk.template(&label, input));
    // Unless its menu is named, a control in view that merely has the same word may be taken for it.
    let hidden = concealed.iter().find(|it| it.control.id == control.id);
    let menu = hidden.and_then(|it| walk.seen.control(*it.openers.first()?));
    let is_plain = |menu: &&Control| {
        let twins = sheet.controls().filter(|it| it.label() == menu.label());
        is_name(&menu.name) && !menu.name.contains(&walk.run_id()) && twins.count() == 1
    };
    let step = match menu.filter(is_plain) {
        _ if row.is_some() => format!("Click {target} in the row {}", quote(&var(input))),
        Some(menu) => format!("Click {}, then click {target}", cite(menu.label())),
        None => format!("Click {target}"),
    };
    Some((step, verbs.found_in(&label)?))
}

/// Whether nothing but the record follows the verb. "Delete account" on a ticket's page is about
/// something else.
fn names_only(label: &str, verbs: &Phrases, noun: &str) -> bool {
    let noun = words(noun);
    words(label)
        .iter()
        .all(|it| verbs.is(it) || WORDS.itself.is(it) || noun.contains(&singular(it)))
}

/// The step that leads from the list to the record's own page.
pub fn open(walk: &Walk, input: &str) -> Option<String> {
    let name = walk.input(input);
    let leads_to_it = |it: &&Control| {
        matches!(it.role, Role::Link | Role::Clickable | Role::Button)
            && contains_whole(&it.name, &name)
            && unnumbered(&it.name).starts_with(&name)
    };
    if let Some(link) = walk.sheet().controls().find(leads_to_it) {
        // "Open" asks for the whole name, and this one may begin with the record's number.
        let verb = if link.name.starts_with(&name) { "Open" } else { "Click the link containing" };
        return Some(format!("{verb} {}", quote(&var(input))));
    }
    let sheet = walk.sheet();
    let row = sheet.rows_with(&name).first()?.id;
    let is_harmless = |it: &&Control| crate::caution::of_control(&walk.seen, it).is_none();
    let link = sheet
        .controls()
        .filter(|it| it.href.is_some() && sheet.is_inside(it.container, row))
        .find(is_harmless)?;
    let is_steady = is_name(&link.name) && !link.name.contains(|c: char| c.is_ascii_digit());
    is_steady.then(|| {
        format!(
            "Click {} in the row {}",
            quote(&walk.template(&link.name, input)),
            quote(&var(input))
        )
    })
}

impl Removal {
    /// Removes the record that `input` names from `list`. `noun` is such as "a ticket".
    pub async fn find(
        walk: &mut Walk<'_, '_>,
        list: &str,
        input: &str,
        noun: &str,
    ) -> Result<Self, Stuck> {
        walk.go(list).await?;
        let name = walk.input(input);
        let cells = |sheet: Sheet| {
            sheet
                .rows_with(&name)
                .first()
                .map(|row| Vec::from_iter(row.cells.iter().map(|it| it.to_string())))
        };
        let before = cells(walk.sheet());
        let mut steps = Vec::new();
        let (step, verb) = loop {
            let is_open = !steps.is_empty();
            if let Some(found) = press(walk, &WORDS.remove, input, noun, is_open).await {
                break found;
            }
            let edit = press(walk, &WORDS.edit, input, noun, is_open).await.map(|(step, _)| step);
            let onward = open(walk, input)
                .filter(|_| !is_open)
                .or(edit)
                .filter(|_| steps.len() < MOST_HOPS - 1);
            let onward = onward.ok_or_else(|| Stuck::unclear("no control removes it"))?;
            walk.step(&onward).await?;
            steps.push(onward);
        };
        let mut stepped = walk.step(&step).await?;
        steps.push(step);
        for _ in 0..MOST_CONFIRMATIONS {
            let Some(step) = confirmation(walk, input, &stepped.effect).filter(|_| !stepped.wrote)
            else {
                break;
            };
            stepped = walk.step(&step).await?;
            steps.push(step);
        }
        if let Some(refusal) = stepped.refusal {
            return Err(Stuck::unclear(refusal));
        }

        let trail = walk.trail.clone();
        walk.go(list).await?;
        let after = cells(walk.sheet());
        if walk.sheet().lines().any(|line| line.text.contains(&name)) && after == before {
            if !stepped.wrote {
                return Err(Stuck::unclear(format!("{} did not remove it", steps.join(", "))));
            }
            walk.trail.splice(..0, trail);
            let title = format!("To {verb} {noun} has no effect");
            let detail = format!("{name:?} is still listed as it was.");
            walk.expedition.note_finding(walk, FindingKind::LostSave, title.clone(), detail).await;
            return Err(Stuck::new(Obstacle::Broken, title));
        }
        let is_new = |cell: &&String| !before.iter().flatten().any(|old| old == *cell);
        let mark = after.map(|cells| cells.iter().find(is_new).cloned().unwrap_or_default());
        Ok(Self { verb, mark, list: list.to_owned(), input: input.to_owned(), steps })
    }

    /// From the list, for the record that `input` names.
    pub fn steps(&self, input: &str) -> Vec<String> {
        self.steps.iter().map(|step| step.replace(&var(&self.input), &var(input))).collect()
    }

    /// All of its steps as one.
    fn sentence(&self, input: &str) -> String {
        let mut steps = self.steps(input);
        steps.iter_mut().skip(1).for_each(|step| *step = step[..1].to_lowercase() + &step[1..]);
        steps.join(", then ")
    }

    /// Removes each of these records that is there.
    pub fn teardown(&self, inputs: &[&str]) -> Vec<Step> {
        let remove = |input: &&str| {
            [
                Step::sentence(go_to(&self.list)),
                step_with(self.sentence(input), Vec::new(), Some(var(input))),
            ]
        };
        inputs.iter().flat_map(remove).collect()
    }

    /// Removes the records with these `inputs` that the runs with these ids have left.
    pub async fn sweep(
        &self,
        walk: &mut Walk<'_, '_>,
        run_ids: &[String],
        inputs: &[&str],
        leave: &Leave,
    ) {
        walk.carry_on();
        let mut is_stale = true;
        for run_id in run_ids {
            walk.stand_in_for(run_id, leave.clone());
            is_stale |= self.list.contains("${");
            for input in inputs {
                let mut result =
                    if is_stale { walk.go(&self.list).await.map(drop) } else { Ok(()) };
                is_stale = result.is_err();
                if result.is_ok() && self.is_live(walk, input) {
                    result = walk.step(&self.sentence(input)).await.map(drop);
                    result = result.and(walk.go(&self.list).await.map(drop));
                }
                if result.is_err() || self.is_live(walk, input) {
                    let left = format!("{:?} at {}", walk.input(input), walk.expand(&self.list));
                    walk.expedition.notes.lock().leftovers.push(left);
                }
            }
        }
    }

    fn is_live(&self, walk: &Walk, input: &str) -> bool {
        let name = walk.input(input);
        let rows = walk.sheet().rows_with(&name);
        match self.mark.as_deref() {
            Some(mark) => rows.iter().any(|row| !row.cells.contains(&mark)),
            None => walk.sheet().lines().any(|line| line.text.contains(&name)),
        }
    }
}

/// The step that says yes to what the last one asked.
fn confirmation(
    walk: &Walk,
    input: &str,
    effect: &surefoot_domain::effect::Effect,
) -> Option<String> {
    if walk.seen.dialog.is_some() {
        return Some("Accept the dialog".to_owned());
    }
    let sheet = walk.sheet();
    let is_new = |it: &&Control| {
        effect.revealed.contains(&it.id)
            || effect.navigated.is_some()
                && sheet.shows(&walk.input(input))
                && sheet
                    .rows()
                    .iter()
                    .all(|row| row.cells.len() < 2 || !sheet.is_inside(it.container, row.id))
    };
    let agrees = |it: &&Control| {
        it.value.is_none() && (WORDS.agree.starts(it.label()) || WORDS.remove.starts(it.label()))
    };
    let button = sheet.controls().filter(agrees).filter(is_new).min_by_key(|it| {
        (sheet.around(it.container, ContainerKind::Dialog).is_none(), it.role != Role::Button)
    })?;
    Some(format!("Click {}", quote(&walk.template(without_icons(button.label()), input))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verb_with_another_object_is_not_about_the_record() {
        let is_about_it = |label| names_only(label, &WORDS.remove, "a wish list");
        for label in ["Delete", "Delete wish list", "Remove this list", "Delete permanently", "🗑"]
        {
            assert!(is_about_it(label), "{label}");
        }
        for label in ["Delete account", "Remove member", "Delete selected lists", "Delete all"] {
            assert!(!is_about_it(label), "{label}");
        }
    }
}
