//! A TOML file that a person wrote. It is decoded as a Scenario is, and each mistake has its line.

use std::path::Path;
use std::rc::Rc;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use crate::scenario::Diagnostic;
use crate::scenario::diagnostic::closest;
use crate::scenario::source::Source;

/// Strings and comments come first, so that the curly quotes inside them stay as they are.
static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    let kept = r#""""(?s:\\.|[^\\])*?"""|'''(?s:.*?)'''|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*"#;
    Regex::new(&format!(r#"{kept}|[“”„]([^“”"\n]*)[“”]|[‘’]([^‘’'\n]*)[‘’]"#))
        .expect("a valid pattern")
});

pub struct TomlFile {
    source: Rc<Source>,
    text: String,
}

impl TomlFile {
    pub fn decode(file: &Path, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let source = Source::decode(&file.to_string_lossy(), bytes)?;
        let straighten = |found: &Captures<'_>| match (found.get(1), found.get(2)) {
            (Some(text), _) => format!("\"{}\"", text.as_str()),
            (_, Some(text)) => format!("'{}'", text.as_str()),
            _ => found[0].to_owned(),
        };
        let text = QUOTED.replace_all(&source.lines.join("\n"), straighten).into_owned();
        Ok(Self { source, text })
    }

    /// The version is judged first and alone: the other keys of a newer file may well be right.
    pub fn read<T: DeserializeOwned>(&self, version: u32) -> Result<T, Diagnostic> {
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<Spanned<u32>>,
        }
        let Versioned { version: found } = self.parse()?;
        match found.filter(|found| *found.get_ref() != version) {
            None => self.parse(),
            Some(other) => Err(self.mistake(
                other.span().start,
                &format!("this Surefoot reads such files of version {version}"),
                "update Surefoot",
            )),
        }
    }

    /// `offset` is the start of a [`Spanned`] value of this file.
    pub fn mistake(&self, offset: usize, cause: &str, fix: &str) -> Diagnostic {
        let before = self.text.get(..offset).unwrap_or(&self.text);
        let column = before.chars().rev().take_while(|&c| c != '\n').count();
        self.source.at(before.matches('\n').count(), column).error(cause, fix)
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        toml::from_str(&self.text).map_err(|error| {
            let (cause, fix) = explain(error.message());
            self.mistake(error.span().unwrap_or_default().start, &cause, &fix)
        })
    }
}

/// Serde gives an unknown word, and the known ones, only within its message.
fn explain(message: &str) -> (String, String) {
    let words: Vec<_> = message.split('`').skip(1).step_by(2).collect();
    let kind = [("unknown field", "key"), ("unknown variant", "value")]
        .into_iter()
        .find_map(|(start, kind)| message.starts_with(start).then_some(kind));
    let (Some(kind), [unknown, known @ ..]) = (kind, &words[..]) else {
        let fix = if message.contains("escape") || message.contains("unicode") {
            "write the backslash twice, or use 'single quotes'"
        } else if message.starts_with("duplicate") {
            "keep one"
        } else {
            "put only text in quotes, as in `name = \"text\"`, `name = 4` or `name = true`"
        };
        return (message.to_owned(), fix.to_owned());
    };
    let fix = match closest(unknown, known.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if kind == "key" => {
            format!("use one of {}; a key belongs to the `[heading]` above it", known.join(", "))
        }
        None => format!("use one of {}", known.join(", ")),
    };
    (format!("`{unknown}` is not a {kind} here"), fix)
}
