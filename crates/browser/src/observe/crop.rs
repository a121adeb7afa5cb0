//! Pictures of parts of the last layout, and the scrolling that brings further parts into it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;
use surefoot_domain::observation::ControlId;

use super::frame_of;
use crate::frame::Arg;
use crate::settle::{OpenAction, Patience, SETTLE_LIMIT};
use crate::{BrowserError, ImageFormat, Page, ScreenshotOptions};

/// More than one screen can show.
const MOST_AREAS: usize = 100;

impl Page {
    /// A JPEG of each of the leading `areas`, as many as one screen shows. An area is a set of elements.
    /// There is none when the first can't be shown, or no longer says what it did in the last layout.
    pub async fn crop(&self, areas: &[Vec<ControlId>]) -> Result<Vec<Vec<u8>>, BrowserError> {
        let areas = &areas[..areas.len().min(MOST_AREAS)];
        let first = areas.first().and_then(|area| area.first());
        let Some(frame) = first.and_then(|id| frame_of(self, *id)) else { return Ok(Vec::new()) };
        let mut boxes: Vec<[f64; 4]> = frame.call("see.showAreas", json!([areas])).await?;
        if boxes.is_empty() {
            return Ok(Vec::new());
        }
        let mut inner = frame.clone();
        while inner.parent.is_some() {
            let (parent, owner) = self.owner_element(&inner).await?;
            let [x, y]: [f64; 2] = parent.call_with("see.cornerOf", &[Arg::Object(owner)]).await?;
            boxes.iter_mut().for_each(|it| (it[0], it[1]) = (it[0] + x, it[1] + y));
            inner = parent;
        }
        let whole = ScreenshotOptions { full_page: false, format: ImageFormat::Png };
        let picture = STANDARD.encode(self.screenshot(whole).await?);
        boxes.truncate(frame.call("see.countUnchanged", json!([areas])).await?);
        let crops: Vec<String> = inner.call("see.cutOut", json!([picture, boxes])).await?;
        Ok(crops.iter().map_while(|crop| STANDARD.decode(crop).ok()).collect())
    }

    /// Scrolls on by a screen, or to `anchor` if that is further, and waits for what that starts.
    /// False at the end of the page and of the panes around `anchor`.
    pub async fn scroll_past(&self, anchor: Option<ControlId>) -> Result<bool, BrowserError> {
        let main = self.main_frame()?;
        let frame = anchor.and_then(|id| frame_of(self, id)).unwrap_or(main);
        self.state().causes.open();
        let _action = OpenAction(self);
        let has_moved = frame.call("see.scrollPast", json!([anchor])).await?;
        self.settle(Patience::Settle, SETTLE_LIMIT).await?;
        Ok(has_moved)
    }
}
