//! Why a model gave no usable answer.

use surefoot_domain::report::{Fault, FaultKind};

/// Holds no key and no secret.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ModelError {
    #[error(transparent)]
    Config(#[from] crate::ConfigError),
    #[error("{model} did not accept the key: {detail}")]
    BadKey { model: String, variable: String, detail: String },
    #[error("{model} stopped for billing: {detail}")]
    Billing { model: String, detail: String },
    #[error("{model} turned the request down: {detail}")]
    BadRequest { model: String, detail: String },
    #[error("{model} gave no answer in {tries} {}: {detail}", if *.tries == 1 { "try" } else { "tries" })]
    Unavailable { model: String, tries: u32, detail: String },
    #[error("{model} stopped before its answer was complete: {detail}")]
    Truncated { model: String, detail: String },
    #[error("{model} gave an answer that can't be used: {detail}")]
    Malformed { model: String, detail: String },
    #[error("{model} refused to answer: {detail}")]
    Refused { model: String, detail: String },
    #[error("{model} takes no images")]
    NoImages { model: String },
    #[error("the limit of {limit} for one attempt is spent")]
    Limit { limit: String, setting: &'static str },
}

impl ModelError {
    pub fn help(&self) -> Option<String> {
        Some(match self {
            Self::BadKey { variable, .. } => format!("check {variable}"),
            Self::Billing { .. } => "check the account's credit and spending limits".to_owned(),
            Self::BadRequest { .. } => "check --model and the service's base URL".to_owned(),
            Self::Unavailable { .. } => "check the service with `surefoot doctor`, or raise \
                `retries` or `timeout_seconds` under [model_limits]"
                .to_owned(),
            Self::Truncated { .. } => "raise `context_tokens` under [model_limits]".to_owned(),
            Self::Limit { setting, .. } => format!("raise `{setting}` under [model_limits]"),
            _ => return None,
        })
    }
}

impl From<ModelError> for Fault {
    fn from(error: ModelError) -> Self {
        let kind = match error {
            ModelError::Refused { .. } => FaultKind::Refused,
            ModelError::Limit { .. } => FaultKind::Budget,
            _ => FaultKind::ModelService,
        };
        Self { help: error.help(), ..Self::new(kind, error.to_string()) }
    }
}
