//! `surefoot run`

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use clap::Args;
use surefoot_service::settings::Layer;
use surefoot_service::{Settings, run};

use super::Ending;
use crate::cli::Global;
use crate::output::Output;
use crate::watch::Reporting;

#[derive(Debug, Args)]
pub struct Run {
    /// Scenario files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    target: Target,
    /// Run only the Scenarios with one of these tags
    #[arg(long = "tag", value_name = "TAG", value_delimiter = ',')]
    tags: Vec<String>,
    /// How many Scenarios run at once [default: 1]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Run each Scenario this often, and mark it flaky if its repeats differ
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroU32,
    /// Decide every step afresh, as every run of this version does
    #[arg(long, hide = true)]
    no_replay: bool,
    #[command(flatten)]
    reporting: Reporting,
}

/// Which app is driven, and whether it can be watched.
#[derive(Debug, Args)]
pub struct Target {
    /// What a relative start is resolved against
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// Take the base URL from this environment of surefoot.toml
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
    /// Show the browser's window
    #[arg(long)]
    headed: bool,
}

impl Target {
    pub fn flags(self, global: &Global) -> Layer {
        Layer {
            base_url: self.base_url,
            env: self.env,
            headed: self.headed.then_some(true),
            ..global.flags()
        }
    }
}

impl Run {
    pub async fn execute(self, global: &Global, output: Output) -> Ending {
        let settings = Settings::load(Layer { jobs: self.jobs, ..self.target.flags(global) })?;
        let run = run::Run::of_files(&settings, &self.paths, &self.tags)?.repeated(self.repeat)?;
        self.reporting.attend(run, &settings, output).await
    }
}
