//! A pause for a person: what they were shown, and what came of it. Secrets are already redacted.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::policy::EffectClass;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Approval {
    /// Also the name of the session by which the paused page is reached.
    pub id: String,
    pub kind: ApprovalKind,
    pub state: ApprovalState,
    /// The name of the Scenario, goal, contract or session that is paused.
    pub subject: String,
    pub run_id: Option<String>,
    /// The input that is proposed, or the help that is asked for.
    pub action: String,
    pub classes: Vec<EffectClass>,
    pub url: String,
    /// What the page said around the control. A change to any of it voids the approval.
    pub facts: Vec<String>,
    /// The writes that wait in the browser, each with its body.
    pub held: Vec<String>,
    pub screenshot: Option<PathBuf>,
    /// Like the other times, RFC 3339 in UTC.
    pub requested_at: String,
    pub expires_at: String,
    pub decided_by: Option<String>,
    pub decided_at: Option<String>,
    /// The reason that the person gave, or why it ended without one.
    pub note: Option<String>,
    /// A worker holds its browser, so that it is answered with `--cluster`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_on_cluster: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ApprovalKind {
    /// A side effect waits for consent.
    #[default]
    Approval,
    /// The page was handed to a person, as for a CAPTCHA. It consents to nothing.
    Rescue,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ApprovalState {
    #[default]
    Pending,
    /// For a rescue: the person has handed the page back.
    Approved,
    Rejected,
    Cancelled,
    Expired,
    /// It was approved, but the facts were no longer those that had been shown.
    Void,
}

impl ApprovalState {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Approved => "approved",
            Self::Rejected => "rejected",
            Self::Cancelled => "cancelled",
            Self::Expired => "expired",
            Self::Void => "void",
        }
    }
}

impl Approval {
    /// One line, such as `a1b2 was rejected by ada: too dear`.
    pub fn ending(&self) -> String {
        let by = self.decided_by.as_ref().map(|name| format!(" by {name}")).unwrap_or_default();
        let what = match (self.state, self.kind) {
            (ApprovalState::Pending, _) => "is waiting for an answer".to_owned(),
            (ApprovalState::Expired, _) => "has expired".to_owned(),
            (ApprovalState::Void, _) => format!("was approved{by}, but is void"),
            (ApprovalState::Approved, ApprovalKind::Rescue) => format!("was handed back{by}"),
            (state, _) => format!("was {}{by}", state.as_str()),
        };
        let note = self.note.as_ref().map(|note| format!(": {note}")).unwrap_or_default();
        format!("{} {what}{note}", self.id)
    }
    /// One line, such as `to click button "Pay" needs approval for purchase`.
    pub fn reason(&self) -> String {
        let classes: Vec<_> = self.classes.iter().map(|class| class.as_str()).collect();
        match self.kind {
            ApprovalKind::Approval => {
                format!("to {} needs approval for `{}`", self.action, classes.join("`, `"))
            }
            ApprovalKind::Rescue => format!("a person is asked for help: {}", self.action),
        }
    }
}
