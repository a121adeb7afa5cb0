//! The addresses that a check may ask for.

use surefoot_domain::policy::{Origin, Policy};
use url::Url;

use crate::finding::Miss;

pub(crate) struct Site {
    start: Url,
    origins: Vec<Origin>,
}

impl Site {
    pub fn new(start: Url, policy: &Policy) -> Self {
        let origins = policy.origins.iter().cloned().chain(Origin::of(start.as_str())).collect();
        Self { start, origins }
    }

    pub fn includes(&self, url: &str) -> bool {
        Origin::of(url).is_some_and(|origin| self.origins.contains(&origin))
    }

    pub fn address(&self, written: &str) -> Result<Url, Miss> {
        match self.start.join(written) {
            Ok(url) if self.includes(url.as_str()) => Ok(url),
            Ok(url) => Err(Miss::Final(format!(
                "{url} is outside the Scenario's origins; add its origin to `policy.origins`"
            ))),
            Err(error) => Err(Miss::Final(format!("{written} is not an address: {error}"))),
        }
    }
}
