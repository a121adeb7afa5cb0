//! The public API. No type of an internal crate may show in it.

pub mod error;
pub mod options;
pub mod report;
pub mod run;
pub mod scenario;
pub mod session;
