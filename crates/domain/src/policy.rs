//! What a run may do: where it may go, which kinds of action it may take, and for how long.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Policy {
    /// Origins that may be visited beside the start's.
    pub origins: Vec<Origin>,
    /// Frames, scripts, images and the rest must keep to those origins too.
    #[serde(default)]
    pub strict: bool,
    pub allowed_actions: Vec<ActionClass>,
    pub approval_required: Vec<EffectClass>,
    /// Path globs of POSTs that only read.
    pub read_requests: Vec<String>,
    pub safe_to_repeat: bool,
    /// The most actions that one attempt may take.
    pub max_steps: usize,
    pub timeout: Duration,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            origins: Vec::new(),
            strict: false,
            allowed_actions: ActionClass::ALL.to_vec(),
            approval_required: Vec::new(),
            read_requests: Vec::new(),
            safe_to_repeat: false,
            max_steps: 300,
            timeout: Duration::from_secs(180),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActionClass {
    Navigate,
    Read,
    Click,
    Type,
    Upload,
    Download,
}

impl ActionClass {
    pub const ALL: [Self; 6] =
        [Self::Navigate, Self::Read, Self::Click, Self::Type, Self::Upload, Self::Download];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Navigate => "navigate",
            Self::Read => "read",
            Self::Click => "click",
            Self::Type => "type",
            Self::Upload => "upload",
            Self::Download => "download",
        }
    }
}

/// A kind of side effect that a person may want to approve first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EffectClass {
    Submit,
    Purchase,
    SendMessage,
    Delete,
    PermissionChange,
}

impl EffectClass {
    pub const ALL: [Self; 5] =
        [Self::Submit, Self::Purchase, Self::SendMessage, Self::Delete, Self::PermissionChange];

    /// What an ad-hoc goal needs approval for. A goal usually asks for a submit, so that is left out.
    pub const SENSITIVE: [Self; 4] =
        [Self::Purchase, Self::SendMessage, Self::Delete, Self::PermissionChange];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Submit => "submit",
            Self::Purchase => "purchase",
            Self::SendMessage => "send_message",
            Self::Delete => "delete",
            Self::PermissionChange => "permission_change",
        }
    }
}

/// The scheme, host and port of an HTTP(S) URL. Built by parsing, so a prefix never matches.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Origin(String);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not a whole origin; write only a scheme, a host and a port, as in {example}")]
pub struct OriginError {
    pub text: String,
    /// The origin that was probably meant, or else any.
    pub example: String,
}

impl Origin {
    /// An origin as a person declares it. A path or a wildcard would suggest a limit or a reach
    /// that an origin does not have, so it is refused.
    pub fn parse(text: &str) -> Result<Self, OriginError> {
        let origin = Self::of(text).filter(|origin| !origin.0.contains('*'));
        match (origin, Url::parse(text)) {
            (Some(origin), Ok(url)) if url.as_str() == format!("{origin}/") => Ok(origin),
            (origin, _) => Err(OriginError {
                text: text.to_owned(),
                example: origin.map_or_else(|| "https://example.com".to_owned(), |origin| origin.0),
            }),
        }
    }

    /// `None` for anything but an HTTP(S) URL.
    pub fn of(url: &str) -> Option<Self> {
        let url = Url::parse(url).ok()?;
        matches!(url.scheme(), "http" | "https").then(|| Self(url.origin().ascii_serialization()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl std::fmt::Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}
