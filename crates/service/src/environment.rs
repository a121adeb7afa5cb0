//! A place where the app runs: its address, what may be done there, and whether it is ready.

use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;

use indexmap::IndexMap;
use surefoot_deciders::http_client;
use tokio::time::{Instant, sleep};
use url::{Host, Url};

use crate::sessions::Limits;

const PROBE_LIMIT: Duration = Duration::from_secs(5);
const PROBE_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Debug, Clone)]
pub struct Environment {
    pub name: String,
    pub base_url: Url,
    /// An address, which may be relative, that answers with a 2xx once the app is ready.
    pub ready: Option<String>,
    pub ready_timeout: Duration,
    /// Narrows the policy of all that runs there.
    pub limits: Limits,
    /// The logins that have a Scenario file of their own there.
    pub logins: IndexMap<String, PathBuf>,
}

impl Environment {
    /// One that is nothing but an address.
    pub fn at(name: &str, base_url: Url) -> Self {
        Self {
            name: name.to_owned(),
            base_url,
            ready: None,
            ready_timeout: Duration::ZERO,
            limits: Limits::default(),
            logins: IndexMap::new(),
        }
    }

    pub fn shown_url(&self) -> String {
        without_credentials(&self.base_url)
    }

    /// Asks once, and says what came of it. With no `ready`, any answer of the base URL below 500 will do.
    pub async fn probe(&self) -> Result<String, String> {
        let url = self
            .base_url
            .join(self.ready.as_deref().unwrap_or_default())
            .map_err(|error| error.to_string())?;
        let shown = without_credentials(&url);
        // A redirect to a sign-in page says nothing of the app.
        let mut client =
            http_client().redirect(reqwest::redirect::Policy::none()).timeout(PROBE_LIMIT);
        if is_loopback(&url) {
            client = client.no_proxy();
        }
        if url.scheme() == "http" {
            client = client.tls_certs_only([]);
        }
        let asking = async { client.build()?.get(url).send().await };
        let status = asking
            .await
            .map_err(|error| format!("{shown} does not answer: {}", root_cause(&error)))?
            .status();
        let is_ready =
            if self.ready.is_some() { status.is_success() } else { !status.is_server_error() };
        let answer = format!("{shown} answers with {}", status.as_u16());
        if is_ready { Ok(answer) } else { Err(answer) }
    }

    /// Waits only if there is a `ready` address. The error is why no attempt can begin.
    pub async fn until_ready(&self) -> Result<(), String> {
        let started = Instant::now();
        while self.ready.is_some()
            && let Err(why_not) = self.probe().await
        {
            if started.elapsed() >= self.ready_timeout {
                let (name, seconds) = (&self.name, self.ready_timeout.as_secs());
                return Err(format!(
                    "the environment {name:?} is not ready after {seconds} s: {why_not}"
                ));
            }
            sleep(PROBE_INTERVAL).await;
        }
        Ok(())
    }
}

/// Fit to be stored and shown.
pub(crate) fn without_credentials(url: &Url) -> String {
    let path = url.path().trim_end_matches('/');
    format!("{}{path}", url.origin().ascii_serialization())
}

/// As in the browser, these never go through a proxy.
fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        name => name == Some(Host::Domain("localhost")),
    }
}

fn root_cause(error: &(dyn Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
