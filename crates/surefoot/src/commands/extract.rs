//! `surefoot extract`

use std::path::PathBuf;

use clap::Args;
use surefoot_service::Settings;
use surefoot_service::run::Run;

use super::Ending;
use super::run::Target;
use crate::cli::Global;
use crate::output::Output;
use crate::reporters::records::Outlets;
use crate::watch::Reporting;

#[derive(Debug, Args)]
pub struct Extract {
    /// A task contract, in JSON or YAML
    contract: PathBuf,
    #[command(flatten)]
    outlets: Outlets,
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    reporting: Reporting,
}

impl Extract {
    pub async fn execute(mut self, global: &Global, output: Output) -> Ending {
        let settings = Settings::load(self.target.flags(global))?;
        let run = Run::of_contract(&settings, &self.contract)?;
        self.outlets.check(&self.contract)?;
        self.reporting.records = Some(self.outlets);
        self.reporting.attend(run, &settings, output).await
    }
}
