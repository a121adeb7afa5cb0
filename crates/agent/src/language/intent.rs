//! What a clause asks for, before any page is looked at.

use surefoot_domain::action::{ClickKind, Direction};

use surefoot_domain::observation::ColumnOrder;

use super::details::Details;
use super::phrase::{Part, Phrase};
use crate::plan::Text;

/// One way to take a clause: things to do in order.
pub type Reading = Vec<Intent>;

#[derive(Debug, Clone, PartialEq)]
pub enum Intent {
    /// Press the control whose whole label is this.
    Labelled(String),
    /// Press the control described, and no more than that.
    Press {
        target: Phrase,
        kind: ClickKind,
    },
    /// Have the page, record, tab or section in view.
    Open(Phrase),
    /// Have it on the page, without opening it.
    Find(Phrase),
    Visit(String),
    /// Do to a record what the phrase's verb says, and see that through.
    Act(Phrase),
    /// Open the form for a new record of this sort.
    Begin(Phrase),
    /// Open the form that does what the phrase's verb says.
    Launch(Phrase),
    Set(Assignment),
    Details(Box<Details>),
    /// Fill the fields of a form from the inputs that are named like them.
    FillForm(Phrase),
    /// `None` flips it.
    Toggle {
        target: Phrase,
        on: Option<bool>,
    },
    ToggleEach(Several),
    /// Untick what "instead of" names, if that is a box and is still ticked.
    Withdraw(Phrase),
    /// Clear this field, if it has any text.
    LeaveEmpty(Phrase),
    /// By the heading of a column.
    Sort {
        column: Phrase,
        order: Option<ColumnOrder>,
    },
    Search {
        query: Wording,
        place: Phrase,
    },
    SignIn {
        user: Option<Wording>,
        password: Option<Wording>,
        words: Phrase,
    },
    /// Send the form that was filled in.
    Submit(Phrase),
    /// Press the button that belongs to the last field, if it has one and still needs it.
    Apply(Companion),
    /// Go on to the next stage; with words, until the stage that they name is reached or passed.
    Proceed {
        stage: Phrase,
        past: bool,
    },
    /// Answer a dialog or a page that asks for confirmation.
    Answer {
        accept: bool,
        text: Option<Text>,
        words: Phrase,
    },
    Key {
        keys: String,
        target: Phrase,
    },
    Hover(Phrase),
    /// Open a menu on the way to one of its entries.
    Unfold(Phrase),
    /// Open every folded part of the page.
    ExpandAll,
    Focus(Phrase),
    Drag {
        what: Phrase,
        to: Destination,
    },
    Upload {
        file: Phrase,
        target: Phrase,
    },
    Scroll {
        direction: Direction,
        to_end: bool,
        pane: Phrase,
    },
    Back,
    Forward,
    Reload,
    CloseTab,
    /// Go to another of the browser's tabs.
    SwitchTab(Phrase),
    /// Wait until the page shows this or, with no words, has finished what it was doing.
    Await(Phrase),
    Capture {
        what: Phrase,
        into: String,
    },
    /// The clause can't be followed, for this reason.
    Unreadable(&'static str),
}

impl Intent {
    /// This assignment, with more words for its field.
    #[must_use]
    pub(super) fn with_field(self, words: &Phrase, part: Part) -> Self {
        match self {
            Self::Set(given) => {
                Self::Set(Assignment { field: given.field.with(words, part), ..given })
            }
            other => other,
        }
    }

    /// Whether it puts something into a form.
    pub fn fills(&self) -> bool {
        matches!(
            self,
            Self::Set(_)
                | Self::Details(_)
                | Self::FillForm(_)
                | Self::Toggle { .. }
                | Self::ToggleEach(_)
                | Self::Upload { .. }
        )
    }

    /// Whether it decides, one way or the other, what becomes of a form or a question.
    pub fn settles(&self) -> bool {
        matches!(
            self,
            Self::Press { .. }
                | Self::Submit(_)
                | Self::Proceed { .. }
                | Self::Answer { .. }
                | Self::Key { .. }
                | Self::Back
                | Self::Reload
        )
    }
}

/// All the boxes that fit a description.
#[derive(Debug, Clone, PartialEq)]
pub struct Several {
    pub target: Phrase,
    /// From "both" or "all three".
    pub count: Option<usize>,
    pub except: Vec<Phrase>,
    pub on: bool,
}

/// A value for a control.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Assignment {
    /// May be empty, or only a guess.
    pub field: Phrase,
    /// `None` when the step names the field alone, and an input must supply the value.
    pub value: Option<Wording>,
    pub manner: Manner,
    /// Also into the field that asks for it again.
    pub twice: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Manner {
    /// The step says to type it.
    Type,
    /// The step says to choose it from what the page offers.
    Choose,
    /// The same, but only if the page has the list that the step names.
    Pick,
    #[default]
    Either,
    /// It is the record's name, whatever the page calls that field.
    Name,
}

/// A value as the step gives it.
#[derive(Debug, Clone, PartialEq)]
pub struct Wording {
    /// What would be typed.
    pub text: Text,
    /// What an option would be matched with.
    pub phrase: Phrase,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Companion {
    /// Go, Apply or Filter.
    Run,
    /// Add or Choose, as beside a tag field or between two lists.
    Add,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Destination {
    Onto(Phrase),
    /// Places among its siblings: negative is towards the start.
    By(isize),
    At(super::phrase::Position),
}
