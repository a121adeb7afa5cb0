use std::path::PathBuf;

use surefoot_service::Settings;
use surefoot_service::settings::Layer;

use crate::Error;

/// What the command line's flags would say. The rest comes from `SUREFOOT_*` and `surefoot.toml`.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Options(Layer);

impl Options {
    /// Options that override no setting.
    pub fn new() -> Self {
        Self::default()
    }

    /// What a relative `start` is resolved against.
    pub fn base_url(self, url: impl Into<String>) -> Self {
        Self(Layer { base_url: Some(url.into()), ..self.0 })
    }

    /// Takes the base URL from this environment of `surefoot.toml`.
    pub fn environment(self, name: impl Into<String>) -> Self {
        Self(Layer { env: Some(name.into()), ..self.0 })
    }

    /// The browser to start: a path, or a name on `PATH`.
    pub fn browser(self, executable: impl Into<PathBuf>) -> Self {
        Self(Layer { browser: Some(executable.into()), ..self.0 })
    }

    /// Whether the browser shows its window.
    pub fn headed(self, headed: bool) -> Self {
        Self(Layer { headed: Some(headed), ..self.0 })
    }

    pub(crate) fn settings(&self) -> Result<Settings, Error> {
        Settings::load(self.0.clone()).map_err(Error::of)
    }
}
