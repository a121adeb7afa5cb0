//! `surefoot lint`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use serde_json::json;
use surefoot_service::Settings;
use surefoot_service::lint::lint;
use surefoot_service::settings::Layer;

use super::Ending;
use crate::failure::Failure;
use crate::output::style::{BAD, GOOD, counted, paint};
use crate::output::{Output, snippet};

#[derive(Debug, Args)]
pub struct Lint {
    /// Scenario files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Treat a warning as an error
    #[arg(long)]
    strict: bool,
}

impl Lint {
    pub fn execute(self, output: Output) -> Ending {
        let files = lint(&Settings::load(Layer::default())?, &self.paths)?;
        let errors: Vec<_> =
            files.iter().flat_map(|file| &file.errors).map(snippet::invalid).collect();
        let warnings: Vec<_> =
            files.iter().flat_map(|file| &file.warnings).map(snippet::suspect).collect();
        for message in errors.iter().chain(&warnings) {
            output.note(&format!("{message}\n"));
        }
        let is_valid = errors.is_empty() && (warnings.is_empty() || !self.strict);
        output.say(&format!(
            "{} {}: {}, {}",
            if is_valid { paint(GOOD, "✓") } else { paint(BAD, "✗") },
            counted(files.len(), "Scenario"),
            counted(errors.len(), "error"),
            counted(warnings.len(), "warning"),
        ));
        output.document(
            &json!({ "status": if is_valid { "valid" } else { "invalid" }, "files": files }),
        );
        Ok(if is_valid { ExitCode::SUCCESS } else { ExitCode::from(Failure::USAGE) })
    }
}
