//! The name of a session or a browser. It is safe as a file name and on a terminal.

use serde::{Deserialize, Serialize};

use super::SessionError;

const LONGEST: usize = 64;

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(String);

impl Name {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// The browser that always exists, and the session that is used when none is named.
impl Default for Name {
    fn default() -> Self {
        Self("default".to_owned())
    }
}

impl TryFrom<String> for Name {
    type Error = SessionError;

    fn try_from(text: String) -> Result<Self, SessionError> {
        let is_name = text.len() <= LONGEST
            && text.starts_with(char::is_alphanumeric)
            && text.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.'));
        if is_name {
            return Ok(Self(text));
        }
        let text = surefoot_domain::text::shorten(&text, LONGEST);
        Err(SessionError::usage(format!(
            "{text:?} can't be a name; use up to {LONGEST} letters, digits, `-`, \
             `_` and `.`, starting with a letter or a digit"
        )))
    }
}

impl std::str::FromStr for Name {
    type Err = SessionError;

    fn from_str(text: &str) -> Result<Self, SessionError> {
        text.to_owned().try_into()
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}
