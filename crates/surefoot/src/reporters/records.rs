//! A contract's records: as a table, as its JSON document, and as files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};
use surefoot_domain::approval::ApprovalKind;
use surefoot_domain::contract::{Change, Extraction, Record, RecordStatus, status_word};
use surefoot_domain::report::{RunReport, ScenarioReport, Status};
use surefoot_domain::text::shorten;
use surefoot_service::ServiceError;
use surefoot_service::contract::export;
use tempfile::NamedTempFile;

use crate::output::Output;
use crate::output::style::{
    BAD, DOUBTFUL, FAINT, GOOD, STRONG, counted, duration, inert_line, paint,
};

const MOST_ROWS: usize = 40;
const WIDEST_CELL: usize = 48;
/// They are the same in every row, or nearly.
const NOT_TABULATED: [&str; 2] = ["source_url", "observed_at"];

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

/// The proofs, the records and the verdict, for a terminal.
pub fn summary(attempt: &ScenarioReport, found: &Extraction) -> String {
    let proved = found.state.iter().filter(|proof| proof.proved);
    let mut lines: Vec<_> = proved
        .map(|it| paint(FAINT, &format!("{} is {}: {}", it.name, it.value, it.evidence)))
        .collect();
    if !found.records.is_empty() {
        lines.extend([table(found), String::new()]);
        if !found.list.complete {
            lines.push(format!(
                "{} {}",
                paint(DOUBTFUL, "The list is not complete:"),
                inert_line(&found.list.reason)
            ));
        }
    }
    let colour = match attempt.status {
        Status::Passed => GOOD,
        Status::Failed | Status::Error => BAD,
        _ => DOUBTFUL,
    };
    let count = format!(
        "{} of {}",
        found.count(RecordStatus::Verified),
        counted(found.records.len(), "record")
    );
    let status = paint(colour, status_word(attempt.status));
    lines.push(format!("{status}: {count} verified in {}", duration(attempt.duration_ms)));
    lines.join("\n")
}

fn shown(value: &Value) -> String {
    let text = match value {
        Value::Null => "–".to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    inert_line(&shorten(&text, WIDEST_CELL))
}

fn table(found: &Extraction) -> String {
    let fields: Vec<_> =
        found.fields.iter().filter(|it| !NOT_TABULATED.contains(&it.as_str())).collect();
    let records = &found.records[..found.records.len().min(MOST_ROWS)];
    let cells = |record: &Record| {
        fields
            .iter()
            .map(|it| record.values.get(*it).map(shown).unwrap_or_default())
            .collect::<Vec<_>>()
    };
    let header: Vec<_> = fields.iter().map(|it| inert_line(it)).collect();
    let rows: Vec<_> = records.iter().map(cells).collect();
    let width = |column: usize| {
        rows.iter().chain([&header]).map(|row| row[column].chars().count()).max().unwrap_or(0)
    };
    let line = |row: &[String]| {
        let padded =
            row.iter().enumerate().map(|(column, cell)| format!("{cell:<0$}  ", width(column)));
        padded.collect::<String>()
    };
    let mut lines = vec![String::new(), paint(STRONG, &format!("{}status", line(&header)))];
    for (record, row) in records.iter().zip(&rows) {
        let colour = if record.status == RecordStatus::Verified { GOOD } else { DOUBTFUL };
        lines.push(format!("{}{}", line(row), paint(colour, record.status.as_str())));
        lines.extend(record.problems.iter().map(|problem| paint(FAINT, &format!("    {problem}"))));
    }
    if found.records.len() > MOST_ROWS {
        lines.push(paint(
            FAINT,
            &format!(
                "and {} more; --json and --csv give them all",
                found.records.len() - MOST_ROWS
            ),
        ));
    }
    lines.join("\n")
}

fn comparison(status: Status, found: &Extraction) -> String {
    let Some(comparison) = &found.comparison else {
        let why = if status == Status::Passed {
            "this is the first verified run"
        } else {
            "this run is not verified"
        };
        return format!("Nothing was compared: {why}.");
    };
    let line = |change: &Change| {
        let (Change::Added { key } | Change::Removed { key } | Change::Changed { key, .. }) =
            change;
        let key = key.values().map(shown).collect::<Vec<_>>().join(", ");
        match change {
            Change::Added { .. } => format!("\n  added    {key}"),
            Change::Removed { .. } => format!("\n  removed  {key}"),
            Change::Changed { field, was, now, .. } => {
                format!("\n  changed  {key}: {} {} → {}", inert_line(field), shown(was), shown(now))
            }
        }
    };
    let lines: String = comparison.changes.iter().map(line).collect();
    format!(
        "{} since {}{lines}",
        counted(comparison.changes.len(), "change"),
        comparison.finished_at
    )
}
