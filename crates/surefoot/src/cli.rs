//! The shape of the command line, and the options that every command takes.

#[cfg(test)]
mod tests;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, ValueEnum};
use surefoot_service::settings::{Layer, Profile, RunnerKind};

use crate::commands::Command;
use crate::commands::sessions::SessionFlags;
use crate::failure::Failure;
use crate::output::Output;

/// Carries out plain-language Scenarios in Chromium, and lets only independent checks pass them.
#[derive(Debug, Parser)]
#[command(name = "surefoot", version, max_term_width = 100, after_help = include_str!("cli/after_help.txt"))]
pub struct Cli {
    #[command(flatten)]
    pub global: Global,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Global {
    /// Print exactly one JSON document on stdout; progress goes to stderr
    #[arg(long, global = true)]
    json: bool,
    /// `--format json` is the same as `--json`
    #[arg(long, global = true, value_enum, hide_possible_values = true)]
    format: Option<Format>,
    /// What chooses each move: local (the default), openai-decisions, openai, openai-compatible,
    /// anthropic or typesafe. In a list, each hands over to the next when unsure
    #[arg(long, global = true, value_name = "NAME[,NAME…]")]
    decider: Option<String>,
    /// The model of the first hosted decider
    #[arg(long, global = true, value_name = "ID")]
    model: Option<String>,
    /// What a model is shown: text, history, visual, semantic (the default) or audit
    #[arg(long, global = true, value_name = "NAME")]
    profile: Option<Profile>,
    /// How a model plans: atomic, skills or skills+vision [default: skills, if it can]
    #[arg(long, global = true, value_name = "NAME")]
    runner: Option<RunnerKind>,
    /// Ask only the first decider of the list
    #[arg(long, global = true)]
    no_fallback: bool,
    /// Send runs to the cluster's workers, and use its store
    #[arg(long, global = true)]
    pub cluster: bool,
    #[command(flatten)]
    pub sessions: SessionFlags,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Global {
    pub fn wants_json(&self) -> bool {
        self.json || self.format == Some(Format::Json)
    }

    /// The settings that these flags make. A command adds its own.
    pub fn flags(&self) -> Layer {
        Layer {
            decider: self.decider.clone(),
            model: self.model.clone(),
            profile: self.profile,
            runner: self.runner,
            fallback: self.no_fallback.then_some(false),
            cluster: self.cluster,
            ..Layer::default()
        }
    }
}

/// Shows the help or the version, or says what is wrong with the arguments.
pub fn explain(mut error: clap::Error) -> ExitCode {
    // Only now, so that no other command spends time on the examples.
    if error.kind() == ErrorKind::DisplayHelp {
        error = with_examples().try_get_matches().err().unwrap_or(error);
    }
    if error.use_stderr() && mentions_json() {
        let message = error.render().to_string();
        let first_paragraph = message.split("\n\n").next().unwrap_or_default();
        let message = first_paragraph.trim_start_matches("error: ").to_owned();
        return Failure::Usage(message).report(Output::new(true));
    }
    error.print().ok();
    if error.use_stderr() { ExitCode::from(Failure::USAGE) } else { ExitCode::SUCCESS }
}

/// Each command that has examples, with their lines.
fn examples() -> impl Iterator<Item = (&'static str, &'static str)> {
    let sections = include_str!("cli/examples.txt").split("\n\n");
    sections.filter_map(|section| section.strip_prefix('[')?.split_once("]\n"))
}

fn with_examples() -> clap::Command {
    examples().fold(Cli::command(), |cli, (name, lines)| {
        let heading = *cli.get_styles().get_header();
        let lines = lines.trim_end().replace('\n', "\n  ");
        let section = format!("{heading}Examples:{heading:#}\n  {lines}");
        // By way of the list, since changing one by its name would move it to the end.
        cli.mut_subcommands(|it| if it.get_name() == name { it.after_help(&section) } else { it })
    })
}

/// For arguments that could not be parsed.
fn mentions_json() -> bool {
    let arguments: Vec<_> = std::env::args_os().take_while(|argument| argument != "--").collect();
    arguments.iter().any(|argument| argument == "--json" || argument == "--format=json")
        || arguments.windows(2).any(|pair| pair == ["--format", "json"])
}

/// Reads the value of a flag that takes a time.
pub fn duration(text: &str) -> Result<std::time::Duration, &'static str> {
    surefoot_domain::time::parse_duration(text).ok_or("write it as in 10, 500ms or 2h")
}
