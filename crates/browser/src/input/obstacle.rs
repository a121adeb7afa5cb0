//! What stands in the way of an input, and how long each thing is worth waiting for.

use std::time::Duration;

use serde::Deserialize;
use surefoot_domain::action::Refusal;
use surefoot_domain::observation::{ControlId, Observation};
use surefoot_domain::redact::Redactor;
use surefoot_domain::text::{normalize, shorten};
use tokio::time::Instant;

use crate::BrowserError;

const BRIEF_WAIT: Duration = Duration::from_millis(400);
const ANIMATION_WAIT: Duration = Duration::from_secs(3);
const PAUSE: Duration = Duration::from_millis(20);

/// Tried in turn, to get out from under a sticky header or footer. The last leaves a fair view.
const ALIGNMENTS: [&str; 4] = ["center", "end", "start", "center"];

/// Why an action went no further.
#[derive(Debug)]
pub(super) enum Stop {
    Obstacle(Obstacle),
    Refused(Refusal),
    Browser(BrowserError),
}

impl Stop {
    pub(super) fn unsuitable(reason: impl ToString) -> Self {
        Self::Refused(Refusal::Unsuitable { reason: reason.to_string() })
    }

    /// The document went, or a dialog froze it. After an input, that is the page's answer to it.
    pub(super) fn is_interruption(&self) -> bool {
        matches!(self, Self::Obstacle(Obstacle::Gone) | Self::Browser(BrowserError::DialogOpen))
    }
}

impl From<BrowserError> for Stop {
    fn from(error: BrowserError) -> Self {
        match error {
            BrowserError::Gone => Self::Obstacle(Obstacle::Gone),
            error => Self::Browser(error),
        }
    }
}

impl From<Obstacle> for Stop {
    fn from(obstacle: Obstacle) -> Self {
        Self::Obstacle(obstacle)
    }
}

/// As the page script reports it: not yet redacted.
#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Obstacle {
    Gone,
    Changed {
        now: String,
    },
    Hidden,
    /// Rendered, but clipped or outside the viewport.
    OutOfReach,
    Disabled,
    ReadOnly,
    Moving,
    Covered(Cover),
    FocusLost {
        to: String,
    },
    Unsuitable {
        reason: String,
    },
}

#[derive(Debug, Deserialize)]
pub(super) struct Cover {
    what: String,
    words: String,
    pub(super) ids: Vec<ControlId>,
    pub(super) blocking: bool,
    passing: bool,
}

impl Obstacle {
    pub(super) fn into_refusal(self, seen: &Observation, redactor: &Redactor) -> Refusal {
        let clean = |text: &str| shorten(&normalize(&redactor.redact(text)), 120);
        match self {
            Self::Gone => Refusal::Gone,
            Self::Changed { now } => Refusal::Changed { now: clean(&now) },
            Self::Hidden | Self::OutOfReach => Refusal::Hidden,
            Self::Disabled => Refusal::Disabled,
            Self::ReadOnly => Refusal::ReadOnly,
            Self::Moving => Refusal::Moving,
            Self::FocusLost { to } => Refusal::FocusLost { to: clean(&to) },
            Self::Unsuitable { reason } => Refusal::Unsuitable { reason: clean(&reason) },
            Self::Covered(cover) => {
                let by = match clean(&cover.words).as_str() {
                    "" => clean(&cover.what),
                    words => format!("{} \"{words}\"", cover.what),
                };
                Refusal::Covered { by, controls: cover.controls(seen) }
            }
        }
    }
}

impl Cover {
    /// A frame in the layer brings its controls with it.
    fn controls(&self, seen: &Observation) -> Vec<ControlId> {
        let inside = seen.controls.iter().filter(|control| {
            self.ids.contains(&control.id)
                || seen.ancestry(control.container).any(|(_, it)| self.ids.contains(&it.handle))
        });
        inside.map(|control| control.id).collect()
    }
}

/// Paces the repeats of the checks before one input.
pub(super) struct Patience {
    started: Instant,
    scrolls: usize,
    alignment: Option<&'static str>,
}

impl Patience {
    pub(super) fn new() -> Self {
        Self { started: Instant::now(), scrolls: 0, alignment: None }
    }

    /// How the next check should first scroll to its target, if at all.
    pub(super) fn alignment(&self) -> Option<&'static str> {
        self.alignment
    }

    pub(super) fn has_scrolled(&self) -> bool {
        self.scrolls > 0
    }

    /// Returns when it is time to check again, or gives `stop` back as final.
    pub(super) async fn bear(&mut self, stop: Stop) -> Result<(), Stop> {
        let Stop::Obstacle(obstacle) = &stop else { return Err(stop) };
        let may_scroll = matches!(obstacle, Obstacle::Covered(_) | Obstacle::OutOfReach);
        self.alignment = ALIGNMENTS.get(self.scrolls).copied().filter(|_| may_scroll);
        if self.alignment.is_some() {
            self.scrolls += 1;
            return Ok(());
        }
        let limit = match obstacle {
            Obstacle::Gone | Obstacle::Unsuitable { .. } => Duration::ZERO,
            Obstacle::Moving | Obstacle::Covered(Cover { passing: true, .. }) => ANIMATION_WAIT,
            _ => BRIEF_WAIT,
        };
        if self.started.elapsed() >= limit {
            return Err(stop);
        }
        tokio::time::sleep(PAUSE).await;
        Ok(())
    }
}

/// Repeats a check that needs no scrolling until it passes or is no longer worth waiting for.
pub(super) async fn patiently<T, F>(check: impl Fn() -> F) -> Result<T, Stop>
where
    F: Future<Output = Result<T, Stop>>,
{
    let mut patience = Patience::new();
    loop {
        match check().await {
            Ok(value) => return Ok(value),
            Err(stop) => patience.bear(stop).await?,
        }
    }
}
