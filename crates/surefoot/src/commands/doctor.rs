//! `surefoot doctor`

use std::process::ExitCode;

use clap::Args;
use serde_json::json;
use surefoot_domain::report::Status;
use surefoot_service::Settings;
use surefoot_service::doctor::{Health, examine};
use surefoot_service::settings::Layer;

use super::Ending;
use crate::cli::Global;
use crate::output::Output;
use crate::output::style::{BAD, DOUBTFUL, GOOD, STRONG, inert, paint};

#[derive(Debug, Args)]
pub struct Doctor {
    /// Check this environment of surefoot.toml
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
    /// Check that the browser can show a window
    #[arg(long)]
    headed: bool,
}

impl Doctor {
    pub async fn execute(self, global: &Global, output: Output) -> Ending {
        let flags = Layer { env: self.env, headed: self.headed.then_some(true), ..global.flags() };
        let findings = examine(&Settings::load(flags)?).await;
        for finding in &findings {
            let mark = match finding.health {
                Health::Ok => paint(GOOD, "✓"),
                Health::Warning => paint(DOUBTFUL, "!"),
                Health::Error => paint(BAD, "✗"),
            };
            let name = paint(STRONG, &format!("{:<9}", finding.name));
            output.say(&format!(
                "{mark} {name} {}",
                inert(&finding.detail).replace('\n', "\n            ")
            ));
        }
        let is_broken = findings.iter().any(|finding| finding.health == Health::Error);
        let status = if is_broken { Status::Error } else { Status::Passed };
        output.document(&json!({ "status": status, "findings": findings }));
        Ok(ExitCode::from(status.exit_code()))
    }
}
