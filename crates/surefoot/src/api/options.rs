use std::path::PathBuf;

use surefoot_service::Settings;
use surefoot_service::settings::Layer;

use crate::Error;

/// What the command line's flags would say. The rest comes from `SUREFOOT_*` and `surefoot.toml`.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Options {
    flags: Layer,
    program: Option<PathBuf>,
}

impl Options {
    /// Options that override no setting.
    pub fn new() -> Self {
        Self::default()
    }

    /// What a relative `start` is resolved against.
    pub fn base_url(self, url: impl Into<String>) -> Self {
        Self { flags: Layer { base_url: Some(url.into()), ..self.flags }, ..self }
    }

    /// Takes the base URL from this environment of `surefoot.toml`.
    pub fn environment(self, name: impl Into<String>) -> Self {
        Self { flags: Layer { env: Some(name.into()), ..self.flags }, ..self }
    }

    /// What chooses each move, as `--decider` would name it.
    pub fn decider(self, names: impl Into<String>) -> Self {
        Self { flags: Layer { decider: Some(names.into()), ..self.flags }, ..self }
    }

    /// The model of the first hosted decider.
    pub fn model(self, id: impl Into<String>) -> Self {
        Self { flags: Layer { model: Some(id.into()), ..self.flags }, ..self }
    }

    /// The browser to start: a path, or a name on `PATH`.
    pub fn browser(self, executable: impl Into<PathBuf>) -> Self {
        Self { flags: Layer { browser: Some(executable.into()), ..self.flags }, ..self }
    }

    /// Whether the browser shows its window.
    pub fn headed(self, headed: bool) -> Self {
        Self { flags: Layer { headed: Some(headed), ..self.flags }, ..self }
    }

    /// The folder in which everything is stored, as `SUREFOOT_HOME` would name it.
    pub fn home(self, folder: impl Into<PathBuf>) -> Self {
        Self { flags: Layer { home: Some(folder.into()), ..self.flags }, ..self }
    }

    /// The `surefoot` program, which a [`Session`](crate::Session) needs, if it is not on `PATH`.
    pub fn program(self, path: impl Into<PathBuf>) -> Self {
        Self { program: Some(path.into()), ..self }
    }

    pub(crate) fn surefoot_program(&self) -> PathBuf {
        self.program.clone().unwrap_or_else(|| "surefoot".into())
    }

    pub(crate) fn settings(&self) -> Result<Settings, Error> {
        Settings::load(self.flags.clone()).map_err(Error::of)
    }
}
