//! `surefoot runs`

use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, Subcommand};
use serde_json::json;

use surefoot_service::record::{copy_pictures, report_of};
use surefoot_service::{ServiceError, Settings};
use surefoot_store::{Retention, RunFilter, RunSummary, Store};

use super::Ending;
use crate::cli::Global;
use crate::failure::Failure;
use crate::output::Output;
use crate::output::style::{FAINT, STRONG, counted, paint};
use crate::reporters::stored;
use crate::watch::Reporting;

/// Stands for the newest run.
const LAST: &str = "last";

#[derive(Debug, Args)]
pub struct Runs {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// List runs, the newest first
    List(List),
    /// Show a run with its steps and outcomes, or write its reports
    Show(Show),
    /// Remove old runs with their evidence [default: as `[retention]` says]
    Prune(Prune),
}

#[derive(Debug, Default, Args)]
struct List {
    /// Only those with this status, or `running`
    #[arg(long)]
    status: Option<String>,
    /// Only those in this environment
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
    /// Only those of this revision
    #[arg(long)]
    revision: Option<String>,
    /// Only those older than this run
    #[arg(long, value_name = "ID")]
    before: Option<String>,
    /// How many to list [default: 50]
    #[arg(long, short = 'n', value_name = "N", value_parser = clap::value_parser!(u32).range(1..=500))]
    limit: Option<u32>,
}

#[derive(Debug, Args)]
struct Show {
    /// The run's id
    #[arg(default_value = LAST)]
    id: String,
    #[command(flatten)]
    reporting: Reporting,
}

#[derive(Debug, Args)]
struct Prune {
    /// Remove those older than this, such as 7d or 12h
    #[arg(long, value_name = "AGE", value_parser = humantime::parse_duration)]
    older_than: Option<Duration>,
    /// Remove all but the newest N
    #[arg(long, value_name = "N")]
    keep: Option<u64>,
    /// Say what would be removed, and remove nothing
    #[arg(long)]
    dry_run: bool,
}

impl Runs {
    pub async fn execute(self, global: &Global, output: Output) -> Ending {
        let settings = Settings::load(global.flags())?;
        let store = settings.store().await?;
        match self.command.unwrap_or(Command::List(List::default())) {
            Command::List(command) => command.execute(&store, output).await?,
            Command::Show(command) => command.execute(&store, output).await?,
            Command::Prune(command) => command.execute(&store, settings.retention, output).await?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl List {
    async fn execute(self, store: &Store, output: Output) -> Result<(), Failure> {
        let Self { status, env: environment, revision, before, limit } = self;
        let filter = RunFilter { status, environment, revision, before, limit };
        filter.check().map_err(Failure::Usage)?;
        let runs = store.runs(&filter).await?;
        if output.is_json() {
            output.document(&json!({ "runs": runs }));
        } else if runs.is_empty() {
            output.say("There is no such run. `surefoot run` makes one.");
        } else {
            output.say(&stored::table(&runs));
        }
        Ok(())
    }
}

impl Show {
    async fn execute(self, store: &Store, output: Output) -> Result<(), Failure> {
        let unknown = || {
            ServiceError::usage(
                format!("there is no run {:?}", self.id),
                "`surefoot runs list` shows them",
            )
        };
        let run = self.find(store).await?.ok_or_else(unknown)?;
        let report = report_of(store, &run.id).await?.ok_or_else(unknown)?;
        self.reporting.prepare()?;
        if let Some(folder) = &self.reporting.report {
            copy_pictures(store, &report, folder).await?;
        }
        output.say(&format!(
            "{} {}\n",
            paint(STRONG, &run.title),
            paint(FAINT, &stored::about(&run))
        ));
        output.say(&stored::attempts(
            &report,
            &store.attempts(&run.id).await?,
            self.reporting.verbose,
        ));
        self.reporting.write(&report, output);
        output.document(&stored::Document { report: &report, run: &run });
        Ok(())
    }

    async fn find(&self, store: &Store) -> Result<Option<RunSummary>, Failure> {
        if self.id != LAST {
            return Ok(store.run(&self.id).await?);
        }
        Ok(store.runs(&RunFilter { limit: Some(1), ..RunFilter::default() }).await?.pop())
    }
}

impl Prune {
    async fn execute(self, store: &Store, usual: Retention, output: Output) -> Result<(), Failure> {
        let asked = Retention { max_age: self.older_than, max_runs: self.keep };
        let retention = if asked == Retention::default() { usual } else { asked };
        let (ids, verb) = match self.dry_run {
            true => (store.expired_runs(retention, usize::MAX).await?, "Would remove"),
            false => (store.prune(retention, usize::MAX).await?, "Removed"),
        };
        output.say(&format!("{verb} {}.", counted(ids.len(), "run")));
        output.document(&json!({ "dry_run": self.dry_run, "removed": ids }));
        Ok(())
    }
}
