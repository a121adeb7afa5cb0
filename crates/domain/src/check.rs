//! The checks that decide a verdict, as data. Any string here may hold `${name}`.

mod describe;
mod glob;
mod resolve;

use serde::{Deserialize, Serialize};

pub use self::glob::glob_matches;
pub use self::resolve::{CheckError, compile_regex};
use crate::location::Location;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub location: Location,
    pub name: Option<String>,
    pub kind: CheckKind,
    pub scope: Option<Scope>,
    pub after: Option<After>,
}

impl Check {
    /// A check of the whole page that comes from no file.
    pub fn new(kind: CheckKind) -> Self {
        Self { location: Location::default(), name: None, kind, scope: None, after: None }
    }

    pub fn is_judged(&self) -> bool {
        matches!(self.kind, CheckKind::Judge(_))
    }

    /// Whether holding shows that something happened, rather than that nothing did.
    pub fn is_positive(&self) -> bool {
        match &self.kind {
            CheckKind::NoText(_) | CheckKind::Unchanged(_) => false,
            // A model's opinion can fail a run, and shows nothing.
            CheckKind::Judge(_) => false,
            CheckKind::Count { equals, .. } => *equals > 0,
            CheckKind::Request(request) => request.times != Some(0),
            _ => true,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckKind {
    Text(Pattern),
    NoText(Pattern),
    Url(Pattern),
    Title(Pattern),
    Field {
        label: String,
        equals: String,
    },
    Count {
        of: Scope,
        equals: usize,
    },
    Request(RequestPattern),
    Download {
        name: Option<String>,
        contains: Option<String>,
    },
    Http(HttpProbe),
    Unchanged(Scope),
    /// A sentence that a model must find true.
    Judge(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pattern {
    Contains(String),
    Matches(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// A table row, list item or card that shows this text.
    Row(String),
    /// A part of the page with this heading or label.
    Region(String),
    Css(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum After {
    Reload,
    Open(String),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct RequestPattern {
    pub method: Option<String>,
    /// A glob.
    pub path: Option<String>,
    pub status: Option<StatusPattern>,
    pub body_contains: Option<String>,
    /// `None` means at least once.
    pub times: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct HttpProbe {
    pub url: String,
    pub status: Option<StatusPattern>,
    pub contains: Option<String>,
    pub json: Option<JsonExpectation>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct JsonExpectation {
    pub pointer: String,
    /// Each scalar in it is a string, as it was written.
    pub equals: serde_json::Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StatusPattern {
    Exactly(u16),
    /// The first digit, as in `2xx`.
    Class(u16),
}

impl StatusPattern {
    pub fn matches(self, status: u16) -> bool {
        match self {
            Self::Exactly(wanted) => status == wanted,
            Self::Class(digit) => status / 100 == digit,
        }
    }
}
