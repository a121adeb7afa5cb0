//! The `surefoot` command and the Rust API as their users see them, with a real browser.
#![expect(clippy::unwrap_used, reason = "a test's helper fails its test by panicking")]

mod api;
mod approvals;
mod as_typed;
mod browsers;
#[cfg(feature = "cluster")]
mod cluster;
mod commands;
mod deciders;
mod discover;
mod environments;
mod eval;
mod extract;
#[cfg(target_os = "linux")]
mod faults;
mod fit;
mod goal;
#[cfg(target_os = "linux")]
mod lifecycle;
mod limits;
mod logins;
mod manual;
mod mcp;
mod mistakes;
mod processes;
mod project;
mod prove;
mod recovery;
mod released;
mod replay;
mod reports;
mod run;
mod schemas;
mod secrets;
mod serve;
mod sessions;
mod shards;
mod stored;
mod surface;
