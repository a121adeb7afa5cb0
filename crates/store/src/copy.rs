//! Copies one machine's store into a shared one. It replaces nothing, and may be run again.

use futures_util::{StreamExt, TryStreamExt};
use object_store::ObjectStoreExt;
use object_store::path::Path;
use serde::Serialize;
use serde_json::{Map, Value};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Column, Row};

use crate::database::{query, statement};
use crate::{Store, StoreError};

/// Each with the column that holds the run's id. `runs` is first, since the others refer to it.
const TABLES_OF_RUNS: [(&str, &str); 5] = [
    ("runs", "id"),
    ("attempts", "run_id"),
    ("events", "run_id"),
    ("reports", "run_id"),
    ("records", "run_id"),
];
const OTHER_TABLES: [&str; 3] = ["scenarios", "findings", "documents"];
const ROWS_AT_ONCE: usize = 100;
const FILES_AT_ONCE: usize = 8;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Copied {
    pub runs: usize,
    pub files: usize,
    /// Runs that were there already.
    pub present: usize,
    /// Runs that are still going on, and were left out.
    pub running: usize,
}

impl Store {
    /// `target` is on Postgres. A run arrives whole or not at all.
    pub async fn copy_to(&self, target: &Self) -> Result<Copied, StoreError> {
        let mut copied = Copied::default();
        for id in self.database.values::<String>(query("all_runs")).await? {
            if self.run(&id).await?.is_none_or(|run| run.status.is_none()) {
                copied.running += 1;
            } else if target.run(&id).await?.is_some() {
                copied.present += 1;
            } else {
                copied.files += self.copy_artifacts(&format!("runs/{id}"), target, None).await?;
                let mut transaction = target.database.begin().await?;
                for (table, key) in TABLES_OF_RUNS {
                    self.copy_rows(table, Some((key, &id)), &mut transaction).await?;
                }
                transaction.commit().await?;
                copied.runs += 1;
            }
        }
        for folder in self.objects.list_with_delimiter(None).await?.common_prefixes {
            if folder.as_ref() != "runs" {
                copied.files += self.copy_artifacts(folder.as_ref(), target, None).await?;
            }
        }
        let mut transaction = target.database.begin().await?;
        for table in OTHER_TABLES {
            self.copy_rows(table, None, &mut transaction).await?;
        }
        transaction.commit().await?;
        Ok(copied)
    }

    /// Copies the files under `prefix` that `target` lacks, there or under `new_prefix`. Gives
    /// their number.
    pub async fn copy_artifacts(
        &self,
        prefix: &str,
        target: &Self,
        new_prefix: Option<&str>,
    ) -> Result<usize, StoreError> {
        let (from, to) = (Path::from(prefix), Path::from(new_prefix.unwrap_or(prefix)));
        let paths =
            |store: &Self, prefix| store.objects.list(Some(prefix)).map_ok(|it| it.location);
        let present: std::collections::HashSet<_> = paths(target, &to).try_collect().await?;
        let mut wanted = Vec::new();
        for path in paths(self, &from).try_collect::<Vec<_>>().await? {
            let new: Path =
                to.parts().chain(path.prefix_match(&from).into_iter().flatten()).collect();
            if !present.contains(&new) {
                wanted.push((path, new));
            }
        }
        let count = wanted.len();
        let copies = futures_util::stream::iter(wanted).map(|(path, new)| async move {
            let content = self.objects.get(&path).await?.bytes().await?;
            target.objects.put(&new, content.into()).await.map(drop)
        });
        copies.buffer_unordered(FILES_AT_ONCE).boxed().try_collect::<()>().await?;
        Ok(count)
    }

    async fn copy_rows(
        &self,
        table: &'static str,
        of_run: Option<(&'static str, &str)>,
        target: &mut AnyConnection,
    ) -> Result<(), StoreError> {
        // The names are this file's own constants.
        let sql = |name, key| {
            AssertSqlSafe(statement(name).replace("{table}", table).replace("{key}", key))
        };
        let reading = match of_run {
            Some((key, id)) => sqlx::query(sql("rows_of_run", key)).bind(id),
            None => sqlx::query(sql("rows_of_table", "")),
        };
        let mut chunks = reading.fetch(&self.database.pool).chunks(ROWS_AT_ONCE);
        while let Some(chunk) = chunks.next().await {
            let rows: Result<Vec<_>, _> = chunk.into_iter().map(|row| fields(&row?)).collect();
            let adding = sqlx::query(sql("postgres_add_rows", ""));
            adding.bind(serde_json::to_string(&rows?)?).execute(&mut *target).await?;
        }
        Ok(())
    }
}

fn fields(row: &AnyRow) -> Result<Map<String, Value>, sqlx::Error> {
    let mut fields = Map::new();
    for column in row.columns() {
        let value = match row.try_get::<Option<i64>, _>(column.ordinal()) {
            Ok(number) => number.into(),
            Err(_) => row.try_get::<Option<String>, _>(column.ordinal())?.into(),
        };
        fields.insert(column.name().to_owned(), value);
    }
    Ok(fields)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn no_table_is_forgotten() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path()).await.unwrap();
        let tables: Vec<String> = store.database.values(query("sqlite_tables")).await.unwrap();
        let of_runs = TABLES_OF_RUNS.map(|(table, _)| table);
        let mut known = [&of_runs[..], &OTHER_TABLES, &["leases", "store_format"]].concat();
        known.sort_unstable();
        assert_eq!(tables, known);
    }
}
