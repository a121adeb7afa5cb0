//! The subcommands, one file each.

mod approvals;
mod completions;
mod demo;
mod discover;
mod doctor;
mod eval;
mod extract;
mod goal;
mod init;
mod lint;
mod memory;
mod metrics;
mod prove;
mod run;
mod runs;
mod serve;
pub mod sessions;

use std::process::ExitCode;

use clap::Subcommand;

use crate::cli::Global;
use crate::failure::Failure;
use crate::output::Output;

/// What every command ends with.
pub type Ending = Result<ExitCode, Failure>;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Run Scenario files or folders, each Scenario in a fresh browser context
    Run(run::Run),
    /// Carry out one goal, given in plain language
    Do(goal::Do),
    /// Run a task contract, and give its verified records
    Extract(extract::Extract),
    /// See and answer what is paused for a person
    #[command(subcommand)]
    Approvals(approvals::Command),
    /// List, show and prune the runs that are stored
    Runs(runs::Runs),
    /// Show how well, how fast and how dearly runs have ended
    Metrics(metrics::Metrics),
    /// Serve the dashboard and the HTTP API
    Serve(serve::Serve),
    /// Explore an app, remember it, and write Scenarios for its journeys
    Discover(discover::Discover),
    /// Show that each Scenario fails when its writes are lost
    Prove(prove::Prove),
    /// Show, search, export or forget what is known of an app
    #[command(subcommand)]
    Memory(memory::Command),
    /// Check Scenario files without running them
    Lint(lint::Lint),
    /// Run Scenarios on the bundled sample app, one of them against a planted bug
    Demo(demo::Demo),
    /// Measure deciders on a suite of tasks; with --session, run JavaScript in its page
    Eval(eval::Eval),
    /// Write a surefoot.toml and a first Scenario
    Init(init::Init),
    /// Check the settings, the home folder and the browser
    Doctor(doctor::Doctor),
    /// Print a completion script for a shell
    Completions(completions::Completions),
    #[command(flatten)]
    Sessions(sessions::Command),
}

impl Command {
    pub async fn execute(self, global: &Global, output: Output) -> Ending {
        match self {
            Self::Run(command) => command.execute(global, output).await,
            Self::Do(command) => command.execute(global, output).await,
            Self::Approvals(command) => command.execute(global, output).await,
            Self::Runs(command) => command.execute(global, output).await,
            Self::Metrics(command) => command.execute(global, output).await,
            Self::Serve(command) => command.execute(global, output).await,
            Self::Extract(command) => command.execute(global, output).await,
            Self::Lint(command) => command.execute(output),
            Self::Discover(command) => command.execute(global, output).await,
            Self::Prove(command) => command.execute(global, output).await,
            Self::Memory(command) => command.execute(global, output).await,
            Self::Demo(command) => command.execute(global, output).await,
            Self::Eval(command) => command.execute(global, output).await,
            Self::Init(command) => command.execute(output),
            Self::Doctor(command) => command.execute(global, output).await,
            Self::Sessions(command) => command.execute(global, output).await,
            Self::Completions(command) => Ok(command.execute(output)),
        }
    }
}
