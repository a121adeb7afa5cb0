//! A map with a fixed set of keys.

use super::Diagnostic;
use super::diagnostic::closest;
use super::node::{Content, Entry, Node};
use crate::text::shorten;

/// The keys that a kind of map takes, and how messages speak of it.
pub(super) struct Shape {
    pub name: &'static str,
    pub keys: &'static [&'static str],
    pub example: &'static str,
}

pub(super) struct Fields<'a> {
    node: &'a Node,
    shape: &'a Shape,
    pub entries: &'a [Entry],
}

impl Shape {
    pub fn read<'a>(&'a self, node: &'a Node) -> Result<Fields<'a>, Diagnostic> {
        let fields = self.read_leniently(node)?;
        let unknown = fields.unknown_keys().next();
        unknown.map_or(Ok(fields), Err)
    }

    /// Leaves it to the caller to report [`Fields::unknown_keys`].
    pub fn read_leniently<'a>(&'a self, node: &'a Node) -> Result<Fields<'a>, Diagnostic> {
        match &node.content {
            Content::Map(entries) => Ok(Fields { node, shape: self, entries }),
            _ => Err(self.error(node, format!("this is not {}", self.name))),
        }
    }

    pub fn error(&self, node: &Node, cause: impl Into<String>) -> Diagnostic {
        node.error(cause, format!("write it like `{}`", self.example))
    }

    fn meant(&self, key: &str) -> Option<&'static str> {
        closest(key, self.keys.iter().copied())
    }
}

impl<'a> Fields<'a> {
    pub fn unknown_keys(&self) -> impl Iterator<Item = Diagnostic> {
        let shape = self.shape;
        self.unknown().map(move |entry| {
            let fix = match shape.meant(&entry.key) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("use one of {}", shape.keys.join(", ")),
            };
            entry
                .error(format!("`{}` is not a key of {}", shorten(&entry.key, 60), shape.name), fix)
        })
    }

    /// Whether `key` is there, if only misspelt.
    pub fn mentions(&self, key: &str) -> bool {
        self.get(key).is_some() || self.unknown().any(|e| self.shape.meant(&e.key) == Some(key))
    }

    pub fn get(&self, key: &str) -> Option<&'a Entry> {
        self.node.entry(key)
    }

    pub fn required(&self, key: &str) -> Result<&'a Entry, Diagnostic> {
        let cause = || format!("{} needs `{key}`", self.shape.name);
        self.get(key).ok_or_else(|| self.shape.error(self.node, cause()))
    }

    pub fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(&'a Entry) -> Result<T, Diagnostic>,
    ) -> Result<Option<T>, Diagnostic> {
        self.get(key).map(read).transpose()
    }

    /// The entry of the one key among `keys` that is there.
    pub fn exactly_one(&self, keys: &[&str]) -> Result<&'a Entry, Diagnostic> {
        let mut present = self.entries.iter().filter(|entry| keys.contains(&entry.key.as_str()));
        let name = self.shape.name;
        match (present.next(), present.next()) {
            (Some(only), None) => Ok(only),
            (Some(first), Some(second)) => Err(second.error(
                format!("{name} can't have both `{}` and `{}`", first.key, second.key),
                "keep one of them here; in a list, each item starts with its own `-`",
            )),
            (None, _) => {
                Err(self.shape.error(self.node, format!("{name} needs one of {}", keys.join(", "))))
            }
        }
    }

    /// Refuses any of `keys`, which mean nothing beside `main`.
    pub fn refuse(&self, keys: &[&str], main: &Entry) -> Result<(), Diagnostic> {
        keys.iter().find_map(|key| self.get(key)).map_or(Ok(()), |entry| {
            let cause = format!("`{}` means nothing beside `{}`", entry.key, main.key);
            Err(entry.error(cause, format!("remove `{}`", entry.key)))
        })
    }

    fn unknown(&self) -> impl Iterator<Item = &'a Entry> {
        self.entries.iter().filter(|entry| !self.shape.keys.contains(&entry.key.as_str()))
    }
}
