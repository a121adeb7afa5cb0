//! Where one login's state is kept: an owner-only file in the home, written by one attempt at a time.

use std::fs::{self, File, TryLockError};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use surefoot_browser::StorageState;
use surefoot_domain::scenario::{Scenario, to_yaml};
use tempfile::NamedTempFile;

use super::landmark::Landmark;
use crate::job::Outset;
use crate::{Home, ServiceError};

const VERSION: u32 = 1;
const FOLDER: &str = "logins";
const LOCK_POLL: Duration = Duration::from_millis(25);

#[derive(Debug)]
pub(super) struct Shelf {
    home: Home,
    /// Each origin has its own, so that environments don't overwrite each other's.
    stem: String,
    recipe: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Stored {
    pub id: String,
    /// The run that signed in.
    pub run: String,
    pub landmark: Landmark,
    pub state: StorageState,
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    version: u32,
    recipe: u32,
    login: T,
}

impl Shelf {
    pub fn new(home: &Home, name: &str, login: &Scenario, outset: &Outset) -> Self {
        let secrets: Vec<_> =
            outset.values.secrets().map(|it| it.content.expose_secret()).collect();
        Self {
            home: home.clone(),
            stem: format!("{name}-{:08x}", digest(outset.start.origin())),
            recipe: digest((to_yaml(login, Path::new("")), secrets)),
        }
    }

    /// Held against other attempts and other processes, until the file is dropped.
    pub async fn lock(&self) -> Result<File, ServiceError> {
        self.home.folder(FOLDER)?;
        let path = self.path("lock");
        let file = File::create(&path).map_err(ServiceError::writing(&path))?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::WouldBlock) => tokio::time::sleep(LOCK_POLL).await,
                Err(TryLockError::Error(error)) => return Err(ServiceError::writing(&path)(error)),
            }
        }
    }

    /// A file that is damaged, of another version, or from other steps or secrets is as good as none.
    pub fn read(&self) -> Option<Stored> {
        let Envelope { version, recipe, login } =
            serde_json::from_slice(&fs::read(self.path("json")).ok()?).ok()?;
        (version == VERSION && recipe == self.recipe).then_some(login)
    }

    pub fn write(&self, login: &Stored) -> Result<(), ServiceError> {
        let (folder, path) = (self.home.folder(FOLDER)?, self.path("json"));
        let write = || -> io::Result<()> {
            let draft = NamedTempFile::new_in(&folder)?;
            let envelope = Envelope { version: VERSION, recipe: self.recipe, login };
            fs::write(&draft, serde_json::to_vec(&envelope)?)?;
            draft.persist(&path)?;
            Ok(())
        };
        write().map_err(ServiceError::writing(&path))
    }

    fn path(&self, extension: &str) -> PathBuf {
        self.home.path().join(FOLDER).join(format!("{}.{extension}", self.stem))
    }
}

/// Enough bits to notice a change, and too few to name a password. Another release of Rust may
/// hash differently, which costs one more login.
fn digest(value: impl Hash) -> u32 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish() as u32
}
