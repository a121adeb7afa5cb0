//! Surefoot's operations, served to other programs. Internal to Surefoot, with no stable API.

pub mod mcp;
pub mod web;
