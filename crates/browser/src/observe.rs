//! What a page shows: one walk of the page script in each frame, joined in reading order.

mod concealed;
mod crop;
mod diff;
mod ends;
mod hints;
mod identity;
mod inspect;
mod layout;
mod part;
mod read;
mod sight;

use std::time::Duration;

use futures_util::future::{BoxFuture, join_all};
use serde_json::json;
use surefoot_domain::observation::{ControlId, Observation};

pub(crate) use self::diff::diff;
use self::identity::Identities;
pub(crate) use self::identity::change_since;
pub use self::inspect::{Markup, Selected};
pub use self::layout::{Element, Layout, Run};
use self::part::{Part, Walk};
pub use self::read::{Count, ReadError, Reading};
pub(crate) use self::sight::Sight;
use self::sight::Surveyor;
use crate::frame::Frame;
use crate::{BrowserError, Page};

/// How often a look is started afresh because the document was replaced under it.
const ATTEMPTS: usize = 10;
const REPLACEMENT_LIMIT: Duration = Duration::from_millis(200);
/// A stuck frame, such as an advertisement's, must not hold up the page around it.
const CHILD_FRAME_LIMIT: Duration = Duration::from_secs(10);

impl Page {
    pub async fn observe(&self) -> Result<Observation, BrowserError> {
        match self.on_current_document(|| self.observe_once()).await {
            Err(BrowserError::DialogOpen) => self.outline(),
            result => result,
        }
    }

    async fn observe_once(&self) -> Result<Observation, BrowserError> {
        let mut surveyor = self.surveyor().await?;
        let main = surveyor.main_frame();
        let mut shown = Vec::new();
        let part = observe_frame(&mut surveyor, &main, &mut shown).await?;
        let outline = self.outline()?;
        if outline.dialog.is_some() {
            return Err(BrowserError::DialogOpen);
        }
        if outline.document != main.document {
            return Err(BrowserError::Gone);
        }
        let mut observation = part.into_observation(outline);
        // Chromium tells of a title late, or never.
        self.state().tabs.set_title(&main.id, observation.title.clone());
        for tab in observation.tabs.iter_mut().filter(|tab| tab.active) {
            tab.title.clone_from(&observation.title);
        }
        self.inner.sight.note_observed(surveyor.frames(), shown, Identities::of(&observation));
        Ok(observation)
    }

    async fn on_current_document<T, F>(&self, look: impl Fn() -> F) -> Result<T, BrowserError>
    where
        F: Future<Output = Result<T, BrowserError>>,
    {
        for _ in 1..ATTEMPTS {
            let document = self.main_frame()?.document;
            match look().await {
                Err(BrowserError::Gone) => {}
                result => return result,
            }
            self.wait_until(REPLACEMENT_LIMIT, |state| {
                state.tabs.main_frame().is_some_and(|frame| frame.document != document)
            })
            .await?;
        }
        look().await
    }
}

fn observe_frame<'a>(
    surveyor: &'a mut Surveyor<'_>,
    frame: &'a Frame,
    shown: &'a mut Vec<Frame>,
) -> BoxFuture<'a, Result<Part, BrowserError>> {
    Box::pin(async move {
        surveyor.find_listeners(frame).await?;
        let mut walk: Walk = surveyor.walk(frame, "see.observe", json!(null)).await?;
        shown.push(frame.clone());
        let slots = std::mem::take(&mut walk.frames);
        let redactor = surveyor.redactor();
        let mut part = Part::new(walk, &redactor);
        let mut children = Vec::new();
        for mut slot in slots {
            part::redact(&mut slot.caption, &redactor);
            let Some(child) = surveyor.frame(slot.id.as_deref()) else { continue };
            if let Some(inner) = unless_lost(observe_frame(surveyor, &child, shown)).await? {
                children.push((slot, redactor.redact(&child.url), inner));
            }
        }
        // From the last, so that the places of the others stay as they are.
        for (slot, url, inner) in children.into_iter().rev() {
            part.splice(&slot, url, inner);
        }
        Ok(part)
    })
}

/// `None` when a child frame went away or doesn't answer.
async fn unless_lost<T>(
    look: impl Future<Output = Result<T, BrowserError>>,
) -> Result<Option<T>, BrowserError> {
    match tokio::time::timeout(CHILD_FRAME_LIMIT, look).await {
        Ok(Ok(seen)) => Ok(Some(seen)),
        Err(_) | Ok(Err(BrowserError::Gone | BrowserError::Protocol { .. })) => Ok(None),
        Ok(Err(error)) => Err(error),
    }
}

/// The frame whose document gave out the id.
pub(crate) fn frame_of(page: &Page, id: ControlId) -> Option<Frame> {
    let document = page.inner.sight.document_of(id)?;
    page.frames().ok()?.into_iter().find(|frame| frame.document == document)
}

/// Whether an observation made now might differ from the last one.
pub(crate) async fn has_changed(page: &Page) -> Result<bool, BrowserError> {
    let Some(shown) = page.inner.sight.shown_if_same(&page.frames()?) else { return Ok(true) };
    let answers = shown.iter().map(|frame| frame.call::<bool>("see.hasChanged", json!([])));
    for answer in join_all(answers).await {
        match answer {
            Ok(false) => {}
            Ok(true) | Err(BrowserError::Gone | BrowserError::DialogOpen) => return Ok(true),
            Err(error) => return Err(error),
        }
    }
    Ok(false)
}
