//! Pictures and other files, by key. Those under a run's key go when the run does.

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt};
use object_store::ObjectStoreExt;
use object_store::path::Path;

use crate::{Store, StoreError};

/// The key of the file `name` in an attempt's evidence.
pub fn artifact_key(run: &str, attempt: usize, name: &str) -> String {
    format!("runs/{run}/{attempt}/{name}")
}

impl Store {
    /// A key is names with `/` between them. One such as `..` is escaped, and leads nowhere else.
    pub async fn put_artifact(&self, key: &str, content: Bytes) -> Result<(), StoreError> {
        self.fence_file().await?;
        self.objects.put(&Path::from(key), content.into()).await?;
        Ok(())
    }

    pub async fn artifact(&self, key: &str) -> Result<Option<Bytes>, StoreError> {
        match self.objects.get(&Path::from(key)).await {
            Ok(found) => Ok(Some(found.bytes().await?)),
            Err(object_store::Error::NotFound { .. }) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    /// Deletes all whose key begins with these whole names.
    pub async fn delete_artifacts(&self, prefix: &str) -> Result<(), StoreError> {
        let found = self.objects.list(Some(&Path::from(prefix))).map_ok(|object| object.location);
        let mut deleted = self.objects.delete_stream(found.boxed());
        while let Some(result) = deleted.next().await {
            match result {
                // Another process is deleting them too.
                Ok(_) | Err(object_store::Error::NotFound { .. }) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }
}
