//! Finds Scenario files and reads them.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use surefoot_domain::location::Location;
use surefoot_domain::scenario::{self, Invalid, MAX_FILE_BYTES, Parsed};
use surefoot_domain::toml_file::TomlFile;
use walkdir::{DirEntry, WalkDir};

use crate::ServiceError;
use crate::error::mistake;

const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

/// Each file that is named, and the Scenario files below each folder, once and in a stable order.
pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>, ServiceError> {
    let mut found = Vec::new();
    for path in paths {
        let metadata = path.metadata().map_err(|error| unreachable_path(path, &error))?;
        if metadata.is_dir() {
            found.extend(below(path)?);
        } else {
            found.push(path.clone());
        }
    }
    let mut seen = HashSet::new();
    found.retain(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
    if found.is_empty() {
        let names: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
        return Err(ServiceError::usage(
            format!("there is no Scenario in {}", names.join(", ")),
            "Scenario files end in .yaml, .yml or .json, and `surefoot init` writes a first one",
        ));
    }
    Ok(found)
}

pub fn load(path: &Path) -> Result<Parsed, Invalid> {
    scenario::parse(path, &read_whole(path)?, &read)
}

pub fn load_contract(path: &Path) -> Result<Parsed, Invalid> {
    scenario::parse_contract(path, &read_whole(path)?, &read)
}

/// As a Scenario or as a contract, whichever it is meant to be.
pub fn load_either(path: &Path) -> Result<Parsed, Invalid> {
    if scenario::is_contract(&read_whole(path)?) { load_contract(path) } else { load(path) }
}

pub fn is_contract(path: &Path) -> bool {
    read(path).is_ok_and(|bytes| scenario::is_contract(&bytes))
}

pub(crate) fn load_toml(path: &Path) -> Result<TomlFile, Invalid> {
    Ok(TomlFile::decode(path, &read_whole(path)?)?)
}

fn read_whole(path: &Path) -> Result<Vec<u8>, Invalid> {
    let bytes = read(path).map_err(|error| {
        let whole_file = Location { file: path.display().to_string(), ..Location::default() };
        mistake(
            &whole_file,
            format!("the file can't be read: {error}"),
            "check its path and its permissions",
        )
    })?;
    Ok(bytes)
}

fn below(folder: &Path) -> Result<Vec<PathBuf>, ServiceError> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules")
    };
    let mut found = Vec::new();
    for entry in WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_wanted)
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_scenario(entry.path()) => {
                found.push(entry.into_path());
            }
            // A link back up leads to files that are found anyway.
            Err(error) if error.loop_ancestor().is_none() => {
                let path = error.path().unwrap_or(folder).to_owned();
                return Err(unreachable_path(&path, &error.into()));
            }
            _ => {}
        }
    }
    Ok(found)
}

/// A file that can't be read counts, so that it is reported instead of being passed over.
fn is_scenario(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
        && !path.to_string_lossy().ends_with(".schema.json")
        && !read(path)
            .is_ok_and(|bytes| scenario::is_fragment(&bytes) || scenario::is_contract(&bytes))
}

fn unreachable_path(path: &Path, error: &io::Error) -> ServiceError {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => format!("there is no file or folder {}", path.display()),
        _ => format!("{} can't be read: {error}", path.display()),
    };
    ServiceError::usage(cause, "name a Scenario file, or a folder of them")
}

/// Stops one byte past the limit, so that a huge file is refused without being read.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read_text(path: &Path) -> io::Result<String> {
    let bytes = read(path)?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(io::Error::other("it is larger than 1 MiB"));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, _, true) => Err(io::Error::other("it is not UTF-8 text")),
    }
}
