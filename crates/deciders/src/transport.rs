//! One HTTP exchange with a service, and what its status says about trying again.

use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use reqwest::header::{CONTENT_TYPE, HeaderMap};
use serde_json::Value;
use surefoot_domain::text::shorten;

use crate::Provider;
use crate::endpoint::{Access, Endpoint};

const ANTHROPIC_VERSION: &str = "2026-10-21";
const CONNECT_LIMIT: Duration = Duration::from_secs(5);
const MOST_BYTES: usize = 8 << 20;
const BILLING_CODES: [&str; 7] = [
    "insufficient_quota",
    "credit_balance_exhausted",
    "organization_usage_limit_exceeded",
    "organization_spend_limit_exceeded",
    "project_spend_limit_exceeded",
    "api_key_spend_limit_exceeded",
    "billing_not_active",
];
/// Services have no code for "this model takes no images", only these words in the message.
const IMAGE_WORDS: [&str; 4] = ["image", "vision", "multimodal", "mmproj"];

/// A builder with TLS set up, for any client of this program.
#[expect(
    deprecated,
    reason = "`ring` has no post-quantum key exchange, and builds in a fraction of the time"
)]
pub fn http_client() -> reqwest::ClientBuilder {
    // It fails only when a provider is installed already.
    rustls::crypto::ring::default_provider().install_default().ok();
    reqwest::Client::builder()
        .user_agent(concat!("surefoot/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_LIMIT)
}

/// Built at the first call, since it reads the system's certificates.
#[derive(Debug, Default)]
pub(crate) struct Transport(OnceLock<Result<reqwest::Client, String>>);

pub(crate) struct Reply {
    pub status: u16,
    headers: HeaderMap,
    pub body: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trouble {
    BadKey,
    Billing,
    BadRequest,
    NoImages,
    /// Worth another try, after at least this long.
    Passing(Duration),
    /// The service is at fault, and says not to try again.
    Lasting,
}

impl Transport {
    /// An error says why no whole reply came.
    pub async fn post(
        &self,
        endpoint: &Endpoint,
        access: &Access,
        body: &Value,
        limit: Duration,
    ) -> Result<Reply, String> {
        // A redirect could carry the page's content to another host.
        let build = || http_client().redirect(reqwest::redirect::Policy::none()).build();
        let client = self.0.get_or_init(|| build().map_err(root_cause)).clone()?;
        let mut request = client.post(access.url.clone()).header(CONTENT_TYPE, "application/json");
        if let Some(key) = endpoint.key() {
            request = request.bearer_auth(key);
        }
        if endpoint.provider == Provider::Anthropic {
            request = request.header("anthropic-version", ANTHROPIC_VERSION);
        }
        let exchange = async {
            let mut response = request.body(body.to_string()).send().await.map_err(root_cause)?;
            let mut bytes = Vec::new();
            while let Some(chunk) = response.chunk().await.map_err(root_cause)? {
                bytes.extend_from_slice(&chunk);
                if bytes.len() > MOST_BYTES {
                    return Err(format!("the reply is longer than {} MiB", MOST_BYTES >> 20));
                }
            }
            let body = String::from_utf8_lossy(&bytes).into_owned();
            Ok(Reply {
                status: response.status().as_u16(),
                headers: response.headers().clone(),
                body,
            })
        };
        let late = |_| format!("timed out after {} s", limit.as_secs_f32());
        let reply = tokio::time::timeout(limit, exchange).await.map_err(late).flatten();
        reply.map_err(|cause| format!("{cause}, at {}", access.shown()))
    }
}

fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let chain = std::iter::successors(Some(&error as &dyn std::error::Error), |it| it.source());
    chain.last().map(ToString::to_string).unwrap_or_default()
}

impl Reply {
    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn request_id(&self) -> Option<&str> {
        self.header("x-request-id").or_else(|| self.header("request-id"))
    }

    /// What went wrong and the service's words for it, unless nothing did. `json` is the body.
    pub fn trouble(
        &self,
        provider: Provider,
        json: &Value,
        had_image: bool,
    ) -> Option<(Trouble, String)> {
        let error = &json["error"];
        let status = match self.status {
            200..300 if error.is_null() => return None,
            // OpenRouter reports a failure upstream inside a 200, as Responses does a failed response.
            200..300 => error["code"].as_u64().and_then(|code| code.try_into().ok()).unwrap_or(500),
            status => status,
        };
        let said = [&error["message"], error, &json["detail"][0]["msg"], &json["detail"]];
        let message = said.into_iter().find_map(Value::as_str).unwrap_or(&self.body);
        let lower = message.to_lowercase();
        let has_billing_code = [&error["type"], &error["code"]]
            .into_iter()
            .any(|code| code.as_str().is_some_and(|code| BILLING_CODES.contains(&code)));
        let wait = self.retry_after();
        let trouble = match status {
            401 | 403 => Trouble::BadKey,
            402 => Trouble::Billing,
            _ if has_billing_code => Trouble::Billing,
            // Its rate limits always say when to come back; its spending cap never does.
            429 if provider == Provider::Anthropic && wait.is_none() => Trouble::Billing,
            400 | 404 | 415 | 422 | 500
                if had_image && IMAGE_WORDS.iter().any(|word| lower.contains(word)) =>
            {
                Trouble::NoImages
            }
            _ => match (self.header("x-should-retry"), matches!(status, 408 | 409 | 429 | 500..)) {
                (Some("false"), true) => Trouble::Lasting,
                (Some("true"), _) | (_, true) => Trouble::Passing(wait.unwrap_or_default()),
                _ => Trouble::BadRequest,
            },
        };
        let message = shorten(&message.split_whitespace().collect::<Vec<_>>().join(" "), 300);
        Some((trouble, format!("{status} {message}").trim_end().to_owned()))
    }

    fn retry_after(&self) -> Option<Duration> {
        let seconds = |name, scale: f64| {
            let number = self.header(name)?.trim().parse::<f64>().ok().filter(|it| *it >= 0.0)?;
            Some(Duration::try_from_secs_f64(number * scale).unwrap_or(Duration::MAX))
        };
        seconds("retry-after-ms", 0.001).or_else(|| seconds("retry-after", 1.0)).or_else(|| {
            let date = httpdate::parse_http_date(self.header("retry-after")?).ok()?;
            Some(date.duration_since(SystemTime::now()).unwrap_or_default())
        })
    }
}
