//! Records as CSV and as JSON Lines.

use serde_json::Value;
use surefoot_domain::contract::Extraction;

const OWN_COLUMNS: [&str; 5] = ["status", "schema_version", "missing", "problems", "crop"];

pub fn json_lines(extraction: &Extraction) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for record in &extraction.records {
        serde_json::to_writer(&mut bytes, record)?;
        bytes.push(b'\n');
    }
    Ok(bytes)
}

pub fn csv(extraction: &Extraction) -> std::io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer
        .write_record(extraction.fields.iter().map(String::as_str).chain(OWN_COLUMNS).map(inert))?;
    for record in &extraction.records {
        let values = extraction
            .fields
            .iter()
            .map(|field| record.values.get(field).map(cell).unwrap_or_default());
        let own = [
            record.status.as_str(),
            &record.schema_version.to_string(),
            &record.missing.join("; "),
            &record.problems.join("; "),
            record.trace.crop.as_deref().unwrap_or_default(),
        ]
        .map(inert);
        writer.write_record(values.chain(own))?;
    }
    writer.into_inner().map_err(csv::IntoInnerError::into_error)
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => inert(text),
        Value::Array(items) => {
            inert(&items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("; "))
        }
        other => other.to_string(),
    }
}

/// A spreadsheet takes what begins with one of these for a formula, unless an apostrophe stands first.
/// Where its separator is the semicolon, a cell also begins after each of those.
fn inert(text: &str) -> String {
    let guard = |part: &str| {
        let is_formula = part
            .trim_start_matches([' ', '"'])
            .starts_with(['=', '+', '-', '@', '\t', '\r', '＝', '＋', '－', '＠']);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    text.split_inclusive([';', '\n']).map(guard).collect()
}
