//! Runs the named statements of `sql/`, and reads their rows into types by column name.

use std::collections::HashMap;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use sqlx::any::{AnyArguments, AnyPoolOptions, AnyRow};
use sqlx::{Any, AnyConnection, AnyPool, Column, Row};

use crate::StoreError;

const MOST_CONNECTIONS: u32 = 6;

static STATEMENTS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let files = [
        include_str!("../sql/attempts.sql"),
        include_str!("../sql/copy.sql"),
        include_str!("../sql/format.sql"),
        include_str!("../sql/history.sql"),
        include_str!("../sql/knowledge.sql"),
        include_str!("../sql/leases.sql"),
        include_str!("../sql/metrics.sql"),
        include_str!("../sql/runs.sql"),
    ];
    let sections = files.into_iter().flat_map(|file| file.split("-- name: "));
    sections
        .filter_map(|text| text.split_once('\n'))
        .map(|(name, sql)| (name, sql.trim()))
        .collect()
});

pub(crate) fn statement(name: &str) -> &'static str {
    STATEMENTS.get(name).expect("every statement that the code names is in sql/")
}

pub(crate) type Transaction = sqlx::Transaction<'static, Any>;

#[derive(Debug, Clone)]
pub(crate) struct Database {
    pub pool: AnyPool,
    pub is_sqlite: bool,
    pub file: Option<PathBuf>,
}

impl Database {
    pub async fn sqlite(file: &Path) -> Result<Self, StoreError> {
        let path = percent_encode(file.as_os_str().as_bytes(), NON_ALPHANUMERIC);
        let database = Self::connect(&format!("sqlite:{path}?mode=rwc")).await?;
        Ok(Self { file: Some(file.to_owned()), ..database })
    }

    pub async fn connect(url: &str) -> Result<Self, StoreError> {
        sqlx::any::install_default_drivers();
        let is_sqlite = url.starts_with("sqlite:");
        let options =
            AnyPoolOptions::new().max_connections(MOST_CONNECTIONS).test_before_acquire(!is_sqlite);
        let database = Self { pool: options.clone().connect(url).await?, is_sqlite, file: None };
        if !is_sqlite {
            return Ok(database);
        }
        // The pool retries a failing `after_connect` until it times out, which would hide the cause.
        let probed = database.format().await;
        database.close().await;
        probed?;
        let tuned = options.after_connect(|connection, _| {
            Box::pin(async {
                sqlx::query(statement("sqlite_settings")).execute(connection).await.map(drop)
            })
        });
        Ok(Self { pool: tuned.connect_lazy(url)?, ..database })
    }

    /// A transaction that writes. SQLite waits for its turn only if it is told so at the start.
    pub async fn begin(&self) -> Result<Transaction, StoreError> {
        Ok(if self.is_sqlite {
            self.pool.begin_with(statement("sqlite_begin")).await?
        } else {
            self.pool.begin().await?
        })
    }

    pub async fn close(&self) {
        self.pool.close().await;
    }

    /// Gives the number of rows that it changed.
    pub async fn execute(&self, query: Query) -> Result<u64, StoreError> {
        Ok(query.0.execute(&self.pool).await?.rows_affected())
    }

    pub async fn rows<T: DeserializeOwned>(&self, query: Query) -> Result<Vec<T>, StoreError> {
        query.0.fetch_all(&self.pool).await?.iter().map(read).collect()
    }

    /// For a statement whose one column is called `value`.
    pub async fn values<T: DeserializeOwned>(&self, query: Query) -> Result<Vec<T>, StoreError> {
        let rows: Vec<Single<T>> = self.rows(query).await?;
        Ok(rows.into_iter().map(|row| row.value).collect())
    }

    pub async fn value<T: DeserializeOwned>(&self, query: Query) -> Result<Option<T>, StoreError> {
        Ok(self.values(query).await?.pop())
    }
}

#[derive(Deserialize)]
struct Single<T> {
    value: T,
}

/// A named statement, and its parameters in order.
pub(crate) struct Query(sqlx::query::Query<'static, Any, AnyArguments>);

pub(crate) fn query(name: &str) -> Query {
    Query(sqlx::query(statement(name)))
}

impl Query {
    pub fn text(self, text: &str) -> Self {
        self.maybe_text(Some(text))
    }

    /// Postgres refuses NUL, which a page's text may hold.
    pub fn maybe_text(self, text: Option<&str>) -> Self {
        Self(self.0.bind(text.map(|text| text.replace('\0', "\u{fffd}"))))
    }

    pub fn number(self, number: impl TryInto<i64>) -> Self {
        Self(self.0.bind(number.try_into().unwrap_or(i64::MAX)))
    }

    pub fn json(self, value: &impl serde::Serialize) -> Result<Self, StoreError> {
        Ok(Self(self.0.bind(serde_json::to_string(value)?)))
    }

    /// Gives the number of rows that it changed.
    pub async fn within(self, transaction: &mut AnyConnection) -> Result<u64, StoreError> {
        Ok(self.0.execute(transaction).await?.rows_affected())
    }

    pub async fn rows_within<T: DeserializeOwned>(
        self,
        transaction: &mut AnyConnection,
    ) -> Result<Vec<T>, StoreError> {
        self.0.fetch_all(transaction).await?.iter().map(read).collect()
    }
}

/// A column named `*_json` is parsed and loses that ending; one named `is_*` is a boolean.
fn read<T: DeserializeOwned>(row: &AnyRow) -> Result<T, StoreError> {
    let mut fields = Map::with_capacity(row.len());
    for column in row.columns() {
        let (name, at) = (column.name(), column.ordinal());
        let (name, value) = if let Some(name) = name.strip_suffix("_json") {
            (name, serde_json::from_str(&row.try_get::<String, _>(at)?)?)
        } else if let Ok(number) = row.try_get::<Option<i64>, _>(at) {
            (name, if name.starts_with("is_") { (number == Some(1)).into() } else { number.into() })
        } else {
            (name, row.try_get::<Option<String>, _>(at)?.into())
        };
        fields.insert(name.to_owned(), value);
    }
    Ok(serde_json::from_value(Value::Object(fields))?)
}
