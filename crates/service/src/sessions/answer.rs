//! What an operation gives back. Serialised, it is the `--json` document; displayed, the plain text.

mod card;
mod text;

use serde::{Deserialize, Serialize};
use surefoot_browser::Cookie;
use surefoot_domain::approval::{Approval, ApprovalState};
use surefoot_domain::effect::{Download, Mismatch, Problem};
use surefoot_domain::observation::{Control, Dialog, FieldValue, Observation, Role, Tab};
use surefoot_domain::report::{CheckReport, ScenarioReport, Status};
use surefoot_domain::request::{Request, RequestOutcome};

pub use self::card::Card;
use super::numbers::record_name;
use super::{Ending, Name, listing};

/// The answer to one operation on a session.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Answer {
    Done {
        message: String,
    },
    Browsers {
        browsers: Vec<BrowserEntry>,
    },
    Sessions {
        sessions: Vec<SessionEntry>,
    },
    Acted(Box<Acted>),
    /// The input, or the write that it caused, waits for a person.
    Paused {
        approval_id: String,
        approval: Box<Approval>,
    },
    State(Box<State>),
    /// Page text as it stands, unquoted.
    Text {
        text: String,
    },
    Screenshot {
        png_base64: String,
    },
    Tabs {
        tabs: Vec<Tab>,
    },
    Dialog {
        dialog: Option<Dialog>,
    },
    Requests {
        requests: Vec<Request>,
    },
    Cookies {
        cookies: Vec<Cookie>,
    },
    Evaluated {
        value: serde_json::Value,
    },
    Checked(Box<CheckReport>),
    Ran(Box<ScenarioReport>),
    Exported {
        yaml: String,
        notes: Vec<String>,
    },
}

impl Answer {
    /// Set when the operation was carried out, and did not go well.
    pub fn shortfall(&self) -> Option<Status> {
        match self {
            Self::Acted(acted) if acted.objection.is_some() || acted.mismatch.is_some() => {
                Some(Status::Blocked)
            }
            Self::Paused { .. } => Some(Status::ApprovalRequired),
            Self::Checked(report) if !report.passed => Some(Status::Failed),
            Self::Ran(report) if report.status.exit_code() != 0 => Some(report.status),
            _ => None,
        }
    }

    /// The pause that the operation has come to.
    pub fn waiting(&self) -> Option<&Approval> {
        match self {
            Self::Paused { approval, .. } => Some(approval),
            Self::Ran(report) => {
                report.approvals.last().filter(|it| it.state == ApprovalState::Pending)
            }
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BrowserEntry {
    pub id: Name,
    pub sessions: Vec<Name>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SessionEntry {
    pub name: Name,
    pub browser: Name,
    /// As of its last command.
    pub url: Option<String>,
    /// Set while it waits for a person.
    pub approval_id: Option<String>,
    pub ended: Option<Ending>,
}

/// A page: where it is, and a listing of it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct State {
    pub url: String,
    pub title: String,
    /// The HTTP status of the document.
    pub http_status: Option<u16>,
    pub tabs: Vec<Tab>,
    pub dialog: Option<Dialog>,
    /// The pixels scrolled, and how many can be.
    pub scroll: (u32, u32),
    #[serde(flatten)]
    pub listing: Listing,
    /// Controls that match a search but are not shown, each with what may reveal it.
    pub concealed: Vec<String>,
}

impl State {
    pub(super) fn new(seen: &Observation, listing: Listing) -> Self {
        Self {
            url: seen.url.clone(),
            title: seen.title.clone(),
            http_status: seen.status,
            tabs: seen.tabs.clone(),
            dialog: seen.dialog.clone(),
            scroll: (seen.scroll.top as u32, seen.scroll.max as u32),
            listing,
            concealed: Vec::new(),
        }
    }
}

/// Controls and text as an indented tree.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Listing {
    pub tree: String,
    /// The controls of the tree, where they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub controls: Option<Vec<ListedControl>>,
    pub controls_left_out: usize,
    pub lines_left_out: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListedControl {
    pub number: u32,
    pub role: Role,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub href: Option<String>,
    /// The first line of its row or card.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub states: Vec<String>,
}

impl ListedControl {
    pub(super) fn new(number: u32, seen: &Observation, control: &Control) -> Self {
        Self {
            number,
            role: control.role,
            name: control.label().to_owned(),
            value: control.value.as_ref().map(shown_value),
            href: control.href.clone(),
            row: record_name(seen, control).map(str::to_owned),
            states: listing::states(control).map(str::to_owned).collect(),
        }
    }
}

pub(super) fn shown_value(value: &FieldValue) -> String {
    match value {
        FieldValue::Text(text) => text.clone(),
        FieldValue::Secret { filled: true } => surefoot_domain::redact::MASK.to_owned(),
        FieldValue::Secret { filled: false } => String::new(),
    }
}

/// An input that was sent, and what was seen to come of it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Acted {
    /// Such as `click button "Save"`.
    pub action: String,
    pub navigated: bool,
    pub appeared: Vec<String>,
    pub disappeared: Vec<String>,
    pub changed: Vec<String>,
    pub requests: Vec<Request>,
    /// Alerts, which have been acknowledged. A dialog that waits is in `page`.
    pub alerts: Vec<String>,
    pub downloads: Vec<Download>,
    pub problems: Vec<Problem>,
    /// The control does not hold what it was given.
    pub mismatch: Option<Mismatch>,
    /// What the policy has against the effect, such as a redirect that it stopped.
    pub objection: Option<String>,
    /// Something that the input started is still going on.
    pub busy: bool,
    /// Its listing is of the new page after a navigation or a scroll, or else of the new controls.
    pub page: State,
    pub notes: Vec<String>,
}

pub(super) fn has_failed(request: &Request) -> bool {
    matches!(request.outcome, RequestOutcome::Failed { .. })
        || request.status().is_some_and(|status| status >= 400)
}
