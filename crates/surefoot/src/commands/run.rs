//! `surefoot run`

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use clap::Args;
use surefoot_service::settings::Layer;
use surefoot_service::shard::Shard;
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
    /// Run only part K of N of the Scenarios; `surefoot merge` joins the reports
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Decide every step afresh, instead of following the stored route
    #[arg(long)]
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
    /// Use this environment of surefoot.toml
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
    /// The app's revision, to be stored with the run [default: the project's git commit]
    #[arg(long)]
    revision: Option<String>,
    /// Show the browser's window
    #[arg(long)]
    headed: bool,
}

impl Target {
    pub fn flags(self, global: &Global) -> Layer {
        Layer {
            base_url: self.base_url,
            env: self.env,
            revision: self.revision,
            headed: self.headed.then_some(true),
            ..global.flags()
        }
    }
}

impl Run {
    pub async fn execute(mut self, global: &Global, output: Output) -> Ending {
        let settings = Settings::load(Layer { jobs: self.jobs, ..self.target.flags(global) })?;
        let mut run =
            run::Run::of_files(&settings, &self.paths, &self.tags)?.repeated(self.repeat)?;
        self.reporting.share = self.shard.map(|shard| run.keep_shard(shard)).transpose()?;
        self.reporting.attend(run.replaying(!self.no_replay), &settings, output).await
    }
}
