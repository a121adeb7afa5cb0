//! A contract's records for a terminal.

use serde_json::Value;
use surefoot_domain::contract::{Change, Extraction, Record, RecordStatus, status_word};
use surefoot_domain::report::{ScenarioReport, Status};
use surefoot_domain::text::shorten;

use crate::output::style::{
    BAD, DOUBTFUL, FAINT, GOOD, STRONG, counted, duration, inert_line, paint,
};

const MOST_ROWS: usize = 40;
const WIDEST_CELL: usize = 48;
/// They are the same in every row, or nearly.
const NOT_TABULATED: [&str; 2] = ["source_url", "observed_at"];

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

pub(super) fn comparison(status: Status, found: &Extraction) -> String {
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
