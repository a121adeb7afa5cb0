//! The visible text of a page or of a part of it, as evidence for checks.

mod document;
mod scope;

use futures_util::future::BoxFuture;
use serde_json::json;
use surefoot_domain::check::Scope;
use surefoot_domain::observation::ControlId;

use self::document::{Area, Document};
use super::sight::Surveyor;
use super::unless_lost;
use crate::frame::Frame;
use crate::{BrowserError, Page};

/// Text has a line for each block, and is redacted.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reading {
    pub written: String,
    /// With `text-transform` applied, and with what `::before` and `::after` add.
    pub shown: String,
    /// The controls within, by the ids that observations give them.
    pub controls: Vec<ControlId>,
    /// False when it holds a virtual list, or a frame that has not loaded or did not answer.
    pub complete: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Count {
    pub matches: usize,
    /// False when there may be more, in a part that could not be read.
    pub complete: bool,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ReadError {
    #[error("nothing visible matches the scope")]
    NoMatch,
    #[error("{matches} visible parts of the page match the scope; name one more exactly")]
    Ambiguous { matches: usize },
    #[error("the scope is not a valid CSS selector")]
    BadSelector,
    #[error(transparent)]
    Browser(#[from] BrowserError),
}

impl Page {
    pub async fn read(&self, scope: Option<&Scope>) -> Result<Reading, ReadError> {
        let document = self.read_documents(&[scope]).await?;
        Ok(scope::find_one(&document, scope)?.read())
    }

    /// `NoMatch` and `Ambiguous` are about `within`.
    pub async fn count(&self, of: &Scope, within: Option<&Scope>) -> Result<Count, ReadError> {
        let document = self.read_documents(&[Some(of), within]).await?;
        let within = scope::find_one(&document, within)?;
        Ok(scope::count(within, of))
    }

    async fn read_documents(&self, scopes: &[Option<&Scope>]) -> Result<Document, ReadError> {
        let mut selectors = Vec::new();
        for scope in scopes.iter().flatten() {
            let Scope::Css(selector) = scope else { continue };
            let ask =
                || async { self.main_frame()?.call("see.isSelector", json!([selector])).await };
            if !self.on_current_document::<bool, _>(ask).await? {
                return Err(ReadError::BadSelector);
            }
            selectors.push(selector.as_str());
        }
        selectors.dedup();
        let read = || async {
            let mut surveyor = self.surveyor().await?;
            let main = surveyor.main_frame();
            read_frame(&mut surveyor, &main, &selectors).await
        };
        Ok(self.on_current_document(read).await?)
    }
}

fn read_frame<'a>(
    surveyor: &'a mut Surveyor<'_>,
    frame: &'a Frame,
    selectors: &'a [&str],
) -> BoxFuture<'a, Result<Document, BrowserError>> {
    Box::pin(async move {
        let mut document: Document = surveyor.walk(frame, "see.read", json!(selectors)).await?;
        document.redact(&surveyor.redactor());
        for slot in &mut document.frames {
            let Some(child) = surveyor.frame(slot.id.as_deref()) else { continue };
            let is_awaited = slot.has_source && child.url == "about:blank";
            if !is_awaited {
                slot.document = unless_lost(read_frame(surveyor, &child, selectors)).await?;
            }
        }
        Ok(document)
    })
}

impl Area<'_> {
    fn read(self) -> Reading {
        let (mut written, mut shown) = (Vec::new(), Vec::new());
        self.each_line(&mut |as_written, as_shown| {
            written.push(as_written);
            shown.push(as_shown);
        });
        let join = |mut lines: Vec<&str>| {
            lines.retain(|line| !line.is_empty());
            lines.join("\n")
        };
        let controls = self.with_frames().into_iter().flat_map(Area::own_controls).collect();
        Reading {
            written: join(written),
            shown: join(shown),
            controls,
            complete: self.is_complete(),
        }
    }
}
