//! The element that an action names, and calls to the page script's input steps in its frame.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use surefoot_domain::observation::ControlId;

use super::obstacle::{Obstacle, Stop};
use crate::frame::{self, Arg};
use crate::{BrowserError, Page, observe};

#[derive(Clone)]
pub(super) struct Frame {
    page: Page,
    pub(super) raw: frame::Frame,
}

impl Frame {
    pub(super) fn new(page: &Page, raw: frame::Frame) -> Self {
        Self { page: page.clone(), raw }
    }

    pub(super) fn parent(&self) -> Option<Self> {
        Some(Self::new(&self.page, self.page.frame(self.raw.parent.as_ref()?)?))
    }

    pub(super) fn ancestors(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(self.parent(), Self::parent)
    }

    /// Every other frame of the tab.
    pub(super) fn others(&self) -> Vec<Self> {
        let others = self.page.frames().into_iter().flatten().filter(|it| it.id != self.raw.id);
        others.map(|other| Self::new(&self.page, other)).collect()
    }

    pub(super) fn children(&self) -> Vec<Self> {
        let is_child = |other: &Self| other.raw.parent.as_ref() == Some(&self.raw.id);
        self.others().into_iter().filter(is_child).collect()
    }

    pub(super) async fn step<T: DeserializeOwned>(
        &self,
        name: &str,
        request: Value,
    ) -> Result<T, Stop> {
        self.call(&[Arg::Value(name.into()), Arg::Value(request)]).await
    }

    /// A step that is also given the element that shows `child`.
    pub(super) async fn step_with_owner<T: DeserializeOwned>(
        &self,
        name: &str,
        request: Value,
        child: &Self,
    ) -> Result<T, Stop> {
        let (_, owner) = self.page.owner_element(&child.raw).await?;
        self.call(&[Arg::Value(name.into()), Arg::Value(request), Arg::Object(owner)]).await
    }

    async fn call<T: DeserializeOwned>(&self, args: &[Arg]) -> Result<T, Stop> {
        Ok(self.raw.call_with::<Result<T, Obstacle>>("input.step", args).await??)
    }
}

pub(super) struct Target {
    pub(super) id: ControlId,
    pub(super) frame: Frame,
}

impl Target {
    pub(super) fn find(page: &Page, id: ControlId) -> Result<Self, Stop> {
        let frame = observe::frame_of(page, id).ok_or(Obstacle::Gone)?;
        Ok(Self { id, frame: Frame::new(page, frame) })
    }

    /// A step whose request also has this target's `id`.
    pub(super) async fn step<T: DeserializeOwned>(
        &self,
        name: &str,
        mut request: Value,
    ) -> Result<T, Stop> {
        request["id"] = json!(self.id);
        self.frame.step(name, request).await
    }

    /// The protocol's id for the element that the script's function at `path` finds for this target.
    pub(super) async fn object(&self, path: &str) -> Result<String, Stop> {
        let object = self.frame.raw.call_for_object(path, &[Arg::Value(json!(self.id))]).await?;
        Ok(object.ok_or(BrowserError::Gone)?)
    }

    /// Whether the field has key listeners of its own, which a script has no way to find out.
    pub(super) async fn listens_for_keys(&self) -> Result<bool, Stop> {
        let field = self.object("input.fieldOf").await?;
        let frame = &self.frame.raw;
        let listeners = frame.listeners(&frame.pages_own(&field).await?).await?;
        Ok(listeners.iter().any(|it| matches!(&*it.event, "keydown" | "keypress" | "keyup")))
    }
}
