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
use tokio::runtime::Builder;

use crate::cli::Cli;
use crate::commands::Command;
use crate::failure::Failure;
use crate::output::Output;

fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return cli::explain(error),
    };
    // Threads would be a good part of the time of a command that only asks the background process.
    let runtime = if matches!(&cli.command, Command::Sessions(command) if command.only_asks()) {
        Builder::new_current_thread().enable_all().build()
    } else {
        Builder::new_multi_thread().worker_threads(2).enable_all().build()
    };
    match runtime {
        Ok(runtime) => runtime.block_on(execute(cli)),
        Err(source) => Failure::Machine { attempted: "start", source }
            .report(Output::new(cli.global.wants_json())),
    }
}

async fn execute(cli: Cli) -> ExitCode {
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
