//! Reads a task contract, as a Scenario that has records to find in place of outcomes.

use std::io;
use std::path::Path;
use std::time::Duration;

use super::{Parsed, Reader, version};
use crate::contract::{Contract, Field, FieldType, Record};
use crate::policy::{ActionClass, EffectClass};
use crate::scenario::diagnostic::closest;
use crate::scenario::fields::{Fields, Shape};
use crate::scenario::node::{Content, Entry, Node};
use crate::scenario::settings::{self, POLICY, boolean};
use crate::scenario::{Diagnostic, Invalid, tree};

const MOST_FIELDS: usize = 50;
const MOST_STATES: usize = 10;
const MOST_PAGES: usize = 1000;
const MOST_RECORDS: usize = 20_000;
const USUAL_PAGES: usize = 20;
const USUAL_RECORDS: usize = 2000;
const USUAL_TIMEOUT: Duration = Duration::from_secs(600);

#[rustfmt::skip]
const CONTRACT: Shape = Shape {
    name: "a contract",
    keys: &[
        "task", "target_url", "required_state", "required_fields", "optional_fields", "within", "key",
        "allow_incomplete", "schema_version", "max_pages", "max_records", "allowed_actions",
        "approval_required", "origins", "strict", "read_requests", "safe_to_repeat", "max_steps",
        "timeout", "steps", "inputs", "secrets", "login", "viewport", "locale", "version", "$schema",
    ],
    example: "{ task: …, target_url: https://…, required_fields: [plan, price] }",
};

/// Reads the YAML or JSON in `bytes`, which came from `file`. `read` fetches each file in a `use`.
pub fn parse_contract(
    file: &Path,
    bytes: &[u8],
    read: &dyn Fn(&Path) -> io::Result<Vec<u8>>,
) -> Result<Parsed, Invalid> {
    let root = tree::read(&file.to_string_lossy(), bytes)?;
    if root.entry("outcomes").is_some() && root.entry("required_fields").is_none() {
        return Err(root.error("this is a Scenario, not a contract", "use `surefoot run`").into());
    }
    let fields = CONTRACT.read_leniently(&root)?;
    fields.optional("version", version)?;
    let mut reader = Reader::new(&root, read);
    fields.unknown_keys().take(MOST_FIELDS).for_each(|error| reader.errors.add(error));
    for key in ["task", "target_url", "required_fields"] {
        if !fields.mentions(key) {
            reader.errors.keep(fields.required(key));
        }
    }
    reader.values(&fields, file);
    let mut contract = Contract {
        schema_version: 1,
        max_pages: USUAL_PAGES,
        max_records: USUAL_RECORDS,
        ..Contract::default()
    };
    for entry in fields.entries {
        let result = match entry.key.as_str() {
            "task" | "target_url" | "login" | "viewport" | "locale" => reader.setting(entry),
            _ => term(entry, &mut contract),
        };
        reader.errors.keep(result);
    }
    let key = fields.optional("key", |entry| key(entry, &contract.fields));
    contract.key = reader.errors.keep(key).flatten().unwrap_or_default();
    reader.journey(&fields, file);
    let policy = reader.contract_policy(&root, &fields);
    reader.errors.keep(policy);
    reader.scenario.contract = Some(contract);
    reader.finish()
}

/// Whether this file is meant as a contract, sound or not.
pub fn is_contract(bytes: &[u8]) -> bool {
    tree::read("", bytes).is_ok_and(|root| is_one(&root))
}

pub(super) fn is_one(root: &Node) -> bool {
    let has = |key| root.entry(key).is_some();
    (has("target_url") || has("required_fields")) && !has("outcomes")
}

impl Reader<'_> {
    /// A contract has the keys of a policy at its top, and stricter defaults.
    fn contract_policy(&mut self, root: &Node, fields: &Fields<'_>) -> Result<(), Diagnostic> {
        // A key with no value says nothing, where `[]` says "none".
        let is_said = |entry: &&Entry| POLICY.keys.contains(&&*entry.key) && !entry.value.is_null();
        let said = |key| fields.get(key).filter(is_said);
        let content = Content::Map(fields.entries.iter().filter(is_said).cloned().collect());
        let value = Node { place: root.place.clone(), content };
        let mut policy =
            settings::policy(&Entry { key: String::new(), place: root.place.clone(), value })?;
        if said("approval_required").is_none() {
            policy.approval_required = EffectClass::ALL.to_vec();
        }
        if said("timeout").is_none() {
            policy.timeout = USUAL_TIMEOUT;
        }
        match said("allowed_actions") {
            None => {
                policy.allowed_actions =
                    vec![ActionClass::Navigate, ActionClass::Read, ActionClass::Click]
            }
            Some(entry) if !policy.allowed_actions.contains(&ActionClass::Read) => {
                return Err(
                    entry.error("a contract that may not read can find no record", "add `read`")
                );
            }
            Some(_) => {}
        }
        self.scenario.policy = policy;
        Ok(())
    }
}

fn term(entry: &Entry, contract: &mut Contract) -> Result<(), Diagnostic> {
    let up_to = |most: usize| {
        let count = |text: &str| text.parse().ok().filter(|count| (1..=most).contains(count));
        entry.read(&format!("a whole number from 1 to {most}"), count)
    };
    match entry.key.as_str() {
        "required_fields" => add_fields(entry, true, &mut contract.fields)?,
        _ if entry.value.is_null() => {}
        "optional_fields" => add_fields(entry, false, &mut contract.fields)?,
        "required_state" => {
            let states = entry.entries("{ billing_period: annual }")?;
            if states.len() > MOST_STATES {
                let cause = format!("there are more than {MOST_STATES} entries of state");
                return Err(entry.error(cause, "reach the rest with `steps`"));
            }
            for state in states {
                contract.required_state.insert(state.key.clone(), state.text()?.trim().to_owned());
            }
        }
        "within" => contract.within = Some(entry.text()?.trim().to_owned()),
        "allow_incomplete" => contract.allow_incomplete = entry.read("true or false", boolean)?,
        "schema_version" => contract.schema_version = entry.whole_number()?,
        "max_pages" => contract.max_pages = up_to(MOST_PAGES)?,
        "max_records" => contract.max_records = up_to(MOST_RECORDS)?,
        _ => {}
    }
    Ok(())
}

/// Takes names, names with a type each, or a list of either.
fn add_fields(list: &Entry, is_required: bool, fields: &mut Vec<Field>) -> Result<(), Diagnostic> {
    let before = fields.len();
    let mut add = |at: &Entry, name: &str, kind| {
        // Every record has these two anyway.
        if matches!(name, "status" | "schema_version") && Option::is_none(&kind) {
            return Ok(());
        } else if Record::OWN_KEYS.contains(&name) {
            let cause = format!("every record has a key `{name}` of its own");
            return Err(
                at.error(cause, format!("name this field otherwise, such as `item_{name}`"))
            );
        } else if fields.iter().any(|field| field.name == name) {
            return Err(at.error(format!("the field `{name}` is listed twice"), "keep one"));
        } else if fields.len() == MOST_FIELDS {
            let cause = format!("there are more than {MOST_FIELDS} fields");
            return Err(at.error(cause, "split the contract"));
        }
        fields.push(Field { name: name.to_owned(), kind, is_required });
        Ok(())
    };
    for item in list.each(|item| Ok(item.clone()))? {
        if !item.value.is_map() {
            names(&item)?.iter().try_for_each(|name| add(&item, name, None))?;
            continue;
        }
        for typed in item.entries("{ price: price }")? {
            let kind = (!typed.value.is_null()).then(|| field_type(typed)).transpose()?;
            add(typed, typed.key.trim(), kind)?;
        }
    }
    if is_required && fields.len() == before {
        return Err(list.error("no field is required", "list some, as in `[plan, price]`"));
    }
    Ok(())
}

fn field_type(entry: &Entry) -> Result<FieldType, Diagnostic> {
    match entry.value.scalar() {
        Some("string") => Ok(FieldType::Text),
        _ => entry.one_of(&FieldType::ALL, FieldType::as_str),
    }
}

/// One name, or several with commas.
fn names(entry: &Entry) -> Result<Vec<String>, Diagnostic> {
    let text = entry.text()?;
    Ok(text.split(',').map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned).collect())
}

fn key(entry: &Entry, fields: &[Field]) -> Result<Vec<String>, Diagnostic> {
    let key = entry.each(names)?.concat();
    let known = || fields.iter().map(|field| field.name.as_str());
    match key.iter().find(|name| !known().any(|known| known == *name)) {
        None => Ok(key),
        Some(unknown) => Err(entry.error(
            format!("`{unknown}` is not one of the contract's fields"),
            match closest(unknown, known()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => "add it to `required_fields`".to_owned(),
            },
        )),
    }
}
