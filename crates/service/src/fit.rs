//! Fits weights to the decisions of verified runs and of labelled pages.

use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use surefoot_agent::Label;
use surefoot_domain::observation::Observation;
use surefoot_fit::{Decision, Decisions, FEWEST_DECISIONS, Tally, Trial, Tuning, VERSION};
use walkdir::WalkDir;

use crate::files::read_text;
use crate::{ServiceError, Settings};

pub(crate) const DECISIONS_FOLDER: &str = "decisions";
const LABELLED_ENDING: &str = ".labelled.json";
/// A page with fewer says little about speed.
const LARGE_PAGE: usize = 200;

#[derive(Debug, Serialize)]
pub struct Fit {
    pub schema_version: u32,
    /// How the weights in use did on the steps of labelled pages.
    pub labelled: Tally,
    pub misses: Vec<Miss>,
    /// From sentence to move, on labelled pages of 200 controls or more.
    pub median_decision_ms: Option<f64>,
    pub trial: Trial,
    /// Set when the fit did better on what it had not seen.
    pub written: Option<PathBuf>,
}

/// A labelled step that was not answered rightly.
#[derive(Debug, Serialize)]
pub struct Miss {
    pub file: PathBuf,
    pub step: String,
    /// It chose another control, as opposed to none.
    pub is_wrong: bool,
}

#[derive(Deserialize)]
struct LabelledPage {
    page: Observation,
    steps: Vec<Label>,
}

/// Each of several `sources` is held out in turn; of a single one, each file is. With none, it is
/// the project's verified runs.
pub async fn fit(
    settings: &Settings,
    sources: &[PathBuf],
    out: &Path,
) -> Result<Fit, ServiceError> {
    let tuning = &settings.deciders.tuning;
    let mut study =
        Study { tuning, tally: Tally::default(), misses: Vec::new(), times: Vec::new() };
    let mut groups = Vec::new();
    for files in group_files(settings, sources)? {
        let mut decisions = Vec::new();
        for file in files {
            decisions.extend(study.decisions_in(&file).await?);
        }
        groups.push(decisions);
    }
    let Some(trial) = Trial::run(&surefoot_agent::weights_in_use(tuning), &groups) else {
        let found: usize = groups.iter().map(Vec::len).sum();
        return Err(ServiceError::usage(
            format!(
                "a fit needs {FEWEST_DECISIONS} choices among rivals, from two Scenarios or apps, and {found} were found"
            ),
            "run more Scenarios to a pass",
        ));
    };

    let written = trial.helps.then(|| out.to_owned());
    if trial.helps {
        let text = toml::to_string(&trial.fitted).map_err(std::io::Error::other);
        text.and_then(|text| fs::write(out, text)).map_err(ServiceError::writing(out))?;
    }
    let Study { tally: labelled, misses, mut times, .. } = study;
    times.sort_by(f64::total_cmp);
    let median_decision_ms = times.get(times.len() / 2).copied();
    Ok(Fit { schema_version: 1, labelled, misses, median_decision_ms, trial, written })
}

fn group_files(
    settings: &Settings,
    sources: &[PathBuf],
) -> Result<Vec<Vec<PathBuf>>, ServiceError> {
    let own = settings.home.path().join(DECISIONS_FOLDER);
    let files = match sources {
        [] if !own.exists() => Vec::new(),
        [] => files_in(&own)?,
        [only] => files_in(only)?,
        several => return several.iter().map(|source| files_in(source)).collect(),
    };
    Ok(files.into_iter().map(|file| vec![file]).collect())
}

fn files_in(source: &Path) -> Result<Vec<PathBuf>, ServiceError> {
    let mut files = Vec::new();
    for entry in WalkDir::new(source).sort_by_file_name() {
        let path = entry.map_err(|error| unreadable(source, &error))?.into_path();
        if ends_with(&path, LABELLED_ENDING) || ends_with(&path, Decisions::ENDING) {
            files.push(path);
        }
    }
    Ok(files)
}

struct Study<'a> {
    tuning: &'a Tuning,
    tally: Tally,
    misses: Vec<Miss>,
    times: Vec<f64>,
}

impl Study<'_> {
    async fn decisions_in(&mut self, file: &Path) -> Result<Vec<Decision>, ServiceError> {
        if ends_with(file, Decisions::ENDING) {
            return Ok(read::<Decisions>(file)?.decisions);
        }
        let LabelledPage { page, steps } = read(file)?;
        if !is_well_nested(&page) {
            return Err(unreadable(file, &"a container of its page comes before its parent"));
        }
        let mut decisions = Vec::new();
        for label in steps {
            let answer = label.put(&page, self.tuning).await;
            let right_before = self.tally.right;
            self.tally.add(answer.is_right, label.should_stop());
            if self.tally.right == right_before {
                self.misses.push(Miss {
                    file: file.to_owned(),
                    step: label.step,
                    is_wrong: answer.is_right.is_some(),
                });
            }
            if page.controls.len() >= LARGE_PAGE {
                self.times.push(answer.took.as_secs_f64() * 1000.0);
            }
            decisions.extend(answer.decision);
        }
        Ok(decisions)
    }
}

/// A circle of parents would never end.
fn is_well_nested(page: &Observation) -> bool {
    let mut containers = page.containers.iter().enumerate();
    containers.all(|(index, inner)| inner.parent.is_none_or(|parent| (parent.0 as usize) < index))
}

fn read<T: DeserializeOwned>(file: &Path) -> Result<T, ServiceError> {
    let text = read_text(file).map_err(|error| unreadable(file, &error))?;
    let json: serde_json::Value =
        serde_json::from_str(&text).map_err(|error| unreadable(file, &error))?;
    if json["schema_version"] != VERSION {
        return Err(unreadable(file, &format!("its `schema_version` is not {VERSION}")));
    }
    serde_json::from_value(json).map_err(|error| unreadable(file, &error))
}

fn ends_with(path: &Path, ending: &str) -> bool {
    path.to_string_lossy().ends_with(ending)
}

fn unreadable(path: &Path, cause: &dyn std::fmt::Display) -> ServiceError {
    ServiceError::usage(
        format!("{} can't be read: {cause}", path.display()),
        "repair it, or leave it out",
    )
}
