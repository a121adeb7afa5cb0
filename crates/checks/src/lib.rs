//! The checks that decide a verdict, from the Scenario and fresh evidence alone.
//!
//! Internal to Surefoot, with no stable API. Nothing here may depend on the agent or on a model.

mod after;
mod checker;
mod download;
mod exhibit;
mod field;
mod finding;
mod http;
mod matcher;
mod nearest;
mod page;
mod request;
mod site;
mod soundness;
mod unchanged;
mod wait;

pub use checker::{Checker, not_checked};
pub use request::expects;
