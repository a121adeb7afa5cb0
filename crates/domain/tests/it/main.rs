//! Scenario files, text matching and redaction.
#![expect(clippy::unwrap_used, reason = "a test's helper fails its test by panicking")]

mod as_typed;
mod files;
mod mistakes;
mod origins;
mod random;
mod random_checks;
mod redaction;
mod scenarios;
mod shared_steps;
mod text;
mod toml_files;
