//! The primitives that a browser performs, and the reasons why one may not be.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::observation::{ControlId, TabId};
use crate::values::Secret;

/// Counts the actions of one page, from 1.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct ActionId(pub u32);

/// A target is a control's id, or the `handle` of a container or a text block.
#[derive(Debug, Clone)]
pub enum Action {
    Click {
        target: ControlId,
        kind: ClickKind,
    },
    Hover {
        target: ControlId,
    },
    Focus {
        target: ControlId,
    },
    /// Replaces the content of a field, an editor or a slider, and reads it back.
    /// A native date or time field takes its ISO form.
    Fill {
        target: ControlId,
        text: Typed,
    },
    /// Makes these the chosen options of a `<select>`, by index, and reads them back.
    Select {
        target: ControlId,
        options: Vec<usize>,
    },
    /// Clicks a toggle unless it is already so, and reads it back.
    SetChecked {
        target: ControlId,
        checked: bool,
    },
    /// A key or a combination such as `Control+Enter`, sent to the target or to what has the focus.
    Press {
        target: Option<ControlId>,
        keys: String,
    },
    /// About one screenful of a pane, or of the page.
    Scroll {
        pane: Option<ControlId>,
        direction: Direction,
    },
    Drag {
        from: ControlId,
        to: ControlId,
    },
    /// The target is a file input, or anything that opens a file chooser.
    Upload {
        target: ControlId,
        files: Vec<PathBuf>,
    },
    Navigate {
        url: String,
    },
    Back,
    Forward,
    /// A GET of the current URL, never a form sent again.
    Reload,
    AnswerDialog {
        accept: bool,
        text: Option<Typed>,
    },
    SwitchTab {
        tab: TabId,
    },
    CloseTab {
        tab: TabId,
    },
}

impl Action {
    pub fn target(&self) -> Option<ControlId> {
        match self {
            Self::Click { target, .. }
            | Self::Hover { target }
            | Self::Focus { target }
            | Self::Fill { target, .. }
            | Self::Select { target, .. }
            | Self::SetChecked { target, .. }
            | Self::Upload { target, .. }
            | Self::Drag { from: target, .. } => Some(*target),
            Self::Press { target, .. } | Self::Scroll { pane: target, .. } => *target,
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClickKind {
    #[default]
    Single,
    Double,
    Right,
    /// A single click at one point, in thousandths of the target's width and height.
    At {
        x: u16,
        y: u16,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Up,
    Down,
}

#[derive(Debug, Clone)]
pub enum Typed {
    Plain(String),
    Secret(Secret),
}

/// Why the browser sent no input. The page is as it was, so choosing again is safe.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Refusal {
    #[error("it is no longer on the page")]
    Gone,
    #[error("it has changed since it was seen: {now}")]
    Changed { now: String },
    #[error("it is not visible")]
    Hidden,
    #[error("it is disabled")]
    Disabled,
    #[error("it is read-only")]
    ReadOnly,
    #[error("it keeps moving")]
    Moving,
    /// `controls` are those of the covering layer.
    #[error("it is covered by {by}")]
    Covered { by: String, controls: Vec<ControlId> },
    #[error("it does not keep the focus, which went to {to}")]
    FocusLost { to: String },
    #[error("{reason}")]
    Unsuitable { reason: String },
    #[error("the secret `{name}` may not be typed on {origin}; add that to the secret's `origins`")]
    SecretOrigin { name: String, origin: String },
    #[error("a dialog is waiting for an answer: {message:?}")]
    DialogOpen { message: String },
}
