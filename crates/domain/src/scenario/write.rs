//! Writes a Scenario as YAML that a person can edit and that reads back the same.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::{Scenario, SecretDeclaration, SecretSource, Step, StepKind};
use crate::check::{Check, CheckKind, Pattern};
use crate::policy::Policy;
use crate::values::{self, Part};

/// The text of a file to be saved in `folder`. Steps that came from a `use` are written out.
pub fn to_yaml(scenario: &Scenario, folder: &Path) -> String {
    let steps = |steps: &[Step]| steps.iter().map(step).collect::<Json>();
    let secrets = scenario.secrets.iter().map(|(name, kept)| (name, secret(kept, folder)));
    let files = scenario.files.iter().map(|(name, file)| (name, path(file, folder)));
    let document = json!({
        "version": super::parse::VERSION,
        "name": scenario.name,
        "tags": scenario.tags,
        "start": scenario.start,
        "login": scenario.login,
        "viewport": scenario.viewport,
        "locale": scenario.locale,
        "policy": policy(&scenario.policy),
        "inputs": scenario.inputs,
        "secrets": secrets.collect::<Json>(),
        "files": files.collect::<Json>(),
        "goal": scenario.goal.as_ref().map(Step::text),
        "setup": steps(&scenario.setup),
        "steps": steps(&scenario.steps),
        "outcomes": scenario.outcomes.iter().map(check).collect::<Json>(),
        "teardown": steps(&scenario.teardown),
    });
    members(&document).map(|(key, value)| section(key, value)).collect()
}

fn path(file: &Path, folder: &Path) -> Json {
    file.strip_prefix(folder).unwrap_or(file).to_string_lossy().into()
}

fn secret(secret: &SecretDeclaration, folder: &Path) -> Json {
    let source = match &secret.source {
        SecretSource::Env(name) => json!({ "env": name }),
        SecretSource::File(file) => json!({ "file": path(file, folder) }),
    };
    let mut written = if secret.totp { json!({ "totp": source }) } else { source };
    if !secret.origins.is_empty() {
        written["origins"] = json!(secret.origins);
    }
    written
}

/// Only what differs from the default.
fn policy(policy: &Policy) -> Json {
    let written = |policy: &Policy| {
        let mut written = json!(policy);
        written["timeout"] = humantime::format_duration(policy.timeout).to_string().into();
        written
    };
    let (given, default) = (written(policy), written(&Policy::default()));
    let changed = members(&given).filter(|(key, value)| default[key] != **value);
    changed.map(|(key, value)| (key, value.clone())).collect()
}

fn step(step: &Step) -> Json {
    let mut written = match &step.kind {
        StepKind::Do { sentence, expect, if_visible: None } if expect.is_empty() => json!(sentence),
        StepKind::Do { sentence, expect, if_visible } => {
            let expect = (!expect.is_empty()).then(|| expect.iter().map(check).collect::<Json>());
            json!({ "do": sentence, "if_visible": if_visible, "expect": expect })
        }
        StepKind::Read { what, into } => json!({ "read": what, "into": into }),
    };
    if !step.bindings.is_empty() {
        put_bindings(&mut written, step);
    }
    written
}

fn put_bindings(written: &mut Json, step: &Step) {
    let put = |part| match part {
        Part::Text("$") => "${$}".to_owned(),
        Part::Text(text) => text.to_owned(),
        Part::Name(name) => step.bindings.get(name).cloned().unwrap_or(format!("${{{name}}}")),
    };
    match written {
        Json::String(text) => *text = values::parts(text).into_iter().map(put).collect(),
        Json::Array(items) => items.iter_mut().for_each(|item| put_bindings(item, step)),
        Json::Object(members) => members.values_mut().for_each(|value| put_bindings(value, step)),
        _ => {}
    }
}

fn check(check: &Check) -> Json {
    let pattern = |pattern: &Pattern| match pattern {
        Pattern::Contains(text) => json!(text),
        Pattern::Matches(regex) => json!({ "matches": regex }),
    };
    let mut written = match &check.kind {
        CheckKind::Text(text) => json!({ "text": pattern(text) }),
        CheckKind::NoText(text) => json!({ "no_text": pattern(text) }),
        CheckKind::Url(text) => json!({ "url": pattern(text) }),
        CheckKind::Title(text) => json!({ "title": pattern(text) }),
        CheckKind::Field { label, equals } => json!({ "field": label, "equals": equals }),
        CheckKind::Count { of, equals } => json!({ "count": of, "equals": equals }),
        CheckKind::Request(request) => {
            let mut written = json!(request);
            written["status"] = json!(request.status.map(|status| status.to_string()));
            json!({ "request": written })
        }
        CheckKind::Http(probe) => {
            let mut written = json!(probe);
            written["status"] = json!(probe.status.map(|status| status.to_string()));
            json!({ "http": written })
        }
        CheckKind::Download { .. } | CheckKind::Unchanged(_) | CheckKind::Judge(_) => {
            json!(check.kind)
        }
    };
    written["in"] = json!(check.scope);
    written["after"] = json!(check.after);
    written["name"] = json!(check.name);
    written
}

/// A top-level key, with a line for each of its items.
fn section(key: &str, value: &Json) -> String {
    let lines: String = match value {
        Json::Array(items) => {
            items.iter().map(|item| format!("  - {}\n", inline(item, false))).collect()
        }
        Json::Object(_) => {
            members(value).map(|member| format!("  {}\n", pair(member, false))).collect()
        }
        _ => return format!("{key}: {}\n", inline(value, false)),
    };
    if lines.is_empty() { lines } else { format!("{key}:\n{lines}") }
}

fn members(map: &Json) -> impl Iterator<Item = (&str, &Json)> {
    let members = map.as_object().into_iter().flatten();
    members.filter(|(_, value)| !value.is_null()).map(|(key, value)| (key.as_str(), value))
}

fn pair((key, value): (&str, &Json), in_brackets: bool) -> String {
    format!("{}: {}", scalar(key, true), inline(value, in_brackets))
}

fn inline(value: &Json, in_brackets: bool) -> String {
    match value {
        Json::String(text) => scalar(text, in_brackets),
        Json::Array(items) => {
            format!("[{}]", items.iter().map(|i| inline(i, true)).collect::<Vec<_>>().join(", "))
        }
        Json::Object(_) => {
            format!(
                "{{ {} }}",
                members(value).map(|m| pair(m, true)).collect::<Vec<_>>().join(", ")
            )
        }
        other => other.to_string(),
    }
}

/// Bare only where any YAML reader would see the same characters.
fn scalar(text: &str, in_brackets: bool) -> String {
    let is_odd = |c: char| c != ' ' && (c.is_control() || c.is_whitespace() || c == '\u{FEFF}');
    let is_bare = text.starts_with(|c: char| c.is_alphanumeric() || c == '/')
        && text != "null"
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
        && !text.contains(is_odd)
        && !(in_brackets && text.contains([',', '[', ']', '{', '}']));
    if is_bare {
        return text.to_owned();
    } else if text.contains(['"', '\\']) && !text.contains(is_odd) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    let escape = |c| if is_odd(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    Json::from(text).to_string().chars().map(escape).collect()
}
