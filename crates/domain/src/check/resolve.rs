//! Puts values into a check, each as text, and refuses a check that would then prove nothing.

use regex::Regex;
use serde_json::Value as Json;

use super::{
    After, Check, CheckKind, HttpProbe, JsonExpectation, Pattern, RequestPattern, Scope, glob,
};
use crate::text::{comparable, normalize};
use crate::values::{ValueError, Values};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum CheckError {
    #[error(transparent)]
    Value(#[from] ValueError),
    #[error("`{key}` is empty, so the check would prove nothing")]
    Empty { key: &'static str },
    #[error("/{regex}/ is not a regular expression: {reason}")]
    BadRegex { regex: String, reason: String },
    #[error("/{regex}/ matches empty text, so the check would prove nothing")]
    MatchesAnything { regex: String },
}

/// The regular expression of a `matches`, in the Unicode form of the text that it is tried on.
pub fn compile_regex(source: &str) -> Result<Regex, CheckError> {
    use unicode_normalization::UnicodeNormalization;
    let regex = Regex::new(&source.nfc().collect::<String>()).map_err(|error| {
        // The lines before the last draw the pattern again.
        let message = error.to_string();
        let reason = message.lines().next_back().unwrap_or_default().trim_start_matches("error: ");
        CheckError::BadRegex { regex: source.to_owned(), reason: reason.to_owned() }
    })?;
    if regex.is_match("") {
        return Err(CheckError::MatchesAnything { regex: source.to_owned() });
    }
    Ok(regex)
}

impl Check {
    /// This check with every `${name}` replaced.
    pub fn resolve(&self, values: &Values) -> Result<Self, CheckError> {
        let resolver = Resolver(values);
        let after = match &self.after {
            Some(After::Open(path)) => Some(After::Open(resolver.url("open", path)?)),
            other => other.clone(),
        };
        // A name is only a label, so one that can't be filled in is shown as written.
        let name = |name: &String| values.expand(name).unwrap_or_else(|_| name.clone());
        Ok(Self {
            location: self.location.clone(),
            name: self.name.as_ref().map(name),
            kind: resolver.kind(&self.kind)?,
            scope: self.scope.as_ref().map(|scope| resolver.scope(scope)).transpose()?,
            after,
        })
    }
}

struct Resolver<'a>(&'a Values);

impl Resolver<'_> {
    fn kind(&self, kind: &CheckKind) -> Result<CheckKind, CheckError> {
        Ok(match kind {
            CheckKind::Text(pattern) => CheckKind::Text(self.pattern("text", pattern)?),
            CheckKind::NoText(pattern) => CheckKind::NoText(self.pattern("no_text", pattern)?),
            CheckKind::Url(pattern) => CheckKind::Url(self.pattern("url", pattern)?),
            CheckKind::Title(pattern) => CheckKind::Title(self.pattern("title", pattern)?),
            CheckKind::Field { label, equals } => CheckKind::Field {
                label: self.text("field", label)?,
                equals: self.expected(equals)?,
            },
            CheckKind::Count { of, equals } => {
                CheckKind::Count { of: self.scope(of)?, equals: *equals }
            }
            CheckKind::Request(request) => CheckKind::Request(RequestPattern {
                method: self.optional("method", &request.method, str::to_owned)?,
                path: self.optional("path", &request.path, glob::escape)?,
                body_contains: self.optional(
                    "body_contains",
                    &request.body_contains,
                    str::to_owned,
                )?,
                ..*request
            }),
            CheckKind::Download { name, contains } => CheckKind::Download {
                name: self.optional("name", name, glob::escape)?,
                contains: self.optional("contains", contains, str::to_owned)?,
            },
            CheckKind::Http(probe) => CheckKind::Http(HttpProbe {
                url: self.url("url", &probe.url)?,
                status: probe.status,
                contains: self.optional("contains", &probe.contains, str::to_owned)?,
                json: probe.json.as_ref().map(|json| self.json_expectation(json)).transpose()?,
            }),
            CheckKind::Unchanged(scope) => CheckKind::Unchanged(self.scope(scope)?),
            CheckKind::Judge(sentence) => CheckKind::Judge(self.text("judge", sentence)?),
        })
    }

    fn pattern(&self, key: &'static str, pattern: &Pattern) -> Result<Pattern, CheckError> {
        Ok(match pattern {
            Pattern::Contains(text) => Pattern::Contains(self.text(key, text)?),
            Pattern::Matches(regex) => {
                let regex =
                    self.escaped("matches", regex, |text| regex::escape(&normalize(text)))?;
                compile_regex(&regex)?;
                Pattern::Matches(regex)
            }
        })
    }

    fn scope(&self, scope: &Scope) -> Result<Scope, CheckError> {
        Ok(match scope {
            Scope::Row(text) => Scope::Row(self.text("row", text)?),
            Scope::Region(label) => Scope::Region(self.text("region", label)?),
            Scope::Css(selector) => Scope::Css(self.escaped("css", selector, escape_css)?),
        })
    }

    fn json_expectation(&self, json: &JsonExpectation) -> Result<JsonExpectation, CheckError> {
        let escape = |text: &str| text.replace('~', "~0").replace('/', "~1");
        let pointer = self.0.expand_with(&json.pointer, escape)?;
        Ok(JsonExpectation { pointer, equals: self.json(&json.equals)? })
    }

    fn json(&self, json: &Json) -> Result<Json, CheckError> {
        match json {
            Json::String(text) => self.expected(text).map(Json::String),
            Json::Array(items) => items.iter().map(|item| self.json(item)).collect(),
            Json::Object(members) => {
                members.iter().map(|(key, member)| Ok((key, self.json(member)?))).collect()
            }
            other => Ok(other.clone()),
        }
    }

    /// `equals: ""` says that something is empty. A value that turns out empty says nothing.
    fn expected(&self, template: &str) -> Result<String, CheckError> {
        if template.is_empty() { Ok(String::new()) } else { self.text("equals", template) }
    }

    fn url(&self, key: &'static str, template: &str) -> Result<String, CheckError> {
        self.text(key, template)?;
        Ok(self.0.expand_url(template)?)
    }

    fn text(&self, key: &'static str, template: &str) -> Result<String, CheckError> {
        self.escaped(key, template, str::to_owned)
    }

    fn optional(
        &self,
        key: &'static str,
        template: &Option<String>,
        escape: fn(&str) -> String,
    ) -> Result<Option<String>, CheckError> {
        template.as_ref().map(|template| self.escaped(key, template, escape)).transpose()
    }

    fn escaped(
        &self,
        key: &'static str,
        template: &str,
        escape: fn(&str) -> String,
    ) -> Result<String, CheckError> {
        if comparable(&self.0.expand(template)?).is_empty() {
            return Err(CheckError::Empty { key });
        }
        Ok(self.0.expand_with(template, escape)?)
    }
}

/// Good inside a quoted string and inside an identifier alike.
fn escape_css(text: &str) -> String {
    let escape = |c: char| match c {
        _ if c.is_control() => format!("\\{:x} ", u32::from(c)),
        _ if c.is_ascii_alphanumeric() || matches!(c, '-' | '_') || !c.is_ascii() => c.to_string(),
        _ => format!("\\{c}"),
    };
    text.chars().map(escape).collect()
}
