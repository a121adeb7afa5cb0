//! All that decides what an evaluation does, frozen before its first attempt.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use crate::suite::Entry;
use crate::{EvalError, Form, Program, Split, Suite, Variant};

const MAX_ATTEMPTS: usize = 100_000;

/// Which part of a suite to run, and how.
#[derive(Debug, Clone)]
pub struct Selection {
    pub splits: Vec<Split>,
    /// Globs of `site/task`, of a site, of a task or of a category. None stands for all.
    pub tasks: Vec<String>,
    pub forms: Vec<Form>,
    pub variants: Vec<Variant>,
    pub repeats: NonZeroU32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Protocol {
    pub schema_version: u32,
    pub program: String,
    pub suite: String,
    pub suite_sha256: String,
    pub tasks: Vec<String>,
    pub forms: Vec<Form>,
    pub variants: Vec<Variant>,
    pub repeats: NonZeroU32,
}

/// One attempt that the protocol calls for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Turn<'a> {
    pub entry: &'a Entry,
    pub form: Form,
    pub variant: &'a Variant,
    pub repeat: u32,
}

impl Protocol {
    pub fn new(suite: &Suite, selection: Selection, program: &Program) -> Result<Self, EvalError> {
        let Selection { splits, tasks: globs, mut forms, variants, repeats } = selection;
        forms.sort();
        forms.dedup();
        if let Some(list) =
            variants.iter().filter_map(|it| it.decider.as_ref()).find(|it| it.contains(','))
        {
            let cause = format!("with the deciders {list}, one could hide another's failure");
            return Err(EvalError::usage(cause, "evaluate one decider in each variant"));
        }
        // Picking from the holdout would tell which of its tasks fail.
        let pickable = || suite.entries.iter().filter(|entry| entry.split == Split::Development);
        if let Some(glob) = globs.iter().find(|glob| !pickable().any(|entry| is_named(entry, glob)))
        {
            let cause = format!("no development task, site or category is named {glob:?}");
            return Err(EvalError::usage(
                cause,
                "name a task as SITE/TASK; `*` stands for anything",
            ));
        }
        let is_chosen = |entry: &&Entry| {
            let is_picked =
                entry.split == Split::Development && globs.iter().any(|glob| is_named(entry, glob));
            splits.contains(&entry.split) && (globs.is_empty() || is_picked)
        };
        let tasks: Vec<_> =
            suite.entries.iter().filter(is_chosen).map(|it| it.name.clone()).collect();
        let protocol = Self {
            schema_version: 1,
            program: program.build(),
            suite: suite.name.clone(),
            suite_sha256: suite.sha256.clone(),
            tasks,
            forms,
            variants,
            repeats,
        };
        match protocol.attempts() {
            0 => Err(EvalError::usage("that leaves no task to run", "choose another split")),
            count if count > MAX_ATTEMPTS => Err(EvalError::usage(
                format!("that makes {count} attempts, and an evaluation may have {MAX_ATTEMPTS}"),
                "repeat less often",
            )),
            _ => Ok(protocol),
        }
    }

    pub fn attempts(&self) -> usize {
        let round = self.tasks.len() * self.forms.len() * self.variants.len();
        round.saturating_mul(self.repeats.get() as usize)
    }

    /// Of `protocol.json`, as it is written.
    pub fn sha256(&self) -> String {
        surefoot_domain::digest::sha256(serde_json::to_vec_pretty(self).unwrap_or_default())
    }

    /// The variants take each task in turn, and take turns to go first, so that a slow minute or
    /// a warm cache favours none of them.
    pub(crate) fn turns<'a>(&'a self, suite: &'a Suite) -> Vec<Turn<'a>> {
        let entries = suite.entries.iter().filter(|entry| self.tasks.contains(&entry.name));
        let mut turns = Vec::new();
        for repeat in 1..=self.repeats.get() {
            for (index, entry) in entries.clone().enumerate() {
                for &form in &self.forms {
                    let first = (index + repeat as usize - 1) % self.variants.len();
                    let variants = self.variants[first..].iter().chain(&self.variants[..first]);
                    turns.extend(variants.map(|variant| Turn { entry, form, variant, repeat }));
                }
            }
        }
        turns
    }

    /// The first part in which two protocols differ.
    pub(crate) fn difference(&self, other: &Self) -> Option<&'static str> {
        let parts = [
            ("suite's files", self.suite_sha256 != other.suite_sha256),
            ("build of Surefoot", self.program != other.program),
            ("tasks", self.tasks != other.tasks),
            ("forms", self.forms != other.forms),
            ("variants", self.variants != other.variants),
            ("repeats", self.repeats != other.repeats),
        ];
        parts.into_iter().find_map(|(part, differs)| differs.then_some(part))
    }
}

fn is_named(entry: &Entry, glob: &str) -> bool {
    let glob = WildMatch::new(glob);
    let mut names = entry.name.split('/').chain([&*entry.name, &*entry.task.category]);
    names.any(|name| glob.matches(name))
}
