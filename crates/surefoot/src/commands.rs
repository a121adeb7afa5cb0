//! The subcommands, one file each.

mod approvals;
mod completions;
mod copy_store;
mod demo;
mod discover;
mod doctor;
mod eval;
mod extract;
mod goal;
mod init;
mod lint;
mod memory;
mod merge;
mod metrics;
mod prove;
mod run;
mod runs;
mod schedules;
mod schema;
mod serve;
pub mod sessions;
mod worker;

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
    /// Join the reports of a run's shards into one
    Merge(merge::Merge),
    /// Carry out the runs of a cluster
    Worker(worker::Worker),
    /// Have a cluster run Scenarios again and again
    #[command(subcommand)]
    Schedules(schedules::Command),
    /// Copy this machine's runs, evidence and findings into the cluster's store
    CopyStore,
    /// Check Scenarios and contracts without running them
    Lint(lint::Lint),
    /// Run Scenarios on the bundled sample app, one of them against a planted bug
    Demo(demo::Demo),
    /// Measure deciders on a suite of tasks; with --session, run JavaScript in its page
    Eval(eval::Eval),
    /// Write a surefoot.toml, a first Scenario and the schemas for editors
    Init(init::Init),
    /// Check the settings, the home folder and the browser
    Doctor(doctor::Doctor),
    /// Print the JSON Schema of Scenarios or of contracts, for an editor
    Schema(schema::Schema),
    /// Print a completion script for a shell
    Completions(completions::Completions),
    #[command(flatten)]
    Sessions(sessions::Command),
}

impl Command {
    fn knows_clusters(&self) -> bool {
        matches!(
            self,
            Self::Run(_)
                | Self::Extract(_)
                | Self::Discover(_)
                | Self::Memory(_)
                | Self::Approvals(_)
                | Self::Runs(_)
                | Self::Metrics(_)
                | Self::Serve(_)
                | Self::Doctor(_)
                | Self::Worker(_)
                | Self::Schedules(_)
                | Self::CopyStore
        )
    }

    pub async fn execute(self, global: &Global, output: Output) -> Ending {
        if global.cluster && !self.knows_clusters() {
            let cause = "this command works only on this machine";
            return Err(surefoot_service::ServiceError::usage(cause, "leave out --cluster").into());
        }
        match self {
            Self::Worker(command) => command.execute(global, output).await,
            Self::Schedules(command) => command.execute(global, output).await,
            Self::CopyStore => copy_store::execute(global, output).await,
            Self::Run(command) => command.execute(global, output).await,
            Self::Do(command) => command.execute(global, output).await,
            Self::Approvals(command) => command.execute(global, output).await,
            Self::Runs(command) => command.execute(global, output).await,
            Self::Metrics(command) => command.execute(global, output).await,
            Self::Serve(command) => command.execute(global, output).await,
            Self::Extract(command) => command.execute(global, output).await,
            Self::Merge(command) => command.execute(output).await,
            Self::Lint(command) => command.execute(output),
            Self::Discover(command) => command.execute(global, output).await,
            Self::Prove(command) => command.execute(global, output).await,
            Self::Memory(command) => command.execute(global, output).await,
            Self::Demo(command) => command.execute(global, output).await,
            Self::Eval(command) => command.execute(global, output).await,
            Self::Init(command) => command.execute(output),
            Self::Doctor(command) => command.execute(global, output).await,
            Self::Sessions(command) => command.execute(global, output).await,
            Self::Schema(command) => Ok(command.execute(output)),
            Self::Completions(command) => Ok(command.execute(output)),
        }
    }
}
