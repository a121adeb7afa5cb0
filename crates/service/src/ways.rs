//! The part of product memory that every run reads and adds to: which link of an app leads where.

use serde::{Deserialize, Serialize};
use surefoot_agent::guide::Atlas;
use surefoot_store::{Store, StoreError};

pub const SPACE: &str = "ways";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Ways {
    version: u32,
    atlas: Atlas,
}

/// A run can do without them, so those that can't be read count as none.
pub async fn known(store: &Store, app: &str) -> Atlas {
    let ways = store.document::<Ways>(SPACE, app).await.ok().flatten();
    ways.filter(|ways| ways.version == VERSION).map(|ways| ways.atlas).unwrap_or_default()
}

/// Those of another version are left as they are.
pub async fn add(store: &Store, app: &str, seen: &Atlas) -> Result<(), StoreError> {
    let add = |ways: Option<Ways>| {
        let mut ways = ways.unwrap_or(Ways { version: VERSION, atlas: Atlas::default() });
        if ways.version == VERSION {
            ways.atlas.add(seen);
        }
        ways
    };
    store.update_document(SPACE, app, add).await.map(drop)
}
