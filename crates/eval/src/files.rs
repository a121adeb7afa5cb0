//! Reading, writing and hashing, with errors that name the file.

use std::fs;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use surefoot_domain::digest::sha256;
use surefoot_domain::toml_file::TomlFile;
use walkdir::WalkDir;

use crate::EvalError;

pub fn read_toml<T: DeserializeOwned>(path: &Path, version: u32) -> Result<T, EvalError> {
    let bytes = fs::read(path).map_err(|error| {
        let cause = format!("{} can't be read: {error}", path.display());
        EvalError::usage(cause, "docs/evaluation.md describes a suite")
    })?;
    let read = TomlFile::decode(path, &bytes).and_then(|file| file.read(version));
    read.map_err(|it| EvalError::usage(format!("{}: {}", it.location, it.cause), it.fix))
}

/// `None` for a file that is missing or cut short.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<(), EvalError> {
    let json = serde_json::to_vec_pretty(value).map_err(std::io::Error::other);
    json.and_then(|json| fs::write(path, json)).map_err(EvalError::file("write", path))
}

/// Of the names and contents of all that is below `folder`, hidden entries aside.
pub fn sha256_of_folder(folder: &Path) -> Result<String, EvalError> {
    let mut listing = String::new();
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    });
    for entry in entries {
        let entry = entry.map_err(|error| EvalError::file("read", folder)(error.into()))?;
        let path = entry.path();
        if path.is_file() {
            let bytes = fs::read(path).map_err(EvalError::file("read", path))?;
            let name = path.strip_prefix(folder).unwrap_or(path);
            listing += &format!("{}  {}\n", sha256(&bytes), name.display());
        }
    }
    Ok(sha256(listing.as_bytes()))
}

/// Whether it can name a folder, and stand in a report, as it is.
pub fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '+'))
}
