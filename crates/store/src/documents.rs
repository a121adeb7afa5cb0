//! JSON that outlives runs, such as product memory, by space and name. Its owner versions it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::database::query;
use crate::{Store, StoreError, now_ms};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Document<T> {
    pub name: String,
    pub updated_ms: i64,
    pub body: T,
}

impl Store {
    pub async fn put_document(
        &self,
        space: &str,
        name: &str,
        body: &impl Serialize,
    ) -> Result<(), StoreError> {
        let putting = query("put_document").text(space).text(name).number(now_ms()).json(body)?;
        self.database.execute(putting).await.map(drop)
    }

    /// Loses no other process's change: should one come in between, `change` is called again.
    pub async fn update_document<T: Serialize + DeserializeOwned>(
        &self,
        space: &str,
        name: &str,
        mut change: impl FnMut(Option<T>) -> T,
    ) -> Result<T, StoreError> {
        loop {
            let old = self.document_text(space, name).await?;
            let new = change(old.as_deref().map(serde_json::from_str).transpose()?);
            let writing = |how| query(how).text(space).text(name).number(now_ms()).json(&new);
            let writing = match &old {
                Some(old) => writing("swap_document")?.text(old),
                None => writing("add_document")?,
            };
            if self.database.execute(writing).await? > 0 {
                return Ok(new);
            }
        }
    }

    /// Replaces it only if it is there and is `old`. Of any number who try at once, one gets `true`.
    pub async fn swap_document<T: Serialize>(
        &self,
        space: &str,
        name: &str,
        old: &T,
        new: &T,
    ) -> Result<bool, StoreError> {
        let swapping = query("swap_document").text(space).text(name).number(now_ms());
        Ok(self.database.execute(swapping.json(new)?.json(old)?).await? > 0)
    }

    pub async fn document<T: DeserializeOwned>(
        &self,
        space: &str,
        name: &str,
    ) -> Result<Option<T>, StoreError> {
        let text = self.document_text(space, name).await?;
        Ok(text.as_deref().map(serde_json::from_str).transpose()?)
    }

    /// By name.
    pub async fn documents<T: DeserializeOwned>(
        &self,
        space: &str,
    ) -> Result<Vec<Document<T>>, StoreError> {
        self.database.rows(query("documents").text(space)).await
    }

    /// With no `name`, the whole space. Gives how many there were.
    pub async fn delete_documents(
        &self,
        space: &str,
        name: Option<&str>,
    ) -> Result<u64, StoreError> {
        self.database.execute(query("delete_documents").text(space).maybe_text(name)).await
    }

    pub async fn delete_documents_before(&self, space: &str, ms: i64) -> Result<u64, StoreError> {
        self.database.execute(query("delete_old_documents").text(space).number(ms)).await
    }

    async fn document_text(&self, space: &str, name: &str) -> Result<Option<String>, StoreError> {
        self.database.value(query("document_text").text(space).text(name)).await
    }
}
