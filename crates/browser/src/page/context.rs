//! The cookies and storage that one or several pages share, and which of them a new tab belongs to.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::targets::TargetInfo;
use super::{Inner, Page, PageOptions};
use crate::cdp::Session;
use crate::launch::private_folder;
use crate::{Browser, BrowserError};

pub(crate) struct Context {
    /// `None` is the browser's own, in which its user may have tabs too.
    id: Option<String>,
    pub download_folder: TempDir,
    /// Held while a tab is being made, since nothing in a new tab says who asked for it.
    pub making_tab: tokio::sync::Mutex<()>,
    /// The origins that any of its pages had shown when its storage was last read.
    pub origins: Mutex<BTreeSet<String>>,
    pub open_pages: AtomicUsize,
}

impl Context {
    pub async fn create(root: &Session) -> Result<Arc<Self>, BrowserError> {
        let mut context = Self::of_browser()?;
        let lifetime = json!({ "disposeOnDetach": true });
        let created = root.send("Target.createBrowserContext", lifetime).await?;
        context.id = Some(created["browserContextId"].as_str().unwrap_or_default().to_owned());
        // The browser names each file by an id, so that no server has a say in its path.
        let downloads = json!({
            "behavior": "allowAndName",
            "downloadPath": context.download_folder.path().to_string_lossy(),
            "eventsEnabled": true,
        });
        root.send("Browser.setDownloadBehavior", context.within(downloads)).await?;
        Ok(Arc::new(context))
    }

    fn of_browser() -> Result<Self, BrowserError> {
        Ok(Self {
            id: None,
            download_folder: private_folder("surefoot-downloads-")
                .map_err(|error| BrowserError::TempFolder { reason: error.to_string() })?,
            making_tab: tokio::sync::Mutex::default(),
            origins: Mutex::default(),
            open_pages: AtomicUsize::default(),
        })
    }

    /// A command's parameters, made to apply to this context.
    pub fn within(&self, mut params: Value) -> Value {
        if let Some(id) = &self.id {
            params["browserContextId"] = json!(id);
        }
        params
    }
}

impl Browser {
    /// A window beside those of an attached browser's user, with their cookies and storage.
    pub async fn new_window(&self, options: PageOptions) -> Result<Page, BrowserError> {
        let downloads = json!({ "behavior": "default", "eventsEnabled": true });
        self.root().send("Browser.setDownloadBehavior", downloads).await?;
        Page::open(self, Arc::new(Context::of_browser()?), options).await
    }
}

impl Page {
    /// Another page with the same cookies and storage, and tabs, a gate and a log of its own.
    pub async fn new_window(&self, options: PageOptions) -> Result<Self, BrowserError> {
        Self::open(&self.inner.browser, self.inner.context.clone(), options).await
    }

    /// Whether its cookies and storage are those of the browser's user.
    pub fn is_borrowed(&self) -> bool {
        self.inner.context.id.is_none()
    }

    pub fn is_open(&self) -> bool {
        self.main_frame().is_ok()
    }
}

impl Inner {
    /// Closes this page's tabs. Returns the context to discard, if no other page is left in it.
    pub(super) fn leave_context(&self) -> Option<Value> {
        let mut state = self.state.lock();
        if std::mem::replace(&mut state.has_left, true) {
            return None;
        }
        state.traffic.stop_waiting();
        let tabs = std::mem::take(&mut state.tabs);
        let was_last = self.context.open_pages.fetch_sub(1, Ordering::SeqCst) == 1;
        if was_last && self.context.id.is_some() {
            return Some(self.context.within(json!({})));
        }
        let root = self.browser.root();
        for target in tabs.targets().filter(|target| target.parent.is_empty()) {
            // A worker also serves the other pages, and would wait for this one's gate for ever.
            if target.is_worker {
                root.post("Target.detachFromTarget", json!({ "sessionId": target.session.id() }));
            } else {
                root.post("Target.closeTarget", json!({ "targetId": target.id }));
            }
        }
        None
    }
}

/// The page that a new tab or worker is for. What a browser's user opens is for none.
pub(crate) fn owner<'a>(pages: &'a [Page], target: &TargetInfo) -> Option<&'a Page> {
    let open_in = |id: Option<&String>| -> Vec<_> {
        let is_in = |page: &&Page| page.inner.context.id.as_ref() == id && !page.state().has_left;
        pages.iter().filter(is_in).collect()
    };
    let own = open_in(Some(&target.browser_context_id));
    let candidates = if own.is_empty() { open_in(None) } else { own.clone() };
    let asked_for_it = |page: &&Page| {
        let state = page.state();
        match &target.opener_id {
            Some(opener) => state.tabs.is_tab(opener),
            None => target.kind == "page" && (state.awaits_tab || state.awaited_aside.is_some()),
        }
    };
    let acting = || own.iter().copied().find(|page| page.state().causes.is_open());
    candidates.into_iter().find(asked_for_it).or_else(acting).or(own.first().copied())
}
