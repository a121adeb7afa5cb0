use crate::{BrowserError, Page};
use serde_json::json;
use surefoot_domain::effect::Effect;
use surefoot_domain::observation::*;
#[derive(Default)]
pub(crate) struct Sight {}
#[derive(serde::Deserialize)]
struct Part {
    controls: Vec<Control>,
    texts: Vec<TextBlock>,
    containers: Vec<Container>,
    title: String,
}
impl Page {
    pub async fn observe(&self) -> Result<Observation, BrowserError> {
        let mut o = self.outline()?;
        if o.dialog.is_some() {
            return Ok(o);
        }
        for f in self.frames()? {
            let Ok(p) = f.call::<Part>("observe", json!([f.document * 10000])).await else {
                continue;
            };
            o.controls.extend(p.controls);
            o.containers.extend(p.containers);
            o.texts.extend(p.texts.into_iter().map(|mut t| {
                t.text = self.redactor().redact(&t.text);
                t
            }));
            if f.parent.is_none() {
                o.title = p.title
            }
        }
        Ok(o)
    }
}
pub(crate) fn frame_of(page: &Page, id: ControlId) -> Option<crate::frame::Frame> {
    page.frames().ok()?.into_iter().find(|f| f.document == u64::from(id.0 / 10000))
}
pub(crate) fn diff(_before: &Observation, _after: &Observation, _effect: &mut Effect) {}
pub(crate) async fn has_changed(_page: &Page) -> Result<bool, BrowserError> {
    Ok(false)
}
