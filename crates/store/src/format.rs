//! The store's format, and the migrations that lead to it. A released migration is never edited.

use std::fs::File;

use sqlx::Row;

use crate::StoreError;
use crate::database::{Database, query, statement};

const MIGRATIONS: [&str; 2] =
    [include_str!("../migrations/1.sql"), include_str!("../migrations/2.sql")];

/// The format that this Surefoot writes, and the newest that it reads.
pub const FORMAT: i64 = MIGRATIONS.len() as i64;

impl Database {
    /// 0 for an empty database. It writes nothing.
    pub(crate) async fn format(&self) -> Result<i64, StoreError> {
        let has_format = if self.is_sqlite { "sqlite_has_format" } else { "postgres_has_format" };
        if self.value(query(has_format)).await? == Some(0) {
            return Ok(0);
        }
        Ok(self.value(query("format")).await?.unwrap_or_default())
    }

    pub(crate) async fn migrate(&self) -> Result<(), StoreError> {
        let migrated = self.bring_up_to_date().await;
        if migrated.is_err() {
            self.close().await;
        }
        migrated
    }

    async fn bring_up_to_date(&self) -> Result<(), StoreError> {
        if readable(self.format().await?)? == FORMAT {
            return Ok(());
        }
        let _alone = self.lock_folder().await?;
        if self.is_sqlite {
            self.execute(query("sqlite_wal")).await?;
        }
        let mut transaction = self.begin().await?;
        if !self.is_sqlite {
            query("postgres_lock_format").within(&mut transaction).await?;
        }
        query("create_format").within(&mut transaction).await?;
        // Another process may have migrated it while this one waited.
        let row = sqlx::query(statement("format")).fetch_one(&mut *transaction).await?;
        let found = readable(row.try_get(0)?)?;
        for (version, migration) in (1..).zip(MIGRATIONS).filter(|(version, _)| *version > found) {
            sqlx::Executor::execute(&mut *transaction, migration).await?;
            query("add_format").number(version).within(&mut transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// SQLite does not wait for its turn when it changes to WAL, so processes take turns here.
    async fn lock_folder(&self) -> Result<Option<File>, StoreError> {
        let Some(folder) = self.file.as_ref().and_then(|file| file.parent()) else {
            return Ok(None);
        };
        let handle = File::open(folder).map_err(StoreError::file(folder))?;
        let locking = tokio::task::spawn_blocking(move || handle.lock().map(|()| handle));
        let locked = locking.await.unwrap_or_else(|panic| Err(panic.into()));
        locked.map(Some).map_err(StoreError::file(folder))
    }
}

fn readable(found: i64) -> Result<i64, StoreError> {
    if found > FORMAT { Err(StoreError::Newer { found }) } else { Ok(found) }
}
