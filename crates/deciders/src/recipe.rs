//! A command's deciders, for the background process that acts on its behalf.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Config, ConfigError, Deciders};

/// It holds the keys, so it may cross an owner-only socket and must never be stored.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Recipe {
    pub(crate) config: Config,
    /// Those that were read to find the services.
    pub(crate) variables: BTreeMap<String, String>,
    pub(crate) evidence: Option<PathBuf>,
}

impl Recipe {
    pub fn resolve(&self) -> Result<Deciders, ConfigError> {
        let deciders = Deciders::resolve(&self.config, &|name| self.variables.get(name).cloned())?;
        Ok(self.evidence.iter().cloned().fold(deciders, Deciders::with_evidence))
    }
}

impl std::fmt::Debug for Recipe {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recipe").field("config", &self.config).finish_non_exhaustive()
    }
}
