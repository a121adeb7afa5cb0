//! A page's visible text with the elements around it and the way it is drawn, for extraction.

use std::ops::Range;

use futures_util::future::BoxFuture;
use serde::Deserialize;
use serde_json::json;
use surefoot_domain::observation::ControlId;
use surefoot_domain::redact::Redactor;

use super::part::redact;
use super::sight::{Surveyor, Walked};
use super::unless_lost;
use crate::frame::Frame;
use crate::{BrowserError, Page};

/// Frames and shadow roots stand in place. It is redacted.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Layout {
    /// The `lang` of the main document.
    pub language: String,
    /// Those that show something, in document order.
    pub elements: Vec<Element>,
    pub runs: Vec<Run>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Element {
    pub handle: ControlId,
    pub tag: String,
    /// As written in its `role` attribute.
    pub role: String,
    pub classes: String,
    /// Its id, `itemprop` and the like.
    pub hints: String,
    /// Its `aria-label` or `alt`.
    pub label: String,
    /// Where a link leads, or where a picture comes from.
    pub address: Option<String>,
    /// How many a table cell spans.
    pub columns: usize,
    pub rows: usize,
    /// From the top of its document, as if no pane were scrolled.
    pub top: f32,
    pub is_fixed: bool,
    /// It is a list of which only a part is drawn.
    pub is_partial: bool,
    #[serde(skip)]
    pub parent: Option<usize>,
    /// The index after its last descendant.
    #[serde(skip)]
    pub end: usize,
    #[serde(skip)]
    pub runs: Range<usize>,
}

/// Text that is drawn in one way.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Run {
    /// As written, whatever case CSS gives it.
    pub text: String,
    /// In CSS pixels.
    pub size: f32,
    pub is_bold: bool,
    pub is_struck: bool,
    pub is_raised: bool,
    #[serde(skip)]
    pub element: usize,
    #[serde(skip)]
    pub ends_line: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Part {
    Open(Box<Element>),
    Close,
    Run(Run),
    Space,
    Break,
    Frame(String),
}

#[derive(Deserialize)]
struct Document {
    parts: Vec<Part>,
    language: String,
    may_hide_roots: bool,
    next_id: u32,
}

impl Walked for Document {
    fn next_id(&self) -> u32 {
        self.next_id
    }

    fn may_hide_roots(&self) -> bool {
        self.may_hide_roots
    }
}

impl Page {
    pub async fn layout(&self) -> Result<Layout, BrowserError> {
        let look = || async {
            let mut surveyor = self.surveyor().await?;
            let main = surveyor.main_frame();
            lay_out(&mut surveyor, &main).await
        };
        Ok(Layout::of(self.on_current_document(look).await?, &self.redactor()))
    }
}

fn lay_out<'a>(
    surveyor: &'a mut Surveyor<'_>,
    frame: &'a Frame,
) -> BoxFuture<'a, Result<Document, BrowserError>> {
    Box::pin(async move {
        let mut document: Document = surveyor.walk(frame, "see.layout", json!(null)).await?;
        for part in std::mem::take(&mut document.parts) {
            let Part::Frame(id) = &part else {
                document.parts.push(part);
                continue;
            };
            let Some(child) = surveyor.frame(Some(id)) else { continue };
            let inner = unless_lost(lay_out(surveyor, &child)).await?;
            document.parts.extend(inner.into_iter().flat_map(|inner| inner.parts));
        }
        Ok(document)
    })
}

impl Layout {
    fn of(document: Document, redactor: &Redactor) -> Self {
        let (mut elements, mut runs) = (Vec::<Element>::new(), Vec::<Run>::new());
        let mut open = None;
        for part in document.parts {
            match (part, open) {
                (Part::Open(mut element), _) => {
                    let texts = [&mut element.classes, &mut element.hints, &mut element.label];
                    texts
                        .into_iter()
                        .chain(&mut element.address)
                        .for_each(|it| redact(it, redactor));
                    (element.parent, element.runs) = (open, runs.len()..runs.len());
                    open = Some(elements.len());
                    elements.push(*element);
                }
                (Part::Close, Some(index)) => {
                    (elements[index].end, elements[index].runs.end) = (elements.len(), runs.len());
                    open = elements[index].parent;
                }
                (Part::Run(run), Some(element)) => runs.push(Run { element, ..run }),
                (Part::Space, _) => runs.last_mut().into_iter().for_each(|run| run.text.push(' ')),
                (Part::Break, _) => {
                    runs.last_mut().into_iter().for_each(|run| run.ends_line = true)
                }
                _ => {}
            }
        }
        if !redactor.is_empty() {
            runs.split_inclusive_mut(|run| run.ends_line).for_each(|line| hide(line, redactor));
        }
        Self { language: document.language, elements, runs }
    }
}

/// A secret may be spread over several runs, so a line that has one becomes a single run.
fn hide(line: &mut [Run], redactor: &Redactor) {
    let text: String = line.iter().map(|run| run.text.as_str()).collect();
    let mut redacted = redactor.redact(&text);
    if redacted != text {
        line.iter_mut().for_each(|run| run.text = std::mem::take(&mut redacted));
    }
}
