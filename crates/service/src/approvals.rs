//! Pauses for a person: an approval before a side effect, or a rescue.
//!
//! The process that owns the page waits at a [`Desk`]. Anyone else in the same home answers through
//! the [`Inbox`]. They share nothing but a folder for each pause, so a run may pause wherever it runs.

mod case;
mod desk;
mod facts;
mod inbox;
mod pause;
mod places;
mod provisional;
mod sequel;
mod settings;
mod webhook;

pub use surefoot_browser::Gesture;

pub(crate) use self::case::Case;
pub use self::desk::{Attendant, Desk, attend};
pub use self::inbox::{Decision, Inbox, InboxError};
pub(crate) use self::places::Places;
pub use self::provisional::{Provisional, waiting};
pub use self::sequel::{Printed, Sequel};
pub use self::settings::ApprovalSettings;
pub(crate) use self::settings::ApprovalsTable;
