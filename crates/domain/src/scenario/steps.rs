//! Reads steps, and replaces each `use` with the steps of the file that it names.

use std::path::{Path, PathBuf};

use super::fields::{Fields, Shape};
use super::names::Bindings;
use super::node::{Entry, Node};
use super::parse::{Reader, SCENARIO};
use super::source::{MAX_FILE_BYTES, beside};
use super::{Diagnostic, Step, StepKind, tree};
use crate::text::comparable;
use crate::values::{self, Part};

const STEP: Shape = Shape {
    name: "a step",
    keys: &["do", "read", "use", "request_human", "expect", "if_visible", "into", "with"],
    example: "{ do: Save, expect: [{ text: Saved }] }",
};
const MAX_STEPS: usize = 2000;
const MAX_SENTENCE_CHARS: usize = 10_000;
const MAX_USE_DEPTH: usize = 8;
const MAX_USED_BYTES: usize = 8 * MAX_FILE_BYTES;
const MAX_BOUND_BYTES: usize = 64 << 10;

/// The file whose steps are being read.
pub(super) struct Frame<'a> {
    path: PathBuf,
    bindings: Bindings,
    /// The file that uses this one, and the bytes of this one.
    used_by: Option<(&'a Frame<'a>, &'a [u8])>,
}

impl Frame<'_> {
    pub fn root(path: &Path) -> Self {
        Self { path: path.to_owned(), bindings: Bindings::new(), used_by: None }
    }

    fn chain(&self) -> impl Iterator<Item = &Frame<'_>> {
        std::iter::successors(Some(self), |frame| frame.used_by.map(|(outer, _)| outer))
    }
}

impl Reader<'_> {
    pub(super) fn steps(&mut self, list: &Node, frame: &mut Frame<'_>) -> Vec<Step> {
        let mut steps = Vec::new();
        for node in list.items() {
            self.steps_read += 1;
            if self.steps_read > MAX_STEPS {
                if self.steps_read == MAX_STEPS + 1 {
                    let cause = format!("there are more than {MAX_STEPS} steps");
                    self.errors.add(node.error(cause, "split the Scenario"));
                }
                break;
            }
            let read = self.step(node, frame);
            steps.extend(self.errors.keep(read).into_iter().flatten());
        }
        steps
    }

    fn step(&mut self, node: &Node, frame: &mut Frame<'_>) -> Result<Vec<Step>, Diagnostic> {
        let bindings = frame.bindings.clone();
        let kind = if let Some(sentence) = node.scalar() {
            let sentence = self.sentence(sentence, node, frame)?;
            StepKind::Do { sentence, expect: Vec::new(), if_visible: None }
        } else {
            let fields = STEP.read(node).map_err(|mut error| {
                error.fix.push_str(" (a sentence with a colon after its first word needs quotes)");
                error
            })?;
            let main = fields.exactly_one(&["do", "read", "use", "request_human"])?;
            match main.key.as_str() {
                "do" | "request_human" => self.do_step(main, &fields, frame)?,
                "read" => self.read_step(main, &fields, frame)?,
                _ => return self.use_step(main, &fields, frame),
            }
        };
        Ok(vec![Step { location: node.place.location(), kind, bindings }])
    }

    /// A missing value blocks the step when it is reached, so here it is only a warning.
    pub(super) fn sentence(
        &mut self,
        text: &str,
        node: &Node,
        frame: &Frame<'_>,
    ) -> Result<String, Diagnostic> {
        if comparable(text).is_empty() {
            return Err(node.error("this step is empty", "say what to do, or remove it"));
        } else if text.chars().nth(MAX_SENTENCE_CHARS).is_some() {
            let cause = format!("this step is longer than {MAX_SENTENCE_CHARS} characters");
            return Err(node.error(cause, "split it, and make long text one of the `inputs`"));
        }
        if let Some(warning) = self.names.missing(text, &frame.bindings, &node.place) {
            self.warnings.add(warning);
        }
        Ok(text.trim().to_owned())
    }

    fn do_step(
        &mut self,
        main: &Entry,
        fields: &Fields<'_>,
        frame: &Frame<'_>,
    ) -> Result<StepKind, Diagnostic> {
        fields.refuse(&["into", "with"], main)?;
        let mut sentence = self.sentence(&main.text()?, &main.value, frame)?;
        if main.key == "request_human" {
            sentence.insert_str(0, Step::REQUEST_HUMAN);
        }
        let if_visible =
            fields.optional("if_visible", |e| self.sentence(&e.text()?, &e.value, frame))?;
        let expect = fields.get("expect").map(|list| self.checks(&list.value, &frame.bindings));
        Ok(StepKind::Do { sentence, expect: expect.unwrap_or_default(), if_visible })
    }

    fn read_step(
        &mut self,
        main: &Entry,
        fields: &Fields<'_>,
        frame: &mut Frame<'_>,
    ) -> Result<StepKind, Diagnostic> {
        let target = fields.get("into").ok_or_else(|| {
            main.error("`read` needs `into` beside it", "add `into: NAME` to name what is read")
        })?;
        let what = main.text().and_then(|what| self.sentence(&what, &main.value, frame));
        let into = target.text()?;
        self.names.capture(&into, &target.value.place)?;
        frame.bindings.shift_remove(&into);
        fields.refuse(&["expect", "if_visible", "with"], main)?;
        Ok(StepKind::Read { what: what?, into })
    }

    fn use_step(
        &mut self,
        main: &Entry,
        fields: &Fields<'_>,
        frame: &Frame<'_>,
    ) -> Result<Vec<Step>, Diagnostic> {
        fields.refuse(&["expect", "if_visible", "into"], main)?;
        let path = beside(&frame.path, &main.text()?);
        let bytes = self.load(&path, main, frame)?;
        let root = tree::read(&path.to_string_lossy(), &bytes)?;

        let mut bindings = frame.bindings.clone();
        let with = fields.optional("with", |with| with.entries("{ name: value }"))?;
        for entry in with.unwrap_or_default() {
            if let Some(warning) =
                self.names.missing(entry.any_text()?, &frame.bindings, &entry.place)
            {
                self.warnings.add(warning);
            }
            let template = substitute(entry, &frame.bindings)?;
            bind(&mut bindings, entry, template)?;
        }
        let mut list = &root;
        if root.is_map() {
            let used = SCENARIO.read(&root)?;
            list = &used.required("steps")?.value;
            self.adopt(&used, &path, &mut bindings)?;
        }
        if list.items().is_empty() || root.scalar().is_some() {
            let cause = format!("{} has no steps", path.display());
            return Err(main.error(cause, "give it a `steps` list"));
        }
        Ok(self.steps(list, &mut Frame { path, bindings, used_by: Some((frame, &bytes)) }))
    }

    fn load(
        &mut self,
        path: &Path,
        main: &Entry,
        frame: &Frame<'_>,
    ) -> Result<Vec<u8>, Diagnostic> {
        if frame.chain().count() > MAX_USE_DEPTH {
            let cause = format!("`use` is nested more than {MAX_USE_DEPTH} deep");
            return Err(main.error(cause, "list the shared files side by side"));
        } else if self.bytes_used > MAX_USED_BYTES {
            return Err(main.error("the files used come to more than 8 MiB", "split the Scenario"));
        }
        let bytes = (self.read)(path).map_err(|error| {
            let cause = format!("can't read {}: {error}", path.display());
            main.value.error(cause, "give its path from the folder of this file")
        })?;
        self.bytes_used += bytes.len();
        // By way of `..` or a link, one file has many paths.
        let is_same = |open: &Frame<'_>| {
            let same_text = open.used_by.is_some_and(|(_, text)| text == bytes);
            open.path == path || (same_text && open.path.file_name() == path.file_name())
        };
        if frame.chain().any(is_same) {
            let cause = format!("{} ends up using itself", path.display());
            return Err(main.error(cause, "move the shared steps to a file of their own"));
        }
        Ok(bytes)
    }

    /// Takes the inputs, secrets and files of a used file for each name that has no value yet.
    fn adopt(
        &mut self,
        used: &Fields<'_>,
        path: &Path,
        bindings: &mut Bindings,
    ) -> Result<(), Diagnostic> {
        for section in ["secrets", "files", "inputs"] {
            let entries = used.optional(section, |section| section.entries("{ name: … }"))?;
            for entry in entries.unwrap_or_default() {
                if self.names.has(&entry.key) || bindings.contains_key(&entry.key) {
                    continue;
                } else if section == "inputs" {
                    let template = substitute(entry, bindings)?;
                    bind(bindings, entry, template)?;
                } else {
                    self.declare(section, entry, path)?;
                }
            }
        }
        Ok(())
    }
}

/// The entry's template in terms of the Scenario's own names.
fn substitute(entry: &Entry, bindings: &Bindings) -> Result<String, Diagnostic> {
    let mut template = String::new();
    for part in values::parts(entry.any_text()?) {
        let piece = match part {
            Part::Text(text) => values::literal(text),
            Part::Name(name) => {
                bindings.get(name).cloned().unwrap_or_else(|| format!("${{{name}}}"))
            }
        };
        // A dollar sign and a brace that meet here are still text.
        if piece.starts_with('{') && template.ends_with('$') {
            template.push_str("{$}");
        }
        template.push_str(&piece);
        if template.len() > MAX_BOUND_BYTES {
            return Err(too_much_bound(entry));
        }
    }
    Ok(template)
}

fn bind(bindings: &mut Bindings, entry: &Entry, template: String) -> Result<(), Diagnostic> {
    bindings.insert(entry.key.clone(), template);
    let size: usize = bindings.iter().map(|(name, value)| name.len() + value.len()).sum();
    if size > MAX_BOUND_BYTES { Err(too_much_bound(entry)) } else { Ok(()) }
}

fn too_much_bound(entry: &Entry) -> Diagnostic {
    entry.error("the values passed to a file come to more than 64 KiB", "make long ones `inputs`")
}
