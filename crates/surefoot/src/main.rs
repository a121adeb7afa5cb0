//! The `surefoot` command. Each subcommand is a thin translation of an operation of the service.

#![recursion_limit = "256"]

mod cli;
mod commands;
mod failure;
mod interrupt;
mod output;
mod pause;
mod reporters;
mod watch;

use std::process::ExitCode;

use clap::Parser;

use crate::cli::Cli;
use crate::failure::Failure;
use crate::output::Output;

#[tokio::main(worker_threads = 2)]
async fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return cli::explain(&error),
    };
    // Only the decider's own log: a dependency's could show a header with a key in it.
    if std::env::var_os("SUREFOOT_TRACE").is_some() {
        env_logger::Builder::new()
            .filter_module("surefoot_agent", log::LevelFilter::Trace)
            .filter_module("surefoot_discovery", log::LevelFilter::Debug)
            .init();
    }
    pause::keeper::begin();
    let output = Output::new(cli.global.wants_json());
    let ended = cli.command.execute(&cli.global, output).await;
    let code = ended.unwrap_or_else(|failure: Failure| failure.report(output));
    pause::keeper::end(code);
    code
}
