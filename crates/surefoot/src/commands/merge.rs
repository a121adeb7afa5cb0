//! `surefoot merge`

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use surefoot_domain::event::{Event, Progress};
use surefoot_domain::report::{RunReport, ScenarioReport};
use surefoot_service::ServiceError;
use surefoot_service::record::{picture_path, pictures_of};
use surefoot_service::shard::{self, Merged, Part};

use super::Ending;
use crate::output::Output;
use crate::watch::{Reporting, SHARD_FILE};

#[derive(Debug, Args)]
pub struct Merge {
    /// What each shard wrote: its --report folder, or its --json output
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    reporting: Reporting,
}

impl Merge {
    pub async fn execute(self, output: Output) -> Ending {
        let folder = self.reporting.report.as_ref().and_then(|folder| folder.canonicalize().ok());
        if folder.is_some() && self.reports.iter().any(|path| path.canonicalize().ok() == folder) {
            let cause = "the merged report would replace that of a shard";
            return Err(ServiceError::usage(cause, "give --report a folder of its own").into());
        }
        let merging = async |events: tokio::sync::mpsc::UnboundedSender<Event>, _| {
            let report = self.merge()?;
            for (attempt, ended) in report.scenarios.iter().enumerate() {
                let progress = Progress::Finished(Box::new(ended.clone()));
                events.send(Event::Attempt { attempt, progress }).ok();
            }
            events.send(Event::RunFinished(report.clone())).ok();
            Ok(report)
        };
        Ok(self.reporting.watch_with(merging, None, output).await?.exit_code())
    }

    fn merge(&self) -> Result<RunReport, ServiceError> {
        let parts: Result<_, _> = self.reports.iter().map(|path| read(path)).collect();
        let Merged { mut report, origins } = shard::merge(parts?)?;
        if let Some(folder) = &self.reporting.report {
            for (index, (source, at)) in origins.into_iter().enumerate() {
                if !self.reports[source].is_dir() {
                    forget_pictures(&mut report.scenarios[index]);
                }
                for name in pictures_of(&report.scenarios[index]) {
                    let from = self.reports[source].join(picture_path(at, name));
                    let to = folder.join(picture_path(index, name));
                    if from.is_file() {
                        to.parent().map(fs::create_dir_all);
                        fs::copy(from, &to).map_err(ServiceError::writing(&to))?;
                    }
                }
            }
        }
        Ok(report)
    }
}

/// A shard that came as JSON brought none, and the page must not point at any.
fn forget_pictures(attempt: &mut ScenarioReport) {
    let steps = [&mut attempt.setup, &mut attempt.steps, &mut attempt.teardown];
    for action in steps.into_iter().flatten().flat_map(|step| &mut step.actions) {
        (action.before, action.after) = (None, None);
    }
    attempt.outcomes.iter_mut().for_each(|outcome| outcome.picture = None);
    attempt.screenshot = None;
}

fn read(path: &Path) -> Result<(String, Part), ServiceError> {
    let file = if path.is_dir() { path.join(SHARD_FILE) } else { path.to_owned() };
    let name = file.display().to_string();
    let bytes = fs::read(&file).map_err(|error| {
        let fix = "give what `surefoot run --shard K/N` wrote with --json or --report";
        ServiceError::usage(format!("{name} can't be read: {error}"), fix)
    })?;
    let part = Part::read(&name, &bytes)?;
    Ok((name, part))
}
