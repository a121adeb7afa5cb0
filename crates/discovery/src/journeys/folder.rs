//! The folder for Scenario files: on this machine, or as a worker is told of it.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use surefoot_service::ServiceError;

use super::files::{self, Existing};

pub enum Folder {
    OnDisk,
    Carried { before: Listing, written: Mutex<Written> },
}

/// By name: a Scenario that a discovery wrote, or `None` for a person's file, whose text stays at home.
#[derive(Serialize, Deserialize)]
pub struct Listing(BTreeMap<String, Option<String>>);

/// Each Scenario, by the name of its file.
#[derive(Default, Serialize, Deserialize)]
pub struct Written(BTreeMap<String, String>);

impl Folder {
    pub fn create(&self, path: &Path) -> Result<(), ServiceError> {
        match self {
            Self::OnDisk => std::fs::create_dir_all(path).map_err(unusable(path)),
            Self::Carried { .. } => Ok(()),
        }
    }

    pub(super) fn inspect(&self, path: &Path) -> Existing {
        let Self::Carried { before, .. } = self else { return files::inspect(path) };
        match before.0.get(&name_of(path)) {
            None => Existing::Nothing,
            Some(None) => Existing::Edited,
            Some(Some(scenario)) => Existing::Untouched(scenario.clone()),
        }
    }

    /// `false` if a person's file is there.
    pub(super) fn write(&self, path: &Path, scenario: &str) -> io::Result<bool> {
        let Self::Carried { written, .. } = self else { return files::write(path, scenario) };
        let is_free = self.inspect(path) != Existing::Edited;
        if is_free {
            written.lock().0.insert(name_of(path), scenario.to_owned());
        }
        Ok(is_free)
    }

    pub fn into_written(self) -> Written {
        match self {
            Self::OnDisk => Written::default(),
            Self::Carried { written, .. } => written.into_inner(),
        }
    }
}

impl Listing {
    pub fn of(folder: &Path) -> Result<Self, ServiceError> {
        let mut listed = BTreeMap::new();
        for entry in std::fs::read_dir(folder).map_err(unusable(folder))? {
            let path = entry.map_err(unusable(folder))?.path();
            if path.extension().is_some_and(|extension| extension == "yaml") {
                let scenario = match files::inspect(&path) {
                    Existing::Untouched(scenario) => Some(scenario),
                    _ => None,
                };
                listed.insert(name_of(&path), scenario);
            }
        }
        Ok(Self(listed))
    }
}

impl Written {
    /// Writes the file that a worker knows as `path` into `folder`. `false` if a person's is there by now.
    pub fn deliver(&self, path: &Path, folder: &Path) -> Result<bool, ServiceError> {
        let name = name_of(path);
        let Some(scenario) = self.0.get(&name) else { return Ok(false) };
        let path = folder.join(name);
        files::write(&path, scenario).map_err(ServiceError::writing(&path))
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn unusable(folder: &Path) -> impl Fn(io::Error) -> ServiceError {
    move |error| {
        let cause = format!("Scenarios can't be written to {}: {error}", folder.display());
        ServiceError::usage(cause, "name another folder")
    }
}
