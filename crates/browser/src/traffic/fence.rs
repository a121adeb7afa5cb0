//! Lets whoever owns a page record each input and each write before it leaves, or forbid it.

use std::sync::Arc;

use async_trait::async_trait;
use surefoot_domain::action::Action;
use surefoot_domain::observation::Observation;
use surefoot_domain::request::{Request, RequestKind, RequestOutcome};
use tokio::sync::mpsc;

use super::gate::Held;
use crate::{BrowserError, Page};

/// An error is the reason why the input is not made.
#[async_trait]
pub trait Fence: Send + Sync {
    /// With no action, the input only leaves the field that was typed in.
    async fn before_input(&self, input: Option<(&Observation, &Action)>) -> Result<(), String>;

    /// Nothing that the inputs so far have begun is still under way.
    async fn at_rest(&self);

    /// Asked after the gate, of each request whose method may change data, and of each tab's
    /// document, since a link can delete.
    async fn admits(&self, request: &Request) -> bool;
}

pub(crate) struct Fenced {
    fence: Arc<dyn Fence>,
    /// Reads queue up too, so that none overtakes a write that the page sent before it.
    queue: mpsc::UnboundedSender<Passing>,
}

pub(super) struct Passing {
    pub request: Request,
    pub held: Held,
    pub is_fresh: bool,
}

impl Page {
    pub fn set_fence(&self, fence: Arc<dyn Fence>) {
        let (queue, mut passing) = mpsc::unbounded_channel::<Passing>();
        self.state().traffic.fenced = Some(Fenced { fence: fence.clone(), queue });
        let page = Arc::downgrade(&self.inner);
        tokio::spawn(async move {
            while let Some(Passing { request, held, is_fresh }) = passing.recv().await {
                let only_reads = !request.may_write() && request.kind != RequestKind::Page;
                if only_reads || fence.admits(&request).await {
                    held.release(is_fresh);
                    continue;
                }
                if let Some(page) = page.upgrade().map(|inner| Page { inner }) {
                    page.state().traffic.conclude(request.index, RequestOutcome::Stopped);
                }
                held.stop(request.kind);
            }
        });
    }

    pub(super) fn let_pass(&self, passing: Passing) {
        match &self.state().traffic.fenced {
            Some(fenced) => drop(fenced.queue.send(passing)),
            None => passing.held.release(passing.is_fresh),
        }
    }

    pub(crate) async fn announce(
        &self,
        input: Option<(&Observation, &Action)>,
    ) -> Result<(), BrowserError> {
        let Some(fence) = self.fence() else { return Ok(()) };
        fence.before_input(input).await.map_err(|reason| BrowserError::Fenced { reason })
    }

    pub(crate) async fn announce_rest(&self) {
        let Some(fence) = self.fence() else { return };
        let is_suspended = !self.held().is_empty() || self.state().dialogs.first().is_some();
        if !is_suspended && self.may_yet_write().await == Ok(false) {
            fence.at_rest().await;
        }
    }

    fn fence(&self) -> Option<Arc<dyn Fence>> {
        Some(self.state().traffic.fenced.as_ref()?.fence.clone())
    }
}
