//! The only way to stdout and stderr. Colour is dropped where it isn't wanted, and a closed stream
//! is no error.

pub mod snippet;
pub mod style;

use std::io::Write;

use serde::Serialize;
use serde_json::{Map, Value};
use surefoot_domain::report::SCHEMA_VERSION;
use surefoot_service::approvals::Printed;

use crate::pause::keeper;

#[derive(Debug, Clone, Copy)]
pub struct Output {
    json: bool,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json }
    }

    pub fn is_json(self) -> bool {
        self.json
    }

    /// A result for people: on stdout, or on stderr when stdout is kept for the JSON document.
    ///
    /// Text from a page or a file must have been through [`style::inert`] or [`style::paint`].
    pub fn say(self, text: &str) {
        if keeper::is_keeper() {
            keeper::print(Printed::Result(text.to_owned()));
        } else if self.json {
            self.note(text);
        } else {
            writeln!(anstream::stdout().lock(), "{text}").ok();
        }
    }

    /// Progress or an error, on stderr.
    pub fn note(self, text: &str) {
        if keeper::is_keeper() {
            return keeper::print(Printed::Note(text.to_owned()));
        }
        writeln!(anstream::stderr().lock(), "{text}").ok();
    }

    /// Prints what another process has printed, as this one's flags want it.
    pub fn replay(self, printed: &Printed) {
        match printed {
            Printed::Result(text) => self.say(text),
            Printed::Note(text) => self.note(text),
            Printed::Document(document) => self.document(document),
        }
    }

    /// With `--json`, prints the command's one document: this object, led by `schema_version`.
    pub fn document(self, fields: &impl Serialize) {
        if !self.json && !keeper::is_keeper() {
            return;
        }
        let mut document = Map::from_iter([("schema_version".to_owned(), SCHEMA_VERSION.into())]);
        if let Ok(Value::Object(fields)) = serde_json::to_value(fields) {
            document.extend(fields);
        }
        if keeper::is_keeper() {
            return keeper::print(Printed::Document(document.into()));
        }
        let text = format!("{:#}", Value::Object(document));
        writeln!(std::io::stdout().lock(), "{}", style::inert_json(&text)).ok();
    }
}
