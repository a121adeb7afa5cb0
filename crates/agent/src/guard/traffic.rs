//! Tells a step's own writes from what an app sends by itself: reads by POST, analytics, drafts.

use surefoot_domain::policy::Policy;
use surefoot_domain::request::{Request, RequestKind, RequestOutcome};
use wildmatch::WildMatch;

use crate::language::lexicon::Kind;
use crate::language::terms::{Term, content};

/// Whether an input caused it and it may change data. `words` are the step's: "Save the draft"
/// makes a draft its own.
pub fn is_own_write(request: &Request, policy: &Policy, words: &[Term]) -> bool {
    let is_candidate = request.may_write()
        && request.cause.is_some()
        && !request.on_load
        && request.kind != RequestKind::Beacon;
    is_candidate && !only_reads(request, policy) && !is_about(request, Kind::Telemetry, words)
}

/// Whether it looks like analytics, a draft or the like.
pub fn is_incidental(request: &Request) -> bool {
    request.kind == RequestKind::Beacon || is_about(request, Kind::Telemetry, &[])
}

pub fn only_reads(request: &Request, policy: &Policy) -> bool {
    let path = request.path();
    policy.read_requests.iter().any(|glob| WildMatch::new(glob).matches(&path))
        || is_graphql_query(request)
}

fn is_graphql_query(request: &Request) -> bool {
    let reads = |operation: &serde_json::Value| {
        let query = operation["query"].as_str().unwrap_or_default().trim_start();
        query.contains('{')
            && !query.contains("mutation")
            && ["{", "query", "fragment"].iter().any(|start| query.starts_with(start))
    };
    match serde_json::from_str(request.body.as_deref().unwrap_or_default()) {
        Ok(serde_json::Value::Array(batch)) => !batch.is_empty() && batch.iter().all(reads),
        Ok(operation) => reads(&operation),
        Err(_) => false,
    }
}

/// Whether a script sent it to a path with a word of that kind which the step doesn't use.
fn is_about(request: &Request, kind: Kind, words: &[Term]) -> bool {
    let is_scripted = matches!(request.kind, RequestKind::Script | RequestKind::Message);
    let path = percent_free(&request.path());
    is_scripted
        && request.method != "DELETE"
        && content(&path).iter().any(|term| term.is(kind) && term.found_in(words) == 0.0)
}

fn percent_free(path: &str) -> String {
    url::form_urlencoded::parse(path.as_bytes())
        .map(|(name, value)| format!("{name} {value}"))
        .collect()
}

/// Whether `request`, an own write, went wrong and nothing in `log` makes up for that.
pub fn has_failed(request: &Request, log: &[Request], words: &[Term]) -> bool {
    if succeeded(request) || request.outcome == RequestOutcome::Stopped {
        return false;
    }
    let was_retried =
        log.iter().filter(|later| later.index > request.index && succeeded(later)).any(|later| {
            let is_apps_own = later.cause.is_none() || later.cause == request.cause;
            is_apps_own && fingerprint(later) == fingerprint(request)
        });
    // "/events" is a calendar's own write or a tracker's; beside a write that worked, it is the tracker's.
    let is_aside = is_about(request, Kind::Journal, words)
        && log.iter().any(|other| {
            other.cause == request.cause
                && other.may_write()
                && succeeded(other)
                && !is_about(other, Kind::Journal, &[])
                && !is_about(other, Kind::Telemetry, &[])
        });
    !was_retried && !is_aside
}

pub fn succeeded(request: &Request) -> bool {
    request.outcome == RequestOutcome::Sent || request.status().is_some_and(|status| status < 400)
}

/// What two sendings of one write have in common: all but their tokens, nonces and timestamps.
pub fn fingerprint(request: &Request) -> String {
    const VOLATILE: [&str; 9] = [
        "token",
        "csrf",
        "nonce",
        "timestamp",
        "idempotency",
        "requestid",
        "attempt",
        "retry",
        "sentat",
    ];
    let is_stable = |name: &str| {
        let name = name.to_lowercase().replace(['_', '-'], "");
        !["ts", "t", ""].contains(&name.as_str())
            && !VOLATILE.iter().any(|word| name.contains(word))
    };
    let fields = |text: &str| {
        let stable =
            url::form_urlencoded::parse(text.as_bytes()).filter(|(name, _)| is_stable(name));
        stable.map(|(name, value)| format!("{name}={value}&")).collect::<String>()
    };
    let body = request.body.as_deref().unwrap_or_default();
    let body = match serde_json::from_str(body) {
        Ok(serde_json::Value::Object(mut object)) => {
            object.retain(|name, _| is_stable(name));
            serde_json::Value::Object(object).to_string()
        }
        Ok(other) => other.to_string(),
        Err(_) if body.starts_with("--") => {
            body.replace(body.lines().next().unwrap_or_default(), "")
        }
        Err(_) => fields(body),
    };
    let (address, query) = request.url.split_once('?').unwrap_or((&request.url, ""));
    format!("{} {address}?{} {body}", request.method, fields(query))
}
