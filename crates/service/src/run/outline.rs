//! A run as it is known before it begins: its attempts in order, and what to call it.

use std::path::Path;
use std::sync::Arc;

use surefoot_store::{Planned, RunKind};

use super::Run;
use crate::job::Job;

impl Run {
    /// Round by round, so that repeats of one Scenario overlap as little as they can.
    pub fn rounds(&self) -> impl Iterator<Item = (Arc<Job>, u32)> {
        let round = |repeat| self.jobs.iter().map(move |job| (job.clone(), repeat));
        (1..=self.repeat.get()).flat_map(round)
    }

    pub fn planned(&self) -> Vec<Planned> {
        let paths = self.paths();
        let planned = self.rounds().zip(paths.iter().cycle()).map(|((job, repeat), path)| {
            Planned { scenario: path.clone(), name: job.scenario.name.clone(), repeat }
        });
        planned.collect()
    }

    pub fn kind(&self) -> RunKind {
        if self.jobs.iter().any(|job| job.scenario.contract.is_some()) {
            return RunKind::Contract;
        }
        let has_files = self.jobs.iter().any(|job| !job.scenario.location.file.is_empty());
        if has_files { RunKind::Scenarios } else { RunKind::Goal }
    }

    pub fn title(&self) -> String {
        let paths = self.paths();
        let (count, Some(first)) = (paths.len(), paths.first()) else { return String::new() };
        if count == 1 {
            return self.jobs[0].scenario.name.clone();
        }
        let holds_all =
            |folder: &&Path| paths.iter().all(|path| Path::new(path).starts_with(folder));
        match Path::new(first).ancestors().find(holds_all).and_then(Path::file_name) {
            Some(folder) if folder != "scenarios" => {
                format!("{count} Scenarios in {}", folder.display())
            }
            _ => format!("{count} Scenarios"),
        }
    }

    /// A goal has no file, and so an empty path.
    fn paths(&self) -> Vec<String> {
        let path = |job: &Arc<Job>| match job.scenario.location.file.as_str() {
            "" => String::new(),
            file => self.settings.path_in_project(Path::new(file)),
        };
        self.jobs.iter().map(path).collect()
    }
}
