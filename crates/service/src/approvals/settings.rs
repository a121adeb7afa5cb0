//! `[approvals]` in `surefoot.toml`, and the variables that overrule it.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::ServiceError;
use crate::settings::{Variables, WEB_ADDRESS_FIX, web_address};

const TIMEOUT: Duration = Duration::from_secs(30 * 60);
const LONGEST_TIMEOUT: Duration = Duration::from_secs(7 * 24 * 60 * 60);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ApprovalSettings {
    /// How long a pause waits before no answer counts as no.
    pub timeout: Duration,
    /// Never shown, as such an address is often its own password.
    pub webhook: Option<Url>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ApprovalsTable {
    timeout: Option<String>,
    webhook: Option<String>,
}

impl Default for ApprovalSettings {
    fn default() -> Self {
        Self { timeout: TIMEOUT, webhook: None }
    }
}

impl std::fmt::Debug for ApprovalSettings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ApprovalSettings").field("timeout", &self.timeout).finish_non_exhaustive()
    }
}

impl ApprovalsTable {
    pub fn resolve(&self, variable: Variables<'_>) -> Result<ApprovalSettings, ServiceError> {
        let timeout = variable("SUREFOOT_APPROVAL_TIMEOUT").or(self.timeout.clone());
        let webhook = variable("SUREFOOT_APPROVAL_WEBHOOK").or(self.webhook.clone());
        let address = |text: String| {
            web_address(&text).ok_or_else(|| {
                ServiceError::usage("the webhook for approvals is no web address", WEB_ADDRESS_FIX)
            })
        };
        Ok(ApprovalSettings {
            timeout: timeout.as_deref().map_or(Ok(TIMEOUT), time)?,
            webhook: webhook.map(address).transpose()?,
        })
    }
}

fn time(text: &str) -> Result<Duration, ServiceError> {
    let text = text.trim();
    let time = surefoot_domain::time::parse_duration(text);
    time.filter(|time| !time.is_zero() && *time <= LONGEST_TIMEOUT).ok_or_else(|| {
        ServiceError::usage(
            format!("the timeout for approvals is {text:?}"),
            "write a time of up to 7 days, such as 90s, 30m or 2h",
        )
    })
}
