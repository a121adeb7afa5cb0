//! The folder of one pause. Whoever waits in it holds its lock, so a dead process is never waited for.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use surefoot_domain::approval::{Approval, ApprovalState};

use super::{InboxError, Sequel};
use crate::Home;
use crate::sessions::{Folder, Name};

const FOLDER: &str = "approvals";
const RECORD: &str = "approval.json";
const RULING: &str = "ruling.json";
const SEQUEL: &str = "sequel.json";
const PICTURE: &str = "page.jpg";
const VERSION: u32 = 1;
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// How often either side looks for the other's next file.
pub const POLL: Duration = Duration::from_millis(50);

#[derive(Debug, Clone)]
pub struct Case {
    pub id: String,
    path: PathBuf,
}

/// The one answer that a pause gets, be it a person's or the clock's.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Ruling {
    pub state: ApprovalState,
    pub by: Option<String>,
    pub at: String,
    pub note: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    content: T,
}

impl Ruling {
    pub fn now(state: ApprovalState, by: Option<&str>, note: Option<String>) -> Self {
        Self { state, by: by.map(str::to_owned), at: time_in(Duration::ZERO), note }
    }

    pub fn apply(self, approval: Approval) -> Approval {
        let Self { state, by, at, note } = self;
        Approval { state, decided_by: by, decided_at: Some(at), note, ..approval }
    }
}

pub fn time_in(time: Duration) -> String {
    humantime::format_rfc3339_millis(std::time::SystemTime::now() + time).to_string()
}

impl Case {
    /// The pause is its opener's for as long as the file is open.
    pub fn open(home: &Home) -> Result<(Self, File), InboxError> {
        let folder = home.folder(FOLDER).map_err(|error| InboxError::file(home.path(), error))?;
        Self::all(home).iter().filter(|case| case.is_outdated()).for_each(Self::remove);
        let id = format!("a{}", &uuid::Uuid::new_v4().simple().to_string()[..9]);
        let case = Self { path: folder.join(&id), id };
        let lock = || {
            fs::create_dir(&case.path)?;
            case.folder().lock()?.ok_or(io::Error::from(ErrorKind::WouldBlock))
        };
        let lock = lock().map_err(|error| InboxError::file(&case.path, error))?;
        Ok((case, lock))
    }

    pub fn find(home: &Home, id: &str) -> Option<Self> {
        let id: Name = id.trim().parse().ok()?;
        let path = home.path().join(FOLDER).join(id.as_str());
        Some(Self { id: id.to_string(), path }).filter(Self::exists)
    }

    pub fn all(home: &Home) -> Vec<Self> {
        let entries = home.path().join(FOLDER).read_dir().into_iter().flatten().flatten();
        entries.filter_map(|entry| Self::find(home, entry.file_name().to_str()?)).collect()
    }

    pub fn exists(&self) -> bool {
        self.path.join(RECORD).exists()
    }

    /// Where its lock is, and the socket by which its page is reached.
    pub fn folder(&self) -> Folder {
        Folder::at(self.path.clone())
    }

    pub fn is_attended(&self) -> bool {
        self.folder().is_locked()
    }

    pub fn picture(&self) -> PathBuf {
        self.path.join(PICTURE)
    }

    pub fn approval(&self) -> Result<Approval, InboxError> {
        // Asked first, since its process may put the answer down and end between the two.
        let is_attended = self.is_attended();
        let approval: Option<Approval> = self.read(RECORD)?;
        let approval = approval.ok_or_else(|| InboxError::Unknown { id: self.id.clone() })?;
        if is_attended || approval.state != ApprovalState::Pending {
            return Ok(approval);
        }
        let note = Some("the process that waited for it has ended".to_owned());
        Ok(Approval { state: ApprovalState::Cancelled, note, ..approval })
    }

    pub fn record(&self, approval: &Approval) -> Result<(), InboxError> {
        self.replace(RECORD, approval)
    }

    /// False if it has been ruled on. Of any number who try at once, exactly one gets true.
    pub fn rule(&self, ruling: &Ruling) -> Result<bool, InboxError> {
        match self.draft(ruling)?.persist_noclobber(self.path.join(RULING)) {
            Ok(_) => Ok(true),
            Err(failed) if failed.error.kind() == ErrorKind::AlreadyExists => Ok(false),
            Err(failed) => Err(InboxError::file(&self.path, failed.error)),
        }
    }

    pub fn ruling(&self) -> Result<Option<Ruling>, InboxError> {
        self.read(RULING)
    }

    pub fn conclude(&self, sequel: &Sequel) -> Result<(), InboxError> {
        self.replace(SEQUEL, sequel)
    }

    pub fn sequel(&self) -> Result<Option<Sequel>, InboxError> {
        self.read(SEQUEL)
    }

    fn is_outdated(&self) -> bool {
        let age = self.path.metadata().ok().and_then(|it| it.modified().ok()?.elapsed().ok());
        age.is_some_and(|age| age > KEPT_FOR) && !self.is_attended()
    }

    fn remove(&self) {
        fs::remove_dir_all(&self.path).ok();
    }

    /// A file gets its name only once it is whole.
    fn draft(&self, content: &impl Serialize) -> Result<tempfile::NamedTempFile, InboxError> {
        let write = || -> io::Result<_> {
            let mut file = tempfile::NamedTempFile::new_in(&self.path)?;
            file.write_all(&serde_json::to_vec(&Stored { version: VERSION, content })?)?;
            Ok(file)
        };
        write().map_err(|error| InboxError::file(&self.path, error))
    }

    fn replace(&self, name: &str, content: &impl Serialize) -> Result<(), InboxError> {
        let path = self.path.join(name);
        self.draft(content)?.persist(&path).map(drop).map_err(|it| InboxError::file(&path, it))
    }

    fn read<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, InboxError> {
        let path = self.path.join(name);
        match fs::read(&path) {
            Ok(bytes) => parse(&path, &bytes).map(Some),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(InboxError::file(&path, error)),
        }
    }
}

fn parse<T: DeserializeOwned>(path: &Path, bytes: &[u8]) -> Result<T, InboxError> {
    let stored = serde_json::from_slice::<Stored<T>>(bytes).ok();
    stored
        .filter(|stored| stored.version == VERSION)
        .map(|stored| stored.content)
        .ok_or_else(|| InboxError::file(path, "it is damaged, or of another version of Surefoot"))
}
