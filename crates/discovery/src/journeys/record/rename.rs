//! Renames the record, opens it again, and sees what else has changed.

use surefoot_agent::foresight::words;
use surefoot_domain::observation::Control;

use super::create::Creation;
use super::{NEW_NAME, broken};
use crate::address::has_id;
use crate::discover::FindingKind;
use crate::journeys::draft::{cite, var};
use crate::journeys::form::{self, NAME};
use crate::journeys::{removal, values};
use crate::sheet::{Sheet, field_label, held, is_name, is_search};
use crate::walk::{Stuck, Walk};
use crate::words::WORDS;

const MOST_HOPS: usize = 2;
const MOST_STEADY: usize = 5;

#[derive(Debug, Clone)]
pub struct Renaming {
    /// From the list to the form, for the record that the input `name` names.
    pub opening: Vec<String>,
    pub label: String,
    pub saving: String,
    pub form: FormAddress,
    /// The other fields, which held the same afterwards.
    pub steady: Vec<Steady>,
    /// A record that was there before, and whose row stayed as it was.
    pub bystander: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FormAddress {
    /// The form stays open after saving, and a reload shows it again.
    Stays,
    Own,
    /// It is a dialog, or its address changes with the name.
    None,
}

#[derive(Debug, Clone)]
pub struct Steady {
    pub label: String,
    /// The input that holds its value, or the name to read it into.
    pub input: String,
    /// The app gave it its value.
    pub is_read: bool,
    pub is_listed: bool,
}

type Values = Vec<(String, String)>;

impl Renaming {
    pub async fn find(
        walk: &mut Walk<'_, '_>,
        creation: &Creation,
        noun: &str,
    ) -> Result<Self, Stuck> {
        walk.set_input(
            NEW_NAME,
            &values::name_as(&creation.filling.entries[0].values[0], "renamed"),
        );
        let (name, new_name) = (walk.input(NAME), walk.input(NEW_NAME));
        walk.go(&creation.list).await?;
        let list = walk.seen.clone();
        let opening = open_form(walk, NAME, noun).await?;
        let sheet = walk.sheet();
        let no_form = || Stuck::unclear("no form lets its name be changed");
        let label = field_label(name_field(sheet, &name).ok_or_else(no_form)?).to_owned();
        let button = form::save_button(sheet, |field| held(field) == name).ok_or_else(no_form)?;
        let (saving, before) =
            (format!("Click {}", cite(button.label())), other_values(sheet, &name));
        let address = walk.address();

        for step in [form::typing(NEW_NAME, &label), saving.clone()] {
            if let Some(refusal) = walk.step(&step).await?.refusal {
                return Err(Stuck::unclear(refusal));
            }
        }
        let (trail, stays) = (walk.trail.clone(), walk.address() == address);
        let objection = walk.sheet().controls().find_map(|field| field.invalid.clone());
        walk.go(&creation.list).await?;
        if !walk.sheet().shows(&new_name) {
            if let Some(objection) = objection {
                return Err(Stuck::unclear(format!("its form was turned down: {objection}")));
            }
            let detail =
                format!("It was saved as {new_name:?}, and that is not listed afterwards.");
            return Err(broken(
                walk,
                &trail,
                FindingKind::LostSave,
                format!("The new name of {noun} is not stored"),
                detail,
            )
            .await);
        }
        let row = walk
            .sheet()
            .rows_with(&new_name)
            .first()
            .map(|row| row.cells.join("\n"))
            .unwrap_or_default();
        let bystander = Sheet(&list).distinct_names().into_iter().rfind(|other| {
            let cells = |sheet: Sheet<'_>| {
                Vec::from_iter(sheet.rows_with(other).iter().map(|row| row.cells.join("\n")))
            };
            let is_steady = |cells: &String| !cells.contains(':') && !cells.contains(" ago");
            cells(Sheet(&list)) == cells(walk.sheet()) && cells(Sheet(&list)).iter().all(is_steady)
        });

        let is_own =
            address != walk.address() && has_id(&address) && !address.contains(&walk.run_id());
        if is_own {
            walk.go(&surefoot_domain::values::literal(&address)).await?;
        }
        let form = match name_field(walk.sheet(), &new_name) {
            Some(_) if is_own && stays => FormAddress::Stays,
            Some(_) if is_own => FormAddress::Own,
            _ => {
                walk.go(&creation.list).await?;
                open_form(walk, NEW_NAME, noun).await?;
                FormAddress::None
            }
        };
        let after = other_values(walk.sheet(), &new_name);
        let mut steady = Vec::new();
        for (label, value) in before.into_iter().filter(|(_, value)| !value.is_empty()) {
            let Some((_, now)) = after.iter().find(|(other, _)| *other == label) else { continue };
            let entry = creation
                .filling
                .entries
                .iter()
                .find(|it| it.label == label && walk.input(&it.input) == value);
            if *now == value {
                let input = entry.map_or_else(
                    || format!("old_{}", words(&label).join("_")),
                    |it| it.input.clone(),
                );
                steady.push(Steady {
                    input,
                    is_read: entry.is_none(),
                    is_listed: row.lines().any(|cell| cell == value),
                    label,
                });
            } else if entry.is_some() && !now.contains("renamed")
                || !is_derived(&value, &walk.run_id())
            {
                let title = format!("To rename {noun} changes its {label:?}");
                let detail = format!("It was {value:?}, and is {now:?}.");
                broken(walk, &trail, FindingKind::SideEffect, title, detail).await;
            }
        }
        steady.retain(|field| field.input.is_ascii());
        steady.truncate(MOST_STEADY);
        Ok(Self { opening, label, saving, form, steady, bystander: bystander.map(str::to_owned) })
    }

    pub fn opening(&self, input: &str) -> Vec<String> {
        self.opening.iter().map(|step| step.replace(&var(NAME), &var(input))).collect()
    }
}

/// A slug follows the name, and a time or a version follows every save.
fn is_derived(value: &str, run_id: &str) -> bool {
    value.contains(run_id) || value.matches(|c: char| c.is_ascii_digit()).count() * 3 >= value.len()
}

fn name_field<'a>(sheet: Sheet<'a>, name: &str) -> Option<&'a Control> {
    sheet
        .controls()
        .find(|field| form::takes_text(field) && !is_search(field) && held(field) == name)
}

/// What the fields beside the name hold, for those that a label alone points to.
fn other_values(sheet: Sheet, name: &str) -> Values {
    let fields: Vec<_> =
        sheet.0.controls.iter().filter(|it| it.value.is_some() && !it.inert).collect();
    let is_telling = |field: &&&Control| {
        let twins = fields.iter().filter(|other| field_label(other) == field_label(field));
        let is_single = !field.multiple && field.checked.is_none() && twins.count() == 1;
        is_single
            && is_name(field_label(field))
            && !is_search(field)
            && ![name, field_label(field)].contains(&held(field))
            && !sheet.is_navigation(field.container)
    };
    let values = fields
        .iter()
        .filter(is_telling)
        .map(|it| (field_label(it).to_owned(), held(it).to_owned()));
    values.collect()
}

/// From the list to a form that holds the name. Gives the steps.
async fn open_form(walk: &mut Walk<'_, '_>, input: &str, noun: &str) -> Result<Vec<String>, Stuck> {
    let mut steps = Vec::new();
    while name_field(walk.sheet(), &walk.input(input)).is_none() && steps.len() < MOST_HOPS {
        let is_open = !steps.is_empty();
        let edit =
            removal::press(walk, &WORDS.edit, input, noun, is_open).await.map(|(step, _)| step);
        let step = edit.or_else(|| removal::open(walk, input).filter(|_| !is_open));
        let step = step.ok_or_else(|| Stuck::unclear("no control edits it"))?;
        walk.step(&step).await?;
        steps.push(step);
    }
    Ok(steps)
}
