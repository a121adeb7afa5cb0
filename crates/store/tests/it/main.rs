//! The store, through its own API.
#![expect(clippy::unwrap_used, reason = "a test's helper fails its test by panicking")]

mod copy;
mod format;
mod history;
mod kills;
mod knowledge;
mod leases;
mod metrics;
mod released;
mod runs;
mod shelf;
