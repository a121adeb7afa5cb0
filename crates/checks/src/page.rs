//! The checks of what a page shows: `text`, `no_text`, `url`, `title` and `count`.

use percent_encoding::percent_decode_str;
use surefoot_browser::{Page, ReadError, Reading};
use surefoot_domain::check::{Pattern, Scope};
use surefoot_domain::observation::Observation;

use crate::finding::{Finding, Miss, holds_if};
use crate::matcher::Matcher;
use crate::nearest::{nearest, quote, quote_around};
use crate::soundness::{INCOMPLETE, loading_notice, read_to_the_end};

pub(crate) async fn observe(page: &Page) -> Result<Observation, Miss> {
    let seen = page.observe().await?;
    match &seen.dialog {
        Some(dialog) => Err(Miss::Final(format!(
            "a dialog is waiting for an answer: {}",
            quote(&dialog.message)
        ))),
        None => Ok(seen),
    }
}

/// The browser's own error page keeps the address that failed, and is no evidence of the app.
pub(crate) async fn observe_app(page: &Page) -> Result<Observation, Miss> {
    let seen = observe(page).await?;
    match seen.status {
        Some(_) => Ok(seen),
        None => Err(Miss::Differs(format!("{} did not load", seen.url))),
    }
}

pub(crate) async fn read(page: &Page, scope: Option<&Scope>) -> Result<Reading, Miss> {
    page.read(scope).await.map_err(|error| Miss::reading(error, scope))
}

pub(crate) async fn text(page: &Page, pattern: &Pattern, within: Option<&Scope>) -> Finding {
    let reading = read(page, within).await?;
    if let Some(found) = find(&Matcher::new(pattern, page)?, &reading) {
        return Ok(found);
    }
    let (Pattern::Contains(wanted) | Pattern::Matches(wanted)) = pattern;
    let observed = match (nearest(wanted, reading.shown.lines()), within) {
        _ if reading.shown.trim().is_empty() => "no text at all".to_owned(),
        (Some(line), None) => format!("the nearest text is {}", quote_around(line, wanted)),
        (None, None) => format!("nothing like it; the page reads {}", quote(&reading.shown)),
        (line, Some(scope)) => {
            format!("{scope} reads {}", quote_around(&reading.shown, line.unwrap_or_default()))
        }
    };
    Err(match loading_notice(&reading) {
        Some(_) => Miss::Unsettled(observed),
        None => Miss::Differs(observed),
    })
}

pub(crate) async fn no_text(page: &Page, pattern: &Pattern, within: Option<&Scope>) -> Finding {
    let reading = read(page, within).await?;
    if let Some(found) = find(&Matcher::new(pattern, page)?, &reading) {
        return Err(Miss::Differs(format!("it is there: {found}")));
    }
    read_to_the_end(&reading)?;
    Ok("no such text".to_owned())
}

/// The text around a match, as written or as CSS shows it.
fn find(matcher: &Matcher, reading: &Reading) -> Option<String> {
    let text = [&reading.shown, &reading.written].into_iter().find(|t| matcher.is_shown_in(t))?;
    let line = text.lines().find(|line| matcher.is_shown_in(line)).unwrap_or(text);
    Some(match matcher {
        Matcher::Literal(wanted) => quote_around(line, wanted),
        Matcher::Regexes(_) => quote(line),
    })
}

pub(crate) async fn url(page: &Page, pattern: &Pattern) -> Finding {
    let (matcher, url) = (Matcher::new(pattern, page)?, observe_app(page).await?.url);
    let spaced =
        url.split_once('?').map(|(path, rest)| format!("{path}?{}", rest.replace('+', " ")));
    let is_in = |url: &str| {
        matcher.is_part_of(url) || matcher.is_part_of(&percent_decode_str(url).decode_utf8_lossy())
    };
    holds_if(is_in(&url) || spaced.is_some_and(|url| is_in(&url)), url)
}

pub(crate) async fn title(page: &Page, pattern: &Pattern) -> Finding {
    let title = observe_app(page).await?.title;
    holds_if(Matcher::new(pattern, page)?.is_part_of(&title), quote(&title))
}

pub(crate) async fn count(
    page: &Page,
    of: &Scope,
    within: Option<&Scope>,
    equals: usize,
) -> Finding {
    let around = read(page, within).await?;
    let count = page.count(of, within).await.map_err(|error| {
        let culprit = if matches!(error, ReadError::BadSelector) { Some(of) } else { within };
        Miss::reading(error, culprit)
    })?;
    let observed = format!("{} of them", count.matches);
    if !count.complete {
        return Err(Miss::Differs(format!("{observed} so far, but {INCOMPLETE}")));
    } else if count.matches == 0 {
        read_to_the_end(&around)?;
    }
    holds_if(count.matches == equals, observed)
}
