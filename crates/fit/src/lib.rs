//! Fits the weights by which the local decider chooses a control, and the margin below which it stops.
//!
//! Internal to Surefoot, with no stable API. It knows features only by their names.

mod decision;
mod train;
mod trial;
mod tuning;
mod weights;

pub use decision::{Decision, Decisions, Tally};
pub use trial::{FEWEST_DECISIONS, Trial};
pub use tuning::{Part, Tuning};
pub use weights::{Features, Weights};

/// Of the weights file, and of the files of decisions.
pub const VERSION: u32 = 1;
