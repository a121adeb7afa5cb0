use surefoot_service::ServiceError;

/// Why something could not be done. What becomes of a run that began is in its [`Report`](crate::Report).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file, an option or a setting is wrong. The text has the place, the cause and the fix.
    #[error("{0}")]
    Invalid(String),
    /// The browser or the machine failed.
    #[error("{0}")]
    Unavailable(String),
    /// A session's action was refused, or did not take. The text says which, and why.
    #[error("{0}")]
    Blocked(String),
}

impl Error {
    /// Not `From`, which would be public.
    pub(crate) fn of(error: impl Into<ServiceError>) -> Self {
        let error = error.into();
        if error.is_usage() {
            Self::Invalid(error.to_string())
        } else {
            Self::Unavailable(error.to_string())
        }
    }
}
