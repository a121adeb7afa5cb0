//! A route as it is stored: no selector, id or coordinate, only what a person would go by.

use serde::{Deserialize, Serialize};
use surefoot_domain::action::{ClickKind, Direction};

use super::target::Target;
use crate::plan::Skill;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Route {
    pub(super) legs: Vec<Leg>,
}

/// How one checklist item was carried out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Leg {
    pub text: String,
    /// What it means may differ from run to run, so the decider always takes it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub afresh: bool,
    #[serde(rename = "move", skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<StoredMove>,
    /// With none, the item is done once its moves are made.
    pub ending: Option<Ending>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredMove {
    #[serde(flatten)]
    pub input: Input,
    pub skill: Skill,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub then: Vec<Sign>,
    pub on: Option<Target>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub(super) enum Input {
    Click {
        #[serde(default, skip_serializing_if = "is_single")]
        kind: ClickKind,
    },
    Hover,
    Focus,
    Fill {
        with: Content,
    },
    /// `among` stands for the whole list, when the step does not name the options.
    Select {
        options: Vec<String>,
        among: Option<String>,
    },
    SetChecked {
        checked: bool,
    },
    Press {
        keys: String,
    },
    Scroll {
        direction: Direction,
    },
    Drag {
        to: Target,
    },
    Upload {
        file: String,
    },
    Visit {
        address: String,
    },
    Back,
    Forward,
    Reload,
    Answer {
        accept: bool,
        message: String,
        with: Option<Content>,
    },
}

/// Text to type. A value, and so any secret, is only named.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Content {
    Value(String),
    Words(String),
    Count,
    Nothing,
}

/// What came of a move. When other things come of it, the page is no longer the one that was stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Sign {
    Write,
    Navigation,
    Alert,
    Dialog,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "by", rename_all = "snake_case")]
pub(super) enum Ending {
    AlreadySet { held: String, on: Target },
    AlreadyShown { text: String },

    Acknowledged,
    ReadingValue { into: String, on: Target },
    ReadingLine { into: String, prefix: String, suffix: String, on: Target },
    ReadingUrl { into: String },
    ReadingTitle { into: String },
}

fn is_single(kind: &ClickKind) -> bool {
    *kind == ClickKind::Single
}

impl Leg {
    pub fn afresh(text: String) -> Self {
        Self { text, afresh: true, ..Self::default() }
    }

    pub fn writes(&self) -> usize {
        self.moves.iter().filter(|made| made.then.contains(&Sign::Write)).count()
    }

    /// A line for each move. Closing a layer is left out, since layers come and go.
    pub fn summary(&self) -> Vec<String> {
        let moves = self.moves.iter().filter(|made| made.skill != Skill::Dismiss);
        let read = self.ending.as_ref().and_then(Ending::target).map(|on| format!("read {on}"));
        moves.map(ToString::to_string).chain(read).collect()
    }
}

impl Ending {
    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::AlreadySet { on, .. }
            | Self::ReadingValue { on, .. }
            | Self::ReadingLine { on, .. } => Some(on),
            _ => None,
        }
    }
}

impl std::fmt::Display for StoredMove {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.input {
            Input::Click { .. } => f.write_str("click"),
            Input::Hover => f.write_str("hover over"),
            Input::Focus => f.write_str("focus"),
            Input::Fill { .. } => f.write_str("fill"),
            Input::Select { options, .. } => write!(f, "choose {:?} in", options.join(", ")),
            Input::SetChecked { checked } => f.write_str(if *checked { "tick" } else { "untick" }),
            Input::Press { keys } => write!(f, "press {keys}"),
            Input::Scroll { .. } => f.write_str("scroll"),
            Input::Drag { to } => write!(f, "drop on {to}:"),
            Input::Upload { file } => write!(f, "upload {file} through"),
            Input::Visit { address } => write!(f, "open {address}"),
            Input::Back => f.write_str("go back"),
            Input::Forward => f.write_str("go forward"),
            Input::Reload => f.write_str("reload"),
            Input::Answer { accept, message, .. } => {
                write!(f, "{} {message:?}", if *accept { "accept" } else { "dismiss" })
            }
        }?;
        self.on.iter().try_for_each(|target| write!(f, " {target}"))
    }
}
