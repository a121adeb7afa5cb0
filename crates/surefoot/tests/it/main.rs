//! The `surefoot` command and the Rust API as their users see them, with a real browser.

mod api;
mod approvals;
#[cfg(feature = "cluster")]
mod cluster;
mod commands;
mod deciders;
mod discover;
mod environments;
mod eval;
mod extract;
mod fit;
mod goal;
#[cfg(target_os = "linux")]
mod lifecycle;
mod logins;
mod mcp;
mod mistakes;
mod processes;
mod project;
mod prove;
mod recovery;
mod replay;
mod reports;
mod run;
mod secrets;
mod serve;
mod sessions;
mod shards;
mod stored;
