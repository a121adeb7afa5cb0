//! Runs a suite of tasks through the `surefoot` program, and judges each by its server's log.
//!
//! Internal to Surefoot, with no stable API. It can't import the agent or the checks, so neither
//! has a say in its own score.

mod attempt;
mod campaign;
mod error;
mod files;
mod html;
mod oracle;
mod protocol;
mod server;
mod stats;
mod suite;
pub mod summary;
mod task;
mod variant;

pub use attempt::{Attempt, Program};
pub use campaign::Campaign;
pub use error::EvalError;
pub use protocol::{Protocol, Selection};
pub use suite::{Split, Suite};
pub use task::Form;
pub use variant::Variant;
