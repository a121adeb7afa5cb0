//! `surefoot schema`

use std::process::ExitCode;

use clap::{Args, ValueEnum};
use serde_json::json;
use surefoot_service::schema;

use crate::output::Output;

#[derive(Debug, Args)]
pub struct Schema {
    /// The kind of file
    kind: Kind,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Kind {
    Scenario,
    Contract,
}

impl Schema {
    pub fn execute(self, output: Output) -> ExitCode {
        let schema = match self.kind {
            Kind::Scenario => schema::scenario(),
            Kind::Contract => schema::contract(),
        };
        if output.is_json() {
            output.document(&json!({ "schema": schema }));
        } else {
            output.say(&format!("{schema:#}"));
        }
        ExitCode::SUCCESS
    }
}
