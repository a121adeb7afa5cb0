//! Product memory: what discoveries have learnt of an app. It says where to look, and decides nothing.

mod merge;
mod recall;

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use self::merge::Learnt;
pub use self::merge::{Change, Difference};
pub use self::recall::{Hit, Memories};
use crate::prove::Verdict;

pub const VERSION: u32 = 1;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Memory {
    pub version: u32,
    /// Its origin, so each environment has a memory of its own.
    pub app: String,
    pub updated_ms: i64,
    pub discoveries: u32,
    pub pages: Vec<PageKind>,
    pub record_types: Vec<RecordType>,
    pub journeys: Vec<Journey>,
    /// Where exploration stopped.
    pub frontier: Vec<Stop>,
    /// The patterns, such as `/products/*`, that were found to be one kind of page.
    pub families: BTreeSet<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PageKind {
    /// Its address, with a star for what differs between pages of the kind.
    pub kind: String,
    pub name: String,
    /// What it is for, if a model said.
    pub purpose: String,
    pub example: String,
    /// How many pages of the kind were linked to.
    pub count: usize,
    /// The kind on which it was first linked to.
    pub parent: Option<String>,
    /// The labels of the links that lead to it from the start.
    pub reach: Vec<String>,
    pub features: BTreeSet<String>,
    pub links: BTreeSet<String>,
    /// Who saw it, and from which start.
    pub login: Option<String>,
    pub start: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RecordType {
    pub name: String,
    /// Where one is made.
    pub address: String,
    pub fields: Vec<String>,
    /// Those that were seen to work, such as `create`.
    pub operations: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Journey {
    pub name: String,
    /// The kind of page that it is about.
    pub page: String,
    pub start: String,
    pub login: Option<String>,
    pub setup: Vec<String>,
    pub steps: Vec<String>,
    pub expects: Vec<String>,
    pub status: JourneyStatus,
    pub happened: String,
    pub writes: bool,
    pub proof: Option<Verdict>,
    pub file: Option<String>,
    pub tried_ms: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum JourneyStatus {
    /// It passed twice, and its file is as this discovery would write it.
    Kept,
    /// It passed twice, and a file that a person has edited stands in its place.
    Edited,
    /// The Scenario that an earlier discovery wrote for it now fails.
    Broken,
    /// It did not pass twice, or it passed with a write lost.
    Dropped,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Stop {
    /// A page, a control or a journey.
    pub what: String,
    pub address: String,
    pub obstacle: Obstacle,
    pub why: String,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Obstacle {
    /// The next discovery begins here.
    Budget,
    Login,
    /// It would write, and either no writes were allowed or the record is not the discovery's own.
    Writes,
    Approval,
    Broken,
    NotUnderstood,
    Error,
}

impl JourneyStatus {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Kept => "kept",
            Self::Edited => "edited",
            Self::Broken => "broken",
            Self::Dropped => "dropped",
        }
    }
}
