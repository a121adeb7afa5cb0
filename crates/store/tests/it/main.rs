//! The store, through its own API.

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
