//! The named values of a run (inputs, secrets, files, what `read` captured) and `${name}` templates.

use std::path::PathBuf;

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use secrecy::SecretString;

use crate::policy::Origin;

#[derive(Debug, Clone)]
pub enum Value {
    Plain(String),
    Secret(Secret),
    File(PathBuf),
}

#[derive(Debug, Clone)]
pub struct Secret {
    pub name: String,
    /// The text to type or, with `totp`, the Base32 seed.
    pub content: SecretString,
    pub totp: bool,
    /// The only origins whose fields may receive it.
    pub origins: Vec<Origin>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ValueError {
    #[error(
        "there is no value named `{0}`; add it under `inputs`, or `read` it in an earlier step"
    )]
    Missing(String),
    #[error("the secret `{0}` can only be typed into a field; use an input here")]
    Secret(String),
}

/// A piece of a string that may hold `${name}`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part<'a> {
    Text(&'a str),
    Name(&'a str),
}

/// Splits a template. `${$}` stands for a dollar sign, and a `${` that never closes is text.
pub fn parts(template: &str) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once("${")
        && let Some((name, after)) = after.split_once('}')
    {
        let inner = if name == "$" { Part::Text("$") } else { Part::Name(name.trim()) };
        parts.extend([Part::Text(before), inner]);
        rest = after;
    }
    parts.push(Part::Text(rest));
    parts.retain(|part| *part != Part::Text(""));
    parts
}

/// The names that a template refers to.
pub fn names(template: &str) -> impl Iterator<Item = &str> {
    parts(template).into_iter().filter_map(|part| match part {
        Part::Name(name) => Some(name),
        Part::Text(_) => None,
    })
}

/// The template that expands to exactly `text`.
pub fn literal(text: &str) -> String {
    text.replace("${", "${$}{")
}

/// All but the characters that mean nothing special anywhere in a URL.
const URL_SYNTAX: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Debug, Clone, Default)]
pub struct Values(IndexMap<String, Value>);

impl Values {
    /// The name of the value that is unique per attempt.
    pub const RUN_ID: &str = "run.id";

    pub fn insert(&mut self, name: impl Into<String>, value: Value) {
        self.0.insert(name.into(), value);
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    pub fn secrets(&self) -> impl Iterator<Item = &Secret> {
        self.0.values().filter_map(|value| match value {
            Value::Secret(secret) => Some(secret),
            _ => None,
        })
    }

    /// Replaces each `${name}` once: a value that itself holds `${…}` stays text.
    pub fn expand(&self, template: &str) -> Result<String, ValueError> {
        self.expand_with(template, str::to_owned)
    }

    /// As [`Self::expand`], for a URL. A value that leads it is the address, or the start of it;
    /// any other is percent-encoded, so that it stays one segment or parameter.
    pub fn expand_url(&self, template: &str) -> Result<String, ValueError> {
        let leading = template.strip_prefix("${").and_then(|_| template.find('}'));
        let (address, rest) = template.split_at(leading.map_or(0, |close| close + 1));
        let encode = |value: &str| utf8_percent_encode(value, URL_SYNTAX).to_string();
        Ok(self.expand(address)? + &self.expand_with(rest, encode)?)
    }

    /// As [`Self::expand`], passing each value through `escape`, for a regex, selector or URL.
    pub fn expand_with(
        &self,
        template: &str,
        escape: impl Fn(&str) -> String,
    ) -> Result<String, ValueError> {
        let expand = |part| match part {
            Part::Text(text) => Ok(text.to_owned()),
            Part::Name(name) => match self.get(name) {
                Some(Value::Plain(text)) => Ok(escape(text)),
                Some(Value::File(path)) => {
                    Ok(escape(&path.file_name().unwrap_or_default().to_string_lossy()))
                }
                Some(Value::Secret(_)) => Err(ValueError::Secret(name.to_owned())),
                None => Err(ValueError::Missing(name.to_owned())),
            },
        };
        parts(template).into_iter().map(expand).collect()
    }

    /// These values with a step's `use … with` bindings on top. A lone `${name}` passes a secret on.
    pub fn bound(&self, bindings: &IndexMap<String, String>) -> Result<Self, ValueError> {
        let mut bound = self.clone();
        for (name, template) in bindings {
            let value = match parts(template)[..] {
                [Part::Name(outer)] => {
                    self.get(outer).cloned().ok_or_else(|| ValueError::Missing(outer.to_owned()))?
                }
                _ => Value::Plain(self.expand(template)?),
            };
            bound.insert(name, value);
        }
        Ok(bound)
    }
}
