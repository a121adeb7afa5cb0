//! The `http` check: what the server says now.

use serde_json::Value as Json;
use surefoot_browser::Page;
use surefoot_domain::check::{HttpProbe, JsonExpectation, StatusPattern};
use surefoot_domain::text::{normalize, shorten};
use url::Url;

use crate::finding::{Finding, Miss, holds_if};
use crate::nearest::{quote, quote_around};
use crate::site::Site;

const LONGEST_VALUE: usize = 200;

pub(crate) async fn look(page: &Page, probe: &HttpProbe, site: &Site) -> Finding {
    let url = site.address(&probe.url)?;
    let answer = page.get(url.as_str()).await?;
    let mut observed = format!("answered {}", answer.status);
    if !probe.status.unwrap_or(StatusPattern::Class(2)).matches(answer.status) {
        return Err(Miss::Differs(format!("{observed} with {}", quote(&answer.body))));
    }
    // A sign-in page answers 200 for anything, so a status alone must come from the address asked.
    let path = |url: &Url| page.redact(url.path().trim_end_matches('/'));
    let has_moved = Url::parse(&answer.url).is_ok_and(|end| path(&end) != path(&url));
    if has_moved && probe.contains.is_none() && probe.json.is_none() {
        return Err(Miss::Differs(format!("a redirect to {}, which {observed}", answer.url)));
    }
    if let Some(wanted) = &probe.contains {
        let wanted = page.redact(wanted);
        observed = format!("{observed} with {}", quote_around(&answer.body, &wanted));
        observed = holds_if(body_contains(&answer.body, &wanted), observed)?;
    }
    match &probe.json {
        Some(expectation) => json(page, &answer.body, expectation),
        None => Ok(observed),
    }
}

/// JSON is also read without its escapes and its optional spaces.
pub(crate) fn body_contains(body: &str, wanted: &str) -> bool {
    let wanted = normalize(wanted);
    let is_in = |text: &str| normalize(text).contains(&wanted);
    is_in(body)
        || serde_json::from_str::<Json>(body)
            .is_ok_and(|json| is_in(&json.to_string()) || any_string(&json, &is_in))
}

fn any_string(json: &Json, fits: &dyn Fn(&str) -> bool) -> bool {
    match json {
        Json::String(text) => fits(text),
        Json::Array(items) => items.iter().any(|item| any_string(item, fits)),
        Json::Object(members) => members.values().any(|member| any_string(member, fits)),
        _ => false,
    }
}

fn json(page: &Page, body: &str, JsonExpectation { pointer, equals }: &JsonExpectation) -> Finding {
    let show = |json: &Json| shorten(&json.to_string(), LONGEST_VALUE);
    let Ok(document) = serde_json::from_str::<Json>(body) else {
        return Err(Miss::Differs(format!("the answer is not JSON: {}", quote(body))));
    };
    let Some(found) = document.pointer(pointer) else {
        return Err(Miss::Differs(format!("there is no {pointer} in {}", show(&document))));
    };
    holds_if(is_equal(found, equals, page), format!("{pointer} is {}", show(found)))
}

/// Each scalar of `written` is text, which takes the type of what it is compared with.
fn is_equal(found: &Json, written: &Json, page: &Page) -> bool {
    match (found, written) {
        (Json::String(found), Json::String(text)) => *found == page.redact(text),
        (Json::Number(found), Json::String(text)) => {
            match (found.as_i128(), text.parse::<i128>()) {
                (Some(found), Ok(whole)) => found == whole,
                _ => text.parse().ok() == found.as_f64(),
            }
        }
        (Json::Bool(found), Json::String(text)) => text.parse() == Ok(*found),
        (Json::Null, Json::String(text)) => text == "null",
        (Json::Array(found), Json::Array(items)) => {
            found.len() == items.len() && found.iter().zip(items).all(|(f, i)| is_equal(f, i, page))
        }
        (Json::Object(found), Json::Object(members)) => {
            let has = |(key, member)| found.get(key).is_some_and(|f| is_equal(f, member, page));
            found.len() == members.len() && members.iter().all(|pair: (&String, _)| has(pair))
        }
        _ => found == written,
    }
}
