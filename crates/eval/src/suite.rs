//! A suite on disk: `suite.toml`, and a folder of pages and tasks for each site of each split.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use surefoot_domain::scenario;

use crate::files::{is_plain_name, read_toml, sha256_of_folder};
use crate::server::Reply;
use crate::task::Task;
use crate::{EvalError, Form, Variant};

const VERSION: u32 = 1;
const SUITE_FILE: &str = "suite.toml";
pub(crate) const TASKS_FILE: &str = "tasks.toml";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Split {
    Development,
    /// Reports give only its totals, so that nobody tunes on it.
    Holdout,
}

impl Split {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Development => "development",
            Self::Holdout => "holdout",
        }
    }
}

#[derive(Debug)]
pub struct Suite {
    pub name: String,
    pub(crate) sha256: String,
    pub(crate) entries: Vec<Entry>,
    comparisons: IndexMap<String, Vec<Variant>>,
}

/// A task in its place.
#[derive(Debug)]
pub(crate) struct Entry {
    /// `site/task`
    pub name: String,
    pub split: Split,
    pub site: Arc<Site>,
    pub task: Task,
}

#[derive(Debug)]
pub(crate) struct Site {
    pub folder: PathBuf,
    /// Has the files that the site's own folder lacks.
    pub common: PathBuf,
    pub replies: Vec<Reply>,
    /// Writes that the app makes on its own, such as drafts and analytics.
    pub background: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SuiteFile {
    #[serde(rename = "version")]
    _version: u32,
    name: String,
    #[serde(default)]
    comparisons: IndexMap<String, Vec<Variant>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SiteFile {
    #[serde(default)]
    replies: Vec<Reply>,
    #[serde(default)]
    background: Vec<String>,
    task: Vec<Task>,
}

impl Suite {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(SUITE_FILE).is_file()
    }

    /// Reads and checks every task, so that a mistake is found before anything runs.
    pub fn load(folder: &Path) -> Result<Self, EvalError> {
        let mut file: SuiteFile = read_toml(&folder.join(SUITE_FILE), VERSION)?;
        let folder = folder.canonicalize().map_err(EvalError::file("read", folder))?;
        let mut entries = Vec::new();
        for split in [Split::Development, Split::Holdout] {
            for site in folders_in(&folder.join(split.as_str())) {
                entries.extend(load_site(site, folder.join("common"), split)?);
            }
        }
        check_names("task", entries.iter().map(|entry| entry.name.replace('/', "_")))?;
        for variants in file.comparisons.values() {
            check_names("variant", variants.iter().map(|variant| variant.name.clone()))?;
        }
        for weights in file.comparisons.values_mut().flatten().filter_map(|it| it.weights.as_mut())
        {
            *weights = folder.join(&*weights).to_string_lossy().into_owned();
        }
        entries.iter().try_for_each(Entry::check)?;
        let sha256 = sha256_of_folder(&folder)?;
        Ok(Self { name: file.name, sha256, entries, comparisons: file.comparisons })
    }

    /// The variants of a comparison, and the first of them again as a control.
    pub fn comparison(&self, name: &str) -> Result<Vec<Variant>, EvalError> {
        let Some(variants @ [first, ..]) = self.comparisons.get(name).map(Vec::as_slice) else {
            let known: Vec<_> = self.comparisons.keys().map(String::as_str).collect();
            let fix = match known[..] {
                [] => "add it under [comparisons] in suite.toml".to_owned(),
                _ => format!("it has: {}", known.join(", ")),
            };
            return Err(EvalError::usage(format!("the suite has no comparison {name:?}"), fix));
        };
        Ok(variants.iter().cloned().chain([first.rerun()]).collect())
    }
}

impl Entry {
    fn check(&self) -> Result<(), EvalError> {
        let Self { name, task, site, .. } = self;
        if task.should_pass() && task.writes.is_empty() && task.views.is_empty() {
            let cause = format!("the oracle of {name} would be content if nothing were done");
            return Err(EvalError::usage(cause, "give it `writes` or `views`"));
        }
        for form in [Form::Steps, Form::Goal] {
            let text = task.scenario(form, &site.folder).to_string();
            let path = site.folder.join("scenario.json");
            let parsed = scenario::parse(&path, text.as_bytes(), &|path| fs::read(path));
            if let Some(first) = parsed.err().and_then(|it| it.diagnostics.into_iter().next()) {
                return Err(EvalError::usage(format!("in {name}, {}", first.cause), first.fix));
            }
        }
        Ok(())
    }
}

fn folders_in(folder: &Path) -> BTreeSet<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_hidden =
        |path: &Path| path.file_name().is_some_and(|it| it.to_string_lossy().starts_with('.'));
    paths.filter(|path| path.is_dir() && !is_hidden(path)).collect()
}

fn load_site(folder: PathBuf, common: PathBuf, split: Split) -> Result<Vec<Entry>, EvalError> {
    let file: SiteFile = read_toml(&folder.join(TASKS_FILE), VERSION)?;
    let site_name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let site =
        Arc::new(Site { folder, common, replies: file.replies, background: file.background });
    let place = |task: Task| Entry {
        name: format!("{site_name}/{}", task.id),
        split,
        site: site.clone(),
        task,
    };
    Ok(file.task.into_iter().map(place).collect())
}

fn check_names(kind: &str, names: impl Iterator<Item = String>) -> Result<(), EvalError> {
    let mut seen = BTreeSet::new();
    for name in names {
        if !is_plain_name(&name) {
            let cause = format!("{name:?} can't name a {kind}");
            return Err(EvalError::usage(cause, "use only letters, digits, `-`, `_` and `+`"));
        }
        if !seen.insert(name.clone()) {
            return Err(EvalError::usage(format!("two {kind}s are named {name:?}"), "rename one"));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_projects_suite_is_valid_and_a_quarter_is_held_out() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../evals/suite");
        let suite = Suite::load(&folder).unwrap();
        let held_out = suite.entries.iter().filter(|entry| entry.split == Split::Holdout).count();
        assert!(suite.entries.len() >= 92);
        assert!(held_out * 4 >= suite.entries.len());
    }
}
