//! The store, through its own API.

mod format;
mod history;
mod kills;
mod knowledge;
mod metrics;
mod released;
mod runs;
mod shelf;
