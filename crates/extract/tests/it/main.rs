//! Contracts on real pages in a real Chromium.
#![expect(clippy::unwrap_used, reason = "a test's helper fails its test by panicking")]

mod contracts;
mod harness;
mod lists;
mod model;
mod output;
mod pricing;
mod state;
mod values;
