//! Works out what a form needs, and changes that when the app turns it down.

use surefoot_agent::foresight::words;
use surefoot_domain::action::{Action, ClickKind};
use surefoot_domain::observation::{ContainerKind, Control, Role, SelectOption, TextKind};
use surefoot_domain::values::literal;

use super::draft::{cite, var};
use super::values;
use crate::sheet::{Sheet, field_label, held, is_generated, is_name, is_search, is_typed};
use crate::walk::{Stuck, Walk};
use crate::words::WORDS;

/// The input that names the record.
pub const NAME: &str = "name";

#[derive(Debug, Clone)]
pub struct Entry {
    pub label: String,
    pub input: String,
    /// Templates. The first is in use.
    pub values: Vec<String>,
    pub is_choice: bool,
    pub is_required: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Filling {
    pub entries: Vec<Entry>,
}

/// The fields that go with `button`: those of its form, or else of its dialog, or else of the page.
pub fn fields_of<'a>(sheet: Sheet<'a>, button: &Control) -> Vec<&'a Control> {
    let dialog = sheet.around(button.container, ContainerKind::Dialog);
    let belongs = |field: &&Control| match (button.form, dialog) {
        (Some(form), _) => field.form == Some(form) || sheet.is_inside(field.container, form),
        (None, Some(dialog)) => sheet.is_inside(field.container, dialog),
        (None, None) => field.form.is_none(),
    };
    let is_field = |it: &&Control| it.value.is_some() || it.role == Role::Combobox;
    sheet.controls().filter(is_field).filter(belongs).filter(|it| !is_search(it)).collect()
}

/// The plainest button that saves a form for which `is_wanted` holds of some field.
pub fn save_button<'a>(
    sheet: Sheet<'a>,
    is_wanted: impl Fn(&Control) -> bool,
) -> Option<&'a Control> {
    let saves = |button: &&Control| {
        button.role == Role::Button
            && (button.submits && button.form.is_some() || WORDS.save.starts(button.label()))
            && !WORDS.remove.starts(button.label())
            && fields_of(sheet, button).into_iter().any(&is_wanted)
    };
    sheet.controls().filter(saves).min_by_key(|button| {
        let is_in_dialog = sheet.around(button.container, ContainerKind::Dialog).is_some();
        let rank = WORDS.save.rank(button.label()).unwrap_or(usize::MAX);
        (!is_in_dialog, !button.submits, rank, button.label().len())
    })
}

pub fn takes_text(field: &Control) -> bool {
    is_typed(field) && !field.read_only && is_name(field_label(field))
}

/// The field whose value will stand for the record in a list.
pub fn name_field<'a>(fields: &[&'a Control]) -> Option<&'a Control> {
    let is_text = |field: &&&Control| {
        let input_type = field.input_type.as_deref().unwrap_or("text");
        takes_text(field) && ["text", "email", "textarea"].contains(&input_type)
    };
    let named = |field: &Control| WORDS.name.occurs_in(field.label());
    let order = |field: &&&Control| (values::has_format(field), !field.required, !named(field));
    let texts = fields.iter().filter(is_text);
    texts
        .clone()
        .filter(|it| named(it))
        .min_by_key(order)
        .or_else(|| texts.min_by_key(order))
        .copied()
}

impl Filling {
    /// The name, whatever is required and blank, and a few fields that take any text.
    pub async fn plan(walk: &mut Walk<'_, '_>, button: &Control) -> Result<Self, Stuck> {
        let seen = walk.seen.clone();
        let fields = fields_of(Sheet(&seen), button);
        let mut filling = Self::default();
        if let Some(name) = name_field(&fields) {
            filling.add(name, values::for_name(name));
            filling.entries[0].input = NAME.to_owned();
            filling.entries[0].is_required = true;
        }
        for field in fields.iter().filter(|it| is_blank(it)) {
            let is_single = fields.iter().filter(|it| it.label() == field.label()).count() == 1;
            if field.required || is_single && takes_text(field) && values::is_plain(field) {
                filling.fill(walk, field).await?;
            }
        }
        Ok(filling)
    }

    fn has(&self, field: &Control) -> Option<usize> {
        self.entries.iter().position(|entry| entry.label == field_label(field))
    }

    fn add(&mut self, field: &Control, values: Vec<String>) -> bool {
        if values.is_empty() || self.has(field).is_some() {
            return false;
        }
        let label = field_label(field).to_owned();
        let plain =
            words(&label).into_iter().filter(|word| word.chars().all(|c| c.is_ascii_alphabetic()));
        let mut input = plain.take_while(|word| word != "of").take(3).collect::<Vec<_>>().join("_");
        if input.is_empty() || input == NAME || self.entries.iter().any(|it| it.input == input) {
            input = format!("field_{}", self.entries.len() + 1);
        }
        let (is_choice, is_required) = (!is_typed(field), field.required);
        self.entries.push(Entry { label, input, values, is_choice, is_required });
        true
    }

    /// Whether it found something to give `field`.
    async fn fill(&mut self, walk: &mut Walk<'_, '_>, field: &Control) -> Result<bool, Stuck> {
        let values = match field {
            _ if self.has(field).is_some() || !is_name(field_label(field)) => Vec::new(),
            field if takes_text(field) => values::for_field(field),
            field if is_typed(field) => Vec::new(),
            field => choices(walk, field).await?,
        };
        Ok(self.add(field, values))
    }

    /// Changes the entries that the page objects to. `false` when nothing is left to try.
    pub async fn amend(
        &mut self,
        walk: &mut Walk<'_, '_>,
        button: &Control,
    ) -> Result<bool, Stuck> {
        let seen = walk.seen.clone();
        let fields = fields_of(Sheet(&seen), button);
        let alerts = seen.texts.iter().filter(|line| line.kind == TextKind::Alert);
        let said = alerts.map(|line| line.text.to_lowercase()).collect::<Vec<_>>().join(" ");
        let is_blamed =
            |it: &&&Control| it.invalid.is_some() || said.contains(&field_label(it).to_lowercase());
        let mut is_amended = false;
        for field in fields.iter().filter(is_blamed) {
            is_amended |= match self.has(field) {
                Some(at) => self.try_next(at),
                None => self.fill(walk, field).await?,
            };
        }
        if is_amended {
            return Ok(true);
        }
        for field in fields.iter().filter(|field| is_blank(field) && !field.multiple) {
            is_amended |= self.fill(walk, field).await?;
        }
        Ok(is_amended || self.try_next(0))
    }

    /// Goes on to the entry's next value, or leaves an optional one out.
    pub fn try_next(&mut self, at: usize) -> bool {
        match self.entries.get_mut(at) {
            Some(entry) if entry.values.len() > 1 => drop(entry.values.remove(0)),
            Some(entry) if !entry.is_required => drop(self.entries.remove(at)),
            _ => return false,
        }
        true
    }

    /// For a second record of the same run, whose name is the input `role`.
    pub fn second(&self, role: &str) -> Self {
        let mut second = self.clone();
        for entry in &mut second.entries {
            let value = &entry.values[0];
            if entry.input == NAME {
                (entry.input, entry.values) = (role.to_owned(), vec![values::name_as(value, role)]);
            } else if values::second(value) != *value {
                (entry.input, entry.values) =
                    (format!("{role}_{}", entry.input), vec![values::second(value)]);
            }
        }
        second
    }

    pub fn steps(&self) -> impl Iterator<Item = String> {
        self.entries.iter().map(Entry::step)
    }

    /// Gives the entry whose value the page did not keep, if there is one.
    pub async fn enter(&self, walk: &mut Walk<'_, '_>) -> Result<Option<usize>, Stuck> {
        for (at, entry) in self.entries.iter().enumerate() {
            walk.set_input(&entry.input, &entry.values[0]);
            if walk.step(&entry.step()).await?.refusal.is_some() {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }
}

impl Entry {
    fn step(&self) -> String {
        if self.is_choice {
            format!("Choose {} for {}", var(&self.input), cite(&self.label))
        } else {
            typing(&self.input, &self.label)
        }
    }
}

pub fn typing(input: &str, label: &str) -> String {
    format!("Type {} into {}", var(input), cite(label))
}

fn is_real(label: &str) -> bool {
    label.contains(char::is_alphanumeric) && !WORDS.unchosen.starts(label) && !is_generated(label)
}

fn is_blank(field: &Control) -> bool {
    match field.options.iter().find(|option| option.selected) {
        Some(chosen) => chosen.value.is_empty(),
        None => !held(field).contains(char::is_alphanumeric),
    }
}

/// What a list offers. One that is drawn by a script has to be opened for that.
async fn choices(walk: &mut Walk<'_, '_>, field: &Control) -> Result<Vec<String>, Stuck> {
    let is_offered =
        |it: &&SelectOption| !it.disabled && !it.value.is_empty() && is_real(&it.label);
    let mut labels: Vec<_> =
        field.options.iter().filter(is_offered).map(|it| literal(&it.label)).collect();
    if labels.is_empty() && field.input_type.as_deref() != Some("select") {
        walk.act(&Action::Click { target: field.id, kind: ClickKind::Single }).await?;
        let options =
            walk.seen.controls.iter().filter(|it| it.role == Role::Option && !it.disabled);
        labels = options.filter(|it| is_real(&it.name)).map(|it| literal(&it.name)).collect();
        if !labels.is_empty() {
            walk.act(&Action::Press { target: None, keys: "Escape".to_owned() }).await?;
        }
    }
    labels.truncate(2);
    Ok(labels)
}
