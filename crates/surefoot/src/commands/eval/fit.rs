//! `surefoot eval fit`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use surefoot_service::Settings;
use surefoot_service::fit::fit;

use crate::cli::Global;
use crate::commands::Ending;
use crate::output::Output;
use crate::output::style::{STRONG, inert_line, paint};

#[derive(Debug, Args)]
pub struct Fit {
    /// Folders of decisions or labelled pages, one for each app [default: this project's verified runs]
    #[arg(value_name = "PATH")]
    sources: Vec<PathBuf>,
    /// Where the weights go, if they do better on what they were not fitted to
    #[arg(long, value_name = "FILE", default_value = "weights.toml")]
    out: PathBuf,
}

impl Fit {
    pub async fn execute(self, global: &Global, output: Output) -> Ending {
        let settings = Settings::load(global.flags())?;
        let fit = fit(&settings, &self.sources, &self.out).await?;
        if fit.labelled != Default::default() {
            output.say(&format!("Labelled steps: {}", fit.labelled));
        }
        if let Some(median) = fit.median_decision_ms {
            output.say(&format!("Median decision on 200 controls or more: {median:.1} ms"));
        }
        let trial = &fit.trial;
        let title = format!("{} choices among rivals, in {} groups", trial.decisions, trial.groups);
        output.say(&paint(STRONG, &title));
        output.say(&format!("  weights in use            {}", trial.starting));
        output.say(&format!("  fitted to other groups    {}", trial.held_out));
        output.say(&match &fit.written {
            Some(path) => format!(
                "Wrote {}. To use it, name it as `weights` in surefoot.toml.",
                inert_line(&path.to_string_lossy())
            ),
            None => "No fit did better than the weights in use, so nothing was written.".to_owned(),
        });
        output.document(&fit);
        Ok(ExitCode::SUCCESS)
    }
}
