//! Real input to a page. The checks before an input are repeated; the input itself never is.

mod choice;
mod fill;
mod focus;
mod gesture;
mod keys;
mod marks;
mod motion;
mod obstacle;
mod pointer;
mod readback;
mod slider;
mod target;
mod totp;
mod typing;
mod upload;

use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use surefoot_domain::action::{Action, Refusal};
use surefoot_domain::effect::Mismatch;
use surefoot_domain::observation::Observation;

pub(crate) use self::choice::read_back;
pub use self::gesture::Gesture;
pub use self::marks::{Mark, MarkedPicture};
use self::obstacle::{Obstacle, Stop};
use self::target::{Frame, Target};
use crate::cdp::Session;
use crate::{ActError, BrowserError, Page, frame, observe};

#[derive(Default)]
pub(crate) struct InputState {
    /// The frame of the last field typed in, whose `change` event may be yet to fire.
    uncommitted: Mutex<Option<frame::Frame>>,
}

#[derive(Default)]
pub(crate) struct Performed {
    pub mismatch: Option<Mismatch>,
    pub scrolled: bool,
}

/// A refusal means that the action's input was not sent.
pub(crate) async fn perform(
    page: &Page,
    seen: &Observation,
    action: &Action,
) -> Result<Performed, ActError> {
    let hand = Hand { page, seen, tab: page.main_frame()?.session, sent: AtomicBool::new(false) };
    let result = hand.perform(action).await;
    let redactor = page.redactor();
    let refusal = match result {
        Ok(Performed { mismatch, scrolled }) => {
            let mismatch = mismatch.map(|Mismatch { expected, observed }| Mismatch {
                expected: redactor.redact(&expected),
                observed: redactor.redact(&observed),
            });
            return Ok(Performed { mismatch, scrolled });
        }
        Err(stop) if hand.has_sent() && stop.is_interruption() => return Ok(Performed::default()),
        Err(Stop::Browser(BrowserError::DialogOpen)) => {
            let message = page.outline()?.dialog.map(|dialog| dialog.message).unwrap_or_default();
            Refusal::DialogOpen { message }
        }
        Err(Stop::Browser(error)) => return Err(error.into()),
        Err(Stop::Refused(refusal)) => refusal,
        Err(Stop::Obstacle(obstacle)) => obstacle.into_refusal(seen, &redactor),
    };
    if !hand.has_sent() {
        return Err(refusal.into());
    }
    let mismatch = Mismatch { expected: "all of the input".into(), observed: refusal.to_string() };
    Ok(Performed { mismatch: Some(mismatch), scrolled: false })
}

pub(crate) fn has_uncommitted_field(page: &Page) -> bool {
    page.inner.input.uncommitted.lock().is_some()
}

/// Takes the focus from the last field typed in, if it still has it, so that `change` fires.
pub(crate) async fn commit_field(page: &Page) -> Result<(), BrowserError> {
    let Some(frame) = page.inner.input.uncommitted.lock().take() else { return Ok(()) };
    match frame.call("input.commitField", json!([])).await {
        Err(BrowserError::Gone | BrowserError::DialogOpen) => Ok(()),
        result => result,
    }
}

/// Carries out one action.
struct Hand<'a> {
    page: &'a Page,
    seen: &'a Observation,
    /// Fixed at the start, since a press may open another tab before its release.
    tab: Session,
    /// The page may have had the input, so the action can no longer be refused or tried again.
    sent: AtomicBool,
}

impl Hand<'_> {
    async fn perform(&self, action: &Action) -> Result<Performed, Stop> {
        let find = |id| match observe::change_since(self.page, self.seen, id) {
            Some(now) => Err(Obstacle::Changed { now }.into()),
            None => Target::find(self.page, id),
        };
        let mut performed = Performed::default();
        match action {
            Action::Click { target, kind } => {
                performed.mismatch = self.click(&find(*target)?, *kind).await?.mismatch();
            }
            Action::Hover { target } => self.hover(&find(*target)?).await?,
            Action::Focus { target } => self.focus(&find(*target)?).await?,
            Action::Fill { target, text } => {
                performed.mismatch = self.fill(&find(*target)?, text).await?;
            }
            Action::Select { target, options } => self.select(&find(*target)?, options).await?,
            Action::SetChecked { target, checked } => {
                performed.mismatch = self.set_checked(&find(*target)?, *checked).await?;
            }
            Action::Press { target, keys } => {
                self.press(target.map(find).transpose()?.as_ref(), keys).await?;
            }
            Action::Scroll { pane, direction } => {
                performed.scrolled = self.scroll(pane.map(find).transpose()?, *direction).await?;
            }
            Action::Drag { from, to } => {
                performed.mismatch = self.drag(&find(*from)?, &find(*to)?).await?;
            }
            Action::Upload { target, files } => {
                performed.mismatch = self.upload(&find(*target)?, files).await?;
            }
            _ => return Err(Stop::unsuitable("that action is no input to a page")),
        }
        Ok(performed)
    }

    fn has_sent(&self) -> bool {
        self.sent.load(Ordering::Relaxed)
    }

    fn set_sent(&self, sent: bool) {
        self.sent.store(sent, Ordering::Relaxed);
    }

    fn main_frame(&self) -> Result<Frame, Stop> {
        Ok(Frame::new(self.page, self.page.main_frame()?))
    }

    /// A step that checks its target and then changes it, in one go.
    async fn scripted_input<T: DeserializeOwned>(
        &self,
        target: &Target,
        name: &str,
        request: Value,
    ) -> Result<T, Stop> {
        let result = target.step(name, request).await;
        self.set_sent(result.as_ref().map_or_else(Stop::is_interruption, |_| true));
        result
    }

    /// Input goes to the tab, which routes it to a frame as it would a person's.
    async fn send(&self, method: &'static str, event: Value) -> Result<(), Stop> {
        self.tab.send(method, event).await?;
        Ok(())
    }

    fn note_filled(&self, target: &Target) {
        *self.page.inner.input.uncommitted.lock() = Some(target.frame.raw.clone());
    }

    fn writes(&self) -> usize {
        self.page.requests().iter().filter(|request| request.may_write()).count()
    }
}
