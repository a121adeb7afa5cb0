//! Every check against real Chromium, both holding and failing.
#![expect(clippy::unwrap_used, reason = "a test's helper fails its test by panicking")]

mod absence;
mod after;
mod fields;
mod run;
mod server;
mod text;
mod unchanged;
