//! Runs plain-language Scenarios in Chromium, and lets only independent checks pass them.
//!
//! ```no_run
//! use surefoot::{Options, Scenario, Status};
//!
//! # async fn test() -> Result<(), surefoot::Error> {
//! let scenario = Scenario::load("scenarios/rename.yaml")?;
//! let report = scenario.run(&Options::new().base_url("http://localhost:3000")).await?;
//! assert_eq!(report.status(), Status::Passed, "{}", report.reason());
//! # Ok(())
//! # }
//! ```
//!
//! [`Scenario::start`] gives a [`Run`], whose [`Event`]s can be followed. A [`Session`] drives a
//! live page one action at a time. All need a Tokio runtime.
#![warn(missing_docs)]

mod api;

pub use api::error::Error;
pub use api::options::Options;
pub use api::report::{Outcome, Report, Status};
pub use api::run::{Event, Run};
pub use api::scenario::Scenario;
pub use api::session::{Control, Session};
