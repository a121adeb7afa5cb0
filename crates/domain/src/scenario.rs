//! A Scenario once it has been read and validated, with every `use` replaced by its steps.

mod checks;
pub(crate) mod diagnostic;
mod fields;
mod names;
mod node;
mod parse;
mod protect;
mod settings;
pub(crate) mod source;
mod steps;
mod tree;
mod write;

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

pub use self::diagnostic::{Diagnostic, Invalid};
pub use self::parse::{Parsed, is_contract, is_fragment, parse, parse_check, parse_contract};
pub use self::source::MAX_FILE_BYTES;
pub use self::write::to_yaml;
use crate::check::Check;
use crate::contract::Contract;
use crate::location::Location;
use crate::policy::Policy;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Scenario {
    pub name: String,
    pub location: Location,
    /// Absolute, or relative to the base URL. May hold `${name}`.
    pub start: String,
    pub start_location: Location,
    /// The route when there are no `steps`; otherwise a description.
    pub goal: Option<Step>,
    pub setup: Vec<Step>,
    pub steps: Vec<Step>,
    pub teardown: Vec<Step>,
    /// Empty only for an ad-hoc goal, whose best status is then `unverified`.
    pub outcomes: Vec<Check>,
    /// Each as written. May hold `${run.id}` and earlier inputs.
    pub inputs: IndexMap<String, String>,
    pub secrets: IndexMap<String, SecretDeclaration>,
    /// The files that may be uploaded, by the name that steps use.
    pub files: IndexMap<String, PathBuf>,
    pub login: Option<String>,
    pub policy: Policy,
    pub tags: Vec<String>,
    pub viewport: Option<Viewport>,
    pub locale: Option<String>,
    /// Set for a task contract, whose records take the place of outcomes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contract: Option<Contract>,
}

impl Scenario {
    /// The steps to carry out between setup and the outcomes.
    pub fn route(&self) -> &[Step] {
        if self.steps.is_empty() { self.goal.as_slice() } else { &self.steps }
    }

    /// The setup, the route and the teardown.
    pub fn all_steps(&self) -> impl Iterator<Item = &Step> {
        self.setup.iter().chain(self.route()).chain(&self.teardown)
    }

    /// What its steps expect, and then its outcomes.
    pub fn all_checks(&self) -> impl Iterator<Item = &Check> {
        let expected = self.all_steps().flat_map(|step| match &step.kind {
            StepKind::Do { expect, .. } => &expect[..],
            StepKind::Read { .. } => &[],
        });
        expected.chain(&self.outcomes)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub location: Location,
    pub kind: StepKind,
    /// What `use … with` bound for this step. Each value refers only to the Scenario's own names.
    pub bindings: IndexMap<String, String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StepKind {
    Do { sentence: String, expect: Vec<Check>, if_visible: Option<String> },
    Read { what: String, into: String },
}

impl Step {
    /// How the sentence of a `request_human` step begins.
    pub const REQUEST_HUMAN: &str = "request_human: ";

    /// A plain sentence that comes from no file.
    pub fn sentence(sentence: impl Into<String>) -> Self {
        let kind = StepKind::Do { sentence: sentence.into(), expect: Vec::new(), if_visible: None };
        Self { location: Location::default(), kind, bindings: IndexMap::new() }
    }

    /// What a `request_human` step asks a person to do.
    pub fn help_wanted(&self) -> Option<&str> {
        let StepKind::Do { sentence, .. } = &self.kind else { return None };
        sentence.strip_prefix(Self::REQUEST_HUMAN)
    }

    /// The step as reports show it.
    pub fn text(&self) -> String {
        match &self.kind {
            StepKind::Do { sentence, .. } => sentence.clone(),
            StepKind::Read { what, into } => format!("Read {what} into {into}"),
        }
    }
}

/// Where a secret comes from and where it may go; never its content.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SecretDeclaration {
    pub location: Location,
    pub source: SecretSource,
    /// The source holds a TOTP seed, and the current code is what gets typed.
    pub totp: bool,
    /// Empty means the origin of `start`.
    pub origins: Vec<crate::policy::Origin>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SecretSource {
    Env(String),
    File(PathBuf),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
    pub pixel_ratio: f64,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { width: 1280, height: 800, pixel_ratio: 1.0 }
    }
}
