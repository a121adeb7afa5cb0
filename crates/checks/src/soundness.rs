//! What it takes before an absence means anything.

use surefoot_browser::{Page, Reading};
use surefoot_domain::check::{Check, Scope};
use surefoot_domain::request::{Request, RequestKind, RequestOutcome};
use surefoot_domain::text::comparable;
use tokio::time::Instant;

use crate::finding::{Finding, Miss};
use crate::nearest::quote;
use crate::page::read;
use crate::request::foresees;
use crate::site::Site;
use crate::wait::WHILE_BUSY;

pub(crate) const INCOMPLETE: &str =
    "it could not be read to its end: a list shows only some of its rows, or a frame did not load";
const LOADING_WORDS: &str = include_str!("loading.txt");
const LONGEST_NOTICE: usize = 60;

pub(crate) fn read_to_the_end(reading: &Reading) -> Result<(), Miss> {
    if let Some(notice) = loading_notice(reading) {
        return Err(Miss::Unsettled(format!("the page still says {}", quote(notice))));
    }
    if reading.complete { Ok(()) } else { Err(Miss::Differs(INCOMPLETE.to_owned())) }
}

/// Scrolls until the scope stops growing, and asks `hold` again each time.
pub(crate) async fn holds_to_the_end<Held: Future<Output = Finding>>(
    page: &Page,
    scope: Option<&Scope>,
    hold: impl Fn() -> Held,
) -> Result<(), Miss> {
    let size = || async { Ok::<_, Miss>(read(page, scope).await?.written.lines().count()) };
    let mut before = size().await?;
    let started = Instant::now();
    while started.elapsed() < WHILE_BUSY {
        if !page.visit_ends().await? {
            return Ok(());
        }
        hold().await?;
        let now = size().await?;
        if now <= before {
            return Ok(());
        }
        before = now;
    }
    Err(Miss::Final("the list still grew each time it was scrolled to its end".to_owned()))
}

/// A line such as "Loading orders…". The dots tell it from a heading such as "Loading dock".
pub(crate) fn loading_notice(reading: &Reading) -> Option<&str> {
    reading.written.lines().filter(|line| line.len() <= LONGEST_NOTICE).find(|line| {
        let line = comparable(line).to_lowercase();
        let mut words = LOADING_WORDS.lines().filter(|word| !word.starts_with('#'));
        line == "loading" || (line.ends_with("...") && words.any(|word| line.starts_with(word)))
    })
}

/// An error page, a blank page and a page whose data never came all lack everything.
/// An error that one of the `expected` requests foresees is the point of the Scenario.
pub(crate) async fn loaded(page: &Page, site: &Site, expected: &[Check]) -> Result<(), Miss> {
    let seen = crate::page::observe_app(page).await?;
    let log = page.requests();
    let opened =
        log.iter().rposition(|sent| sent.kind == RequestKind::Page && sent.status() == seen.status);
    let log = &log[opened.unwrap_or(0)..];
    let is_foreseen = |sent: &Request| expected.iter().any(|check| foresees(check, sent));
    let flaw = if let Some(status @ 400..) = seen.status
        && !log.first().is_some_and(is_foreseen)
    {
        format!("the page was answered {status}")
    } else if seen.texts.is_empty() && seen.controls.is_empty() {
        "the page is blank".to_owned()
    } else if let Some(lost) = lost_reads(log).find(|r| site.includes(&r.url) && !is_foreseen(r)) {
        format!("the page did not get its data: {lost}")
    } else {
        return Ok(());
    };
    Err(Miss::Differs(format!("{flaw}, so an absence proves nothing")))
}

/// A 4xx is left out: apps ask for what is optional, and ask who is signed in when nobody is.
fn lost_reads(log: &[Request]) -> impl Iterator<Item = &Request> {
    log.iter().enumerate().filter_map(|(at, sent)| {
        let is_lost = match &sent.outcome {
            RequestOutcome::Answered { status } => *status >= 500,
            RequestOutcome::Failed { error } => !error.contains("ERR_ABORTED"),
            _ => false,
        };
        let is_content = matches!(sent.kind, RequestKind::Script | RequestKind::Frame)
            && !sent.may_write()
            && (sent.cause.is_some() || sent.on_load);
        let makes_good = |later: &Request| {
            later.status().is_some_and(|status| status < 400) && later.path() == sent.path()
        };
        (is_lost && is_content && !log[at..].iter().any(makes_good)).then_some(sent)
    })
}
