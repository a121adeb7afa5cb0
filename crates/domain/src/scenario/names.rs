//! The names that `${name}` may use at each point of a Scenario, known before anything runs.

use indexmap::IndexMap;

use super::Diagnostic;
use super::diagnostic::closest;
use super::node::Entry;
use super::source::Place;
use crate::check::{Check, CheckError};
use crate::values::{self, Secret, Value, ValueError, Values};

/// What a value that only the run will know is taken to be meanwhile.
const STAND_IN: &str = "1";
const MAX_EXPANDED_BYTES: usize = 1 << 20;

/// What `use … with` has bound, as templates over the Scenario's own names.
pub(super) type Bindings = IndexMap<String, String>;

pub(super) struct Names {
    values: Values,
    /// What `read` has captured so far. A later `read` may replace these, and no others.
    captured: Vec<String>,
    /// The bytes that the inputs have come to.
    expanded: usize,
}

impl Names {
    pub fn new() -> Self {
        let mut values = Values::default();
        values.insert(Values::RUN_ID, Value::Plain(STAND_IN.to_owned()));
        Self { values, captured: Vec::new(), expanded: 0 }
    }

    pub fn has(&self, name: &str) -> bool {
        self.values.get(name).is_some()
    }

    pub fn declare_input(&mut self, entry: &Entry) -> Result<String, Diagnostic> {
        // Declared even if it is faulty, so that its uses don't repeat the fault.
        let value = entry.any_text().and_then(|template| self.expand(template, &entry.place));
        let known = value.as_deref().unwrap_or(STAND_IN).to_owned();
        self.expanded += known.len();
        self.declare(&entry.key, &entry.place, Value::Plain(known))?;
        value.and(entry.any_text().map(str::to_owned))
    }

    pub fn declare_secret(&mut self, entry: &Entry) -> Result<(), Diagnostic> {
        let name = entry.key.clone();
        let secret = Secret { name, content: "".into(), totp: false, origins: Vec::new() };
        self.declare(&entry.key, &entry.place, Value::Secret(secret))
    }

    pub fn declare_file(&mut self, entry: &Entry) -> Result<(), Diagnostic> {
        self.declare(&entry.key, &entry.place, Value::Plain(STAND_IN.to_owned()))
    }

    /// The page may not overwrite an input: an outcome would then compare the page with itself.
    pub fn capture(&mut self, name: &str, place: &Place) -> Result<(), Diagnostic> {
        if !self.captured.iter().any(|captured| captured == name) {
            self.declare(name, place, Value::Plain(STAND_IN.to_owned()))?;
            self.captured.push(name.to_owned());
        }
        Ok(())
    }

    fn declare(&mut self, name: &str, place: &Place, value: Value) -> Result<(), Diagnostic> {
        if name.is_empty() || name.trim() != name || name.contains(['$', '{', '}']) {
            let fix = "write the bare name, without `${` and `}`";
            return Err(place.error(format!("{name:?} can't be the name of a value"), fix));
        } else if self.has(name) {
            let cause = format!("there is already a value named `{name}`");
            return Err(place.error(cause, "choose another name"));
        }
        self.values.insert(name, value);
        Ok(())
    }

    /// A template that may hold no secret and no unknown name, with stand-ins for what is to come.
    pub fn expand(&self, template: &str, place: &Place) -> Result<String, Diagnostic> {
        let length = |name| match self.values.get(name) {
            Some(Value::Plain(text)) => text.len(),
            _ => 0,
        };
        if self.expanded + values::names(template).map(length).sum::<usize>() > MAX_EXPANDED_BYTES {
            return Err(place.error("the inputs expand to more than 1 MiB", "shorten them"));
        }
        self.values.expand(template).map_err(|error| self.value_error(&error, place))
    }

    /// The warning for a step that names a value which it will not have.
    pub fn missing(
        &self,
        template: &str,
        bindings: &Bindings,
        place: &Place,
    ) -> Option<Diagnostic> {
        let name = values::names(template).find(|n| !self.has(n) && !bindings.contains_key(*n))?;
        Some(self.value_error(&ValueError::Missing(name.to_owned()), place))
    }

    /// Refuses a check that could not be evaluated, or would prove nothing.
    pub fn admit(
        &self,
        check: &Check,
        bindings: &Bindings,
        place: &Place,
    ) -> Result<(), Diagnostic> {
        let resolved = if bindings.is_empty() {
            check.resolve(&self.values)
        } else {
            self.values.bound(bindings).map_err(Into::into).and_then(|bound| check.resolve(&bound))
        };
        resolved.map(drop).map_err(|error| self.check_error(&error, place))
    }

    /// As [`Self::admit`], for a check whose values are not known here.
    pub fn admit_alone(check: &Check, place: &Place) -> Result<(), Diagnostic> {
        let mut names = Self::new();
        while let Err(CheckError::Value(ValueError::Missing(name))) = check.resolve(&names.values) {
            names.capture(&name, place)?;
        }
        names.admit(check, &Bindings::new(), place)
    }

    fn check_error(&self, error: &CheckError, place: &Place) -> Diagnostic {
        let fix = match error {
            CheckError::Value(error) => return self.value_error(error, place),
            CheckError::Empty { .. } => "give it, and any input that it uses, a value",
            CheckError::BadRegex { .. } => "correct it; a backslash makes punctuation literal",
            CheckError::MatchesAnything { .. } => {
                "make it need a character, as `+` does and `*` doesn't"
            }
        };
        place.error(error.to_string(), fix)
    }

    fn value_error(&self, error: &ValueError, place: &Place) -> Diagnostic {
        match error {
            ValueError::Missing(name) => {
                let fix = match closest(name, self.values.iter().map(|(name, _)| name)) {
                    Some(meant) => format!("did you mean `${{{meant}}}`?"),
                    None => "add it under `inputs`, or `read` it in an earlier step".to_owned(),
                };
                place.error(format!("there is no value named `{name}` at this point"), fix)
            }
            ValueError::Secret(name) => place.error(
                format!("the secret `{name}` can only be typed into a field"),
                "use an input here",
            ),
        }
    }
}
