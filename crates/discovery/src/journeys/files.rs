//! Scenario files that a discovery may write again, told by a checksum from those that it may not.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use surefoot_agent::foresight::words;
use surefoot_service::files::read_text;

const HEADER: &str =
    "# Written by `surefoot discover`, which never overwrites a file once it is edited.\n";
const CHECKSUM: &str = "# checksum: ";
const LONGEST_STEM: usize = 50;

#[derive(Debug, PartialEq, Eq)]
pub enum Existing {
    Nothing,
    /// With its Scenario's text.
    Untouched(String),
    Edited,
}

/// A name from a page can't lead out of `folder`, as only its letters and digits are used.
pub fn path_for(folder: &Path, name: &str) -> PathBuf {
    let words = words(name).join("-");
    let stem = words.chars().filter(|c| c.is_alphanumeric() || *c == '-').take(LONGEST_STEM);
    folder.join(format!("{}.yaml", stem.collect::<String>()))
}

pub fn inspect(path: &Path) -> Existing {
    match path.symlink_metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Existing::Nothing,
        Ok(metadata) if metadata.is_file() => {
            let text = read_text(path).unwrap_or_default().replace("\r\n", "\n");
            let body = text.splitn(3, '\n').nth(2).filter(|body| sealed(body) == text);
            body.map_or(Existing::Edited, |body| Existing::Untouched(body.to_owned()))
        }
        _ => Existing::Edited,
    }
}

/// `false` if a person's file is there.
pub fn write(path: &Path, scenario: &str) -> io::Result<bool> {
    match inspect(path) {
        Existing::Edited => return Ok(false),
        Existing::Untouched(old) if old == scenario => return Ok(true),
        _ => {}
    }
    // Half a file would pass for an edited one, and stay for ever.
    let folder = path.parent().unwrap_or(Path::new("."));
    let usual = std::os::unix::fs::PermissionsExt::from_mode(0o666);
    let mut file = tempfile::Builder::new().permissions(usual).tempfile_in(folder)?;
    file.write_all(sealed(scenario).as_bytes())?;
    file.persist(path)?;
    Ok(true)
}

fn sealed(scenario: &str) -> String {
    let digest = Sha256::digest(scenario);
    let checksum: String = digest.iter().take(6).map(|byte| format!("{byte:02x}")).collect();
    format!("{HEADER}{CHECKSUM}{checksum}\n{scenario}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_untouched_file_is_written_again() {
        let folder = tempfile::tempdir().unwrap();
        let path = path_for(folder.path(), "Open ../“Notes”");
        assert_eq!(path, folder.path().join("open-notes.yaml"));
        assert!(write(&path, "name: one\n").unwrap());
        let checked_out = std::fs::read_to_string(&path).unwrap().replace('\n', "\r\n");
        std::fs::write(&path, checked_out).unwrap();
        assert!(write(&path, "name: two\n").unwrap());

        let edited = std::fs::read_to_string(&path).unwrap() + "# mine\n";
        std::fs::write(&path, &edited).unwrap();
        assert!(!write(&path, "name: three\n").unwrap());
        assert_eq!(std::fs::read_to_string(&path).unwrap(), edited);
    }
}
