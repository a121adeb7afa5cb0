//! Chooses options and sets toggles. Both are read back from the page as it has settled.

use serde_json::json;
use surefoot_domain::action::{Action, ClickKind};
use surefoot_domain::effect::Mismatch;
use surefoot_domain::observation::{Control, Observation, Role};
use surefoot_domain::redact::MASK;

use super::Hand;
use super::obstacle::{Stop, patiently};
use super::target::Target;

impl Hand<'_> {
    pub(super) async fn select(&self, target: &Target, indices: &[usize]) -> Result<(), Stop> {
        let offered = self.seen.control(target.id).map_or(&[][..], |control| &control.options);
        // An index means an option only while the list is the one that was seen.
        let option = |index: &usize| {
            let value = offered.get(*index).map(|option| &option.value);
            json!({ "index": index, "value": value.filter(|value| !value.contains(MASK)) })
        };
        let options: Vec<_> = indices.iter().map(option).collect();
        self.reach(target).await?;
        self.scripted_input(target, "selectOptions", json!({ "options": options })).await
    }

    pub(super) async fn set_checked(
        &self,
        target: &Target,
        wanted: bool,
    ) -> Result<Option<Mismatch>, Stop> {
        let checked: bool = patiently(|| target.step("readToggle", json!({}))).await?;
        if checked == wanted {
            return Ok(None);
        }
        if checked && self.seen.control(target.id).is_some_and(|it| it.role == Role::Radio) {
            return Err(Stop::unsuitable("a radio button can't be unchecked; choose another one"));
        }
        Ok(self.click(target, ClickKind::Single).await?.mismatch())
    }
}

/// How the control differs from what `action` asked of it. One that has gone can't be read.
pub(crate) fn read_back(
    action: &Action,
    seen: &Observation,
    now: &Observation,
) -> Option<Mismatch> {
    let control = now.control(action.target()?)?;
    let (expected, observed) = match action {
        Action::SetChecked { checked, .. } => {
            let word = |checked| if checked { "checked" } else { "unchecked" }.to_owned();
            (word(*checked), word(control.checked.unwrap_or(control.selected)))
        }
        Action::Select { target, options } => (
            labels(seen.control(*target)?, |index| options.contains(&index)),
            labels(control, |index| control.options[index].selected),
        ),
        _ => return None,
    };
    (expected != observed).then_some(Mismatch { expected, observed })
}

fn labels(select: &Control, is_chosen: impl Fn(usize) -> bool) -> String {
    let chosen = select.options.iter().enumerate().filter(|(index, _)| is_chosen(*index));
    chosen.map(|(_, option)| option.label.as_str()).collect::<Vec<_>>().join(", ")
}
