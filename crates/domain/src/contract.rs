//! What a task contract asks for, and the records that answer it.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::report::Status;

/// The part of a contract that no Scenario has. Its address, policy and steps are a Scenario's.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Contract {
    /// Stamped on each record, so that whoever reads them can refuse an older shape.
    pub schema_version: u32,
    pub required_state: IndexMap<String, String>,
    pub fields: Vec<Field>,
    /// The heading or label of the part of the page that holds the records.
    pub within: Option<String>,
    /// The fields by which a record is known again in a later run.
    pub key: Vec<String>,
    pub allow_incomplete: bool,
    pub max_pages: usize,
    pub max_records: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    /// `None` leaves it to the name.
    pub kind: Option<FieldType>,
    pub is_required: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FieldType {
    Text,
    Number,
    Integer,
    Price,
    Boolean,
    Url,
}

impl FieldType {
    pub const ALL: [Self; 6] =
        [Self::Text, Self::Number, Self::Integer, Self::Price, Self::Boolean, Self::Url];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Number => "number",
            Self::Integer => "integer",
            Self::Price => "price",
            Self::Boolean => "boolean",
            Self::Url => "url",
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Extraction {
    /// The contract's fields, in its order.
    pub fields: Vec<String>,
    pub key: Vec<String>,
    pub state: Vec<StateProof>,
    pub records: Vec<Record>,
    pub list: Coverage,
    /// For a verified run that has an earlier one.
    #[serde(default)]
    pub comparison: Option<Comparison>,
}

/// What differs from the last verified run of the same contract.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub run_id: String,
    /// RFC 3339 in UTC.
    pub finished_at: String,
    pub changes: Vec<Change>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum Change {
    Added { key: IndexMap<String, Value> },
    Removed { key: IndexMap<String, Value> },
    Changed { key: IndexMap<String, Value>, field: String, was: Value, now: Value },
}

/// How one entry of `required_state` was shown to hold.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StateProof {
    pub name: String,
    pub value: String,
    pub proved: bool,
    /// What shows it, or what speaks against it.
    pub evidence: String,
}

/// Whether the records are all that the site lists.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    pub complete: bool,
    pub pages: usize,
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// Each of the contract's fields; `null` for one that the page doesn't give.
    #[serde(flatten)]
    pub values: IndexMap<String, Value>,
    pub status: RecordStatus,
    pub schema_version: u32,
    /// The required fields that it lacks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
    /// Why it is not verified.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<String>,
    pub trace: Trace,
}

impl Record {
    /// The keys that every record has beside its fields.
    pub const OWN_KEYS: [&str; 5] = ["status", "schema_version", "missing", "problems", "trace"];
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    /// For each value, the page's own words that it was read from.
    pub quotes: IndexMap<String, String>,
    /// The path of a picture of the record's card or row.
    pub crop: Option<String>,
    /// `local`, or the model service that proposed it.
    pub proposed_by: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RecordStatus {
    Verified,
    /// What it has is sound, but it lacks a required field.
    Incomplete,
    /// A value could not be traced, or the state could not be proved.
    Rejected,
}

impl RecordStatus {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Verified => "verified",
            Self::Incomplete => "incomplete",
            Self::Rejected => "rejected",
        }
    }
}

impl Extraction {
    pub fn count(&self, status: RecordStatus) -> usize {
        self.records.iter().filter(|record| record.status == status).count()
    }
}

/// A contract that passes is called verified.
pub fn status_word(status: Status) -> &'static str {
    if status == Status::Passed { "verified" } else { status.as_str() }
}
