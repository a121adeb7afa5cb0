//! A Scenario made fit for another machine: its uploads go with it, and its secrets stay behind.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use surefoot_domain::scenario::{Scenario, SecretSource};

use super::order::Shelf;
use crate::error::mistake;
use crate::routes::RouteFile;
use crate::{ServiceError, Settings};

const LARGEST_UPLOAD: u64 = 100 << 20;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Parcel {
    /// Its files are names on the shelf, and its secrets' files are paths from the project.
    pub scenario: Scenario,
    /// What the store knows it by.
    pub path: String,
    /// The text of its committed route.
    pub route: Option<String>,
}

pub(super) struct Packer<'a> {
    settings: &'a Settings,
    shelf: &'a Shelf,
    uploaded: HashMap<PathBuf, PathBuf>,
}

impl<'a> Packer<'a> {
    pub fn new(settings: &'a Settings, shelf: &'a Shelf) -> Self {
        Self { settings, shelf, uploaded: HashMap::new() }
    }

    pub async fn pack(&mut self, mut scenario: Scenario) -> Result<Parcel, ServiceError> {
        let settings = self.settings;
        let route = RouteFile::of(settings, &scenario).filter(|_| settings.routes.is_some());
        let route = route.and_then(|file| file.text());
        for secret in scenario.secrets.values_mut() {
            if let SecretSource::File(path) = &mut secret.source {
                *path = as_named_from(&settings.project, path);
            }
        }
        for (name, path) in &mut scenario.files {
            let unusable = |why: String| {
                let cause = format!("the file `{name}` can't go to a worker: {why}");
                mistake(&scenario.location, cause, "use a readable file of at most 100 MiB")
            };
            if !self.uploaded.contains_key(&*path) {
                let content =
                    read_upload(path).await.map_err(|error| unusable(error.to_string()))?;
                let place = Path::new(&self.uploaded.len().to_string())
                    .join(path.file_name().unwrap_or_default());
                self.shelf
                    .store
                    .put_artifact(&upload_key(self.shelf, &place), content.into())
                    .await?;
                self.uploaded.insert(path.clone(), place);
            }
            *path = self.uploaded[&*path].clone();
        }
        let path = match scenario.location.file.as_str() {
            "" => String::new(),
            file => settings.path_in_project(Path::new(file)),
        };
        Ok(Parcel { scenario, path, route })
    }
}

impl Parcel {
    /// Its uploads are put in `folder`, and its secrets' files are looked for in `project`.
    pub async fn unpack(
        &self,
        shelf: &Shelf,
        project: &Path,
        folder: &Path,
    ) -> Result<Scenario, ServiceError> {
        let mut scenario = self.scenario.clone();
        for secret in scenario.secrets.values_mut() {
            if let SecretSource::File(path) = &mut secret.source {
                *path = project.join(&path);
            }
        }
        for (number, path) in scenario.files.values_mut().enumerate() {
            let content = shelf.store.artifact(&upload_key(shelf, path)).await?;
            let own_folder = folder.join(number.to_string());
            *path = own_folder.join(path.file_name().unwrap_or_default());
            // One that is gone is told of like any other missing file.
            if let Some(content) = content {
                let written = std::fs::create_dir_all(own_folder)
                    .and_then(|()| std::fs::write(&path, content));
                written.map_err(ServiceError::writing(path))?;
            }
        }
        Ok(scenario)
    }
}

/// By its words alone: the file need not exist here, nor the folders on the way to it on a worker.
fn as_named_from(project: &Path, file: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in std::path::absolute(file).unwrap_or_default().components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            part => plain.push(part),
        }
    }
    plain.strip_prefix(project).unwrap_or(&plain).to_owned()
}

fn upload_key(shelf: &Shelf, place: &Path) -> String {
    shelf.key(&format!("uploads/{}", place.parent().unwrap_or(place).display()))
}

async fn read_upload(path: &Path) -> std::io::Result<Vec<u8>> {
    if tokio::fs::metadata(path).await?.len() > LARGEST_UPLOAD {
        return Err(std::io::ErrorKind::FileTooLarge.into());
    }
    tokio::fs::read(path).await
}
