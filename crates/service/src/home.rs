//! The folder in which a project stores everything. It is owner-only and git-ignores itself.

use std::fs::{self, DirBuilder, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

use crate::ServiceError;

const OWNER_ONLY: u32 = 0o700;
const STICKY: u32 = 0o1000;

/// Only a path, until something is stored.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Home(PathBuf);

impl Home {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Makes the home if need be, and closes it to other users.
    pub fn create(&self) -> Result<&Path, ServiceError> {
        let (home, unusable) = (self.path(), |source| self.unusable(source));
        make_private(home).map_err(unusable)?;
        let mode = fs::metadata(home).map_err(unusable)?.permissions().mode();
        // Closing a folder such as /tmp would lock every other user out of it.
        if mode & STICKY != 0 {
            let cause = format!("the home folder {} is shared with other users", home.display());
            return Err(ServiceError::usage(cause, "set SUREFOOT_HOME to a folder of its own"));
        }
        if mode & 0o777 != OWNER_ONLY {
            fs::set_permissions(home, Permissions::from_mode(OWNER_ONLY)).map_err(unusable)?;
        }
        let ignore = home.join(".gitignore");
        if !ignore.exists() {
            fs::write(&ignore, "*\n").map_err(unusable)?;
        }
        Ok(home)
    }

    /// A folder inside the home, made if need be.
    pub fn folder(&self, name: &str) -> Result<PathBuf, ServiceError> {
        let folder = self.create()?.join(name);
        make_private(&folder).map_err(|source| self.unusable(source))?;
        Ok(folder)
    }

    pub(crate) fn unusable(&self, source: io::Error) -> ServiceError {
        ServiceError::Home { path: self.0.clone(), source }
    }
}

fn make_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(OWNER_ONLY).create(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_open_folder_becomes_owner_only_and_ignored() {
        let folder = tempfile::tempdir().unwrap();
        fs::set_permissions(folder.path(), Permissions::from_mode(0o755)).unwrap();
        let inner = Home::at(folder.path()).folder("logins").unwrap();
        for path in [folder.path(), &inner] {
            assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, OWNER_ONLY);
        }
        assert_eq!(fs::read_to_string(folder.path().join(".gitignore")).unwrap(), "*\n");
    }

    #[test]
    fn a_shared_folder_is_left_as_it_is() {
        let folder = tempfile::tempdir().unwrap();
        fs::set_permissions(folder.path(), Permissions::from_mode(0o1777)).unwrap();
        assert!(Home::at(folder.path()).create().unwrap_err().is_usage());
        assert_eq!(fs::metadata(folder.path()).unwrap().permissions().mode() & 0o7777, 0o1777);
    }
}
