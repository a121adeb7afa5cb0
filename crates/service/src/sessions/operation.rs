//! Everything that can be asked of the background process, each defined once.
//!
//! Paths are absolute and secrets are already read: that process has a folder and an environment
//! of its own.

use std::path::PathBuf;
use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize, Serializer};
use surefoot_browser::{Cookie, Gesture};
use surefoot_domain::action::{ClickKind, Direction};
use surefoot_domain::check::Check;
use surefoot_domain::policy::Origin;
use surefoot_domain::scenario::{Scenario, Viewport, parse_check};

use super::{Limits, Name, SessionError};
use crate::Settings;
use crate::approvals::ApprovalSettings;
use crate::settings::Variables;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    ListBrowsers,
    CreateBrowser(Name),
    /// Forgets a browser's cookies and storage. `default` is emptied, and still exists.
    DeleteBrowser(Name),
    ListSessions,
    Open(Name, Box<Open>),
    Close(Name),
    Page(Name, PageOperation),
}

/// Opens a session, or reuses it if it is live.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Open {
    pub browser: Name,
    pub url: Option<String>,
    /// The debugging address of a running Chrome, whose own cookies are then used.
    pub cdp: Option<String>,
    pub headed: bool,
    pub executable: Option<PathBuf>,
    pub viewport: Option<Viewport>,
    /// They last as long as the session. `None` accepts those of a live one.
    pub limits: Option<Limits>,
    pub idle_timeout: Option<Duration>,
    pub approvals: ApprovalSettings,
}

impl Open {
    pub fn new(settings: &Settings, browser: Name, url: Option<String>) -> Self {
        let launch = &settings.launch;
        // Looked up here, where PATH and the working folder are the user's.
        let executable = launch
            .executable
            .as_ref()
            .map(|named| launch.find_executable().unwrap_or(named.clone()));
        let approvals = settings.approvals.clone();
        Self { browser, url, executable, headed: launch.headed, approvals, ..Self::default() }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PageOperation {
    Input(Input),
    /// Only for a page that has been handed to a person.
    Gesture(Gesture),
    /// `with_controls` adds the listed controls as data, beside the tree.
    State {
        all: bool,
        find: Option<String>,
        with_controls: bool,
    },
    Screenshot {
        full: bool,
    },
    Get(Get),
    Wait {
        until: Wait,
        timeout: Duration,
    },
    Tabs,
    Dialog,
    /// `all` adds images, style sheets and the like.
    Requests {
        filter: Option<String>,
        all: bool,
    },
    Cookies(CookieOperation),
    Eval {
        script: String,
    },
    Do(Box<Goal>),
    Check(Box<Check>),
    /// What was done so far, as a Scenario to be saved in `folder`.
    Export {
        name: Option<String>,
        folder: PathBuf,
    },
}

/// What goes through the guard, and answers with its effect.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    Navigate {
        url: String,
    },
    Back,
    Forward,
    Reload,
    Click {
        target: Target,
        kind: ClickKind,
    },
    Hover {
        target: Target,
    },
    Type {
        target: Target,
        text: Text,
    },
    /// Each option by its label or its value.
    Select {
        target: Target,
        options: Vec<String>,
    },
    Keys {
        target: Option<Target>,
        keys: String,
    },
    Scroll {
        pane: Option<Target>,
        direction: Direction,
    },
    Drag {
        from: Target,
        to: Target,
    },
    Upload {
        target: Target,
        files: Vec<PathBuf>,
    },
    AnswerDialog {
        accept: bool,
        text: Option<Text>,
    },
    SwitchTab {
        tab: u32,
    },
    /// `None` is the active tab.
    CloseTab {
        tab: Option<u32>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// As `state` showed it.
    Number(u32),
    /// A CSS selector that matches one visible element.
    Selector(String),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Text {
    Plain(String),
    Secret(NamedSecret),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct NamedSecret {
    pub name: String,
    /// The environment variable that it came from, for an exported Scenario to name.
    pub variable: String,
    #[serde(serialize_with = "expose")]
    pub content: SecretString,
    /// It is a seed, for which its current one-time code is typed.
    pub totp: bool,
    /// Where it may be typed. Empty means the origins that the session was sent to by name.
    pub origins: Vec<Origin>,
}

impl NamedSecret {
    /// `given` is `NAME=ENV_VAR`, or a name that is also that of the variable, in its case or in capitals.
    pub fn read(
        given: &str,
        origins: Vec<Origin>,
        variables: Variables<'_>,
    ) -> Result<Self, SessionError> {
        let (name, candidates) = match given.split_once('=') {
            Some((name, variable)) => (name, vec![variable.to_owned()]),
            None => (given, vec![given.to_owned(), given.to_uppercase()]),
        };
        let is_name = |text: &str| {
            !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let mut candidates =
            candidates.into_iter().filter(|variable| is_name(name) && is_name(variable));
        let found = candidates.find_map(|variable| Some((variables(&variable)?, variable)));
        // What was given is not repeated: it may be the secret itself, given by mistake.
        let (content, variable) = found.ok_or_else(|| {
            SessionError::usage(
                "--secret names no environment variable that is set; \
                 export the secret, and give NAME or NAME=ENV_VAR",
            )
        })?;
        Ok(Self { name: name.to_owned(), variable, content: content.into(), totp: false, origins })
    }
}

fn expose<S: Serializer>(secret: &SecretString, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(secret.expose_secret())
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Get {
    Title,
    Url,
    Markdown(Option<Target>),
    Html(Option<Target>),
    Text(Option<Target>),
    Value(Target),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wait {
    /// Nothing that an action started is still going on.
    Stable,
    Text(String),
    Selector(String),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CookieOperation {
    Get {
        name: Option<String>,
    },
    /// A cookie with no domain is for the page that is shown.
    Set(Vec<Cookie>),
    Clear,
}

/// An ad-hoc Scenario for the session's page. An empty `start` stays on the page that is shown.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Goal {
    pub scenario: Scenario,
    pub secrets: Vec<NamedSecret>,
    /// The client's, since the background process may have started without a key.
    pub deciders: surefoot_deciders::Recipe,
}

impl Operation {
    /// Whether carrying it out twice could differ from once.
    pub(super) fn acts(&self) -> bool {
        match self {
            Self::ListBrowsers | Self::ListSessions => false,
            Self::Page(_, operation) => operation.acts(),
            _ => true,
        }
    }
}

impl PageOperation {
    /// From one check as a Scenario would write it, such as `text: Saved`.
    pub fn check(text: &str) -> Result<Self, SessionError> {
        let check =
            parse_check(text).map_err(|invalid| SessionError::of_mistakes(invalid.diagnostics))?;
        Ok(Self::Check(Box::new(check)))
    }

    /// Whether it can be done on a paused page by someone who has no say over that.
    pub(super) fn only_looks(&self) -> bool {
        match self {
            Self::Check(check) => check.after.is_none(),
            Self::Export { .. } | Self::Cookies(_) => false,
            _ => !self.acts(),
        }
    }

    pub(super) fn acts(&self) -> bool {
        match self {
            Self::Input(_)
            | Self::Gesture(_)
            | Self::Eval { .. }
            | Self::Do(_)
            | Self::Check(_) => true,
            Self::Cookies(operation) => !matches!(operation, CookieOperation::Get { .. }),
            _ => false,
        }
    }
}
