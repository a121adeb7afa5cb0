//! Learns an app, writes Scenarios for it, and shows that a Scenario fails when its writes are lost.
//!
//! Internal to Surefoot, with no stable API. It tells of its progress and never prints.

mod address;
mod caution;
pub mod discover;
mod fence;
mod journeys;
mod map;
pub mod memory;
pub mod prove;
mod rig;
mod sheet;
mod walk;
mod words;
