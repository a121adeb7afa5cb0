//! What came after an answer, up to the end of the work or its next pause.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use surefoot_domain::report::RunReport;

use crate::sessions::{Answer, SessionError};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sequel {
    Run(RunReport),
    /// The answer to a session's command.
    Session(Result<Answer, SessionError>),
    /// The rest of the output of a command that has outlived its caller.
    Command {
        printed: Vec<Printed>,
        exit_code: u8,
    },
}

/// One piece of a command's output, to be shown by another process.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Printed {
    Result(String),
    Note(String),
    Document(Value),
}
