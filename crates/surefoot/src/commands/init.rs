//! `surefoot init`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use surefoot_service::init::{DEFAULT_BASE_URL, init};

use super::Ending;
use crate::output::Output;
use crate::output::style::{FAINT, GOOD, STRONG, inert_line, paint};

#[derive(Debug, Args)]
pub struct Init {
    /// Where the project goes [default: the working folder]
    folder: Option<PathBuf>,
    /// Where your app runs
    #[arg(long, value_name = "URL", default_value = DEFAULT_BASE_URL)]
    base_url: String,
}

impl Init {
    pub fn execute(self, output: Output) -> Ending {
        let files = init(&self.folder.unwrap_or_default(), &self.base_url)?;
        for (style, verb, paths) in
            [(GOOD, "created", &files.created), (FAINT, "   kept", &files.kept)]
        {
            for path in paths {
                output.say(&format!(
                    "{} {}",
                    paint(style, verb),
                    inert_line(&path.to_string_lossy())
                ));
            }
        }
        let command = paint(STRONG, "surefoot run scenarios");
        output.say(&format!("\nFit the Scenario to your app, then run {command} in that project."));
        output.document(&files);
        Ok(ExitCode::SUCCESS)
    }
}
