use std::path::Path;

use surefoot_domain::scenario;
use surefoot_service::{files, run};

use crate::{Error, Options, Report, Run};

/// A Scenario that has been read and found valid.
#[derive(Debug, Clone)]
pub struct Scenario(scenario::Scenario);

impl Scenario {
    /// Reads a YAML or JSON file, and the files that it uses.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self(files::load(path.as_ref()).map_err(Error::of)?.scenario))
    }

    /// Its `name`.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Runs it to its verdict, in a browser of its own.
    pub async fn run(&self, options: &Options) -> Result<Report, Error> {
        self.start(options)?.finish().await
    }

    /// Starts it in a browser of its own. Fails if its start or one of its secrets can't be resolved.
    ///
    /// # Panics
    ///
    /// Outside a Tokio runtime.
    pub fn start(&self, options: &Options) -> Result<Run, Error> {
        let run = run::Run::of_scenarios(&options.settings()?, vec![self.0.clone()]);
        Ok(Run::spawn(run.map_err(Error::of)?))
    }
}
