//! Each operation that a user can ask for, defined once for the command line and every other door.
//!
//! Internal to Surefoot, with no stable API. It emits events and returns errors; it never prints.

pub mod approvals;
pub mod cluster;
pub mod contract;
pub mod doctor;
pub mod environment;
mod error;
pub mod files;
pub mod fit;
pub mod goal;
mod home;
pub mod init;
pub mod job;
pub mod lint;
pub mod login;
pub mod record;
mod routes;
pub mod run;
pub mod schema;
pub mod sessions;
pub mod settings;
pub mod shard;
pub mod ways;

pub use error::ServiceError;
pub use home::Home;
pub use settings::Settings;
