//! Hands the attempts of a run to workers, through Temporal.
//!
//! Internal to Surefoot, with no stable API. It depends on no other part of Surefoot and sees only
//! ids, so no secret, page or picture can reach Temporal's history. Temporal's SDK is compiled only
//! with the feature `temporal`.

#[cfg(not(feature = "temporal"))]
mod absent;
mod error;
#[cfg(feature = "temporal")]
mod temporal;
mod work;

use std::time::{Duration, SystemTime};

use secrecy::SecretString;

#[cfg(not(feature = "temporal"))]
pub use self::absent::Temporal;
pub use self::error::ClusterError;
#[cfg(feature = "temporal")]
pub use self::temporal::Temporal;
pub use self::work::{Ending, Ticket, Turn, Unavailable, Work};

/// Whether this build can reach a cluster.
pub const IS_BUILT_IN: bool = cfg!(feature = "temporal");

/// Where Temporal is, and how to be let in.
#[derive(Debug, Clone)]
pub struct Endpoint {
    /// `host:port`
    pub address: String,
    pub namespace: String,
    pub task_queue: String,
    pub api_key: Option<SecretString>,
    pub tls: Option<Tls>,
}

/// Each certificate and key is PEM text.
#[derive(Debug, Clone, Default)]
pub struct Tls {
    /// In place of the system's authorities.
    pub authority: Option<String>,
    pub server_name: Option<String>,
    /// The client's certificate, and its key.
    pub identity: Option<(String, SecretString)>,
}

#[derive(Debug, Clone, Copy)]
pub struct Capacity {
    /// How many attempts run at once.
    pub slots: usize,
    /// How many more may wait for a person without taking a slot.
    pub waiting: usize,
    /// How often Temporal hears that an attempt is alive.
    pub heartbeat: Duration,
}

#[derive(Debug, Clone)]
pub enum Cadence {
    Every(Duration),
    Cron { expression: String, time_zone: String },
}

#[derive(Debug, Clone)]
pub enum ScheduleChange {
    /// Each firing gives `template` to [`Work::begin`].
    Create {
        template: String,
        cadence: Cadence,
    },
    Pause,
    Resume,
    Trigger,
    Delete,
}

#[derive(Debug, Clone, Copy)]
pub struct ScheduleState {
    pub is_paused: bool,
    pub next: Option<SystemTime>,
}
