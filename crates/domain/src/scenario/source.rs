//! A file's text, and places in it.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Diagnostic;
use crate::location::Location;

/// The largest file of a person's that is read.
pub const MAX_FILE_BYTES: usize = 1 << 20;
const LONGEST_SHOWN_LINE: usize = 1000;

pub(crate) struct Source {
    file: String,
    pub lines: Vec<String>,
    /// It begins as JSON does, with a bracket or a comment.
    pub is_json: bool,
}

impl Source {
    pub fn decode(file: &str, bytes: &[u8]) -> Result<Rc<Self>, Diagnostic> {
        if bytes.len() > MAX_FILE_BYTES {
            return Err(Self::new(file, "").at(0, 0).error(
                "the file is larger than 1 MiB",
                "split it, and keep long data in a file to upload",
            ));
        }
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let source = Self::new(file, &text);
        let is_garbled = |c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER);
        for (row, line) in source.lines.iter().enumerate() {
            if let Some(column) = line.chars().position(is_garbled) {
                let place = source.at(row, column);
                return Err(place.error("this is not UTF-8 text", "save the file as UTF-8"));
            }
        }
        match source.lines.iter().position(|line| !line.trim().is_empty()) {
            Some(row) if source.lines[row].starts_with("```") => Err(source
                .at(row, 0)
                .error("this is Markdown's code fence", "remove it, and the one at the end")),
            _ => Ok(source),
        }
    }

    /// Non-breaking spaces come with pasted text and can't be seen, so they count as spaces.
    fn new(file: &str, text: &str) -> Rc<Self> {
        let text = text.replace("\r\n", "\n").replace(['\u{A0}', '\u{202F}'], " ");
        let lines = text.split(['\n', '\r']).map(str::to_owned).collect();
        Rc::new(Self {
            file: file.to_owned(),
            lines,
            is_json: text.trim_start().starts_with(['{', '[', '/']),
        })
    }

    /// Both count from 0, the column in characters.
    pub fn at(self: &Rc<Self>, row: usize, column: usize) -> Place {
        Place { source: Rc::clone(self), row, column }
    }
}

#[derive(Clone)]
pub(crate) struct Place {
    source: Rc<Source>,
    pub row: usize,
    column: usize,
}

impl Place {
    pub fn location(&self) -> Location {
        let from_one = |index: usize| u32::try_from(index + 1).unwrap_or(u32::MAX);
        let line = self.source.lines.get(self.row).map_or("", String::as_str);
        Location {
            file: self.source.file.clone(),
            line: from_one(self.row),
            column: from_one(self.column),
            source_line: crate::text::shorten(line, LONGEST_SHOWN_LINE),
        }
    }

    pub fn is_in_json(&self) -> bool {
        self.source.is_json
    }

    pub fn error(&self, cause: impl Into<String>, fix: impl Into<String>) -> Diagnostic {
        Diagnostic { location: self.location(), cause: cause.into(), fix: fix.into() }
    }
}

/// The path that `file` means by `path`.
pub(super) fn beside(file: &Path, path: &str) -> PathBuf {
    file.parent().unwrap_or(Path::new("")).join(path).components().collect()
}
