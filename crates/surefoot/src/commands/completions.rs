//! `surefoot completions`

use std::process::ExitCode;

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use serde_json::json;

use crate::cli::Cli;
use crate::output::Output;

#[derive(Debug, Args)]
pub struct Completions {
    /// The shell that will read it
    shell: Shell,
}

impl Completions {
    pub fn execute(self, output: Output) -> ExitCode {
        // Into memory, as the generator panics when it can't write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "surefoot", &mut script);
        let script = String::from_utf8_lossy(&script);
        if output.is_json() {
            output.document(&json!({ "shell": self.shell.to_string(), "script": script }));
        } else {
            output.say(script.trim_end());
        }
        ExitCode::SUCCESS
    }
}
