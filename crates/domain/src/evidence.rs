//! What lets a person see afterwards what happened, and why. None of it bears on a verdict.

use serde::{Deserialize, Serialize};

use crate::observation::Rect;

/// The viewport at one moment, with its secrets masked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    /// Its name among the attempt's evidence.
    pub file: String,
    /// Since the attempt began.
    pub at_ms: u64,
    /// Where the action's target is, in shares of the picture's width and height.
    pub mark: Option<Rect>,
}

/// Why a move was chosen.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choice {
    pub reason: String,
    /// The best first. Scores compare only with those of the same choice.
    pub candidates: Vec<Weighed>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Weighed {
    pub control: String,
    pub score: f32,
    pub is_chosen: bool,
    /// What ruled it out, whatever its score.
    pub objection: Option<String>,
}

/// A place where the page no longer fitted the stored route, and the decider found another way.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repair {
    pub step: String,
    pub cause: String,
    pub was: Vec<String>,
    pub now: Vec<String>,
}
