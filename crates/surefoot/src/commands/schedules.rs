//! `surefoot schedules`

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{ArgGroup, Args, Subcommand};
use serde_json::json;
use surefoot_service::Settings;
use surefoot_service::cluster::Cadence;
use surefoot_service::cluster::schedules::{Change, Schedule};
use surefoot_service::run::Run;
use surefoot_service::sessions::Name;
use surefoot_service::settings::Layer;

use super::Ending;
use super::run::Target;
use crate::cli::Global;
use crate::failure::Failure;
use crate::output::Output;
use crate::output::style::inert_line;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Run these Scenarios, as their files are now, again and again
    Add(Box<Add>),
    /// List the schedules, and when each fires next
    List,
    /// Keep a schedule from firing
    Pause {
        /// The schedule's name
        name: Name,
    },
    /// Let a paused schedule fire again
    Resume {
        /// The schedule's name
        name: Name,
    },
    /// Start a schedule's run now, unless its last is still going on
    Trigger {
        /// The schedule's name
        name: Name,
    },
    /// Delete a schedule. Its runs stay
    Remove {
        /// The schedule's name
        name: Name,
    },
}

#[derive(Debug, Args)]
#[command(group = ArgGroup::new("cadence").required(true))]
pub struct Add {
    /// The schedule's name
    name: Name,
    /// Scenario files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// An interval, such as 15m or 6h
    #[arg(long, group = "cadence", value_name = "TIME", value_parser = humantime::parse_duration)]
    every: Option<Duration>,
    /// A cron expression, such as '0 3 * * *'
    #[arg(long, group = "cadence", value_name = "EXPRESSION")]
    cron: Option<String>,
    /// The time zone of --cron, such as Europe/Paris
    #[arg(long, value_name = "ZONE", default_value = "UTC", conflicts_with = "every")]
    time_zone: String,
    #[command(flatten)]
    target: Target,
    /// Run only the Scenarios with one of these tags
    #[arg(long = "tag", value_name = "TAG", value_delimiter = ',')]
    tags: Vec<String>,
    /// The most Scenarios that run at once [default: no limit]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Run each Scenario this often in every run
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroU32,
}

impl Command {
    pub async fn execute(self, global: &Global, output: Output) -> Ending {
        let settings = || Settings::load(Layer { cluster: true, ..global.flags() });
        let (name, change, done) = match self {
            Self::Add(add) => return list(&add.add(global).await?, output).await,
            Self::List => return list(&settings()?, output).await,
            Self::Pause { name } => (name, Change::Pause, "paused"),
            Self::Resume { name } => (name, Change::Resume, "resumed"),
            Self::Trigger { name } => (name, Change::Trigger, "triggered"),
            Self::Remove { name } => (name, Change::Remove, "removed"),
        };
        settings()?.on_cluster()?.change_schedule(&name, change).await?;
        output.say(&format!("{done} {name}"));
        output.document(&json!({ done: name.as_str() }));
        Ok(ExitCode::SUCCESS)
    }
}

impl Add {
    async fn add(self, global: &Global) -> Result<Settings, Failure> {
        let settings =
            Settings::load(Layer { cluster: true, jobs: self.jobs, ..self.target.flags(global) })?;
        let run = Run::of_files(&settings, &self.paths, &self.tags)?.repeated(self.repeat)?;
        let cron = || Cadence::Cron {
            expression: self.cron.unwrap_or_default(),
            time_zone: self.time_zone,
        };
        let cadence = self.every.map_or_else(cron, Cadence::Every);
        settings.on_cluster()?.add_schedule(&self.name, &run, cadence).await?;
        Ok(settings)
    }
}

async fn list(settings: &Settings, output: Output) -> Ending {
    let schedules = settings.on_cluster()?.schedules().await?;
    for Schedule { name, title, cadence, is_paused, next } in &schedules {
        let idle = if *is_paused { "paused" } else { "never" };
        let next = next.as_ref().map_or(idle.to_owned(), |time| format!("next at {time}"));
        output.say(&inert_line(&format!("{name}  {title}  {cadence}  {next}")));
    }
    if schedules.is_empty() {
        output.say("there is no schedule");
    }
    output.document(&json!({ "schedules": schedules }));
    Ok(ExitCode::SUCCESS)
}
