//! Surefoot's vocabulary: what people write, what a page shows, what was done and what came of it.
//!
//! Internal to Surefoot, with no stable API. Nothing here touches a file, a socket or a clock.

pub mod action;
pub mod approval;
pub mod check;
pub mod contract;
pub mod digest;
pub mod effect;
pub mod event;
pub mod evidence;
pub mod location;
pub mod observation;
pub mod policy;
pub mod recovery;
pub mod redact;
pub mod report;
pub mod request;
pub mod scenario;
pub mod text;
pub mod time;
pub mod toml_file;
pub mod usage;
pub mod values;
