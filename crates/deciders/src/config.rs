//! What a user may set, before any of it is checked.

use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroU64};
use std::str::FromStr;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

use crate::Price;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Config {
    /// Names with commas between them.
    pub decider: Option<String>,
    /// For the first hosted decider.
    pub model: Option<String>,
    pub profile: Option<Profile>,
    pub runner: Option<RunnerKind>,
    /// `false` leaves only the first decider.
    pub fallback: Option<bool>,
    /// `false` sends no picture to any model.
    pub images: Option<bool>,
    pub roles: Roles,
    pub limits: Limits,
    /// By model, or by `decider:model`.
    pub prices: BTreeMap<String, Price>,
    /// Weights that replace the ranker's own.
    pub ranker: BTreeMap<String, f64>,
}

/// Each is a decider, a model of the first hosted decider, or `decider:model`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Roles {
    pub plan: Option<String>,
    pub step: Option<String>,
    pub extract: Option<String>,
    pub judge: Option<String>,
}

/// `calls`, `tokens` and `cost_usd` are for one attempt; the others for one request.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub calls: NonZeroU32,
    pub tokens: Option<NonZeroU64>,
    pub cost_usd: Option<f64>,
    pub timeout_seconds: f64,
    pub retries: u8,
    pub context_tokens: Option<usize>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            calls: const { NonZeroU32::new(150).expect("not zero") },
            tokens: None,
            cost_usd: None,
            timeout_seconds: 60.0,
            retries: 2,
            context_tokens: None,
        }
    }
}

/// How much a model is shown. Each holds all that the one before it does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    Text,
    History,
    Visual,
    #[default]
    Semantic,
    Audit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RunnerKind {
    /// One primitive for each request of typed questions.
    Atomic,
    /// Plans of named skills, from the page's text.
    Skills,
    /// Also from its picture.
    #[serde(rename = "skills+vision")]
    SkillsAndVision,
}

impl Profile {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::History => "history",
            Self::Visual => "visual",
            Self::Semantic => "semantic",
            Self::Audit => "audit",
        }
    }
}

impl RunnerKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Atomic => "atomic",
            Self::Skills => "skills",
            Self::SkillsAndVision => "skills+vision",
        }
    }
}

impl FromStr for Profile {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

impl FromStr for RunnerKind {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{cause}; {fix}")]
pub struct ConfigError {
    pub cause: String,
    pub fix: String,
}

impl ConfigError {
    pub(crate) fn new(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { cause: cause.into(), fix: fix.into() }
    }
}

impl Limits {
    pub(crate) fn check(&self) -> Result<(), ConfigError> {
        let wrong = |name: &str, wanted: &str| {
            Err(ConfigError::new(format!("the model limit `{name}` is out of range"), wanted))
        };
        if !(0.01..=3600.0).contains(&self.timeout_seconds) {
            return wrong("timeout_seconds", "use a number from 0.01 to 3600");
        }
        if self.retries > 10 {
            return wrong("retries", "use at most 10");
        }
        if self.cost_usd.is_some_and(|cost| !(cost > 0.0 && cost.is_finite())) {
            return wrong("cost_usd", "use a number of dollars above 0");
        }
        if self.context_tokens.is_some_and(|tokens| !(4096..=1_000_000).contains(&tokens)) {
            return wrong("context_tokens", "use a number from 4096 to 1000000");
        }
        Ok(())
    }
}
