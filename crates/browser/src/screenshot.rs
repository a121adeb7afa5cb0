//! Pictures of the active tab, in which whatever shows a secret is covered.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use futures_util::future::join_all;
use serde_json::{Value, json};
use surefoot_domain::redact::Redactor;

use crate::frame::{Arg, Frame};
use crate::{BrowserError, Page};

const JPEG_QUALITY: u8 = 70;
/// In device pixels: the largest texture that Chromium can draw.
const SIDE_LIMIT: f64 = 16_384.0;
const MOST_TRIES: usize = 3;

#[derive(Debug, Clone, Copy, Default)]
pub struct ScreenshotOptions {
    /// The whole document instead of the viewport.
    pub full_page: bool,
    pub format: ImageFormat,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ImageFormat {
    #[default]
    Jpeg,
    Png,
}

impl Page {
    /// The bytes of an image file, at the page's pixel ratio.
    pub async fn screenshot(&self, options: ScreenshotOptions) -> Result<Vec<u8>, BrowserError> {
        let _one_at_a_time = self.inner.taking_screenshot.lock().await;
        let redactor = self.redactor();
        if redactor.is_empty() {
            return self.capture(options).await;
        }
        for _ in 0..MOST_TRIES {
            let frames = self.frames()?;
            let masked = join_all(frames.iter().map(|frame| self.mask(frame, &redactor))).await;
            let picture = match masked.into_iter().find_map(Result::err) {
                Some(error) => Err(error),
                None => self.capture(options).await,
            };
            join_all(frames.iter().map(|frame| frame.call::<()>("mask.remove", json!([])))).await;
            // A document that came in meanwhile has no masks.
            let is_masked = |now: &Frame| frames.iter().any(|frame| frame.document == now.document);
            if picture != Err(BrowserError::Gone) && self.frames()?.iter().all(is_masked) {
                return picture;
            }
        }
        Err(BrowserError::Gone)
    }

    async fn capture(&self, options: ScreenshotOptions) -> Result<Vec<u8>, BrowserError> {
        const METHOD: &str = "Page.captureScreenshot";
        let session = self.main_frame()?.session;
        let mut request = match options.format {
            ImageFormat::Jpeg => json!({ "format": "jpeg", "quality": JPEG_QUALITY }),
            ImageFormat::Png => json!({ "format": "png", "optimizeForSpeed": true }),
        };
        if options.full_page {
            let metrics = session.send("Page.getLayoutMetrics", json!({})).await?;
            let limit = SIDE_LIMIT / self.inner.viewport.pixel_ratio;
            let side =
                |name: &str| metrics["cssContentSize"][name].as_f64().map(|it| it.min(limit));
            let (width, height) = (side("width"), side("height"));
            request["clip"] =
                json!({ "x": 0, "y": 0, "width": width, "height": height, "scale": 1 });
            request["captureBeyondViewport"] = Value::Bool(true);
        }
        let reply = session.send(METHOD, request).await?;
        STANDARD.decode(reply["data"].as_str().unwrap_or_default()).map_err(|error| {
            BrowserError::Protocol { method: METHOD.to_owned(), message: error.to_string() }
        })
    }

    async fn mask(&self, frame: &Frame, redactor: &Redactor) -> Result<(), BrowserError> {
        let texts: Vec<String> = frame.call("mask.candidates", json!([])).await?;
        let has_secret = |text: &str| redactor.redact(text) != text;
        // A field may have put the digits of a secret into groups.
        let shows_secret =
            |text: &str| has_secret(text) || has_secret(&text.replace([' ', '-'], ""));
        let indices: Vec<_> =
            (0..texts.len()).filter(|index| shows_secret(&texts[*index])).collect();
        if indices.is_empty() {
            return Ok(());
        }
        // A frame of another process is painted in its own time, so it is covered whole, from outside.
        let parent = |frame: &Frame| self.frame(frame.parent.as_ref()?);
        let lineage: Vec<_> = std::iter::successors(Some(frame.clone()), parent).collect();
        let tab = self.main_frame()?.session;
        match lineage.iter().rfind(|frame| frame.session.id() != tab.id()) {
            None => frame.call("mask.apply", json!([indices])).await,
            Some(outermost) => {
                let (parent, element) = self.owner_element(outermost).await?;
                parent.call_with("mask.cover", &[Arg::Object(element)]).await
            }
        }
    }
}
