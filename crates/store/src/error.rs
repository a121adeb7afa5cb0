//! Why the store could not do something. None of it is a verdict on the app.

use std::io;
use std::path::{Path, PathBuf};

use crate::FORMAT;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(
        "the store has format {found}, and this Surefoot reads up to format {FORMAT}; \
         update Surefoot, or set SUREFOOT_HOME to another folder"
    )]
    Newer { found: i64 },
    #[error("the store's database failed: {0}{advice}", advice = advice(.0))]
    Database(#[from] sqlx::Error),
    #[error("the store's evidence folder or bucket failed: {0}")]
    Objects(#[from] object_store::Error),
    #[error("the store holds something that can't be read: {0}")]
    Unreadable(#[from] serde_json::Error),
    #[error("the cluster's {part} can't be used: {cause}")]
    Unreachable { part: &'static str, cause: String },
    #[error("this worker was presumed lost, and the attempt is no longer its own")]
    Superseded,
    #[error("the store can't use {}: {source}", path.display())]
    File { path: PathBuf, source: io::Error },
}

impl StoreError {
    /// For `map_err`.
    pub(crate) fn file(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::File { path: path.to_owned(), source }
    }
}

/// For SQLite's codes of a read-only file, an I/O error, a full disk and a file that won't open.
fn advice(error: &sqlx::Error) -> &'static str {
    let code = error.as_database_error().and_then(|error| error.code());
    // Postgres has codes of five characters, and SQLite's extended ones keep the cause in one byte.
    match code.filter(|code| code.len() < 5).and_then(|code| code.parse::<u32>().ok()) {
        Some(code) if matches!(code & 0xFF, 8 | 10 | 13 | 14) => {
            "; check the disk's room and the home folder's permissions, or set SUREFOOT_HOME"
        }
        _ => "",
    }
}
