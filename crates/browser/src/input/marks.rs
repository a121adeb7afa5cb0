//! A picture of the viewport with controls numbered on it, for a model to point at.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::json;
use surefoot_domain::observation::{ControlId, Rect};

use super::obstacle::Stop;
use super::pointer::Point;
use super::target::Frame;
use crate::{BrowserError, Page, ScreenshotOptions, observe};

pub struct MarkedPicture {
    pub jpeg: Vec<u8>,
    pub width: u32,
    pub height: u32,
    pub marks: Vec<Mark>,
}

#[derive(Debug)]
pub struct Mark {
    pub id: ControlId,
    /// Its place among the targets that were asked for, from 1.
    pub number: usize,
    /// In the picture's pixels. It may reach beyond the picture.
    pub rect: Rect,
    /// It is or holds a canvas or an image, where it matters which point is clicked.
    pub is_surface: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Placed {
    id: ControlId,
    is_surface: bool,
    corners: [Point; 2],
    point: Point,
}

#[derive(Deserialize)]
struct Drawn {
    jpeg: String,
    width: u32,
    height: u32,
    scale: f64,
}

impl Page {
    /// Targets that are covered or out of view get no mark. Secrets are masked, as in any picture.
    pub async fn marked_picture(
        &self,
        targets: &[ControlId],
        longest_side: u32,
    ) -> Result<MarkedPicture, BrowserError> {
        let mut placed = Vec::new();
        let homes: Vec<_> =
            targets.iter().filter_map(|id| Some((*id, observe::frame_of(self, *id)?))).collect();
        for frame in self.frames()? {
            let ids: Vec<_> =
                homes.iter().filter(|(_, home)| home.id == frame.id).map(|(id, _)| *id).collect();
            if !ids.is_empty() {
                // A frame that has gone has nothing to mark.
                placed.extend(place(Frame::new(self, frame), &ids).await.unwrap_or_default());
            }
        }
        let number =
            |it: &Placed| targets.iter().position(|id| *id == it.id).map_or(0, |at| at + 1);
        let marks: Vec<_> = placed
            .iter()
            .map(|it| json!({ "number": number(it), "corners": it.corners }))
            .collect();
        let shot = STANDARD.encode(self.screenshot(ScreenshotOptions::default()).await?);
        let request = json!([{ "jpeg": shot, "longestSide": longest_side, "marks": marks }]);
        let Drawn { jpeg, width, height, scale } =
            self.main_frame()?.call("input.drawMarks", request).await?;
        let jpeg = STANDARD.decode(jpeg).map_err(|error| BrowserError::Protocol {
            method: "drawMarks".to_owned(),
            message: error.to_string(),
        })?;
        let mark = |it: &Placed| {
            let [from, to] = it.corners;
            let [x, y, width, height] =
                [from.x, from.y, to.x - from.x, to.y - from.y].map(|it| (it * scale) as f32);
            Mark {
                id: it.id,
                number: number(it),
                rect: Rect { x, y, width, height },
                is_surface: it.is_surface,
            }
        };
        Ok(MarkedPicture { jpeg, width, height, marks: placed.iter().map(mark).collect() })
    }
}

/// In the tab's viewport.
async fn place(mut frame: Frame, ids: &[ControlId]) -> Result<Vec<Placed>, Stop> {
    let mut placed: Vec<Placed> = frame.step("placeMarks", json!({ "ids": ids })).await?;
    while let Some(parent) = frame.parent() {
        placed = parent.step_with_owner("liftMarks", json!({ "placed": placed }), &frame).await?;
        frame = parent;
    }
    Ok(placed)
}
