//! What one look at the evidence found.

use surefoot_browser::{BrowserError, ReadError};
use surefoot_domain::check::Scope;

/// What was observed, when it is what the check asks for.
pub(crate) type Finding = Result<String, Miss>;

#[derive(Debug)]
pub(crate) enum Miss {
    /// What was observed instead. The page may yet come to agree.
    Differs(String),
    /// The page says that it is still at work, so it deserves the longest wait.
    Unsettled(String),
    /// Waiting can't help.
    Final(String),
    /// No verdict on the app.
    Broken(BrowserError),
}

impl Miss {
    pub fn reading(error: ReadError, scope: Option<&Scope>) -> Self {
        let scope = scope.map_or_else(|| "the page".to_owned(), Scope::to_string);
        match error {
            ReadError::NoMatch => Self::Differs(format!("nothing visible matches {scope}")),
            ReadError::Ambiguous { matches } => {
                Self::Differs(format!("{scope} is ambiguous: it has {matches} matches"))
            }
            ReadError::BadSelector => Self::Final(format!("{scope} is not a valid selector")),
            ReadError::Browser(error) => error.into(),
        }
    }
}

impl From<BrowserError> for Miss {
    fn from(error: BrowserError) -> Self {
        match error {
            BrowserError::Gone => Self::Unsettled("the page kept being replaced".to_owned()),
            BrowserError::DialogOpen => Self::Final(error.to_string()),
            BrowserError::Fetch { .. } => Self::Differs(error.to_string()),
            _ => Self::Broken(error),
        }
    }
}

pub(crate) fn holds_if(holds: bool, observed: String) -> Finding {
    if holds { Ok(observed) } else { Err(Miss::Differs(observed)) }
}
