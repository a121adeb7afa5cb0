//! Starts a project. It never replaces a file.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::settings::{FILE_NAME, WEB_ADDRESS_FIX, web_address};
use crate::{ServiceError, schema};

pub const DEFAULT_BASE_URL: &str = "http://localhost:3000";
const SETTINGS: &str = include_str!("init/settings.toml");
const SCENARIO: &str = include_str!("init/first.yaml");

#[derive(Debug, Default, Serialize)]
pub struct Initialised {
    pub created: Vec<PathBuf>,
    /// These were there already.
    pub kept: Vec<PathBuf>,
}

pub fn init(folder: &Path, base_url: &str) -> Result<Initialised, ServiceError> {
    let url = web_address(base_url).ok_or_else(|| {
        ServiceError::usage(
            format!("the base URL {base_url:?} is not a web address"),
            WEB_ADDRESS_FIX,
        )
    })?;
    let settings = SETTINGS.replace("\"BASE_URL\"", &toml::Value::from(url.as_str()).to_string());
    let mut outcome = Initialised::default();
    for (name, content) in [
        (FILE_NAME, settings),
        ("scenarios/first.yaml", SCENARIO.to_owned()),
        ("schemas/scenario.schema.json", format!("{:#}\n", schema::scenario())),
        ("schemas/contract.schema.json", format!("{:#}\n", schema::contract())),
    ] {
        let path = folder.join(name);
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent).map_err(ServiceError::writing(parent))?;
        match File::create_new(&path).and_then(|mut file| file.write_all(content.as_bytes())) {
            Ok(()) => outcome.created.push(path),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => outcome.kept.push(path),
            Err(source) => return Err(ServiceError::Write { path, source }),
        }
    }
    Ok(outcome)
}
