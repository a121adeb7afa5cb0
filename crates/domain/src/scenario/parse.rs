//! Reads a whole Scenario file, and says everything that is wrong with it.

mod contract;

use std::io;
use std::path::Path;

pub use self::contract::{is_contract, parse_contract};
use super::diagnostic::Findings;
use super::fields::{Fields, Shape};
use super::names::{Bindings, Names};
use super::node::{Entry, Node};
use super::source::beside;
use super::steps::Frame;
use super::{Diagnostic, Invalid, Scenario, Step, checks, settings, tree};
use crate::check::Check;
use crate::policy::Origin;

pub(super) const VERSION: u32 = 1;
const MAX_CHECKS: usize = 2000;
const MAX_VALUES: usize = 1000;

pub(super) const SCENARIO: Shape = Shape {
    name: "a Scenario",
    keys: &[
        "name", "start", "goal", "steps", "outcomes", "inputs", "secrets", "files", "setup",
        "teardown", "login", "policy", "version", "tags", "viewport", "locale", "$schema",
    ],
    example: "{ name: …, start: /, steps: […], outcomes: […] }",
};

#[derive(Debug, Clone, PartialEq)]
pub struct Parsed {
    pub scenario: Scenario,
    /// What would block a step at run time.
    pub warnings: Vec<Diagnostic>,
}

/// Reads the YAML or JSON in `bytes`, which came from `file`. `read` fetches each file in a `use`.
pub fn parse(
    file: &Path,
    bytes: &[u8],
    read: &dyn Fn(&Path) -> io::Result<Vec<u8>>,
) -> Result<Parsed, Invalid> {
    let root = tree::read(&file.to_string_lossy(), bytes)?;
    if contract::is_one(&root) {
        let cause = "this is a task contract, not a Scenario";
        return Err(root.error(cause, "use `surefoot extract`").into());
    }
    let fields = SCENARIO.read_leniently(&root)?;
    // First and alone: the other keys of a newer file may well be right.
    fields.optional("version", version)?;
    let mut reader = Reader::new(&root, read);
    reader.keys(&root, &fields);
    reader.values(&fields, file);
    for entry in fields.entries {
        let result = reader.setting(entry);
        reader.errors.keep(result);
    }
    reader.journey(&fields, file);
    reader.finish()
}

/// Reads one check, such as `text: Saved` or `{ text: Saved, after: reload }`.
pub fn parse_check(text: &str) -> Result<Check, Invalid> {
    let text = if text.trim().is_empty() { "{}" } else { text };
    let node = tree::read("", text.as_bytes()).or_else(|error| {
        // On one line, the braces around several keys are easily left out.
        tree::read("", format!("{{ {text} }}").as_bytes()).map_err(|_| error)
    })?;
    let check = checks::read(&node)?;
    Names::admit_alone(&check, &node.place)?;
    Ok(check)
}

/// Whether this file only holds steps for others to `use`, and is not meant to run by itself.
pub fn is_fragment(bytes: &[u8]) -> bool {
    tree::read("", bytes).is_ok_and(|root| match SCENARIO.read_leniently(&root) {
        Ok(fields) => {
            fields.get("steps").is_some()
                && !fields.mentions("start")
                && !fields.mentions("outcomes")
        }
        Err(_) => {
            root.scalar().is_none() && root.items().iter().all(|i| i.entry("start").is_none())
        }
    })
}

fn version(entry: &Entry) -> Result<(), Diagnostic> {
    let number = |text: &str| text.trim_end_matches(".0").parse::<u32>().ok().filter(|&n| n > 0);
    match entry.read(&VERSION.to_string(), number)? {
        VERSION => Ok(()),
        newer => Err(entry.value.error(
            format!("this file is of version {newer}, and this Surefoot reads version {VERSION}"),
            "update Surefoot",
        )),
    }
}

pub(super) struct Reader<'a> {
    pub read: &'a dyn Fn(&Path) -> io::Result<Vec<u8>>,
    scenario: Scenario,
    pub names: Names,
    pub errors: Findings,
    pub warnings: Findings,
    pub steps_read: usize,
    checks_read: usize,
    pub bytes_used: usize,
}

impl<'a> Reader<'a> {
    fn new(root: &Node, read: &'a dyn Fn(&Path) -> io::Result<Vec<u8>>) -> Self {
        Self {
            read,
            scenario: Scenario { location: root.place.location(), ..Scenario::default() },
            names: Names::new(),
            errors: Findings::default(),
            warnings: Findings::default(),
            steps_read: 0,
            checks_read: 0,
            bytes_used: 0,
        }
    }

    fn finish(self) -> Result<Parsed, Invalid> {
        let diagnostics = self.errors.into_sorted();
        if !diagnostics.is_empty() {
            return Err(Invalid { diagnostics });
        }
        Ok(Parsed { scenario: self.scenario, warnings: self.warnings.into_sorted() })
    }

    fn keys(&mut self, root: &Node, fields: &Fields<'_>) {
        fields.unknown_keys().take(MAX_VALUES).for_each(|error| self.errors.add(error));
        let lacks = |key| match fields.get(key) {
            Some(entry) => entry.value.items().is_empty(),
            None => !fields.mentions(key),
        };
        let mut need = |key, cause, fix| {
            self.errors.add(fields.get(key).map_or(&root.place, |e| &e.place).error(cause, fix));
        };
        if !fields.mentions("name") {
            need("name", "the Scenario has no `name`", "add one, as in `name: Place an order`");
        }
        if !fields.mentions("start") {
            need(
                "start",
                "the Scenario has no `start`",
                "add its first page, as in `start: /shop`",
            );
        }
        if lacks("steps") && lacks("goal") {
            need("steps", "the Scenario has no `steps` and no `goal`", "add at least one of them");
        }
        if lacks("outcomes") {
            let cause = "the Scenario has no outcome, so nothing could decide whether it passed";
            need("outcomes", cause, "add a check under `outcomes`, as in `- text: Order placed`");
        }
    }

    fn values(&mut self, fields: &Fields<'_>, file: &Path) {
        for section in ["secrets", "files", "inputs"] {
            let Some(map) = fields.get(section) else { continue };
            let entries = self.errors.keep(map.entries("{ name: … }")).unwrap_or_default();
            if entries.len() > MAX_VALUES {
                let cause = format!("there are more than {MAX_VALUES} {section}");
                self.errors.add(map.error(cause, "split the Scenario"));
            }
            for entry in entries.iter().take(MAX_VALUES) {
                let declared = self.declare(section, entry, file);
                self.errors.keep(declared);
            }
        }
    }

    pub fn declare(&mut self, section: &str, entry: &Entry, file: &Path) -> Result<(), Diagnostic> {
        let name = entry.key.clone();
        match section {
            "secrets" => {
                self.names.declare_secret(entry)?;
                self.scenario.secrets.insert(name, settings::secret(entry, file)?);
            }
            "files" => {
                self.names.declare_file(entry)?;
                self.scenario.files.insert(name, beside(file, &entry.text()?));
            }
            _ => {
                self.scenario.inputs.insert(name, self.names.declare_input(entry)?);
            }
        }
        Ok(())
    }

    fn setting(&mut self, entry: &Entry) -> Result<(), Diagnostic> {
        match entry.key.as_str() {
            "name" | "task" => {
                self.scenario.name = entry.text()?.trim().to_owned();
                self.scenario.location = entry.place.location();
            }
            "start" | "target_url" => {
                self.scenario.start = self.start(entry)?;
                self.scenario.start_location = entry.place.location();
            }
            _ if entry.value.is_null() => {}
            "login" => self.scenario.login = Some(entry.text()?),
            "policy" => self.scenario.policy = settings::policy(entry)?,
            "tags" => self.scenario.tags = tags(entry)?,
            "viewport" => self.scenario.viewport = Some(settings::viewport(entry)?),
            "locale" => self.scenario.locale = Some(settings::locale(entry)?),
            _ => {}
        }
        Ok(())
    }

    fn start(&self, entry: &Entry) -> Result<String, Diagnostic> {
        let template = entry.text()?.trim().to_owned();
        let start = self.names.expand(&template, &entry.value.place)?;
        let is_relative = url::Url::parse(&start) == Err(url::ParseError::RelativeUrlWithoutBase);
        let is_sound = !start.trim().is_empty() && (is_relative || Origin::of(&start).is_some());
        let wanted = "an address that starts with http:// or https://, or a path such as /shop";
        entry.read(wanted, |_| is_sound.then_some(template))
    }

    /// In the order of a run, so that each part knows what has been read before it.
    fn journey(&mut self, fields: &Fields<'_>, file: &Path) {
        let frame = &mut Frame::root(file);
        let part = |key| fields.get(key).filter(|entry| !entry.value.is_null());
        if let Some(setup) = part("setup") {
            self.scenario.setup = self.steps(&setup.value, frame);
        }
        if let Some(steps) = part("steps") {
            self.scenario.steps = self.steps(&steps.value, frame);
        }
        if let Some(goal) = part("goal") {
            let sentence = goal.text().and_then(|text| self.sentence(&text, &goal.value, frame));
            let step =
                |text| Step { location: goal.value.place.location(), ..Step::sentence(text) };
            self.scenario.goal = self.errors.keep(sentence).map(step);
        }
        if let Some(outcomes) = part("outcomes") {
            self.scenario.outcomes = self.checks(&outcomes.value, &Bindings::new());
            let judged = self.scenario.outcomes.iter().filter(|check| check.is_judged()).count();
            if judged > 0 && judged == outcomes.value.items().len() {
                self.errors.add(outcomes.value.items()[0].error(
                    "`judge` can't be the only kind of outcome, since a model's word passes nothing",
                    "add another check, such as `text` or `request`",
                ));
            }
        }
        if let Some(teardown) = part("teardown") {
            self.scenario.teardown = self.steps(&teardown.value, frame);
        }
    }

    pub fn checks(&mut self, list: &Node, bindings: &Bindings) -> Vec<Check> {
        self.checks_read += list.items().len();
        if self.checks_read > MAX_CHECKS {
            let cause = format!("there are more than {MAX_CHECKS} checks");
            self.errors.add(list.error(cause, "split the Scenario"));
            return Vec::new();
        }
        let read = |node: &Node| {
            let check = checks::read(node)?;
            self.names.admit(&check, bindings, &node.place)?;
            Ok(check)
        };
        list.items().iter().map(read).filter_map(|check| self.errors.keep(check)).collect()
    }
}

/// A list, or one line with commas.
fn tags(entry: &Entry) -> Result<Vec<String>, Diagnostic> {
    let written = entry.each(Entry::text)?;
    let tags = written.iter().flat_map(|tags| tags.split(',')).map(str::trim);
    Ok(tags.filter(|tag| !tag.is_empty()).map(str::to_owned).collect())
}
