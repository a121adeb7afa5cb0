//! The kinds of trouble that an attempt tells apart before it tries anything again.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trouble {
    StaleTarget,
    Covered,
    SlowPage,
    WrongState,
    LoginExpired,
    RateLimited,
    Challenge,
    TabCrash,
    BrowserCrash,
    ModelService,
    InvalidRecord,
    AppError,
}

/// One trouble that was met, and what was done about it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recovery {
    pub trouble: Trouble,
    /// What showed it.
    pub sign: String,
    /// `None` when nothing could safely be done, or all had been tried.
    pub remedy: Option<String>,
}
