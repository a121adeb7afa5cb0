//! Why Temporal could not be used. None of it is a verdict on the app.

#[derive(Debug, thiserror::Error)]
pub enum ClusterError {
    #[error("this Surefoot was built without the `cluster` feature")]
    NotBuiltIn,
    #[error(
        "Temporal can't be reached at {address}: {cause}; \
         check that it runs there, and the settings for TLS and the API key"
    )]
    Unreachable { address: String, cause: String },
    #[error("Temporal has no namespace {0:?}; create it, or correct `temporal_namespace`")]
    NoNamespace(String),
    #[error("there is a schedule of that name already")]
    ScheduleExists,
    #[error("there is no schedule of that name")]
    NoSchedule,
    #[error("Temporal can't follow that schedule: {0}")]
    BadCadence(String),
    #[error("Temporal failed: {0}")]
    Failed(String),
}
