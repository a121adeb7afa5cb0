//! The page by its markup, for a person or an agent who drives it: selectors, HTML and scripts.

use futures_util::future::BoxFuture;
use serde::Deserialize;
use serde_json::{Value, json};
use surefoot_domain::observation::ControlId;

use super::sight::Walked;
use super::{ReadError, frame_of, unless_lost};
use crate::frame::{Evaluated, Frame};
use crate::{BrowserError, Page};

const SCRIPT_LIMIT_MS: u32 = 25_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Markup {
    /// As the document has it now.
    Source,
    /// Plain HTML of what is shown, with shadow roots and frames in place.
    Visible,
    Text,
}

/// An element that a selector matches.
#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Selected {
    pub element: ControlId,
    /// The control of the last observation that it is, is a part of, labels or only wraps.
    pub control: Option<ControlId>,
}

#[derive(Deserialize)]
struct Selection {
    found: Vec<Selected>,
    next_id: u32,
}

impl Walked for Selection {
    fn next_id(&self) -> u32 {
        self.next_id
    }

    fn may_hide_roots(&self) -> bool {
        false
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Piece {
    Markup(String),
    Frame { frame: String },
}

impl Page {
    /// The visible matches, in the frames and shadow roots of the last observation.
    pub async fn select(&self, selector: &str) -> Result<Vec<Selected>, ReadError> {
        let mut surveyor = self.surveyor().await?;
        if !surveyor.main_frame().call::<bool>("see.isSelector", json!([selector])).await? {
            return Err(ReadError::BadSelector);
        }
        let mut found = Vec::new();
        for frame in self.inner.sight.shown() {
            let selection = surveyor.walk::<Selection>(&frame, "see.select", json!(selector));
            found.extend(unless_lost(selection).await?.into_iter().flat_map(|it| it.found));
        }
        Ok(found)
    }

    /// Of one element, or of the whole page.
    pub async fn markup(
        &self,
        element: Option<ControlId>,
        markup: Markup,
    ) -> Result<String, BrowserError> {
        let frame = match element {
            Some(id) => frame_of(self, id).ok_or(BrowserError::Gone)?,
            None => self.main_frame()?,
        };
        let path = match markup {
            Markup::Source => "see.sourceOf",
            Markup::Visible => "see.visibleMarkupOf",
            Markup::Text => "see.visibleTextOf",
        };
        Ok(self.redact(&self.markup_in(frame, path, element).await?))
    }

    fn markup_in(
        &self,
        frame: Frame,
        path: &'static str,
        element: Option<ControlId>,
    ) -> BoxFuture<'_, Result<String, BrowserError>> {
        Box::pin(async move {
            let pieces: Option<Vec<Piece>> = frame.call(path, json!([element])).await?;
            let mut markup = String::new();
            for piece in pieces.ok_or(BrowserError::Gone)? {
                match piece {
                    Piece::Markup(text) => markup += &text,
                    Piece::Frame { frame } => {
                        let Some(child) = self.frame(&frame) else { continue };
                        markup.extend(unless_lost(self.markup_in(child, path, None)).await?);
                    }
                }
            }
            Ok(markup)
        })
    }

    /// Runs a script in the page's own world. What it sends still passes the gate.
    pub async fn evaluate(&self, script: &str) -> Result<Value, BrowserError> {
        let call = json!({
            "expression": script,
            "awaitPromise": true,
            "returnByValue": true,
            "timeout": SCRIPT_LIMIT_MS,
        });
        let evaluated =
            self.main_frame()?.session.call::<Evaluated>("Runtime.evaluate", call).await;
        match evaluated.and_then(Evaluated::returned) {
            Ok(result) => Ok(self.redact_value(result.value)),
            Err(BrowserError::Script { message } | BrowserError::Protocol { message, .. }) => {
                Err(BrowserError::Script { message: self.redact(&message) })
            }
            Err(error) => Err(error),
        }
    }

    /// Each key and scalar on its own, so that the structure stays as it is.
    pub fn redact_value(&self, value: Value) -> Value {
        match value {
            Value::String(text) => self.redact(&text).into(),
            Value::Number(number) => match self.redact(&number.to_string()) {
                redacted if redacted == number.to_string() => number.into(),
                redacted => redacted.into(),
            },
            Value::Array(items) => items.into_iter().map(|item| self.redact_value(item)).collect(),
            Value::Object(members) => members
                .into_iter()
                .map(|(key, it)| (self.redact(&key), self.redact_value(it)))
                .collect(),
            other => other,
        }
    }
}
