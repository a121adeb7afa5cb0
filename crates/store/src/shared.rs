//! The store of a cluster: Postgres, and an S3-compatible bucket.

use std::sync::Arc;
use std::time::Duration;

use object_store::aws::AmazonS3Builder;
use object_store::prefix::PrefixStore;
use object_store::{ObjectStore, RetryConfig};
use sqlx::{AnyConnection, Connection};

use crate::{Bucket, Store, StoreError};

const CONNECT_LIMIT: Duration = Duration::from_secs(10);

impl Store {
    /// Fails unless both answer. The bucket's credentials come from the usual `AWS_*` variables.
    #[expect(deprecated, reason = "`ring` has no post-quantum key exchange, and builds quickly")]
    pub async fn shared(database_url: &str, bucket: &Bucket) -> Result<Self, StoreError> {
        // The provider may be installed already.
        rustls::crypto::ring::default_provider().install_default().ok();
        let objects = open_bucket(bucket).await?;
        probe_database(database_url).await?;
        Self::connect(database_url, objects).await
    }
}

/// A pool would keep trying until it timed out, and hide the cause.
async fn probe_database(url: &str) -> Result<(), StoreError> {
    sqlx::any::install_default_drivers();
    let unreachable = |cause| StoreError::Unreachable { part: "database", cause };
    let connected = tokio::time::timeout(CONNECT_LIMIT, AnyConnection::connect(url)).await;
    let connected = connected.map_err(|_| unreachable("it did not answer".to_owned()))?;
    Ok(connected.map_err(|error| unreachable(error.to_string()))?.close().await?)
}

async fn open_bucket(bucket: &Bucket) -> Result<Arc<dyn ObjectStore>, StoreError> {
    let retry = RetryConfig { max_retries: 6, retry_timeout: CONNECT_LIMIT, ..Default::default() };
    let mut builder = AmazonS3Builder::from_env().with_bucket_name(&bucket.name).with_retry(retry);
    if let Some(endpoint) = &bucket.endpoint {
        builder = builder.with_endpoint(endpoint).with_allow_http(endpoint.starts_with("http:"));
    }
    let unreachable = |error: object_store::Error| StoreError::Unreachable {
        part: "bucket",
        cause: error.to_string(),
    };
    let objects = PrefixStore::new(builder.build().map_err(unreachable)?, &*bucket.prefix);
    // To fetch a key would not tell a missing bucket from a missing key.
    objects.list_with_delimiter(Some(&"probe".into())).await.map_err(unreachable)?;
    Ok(Arc::new(objects))
}
