//! A contract's records as its JSON document and as files.

mod table;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};
use surefoot_domain::approval::ApprovalKind;
use surefoot_domain::contract::{Extraction, RecordStatus, status_word};
use surefoot_domain::report::{RunReport, ScenarioReport, Status};
use surefoot_service::ServiceError;
use surefoot_service::contract::export;
use tempfile::NamedTempFile;

use self::table::comparison;
pub use self::table::summary;
use crate::output::Output;

type Render = fn(&Extraction) -> io::Result<Vec<u8>>;

#[derive(Debug, Default, Args)]
pub struct Outlets {
    /// Write the records as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the records as JSON Lines
    #[arg(long, value_name = "FILE")]
    jsonl: Option<PathBuf>,
    /// Say what has changed since the last verified run
    #[arg(long)]
    compare: bool,
}

impl Outlets {
    fn files(&self) -> impl Iterator<Item = (&Path, Render)> {
        let all: [(_, Render); 2] = [(&self.csv, export::csv), (&self.jsonl, export::json_lines)];
        all.into_iter().filter_map(|(path, render)| Some((path.as_deref()?, render)))
    }

    /// Finds a bad path before the run, and changes no file.
    pub fn check(&self, contract: &Path) -> Result<(), ServiceError> {
        for (path, _) in self.files() {
            let is_contract = path
                .canonicalize()
                .is_ok_and(|it| contract.canonicalize().is_ok_and(|own| own == it));
            let trouble = if is_contract {
                Some("it is the contract".to_owned())
            } else if path.is_dir() {
                Some("it is a folder".to_owned())
            } else if self.csv == self.jsonl {
                Some("both --csv and --jsonl name it".to_owned())
            } else if is_replaceable(path) {
                draft_of(path).err().map(|error| error.kind().to_string())
            } else {
                None
            };
            if let Some(trouble) = trouble {
                let cause =
                    format!("the records can't be written to {}: {trouble}", path.display());
                return Err(ServiceError::usage(cause, "name another file"));
            }
        }
        Ok(())
    }

    /// Only a run that has read the page replaces what an earlier one wrote.
    pub fn write(&self, report: &RunReport) -> Result<(), ServiceError> {
        let has_read = matches!(report.status, Status::Passed | Status::Failed);
        let Some(found) = extraction_of(report).filter(|_| has_read) else { return Ok(()) };
        self.files().try_for_each(|(path, render)| {
            render(found)
                .and_then(|bytes| replace(path, &bytes))
                .map_err(ServiceError::writing(path))
        })
    }

    pub fn publish(&self, report: &RunReport, output: Output) {
        let Some(attempt) = report.scenarios.first() else { return };
        let nothing = Extraction::default();
        let found = attempt.extraction.as_ref().unwrap_or(&nothing);
        let mut document = json!({
            "run_id": report.run_id,
            "task": attempt.name,
            "status": status_word(report.status),
            "reason": attempt.reason,
            "records": found.records,
            "state": found.state,
            "list": found.list,
            "metrics": metrics(attempt, found),
            "approval_id": attempt.approval_id,
            "recoveries": attempt.recoveries,
            "warnings": attempt.warnings,
        });
        if self.compare {
            document["comparison"] = json!(found.comparison);
            output.say(&comparison(report.status, found));
        }
        output.document(&document);
    }
}

pub fn extraction_of(report: &RunReport) -> Option<&Extraction> {
    report.scenarios.first()?.extraction.as_ref()
}

/// A link, a pipe or a device is written through.
fn is_replaceable(path: &Path) -> bool {
    path.symlink_metadata().map_or(true, |it| it.is_file())
}

fn draft_of(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    // As any new file would be, less the user's umask.
    let usual = std::os::unix::fs::PermissionsExt::from_mode(0o666);
    tempfile::Builder::new().permissions(usual).tempfile_in(folder)
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if !is_replaceable(path) {
        return std::fs::write(path, bytes);
    }
    let mut draft = draft_of(path)?;
    draft.write_all(bytes)?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}

fn metrics(attempt: &ScenarioReport, found: &Extraction) -> Value {
    let pauses = |kind| attempt.approvals.iter().filter(|it| it.kind == kind).count();
    json!({
        "duration_ms": attempt.duration_ms,
        "records": found.records.len(),
        "verified": found.count(RecordStatus::Verified),
        "incomplete": found.count(RecordStatus::Incomplete),
        "rejected": found.count(RecordStatus::Rejected),
        "pages": found.list.pages,
        "actions": attempt.actions().count(),
        "retries": attempt.retries,
        "approvals": pauses(ApprovalKind::Approval),
        "rescues": pauses(ApprovalKind::Rescue),
        "model_calls": attempt.model_calls,
        "tokens": attempt.usage.tokens(),
        "cost_usd": attempt.usage.cost_usd,
    })
}
