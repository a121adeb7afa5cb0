//! The subcommands, one file each.

mod completions;
mod doctor;
mod init;

use std::process::ExitCode;

use clap::Subcommand;

use crate::cli::Global;
use crate::failure::Failure;
use crate::output::Output;

/// What every command ends with.
pub type Ending = Result<ExitCode, Failure>;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Write a surefoot.toml and a first Scenario
    Init(init::Init),
    /// Check the settings, the home folder and the browser
    Doctor(doctor::Doctor),
    /// Print a completion script for a shell
    Completions(completions::Completions),
}

impl Command {
    pub async fn execute(self, global: &Global, output: Output) -> Ending {
        match self {
            Self::Init(command) => command.execute(output),
            Self::Doctor(command) => command.execute(global, output).await,
            Self::Completions(command) => Ok(command.execute(output)),
        }
    }
}
