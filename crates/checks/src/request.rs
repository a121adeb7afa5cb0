//! The `request` check: what the browser sent.

use percent_encoding::percent_decode_str;
use surefoot_browser::Page;
use surefoot_domain::check::{Check, CheckKind, RequestPattern, glob_matches};
use surefoot_domain::request::{Request, RequestKind, RequestOutcome};
use surefoot_domain::values::Values;
use url::{Position, Url};

use crate::finding::{Finding, Miss, holds_if};
use crate::http::body_contains;
use crate::nearest::{quote, some_of};

/// Whether `check` asks for this very answer, so that an error is no fault of the step that sent it.
pub fn expects(check: &Check, request: &Request, values: &Values) -> bool {
    matches!(check.kind, CheckKind::Request(_))
        && check.resolve(values).is_ok_and(|check| foresees(&check, request))
}

/// As [`expects`], for a check whose values are filled in.
pub(crate) fn foresees(check: &Check, request: &Request) -> bool {
    let CheckKind::Request(pattern) = &check.kind else { return false };
    pattern.status.is_some() && pattern.times != Some(0) && fits(pattern, request)
}

/// The log comes redacted, so words that happen to spell a secret are sought redacted.
pub(crate) fn masked(pattern: &RequestPattern, page: &Page) -> RequestPattern {
    let redact = |text: &Option<String>| text.as_deref().map(|text| page.redact(text));
    let (path, body_contains) = (redact(&pattern.path), redact(&pattern.body_contains));
    RequestPattern { path, body_contains, ..pattern.clone() }
}

pub(crate) fn look(pattern: &RequestPattern, log: &[Request]) -> Finding {
    let alike: Vec<_> = log.iter().filter(|sent| is_addressed(pattern, sent)).collect();
    let fitting: Vec<_> = alike.iter().filter(|sent| fits(pattern, sent)).collect();
    let observed = match fitting[..] {
        [] => instead(pattern, &alike, log),
        [only] => only.to_string(),
        _ => format!("{} requests: {}", fitting.len(), some_of(&fitting)),
    };
    let is_undecided = pattern.status.is_some()
        && alike.iter().any(|sent| sent.outcome == RequestOutcome::Pending);
    let is_unread = |sent: &&Request| sent.is_body_cut() && !fits(pattern, sent);
    match pattern.times {
        None if !fitting.is_empty() => Ok(observed),
        Some(times) if fitting.len() > times => Err(Miss::Final(observed)),
        Some(_) if pattern.body_contains.is_some() && alike.iter().any(is_unread) => {
            Err(Miss::Final("a body is larger than 1 MiB, so they can't be counted".to_owned()))
        }
        _ if is_undecided => {
            Err(Miss::Unsettled(format!("an answer is still to come: {}", some_of(&alike))))
        }
        times => holds_if(times == Some(fitting.len()), observed),
    }
}

fn instead(pattern: &RequestPattern, alike: &[&Request], log: &[Request]) -> String {
    let with_body = |sent: &&Request| match (&pattern.body_contains, &sent.body) {
        (Some(_), Some(body)) => format!("{sent} with {}", quote(body)),
        _ => sent.to_string(),
    };
    let is_same_sort = |sent: &&Request| {
        sent.kind != RequestKind::Resource
            && (sent.may_write() || pattern.method.as_deref() == Some("GET"))
    };
    let others = match alike {
        [] => some_of(log.iter().rev().filter(is_same_sort)),
        _ => some_of(alike.iter().map(with_body)),
    };
    match others.as_str() {
        "" => "no such request".to_owned(),
        _ => format!("no such request; the browser sent {others}"),
    }
}

fn fits(pattern: &RequestPattern, sent: &Request) -> bool {
    let has_body = |wanted: &str| sent.body.as_deref().is_some_and(|body| has(body, wanted));
    is_addressed(pattern, sent)
        && pattern.status.is_none_or(|wanted| sent.status().is_some_and(|s| wanted.matches(s)))
        && pattern.body_contains.as_deref().is_none_or(has_body)
}

/// A form's body is also read decoded.
fn has(body: &str, wanted: &str) -> bool {
    let is_form = body.contains('=') && !body.contains([' ', '"', '\n']);
    body_contains(body, wanted)
        || (is_form
            && body_contains(
                &percent_decode_str(&body.replace('+', " ")).decode_utf8_lossy(),
                wanted,
            ))
}

fn is_addressed(pattern: &RequestPattern, sent: &Request) -> bool {
    // A preflight is the browser's own question, and would make one write count as two.
    let has_method =
        pattern.method.as_ref().map_or(sent.method != "OPTIONS", |m| *m == sent.method);
    has_method
        && sent.outcome != RequestOutcome::Stopped
        && pattern.path.as_deref().is_none_or(|glob| has_path(glob, &sent.url))
}

/// The origin and the query count only when the glob has them.
fn has_path(glob: &str, url: &str) -> bool {
    let Ok(url) = Url::parse(url) else { return false };
    let has_origin = glob.starts_with("http://") || glob.starts_with("https://");
    let from = if has_origin { Position::BeforeScheme } else { Position::BeforePath };
    let to = if glob.contains('?') { Position::AfterQuery } else { Position::AfterPath };
    let address = &url[from..to];
    glob_matches(glob, address)
        || glob_matches(glob, &percent_decode_str(address).decode_utf8_lossy())
}
