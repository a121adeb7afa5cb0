//! The `unchanged` check: a scope against the run's first sight of it.

use std::collections::HashMap;

use surefoot_browser::Page;
use surefoot_domain::action::ActionId;
use surefoot_domain::check::Scope;
use surefoot_domain::observation::FieldValue;
use surefoot_domain::text::normalize;

use crate::finding::{Finding, Miss};
use crate::nearest::quote;
use crate::soundness::{INCOMPLETE, loading_notice, read_to_the_end};

#[derive(Default)]
pub(crate) struct Sightings(HashMap<Scope, Sighting>);

struct Sighting {
    lines: Vec<String>,
    is_complete: bool,
    /// The last action, and the length of the request log, at that time.
    action: ActionId,
    requests: usize,
}

impl Sightings {
    pub async fn note(&mut self, page: &Page, scope: Scope) -> Result<(), Miss> {
        let action = page.last_action();
        // A partial sight may be bettered only while nothing has been done to the page.
        if self.0.get(&scope).is_some_and(|first| first.is_complete || first.action != action) {
            return Ok(());
        }
        let reading = crate::page::read(page, Some(&scope)).await?;
        if loading_notice(&reading).is_none() {
            let lines = lines(page, &reading).await?;
            let requests = page.requests().len();
            self.0
                .insert(scope, Sighting { lines, is_complete: reading.complete, action, requests });
        }
        Ok(())
    }

    pub async fn look(&self, page: &Page, scope: &Scope, first_request: usize) -> Finding {
        let reading = crate::page::read(page, Some(scope)).await?;
        let first = self.0.get(scope).filter(|first| !first.came_too_late(page, first_request));
        let Some(first) = first else {
            return Err(Miss::Final(format!(
                "the run did not see {scope} before it acted, so there is nothing to compare with"
            )));
        };
        if !first.is_complete {
            return Err(Miss::Final(format!("when the run first saw it, {INCOMPLETE}")));
        }
        read_to_the_end(&reading)?;
        let now = lines(page, &reading).await?;
        if now == first.lines {
            return Ok(quote(&now.join(" ")));
        }
        let same = now.iter().zip(&first.lines).take_while(|(now, then)| now == then).count();
        let from_there = |lines: &[String]| quote(&lines[same.saturating_sub(1)..].join(" "));
        Err(Miss::Differs(format!(
            "it was {}, and is {}",
            from_there(&first.lines),
            from_there(&now)
        )))
    }
}

impl Sighting {
    /// First seen after a write, with nothing done since: it would be compared with itself.
    fn came_too_late(&self, page: &Page, first_request: usize) -> bool {
        let log = page.requests();
        let earlier = log.get(first_request..self.requests).unwrap_or_default();
        self.action == page.last_action()
            && earlier.iter().any(|sent| sent.may_write() && sent.cause.is_some() && !sent.on_load)
    }
}

/// Its text, then what its fields and toggles hold, since a person reads those too.
async fn lines(page: &Page, reading: &surefoot_browser::Reading) -> Result<Vec<String>, Miss> {
    let mut lines: Vec<_> = reading.written.lines().map(normalize).collect();
    if !reading.controls.is_empty() {
        let inside: std::collections::HashSet<_> = reading.controls.iter().collect();
        let seen = crate::page::observe(page).await?;
        for control in seen.controls.iter().filter(|control| inside.contains(&control.id)) {
            let state = match &control.value {
                // In full, where a report would shorten it.
                Some(FieldValue::Text(text)) if control.checked.is_none() => Some(normalize(text)),
                _ => crate::field::state(control),
            };
            lines.extend(state.map(|state| format!("[{}: {state}]", control.label())));
        }
    }
    Ok(lines)
}
