//! The readers of a run's events and of its report. None of them decides anything.

mod explain;
pub mod html;
pub mod junit;
mod live;
pub mod markdown;
pub mod records;
pub mod stored;
pub mod terminal;
mod wording;
