//! What takes the place of a project's files and store, for work that is done on a worker.

use std::collections::HashMap;
use std::sync::Arc;

use surefoot_browser::Fence;
use surefoot_domain::scenario::Scenario;
use surefoot_store::Store;

#[derive(Debug, Clone)]
pub struct Posting {
    pub(crate) store: Store,
    pub(crate) logins: Arc<HashMap<String, Scenario>>,
    pub(crate) fence: Option<SharedFence>,
}

#[derive(Clone)]
pub(crate) struct SharedFence(pub Arc<dyn Fence>);

impl std::fmt::Debug for SharedFence {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("SharedFence")
    }
}
