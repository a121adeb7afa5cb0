//! What a planner is shown and what it may answer. It picks among what is offered: it has no way
//! to name a selector, a script, or text that the Scenario doesn't hold.

use std::ops::Range;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use surefoot_domain::action::{ClickKind, Direction, Refusal};
use surefoot_domain::effect::Effect;
use surefoot_domain::evidence::Choice;
use surefoot_domain::observation::{Concealed, Control, ControlId, Observation, TabId};
use surefoot_domain::report::Fault;
use surefoot_domain::values::Values;

use crate::checklist::Item;

#[async_trait]
pub trait Planner: Send {
    /// Recorded with each action that it chose.
    fn name(&self) -> &'static str;

    async fn propose(&mut self, situation: &Situation<'_>) -> Proposal;

    /// Why it made its last proposal.
    fn choice(&self) -> Choice {
        Choice::default()
    }

    /// The item has been carried out by a stored route, and a later one may be this planner's.
    fn pass_over(&mut self, _situation: &Situation<'_>) {}
}

pub struct Situation<'a> {
    pub item: &'a Item,
    /// Counts the items of the attempt, so that a planner can tell when a new one begins.
    pub item_number: usize,
    /// The items after this one, to the end of the setup, the route or the teardown.
    pub upcoming: &'a [Item],
    pub observation: &'a Observation,
    /// `None` until [`Proposal::Inspect`] has asked for them.
    pub concealed: Option<&'a [Concealed]>,
    pub values: &'a Values,
    /// Every move of the attempt so far. This item's begin at `first_turn`.
    pub history: &'a [Turn],
    pub first_turn: usize,
    /// Something that an action started is still on its way.
    pub is_busy: bool,
    /// Waiting on this page has been tried, and it did not change.
    pub has_waited: bool,
    /// Whether 01/02 is in January.
    pub month_first: bool,
}

impl Situation<'_> {
    /// The moves made for this item.
    pub fn turns(&self) -> &[Turn] {
        &self.history[self.first_turn..]
    }
}

#[derive(Debug, Clone)]
pub enum Proposal {
    Plan(Plan),
    /// The item's moves have been made. Accepted only if some were.
    Done,
    /// Its moves seem to have been made, perhaps for an earlier item, but nothing shows that. The
    /// outcomes decide.
    Unconfirmed,
    /// Nothing needs doing. Accepted only if the page bears it out.
    Satisfied(Evidence),
    /// Keep this part of the page as a named value.
    Capture {
        excerpt: Excerpt,
        into: String,
    },
    /// Show the controls that are in the page but hidden.
    Inspect,
    /// Give the page a bounded time to change.
    Wait,
    Stop(Fault),
}

#[derive(Debug, Clone)]
pub struct Plan {
    pub skill: Skill,
    pub moves: Vec<Move>,
}

impl Proposal {
    pub fn single(skill: Skill, only: Move) -> Self {
        Self::Plan(Plan { skill, moves: vec![only] })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Skill {
    SignIn,
    FillForm,
    Choose,
    Search,
    Apply,
    Open,
    Press,
    Act,
    Submit,
    Confirm,
    Gesture,
    /// A move that only brings the target nearer. It ticks nothing.
    LookAround,
    /// Closes a layer that is in the way. It ticks nothing.
    Dismiss,
}

impl Skill {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::SignIn => "sign_in",
            Self::FillForm => "fill_form",
            Self::Choose => "choose",
            Self::Search => "search",
            Self::Apply => "apply",
            Self::Open => "open",
            Self::Press => "press",
            Self::Act => "act",
            Self::Submit => "submit",
            Self::Confirm => "confirm",
            Self::Gesture => "gesture",
            Self::LookAround => "look_around",
            Self::Dismiss => "dismiss",
        }
    }

    pub fn advances(self) -> bool {
        !matches!(self, Self::LookAround | Self::Dismiss)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Move {
    Click(ControlId, ClickKind),
    Hover(ControlId),
    Focus(ControlId),
    Fill(ControlId, Text),
    Select(ControlId, Vec<usize>),
    SetChecked(ControlId, bool),
    /// Enter, Escape, Tab, or a key that the step names.
    Press(Option<ControlId>, String),
    Scroll(Option<ControlId>, Direction),
    Drag(ControlId, ControlId),
    /// The name of a declared file.
    Upload(ControlId, String),
    /// An address that the step spells out, or that a page has linked to.
    Visit(String),
    Back,
    Forward,
    Reload,
    Answer {
        accept: bool,
        text: Option<Text>,
    },
    SwitchTab(TabId),
    CloseTab(TabId),
}

impl Move {
    pub fn click(target: ControlId) -> Self {
        Self::Click(target, ClickKind::Single)
    }

    pub fn enter(target: ControlId) -> Self {
        Self::Press(Some(target), "Enter".to_owned())
    }

    pub fn leave(field: ControlId) -> Self {
        Self::Press(Some(field), "Tab".to_owned())
    }

    pub fn target(&self) -> Option<ControlId> {
        match self {
            Self::Click(target, _)
            | Self::Hover(target)
            | Self::Focus(target)
            | Self::Fill(target, _)
            | Self::Select(target, _)
            | Self::SetChecked(target, _)
            | Self::Drag(target, _)
            | Self::Upload(target, _) => Some(*target),
            Self::Press(target, _) | Self::Scroll(target, _) => *target,
            _ => None,
        }
    }

    /// Whether it gives a control a value.
    pub fn edits(&self) -> bool {
        matches!(self, Self::Fill(..) | Self::Select(..) | Self::SetChecked(..) | Self::Upload(..))
    }
}

/// Text to type, by reference.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Text {
    /// An input, a secret or a captured value.
    Named(String),
    /// A run of the step's own words.
    Words(String),
    /// How many the step asks for.
    Count,
    Empty,
}

#[derive(Debug, Clone)]
pub enum Evidence {
    /// A control that already has the value or the state that the step gives.
    State(ControlId),
    /// Text that the page shows and that shares a word with the step.
    Shown(String),
    /// Someone is signed in: the page offers to sign out.
    SignedIn,
    /// The last move raised an alert, which has one answer and has been given it.
    Acknowledged,
    /// The step only asks to wait.
    Waited,
}

#[derive(Debug, Clone)]
pub enum Excerpt {
    Value(ControlId),
    /// A range of bytes in one of the observation's texts.
    Line(usize, Range<usize>),
    Url,
    Title,
}

/// A move that was tried.
#[derive(Debug, Clone)]
pub struct Turn {
    pub skill: Skill,
    pub attempted: Move,
    /// Its target as it was before the move.
    pub control: Option<Control>,
    /// The text of the row or card that the target stood in.
    pub record: String,
    /// Of the page that it was made on.
    pub url: String,
    pub document: u64,
    pub result: Result<Effect, Refusal>,
    /// It caused a write of its own.
    pub wrote: bool,
}

impl Turn {
    pub fn effect(&self) -> Option<&Effect> {
        self.result.as_ref().ok()
    }
}
