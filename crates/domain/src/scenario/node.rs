//! A YAML or JSON document as a tree that knows its places. Every scalar is text, as written.

use std::str::FromStr;

use super::Diagnostic;
use super::diagnostic::closest;
use super::source::Place;
use crate::text::{comparable, shorten};

#[derive(Clone)]
pub(super) struct Node {
    pub place: Place,
    pub content: Content,
}

#[derive(Clone)]
pub(super) enum Content {
    Scalar { text: String, quoted: bool },
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Clone)]
pub(super) struct Entry {
    pub key: String,
    pub place: Place,
    pub value: Node,
}

impl Node {
    pub fn error(&self, cause: impl Into<String>, fix: impl Into<String>) -> Diagnostic {
        self.place.error(cause, fix)
    }

    pub fn scalar(&self) -> Option<&str> {
        match &self.content {
            Content::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn unquoted(&self) -> Option<&str> {
        self.scalar().filter(|_| matches!(self.content, Content::Scalar { quoted: false, .. }))
    }

    /// Only asked where the word `null` could not be meant as text.
    pub fn is_null(&self) -> bool {
        matches!(self.unquoted(), Some("" | "~" | "null"))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.content, Content::Map(_))
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        let Content::Map(entries) = &self.content else { return None };
        entries.iter().find(|entry| entry.key == key)
    }

    /// The items of a list. Anything else is a list of one.
    pub fn items(&self) -> &[Self] {
        match &self.content {
            Content::List(items) => items,
            _ if self.is_null() => &[],
            _ => std::slice::from_ref(self),
        }
    }
}

impl Entry {
    pub fn error(&self, cause: impl Into<String>, fix: impl Into<String>) -> Diagnostic {
        self.place.error(cause, fix)
    }

    /// The value's text, which may be empty.
    pub fn any_text(&self) -> Result<&str, Diagnostic> {
        // Whoever writes JSON quotes all text, so this is a value that went missing.
        if self.place.is_in_json() && self.value.unquoted() == Some("null") {
            return Err(self.error(format!("`{}` is null", self.key), "give it a value"));
        }
        self.value.scalar().ok_or_else(|| {
            let found = if self.value.is_map() { "a map" } else { "a list" };
            self.value.error(
                format!("`{}` takes text, and this is {found}", self.key),
                "write one value, in quotes if it starts with `{` or `[`",
            )
        })
    }

    pub fn text(&self) -> Result<String, Diagnostic> {
        let text = self.any_text()?;
        if comparable(text).is_empty() {
            return Err(self.error(format!("`{}` is empty", self.key), "give it a value"));
        }
        Ok(text.trim_end_matches('\n').to_owned())
    }

    /// The value as `read` takes it. `wanted` completes "write …".
    pub fn read<T>(
        &self,
        wanted: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, Diagnostic> {
        let text = self.value.scalar().map(str::trim);
        text.and_then(read).ok_or_else(|| {
            let found = text.map_or("this".to_owned(), |text| format!("{:?}", shorten(text, 60)));
            self.value.error(format!("`{}` can't be {found}", self.key), format!("write {wanted}"))
        })
    }

    pub fn whole_number<T: FromStr>(&self) -> Result<T, Diagnostic> {
        self.read("a whole number", |text| text.parse().ok())
    }

    /// The entries of a map whose keys are the author's own.
    pub fn entries(&self, example: &str) -> Result<&[Self], Diagnostic> {
        match &self.value.content {
            Content::Map(entries) => Ok(entries),
            _ if self.value.is_null() => Ok(&[]),
            _ => Err(self.error(
                format!("`{}` takes names and values", self.key),
                format!("write it as `{}: {example}`", self.key),
            )),
        }
    }

    /// Each item of a list as an entry of its own, under this key.
    pub fn each<T>(
        &self,
        read: impl Fn(&Self) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        let entry = |item: &Node| Self {
            key: self.key.clone(),
            place: item.place.clone(),
            value: item.clone(),
        };
        self.value.items().iter().map(|item| read(&entry(item))).collect()
    }

    /// The value as one of a fixed set of words.
    pub fn one_of<T: Copy>(&self, all: &[T], word: fn(T) -> &'static str) -> Result<T, Diagnostic> {
        let words: Vec<_> = all.iter().copied().map(word).collect();
        let wanted = match closest(self.any_text()?, words.iter().copied()) {
            Some(meant) => format!("`{meant}`"),
            None => format!("one of {}", words.join(", ")),
        };
        self.read(&wanted, |text| all.iter().copied().find(|&each| word(each) == text))
    }
}
