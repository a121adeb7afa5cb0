//! The loop that carries a Scenario out, the guard before every input, and the local decider.
//!
//! Internal to Surefoot, with no stable API. It emits events and never prints, and it can't award
//! a pass: that takes the checks, which know nothing of it.

mod attempt;
pub mod budget;
mod checklist;
mod compile;
mod describe;
mod film;
mod guard;
pub mod guide;
mod hosted;
mod language;
mod local;
pub mod phrases;
pub mod plan;
pub mod replay;
mod run;
mod verdict;
mod warnings;

pub use attempt::Attempt;
pub use checklist::{Item, review};
pub use describe::describe;
pub use film::Film;
pub use guard::{Approver, Clock, Denied, Guard, Need, Stake, foresight};
pub use hosted::planner_for;
pub use local::{Label, LocalDecider, weights_in_use};
pub use plan::Planner;
pub use run::{Errand, Halt, Helm};
