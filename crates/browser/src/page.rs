//! A browser context and its tabs, one of them active. Events keep its state up to date.

mod context;
mod dialogs;
mod downloads;
mod loading;
mod problems;
mod tabs;
mod targets;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use serde_json::json;
use surefoot_domain::observation::Observation;
use surefoot_domain::redact::Redactor;
use surefoot_domain::request::Request;
use surefoot_domain::scenario::Viewport;
use tokio::sync::{oneshot, watch};

pub(crate) use self::context::{Context, owner};
use self::dialogs::Dialogs;
use self::downloads::Downloads;
use self::loading::Loading;
use self::problems::Problems;
use self::tabs::Tabs;
pub(crate) use self::tabs::{FrameEvent, Navigated, Tab};
pub(crate) use self::targets::{Attached, auto_attach};
use crate::cause::Causes;
use crate::cdp::{Event, Session};
use crate::frame::Frame;
use crate::input::InputState;
use crate::observe::Sight;
use crate::storage::Origins;
use crate::traffic::Traffic;
use crate::{Browser, BrowserError};

const OPEN_LIMIT: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, Default)]
pub struct PageOptions {
    pub viewport: Viewport,
    /// A language tag, such as `de-DE`.
    pub locale: Option<String>,
    pub redactor: Redactor,
}

/// It closes when the last clone is dropped, and its context goes with the last page in that.
#[derive(Clone)]
pub struct Page {
    pub(crate) inner: Arc<Inner>,
}

pub(crate) struct Inner {
    browser: Browser,
    pub context: Arc<Context>,
    pub viewport: Viewport,
    pub taking_screenshot: tokio::sync::Mutex<()>,
    locale: Option<String>,
    redactor: Mutex<Arc<Redactor>>,
    state: Mutex<State>,
    /// Signalled after each event.
    pub changed: watch::Sender<()>,
    pub input: InputState,
    pub sight: Sight,
}

#[derive(Default)]
pub(crate) struct State {
    pub tabs: Tabs,
    pub dialogs: Dialogs,
    pub causes: Causes,
    pub traffic: Traffic,
    pub loading: Loading,
    pub downloads: Downloads,
    pub origins: Origins,
    problems: Problems,
    /// Counts the times that a script has finished work that was being waited for.
    pub progress: u64,
    /// Takes the next tab that no page has opened.
    pub awaited_aside: Option<oneshot::Sender<Session>>,
    awaits_tab: bool,
    has_left: bool,
}

impl State {
    /// The request that the active tab's document came from.
    pub fn main_request(&self) -> Option<&Request> {
        self.traffic.by_id(self.loading.document_request(&self.tabs.active()?.target)?)
    }
}

impl Page {
    pub(crate) async fn open(
        browser: &Browser,
        context: Arc<Context>,
        options: PageOptions,
    ) -> Result<Self, BrowserError> {
        context.open_pages.fetch_add(1, Ordering::SeqCst);
        let inner = Inner {
            browser: browser.clone(),
            context,
            viewport: options.viewport,
            taking_screenshot: tokio::sync::Mutex::default(),
            locale: options.locale,
            redactor: Mutex::new(Arc::new(options.redactor)),
            state: Mutex::default(),
            changed: watch::Sender::default(),
            input: InputState::default(),
            sight: Sight::default(),
        };
        let page = Self { inner: Arc::new(inner) };
        page.state().traffic.set_redactor(page.redactor());
        browser.route_events_to(&page);
        page.open_tab().await?;
        Ok(page)
    }

    /// Opens a blank tab, which becomes the active one.
    pub(crate) async fn open_tab(&self) -> Result<Frame, BrowserError> {
        let context = &self.inner.context;
        let _one_at_a_time = context.making_tab.lock().await;
        let mut blank = context.within(json!({ "url": "about:blank" }));
        if self.is_borrowed() || context.open_pages.load(Ordering::SeqCst) > 1 {
            blank["newWindow"] = json!(true);
        }
        self.state().awaits_tab = true;
        let created = self.root().send("Target.createTarget", blank).await?;
        let id = created["targetId"].as_str().unwrap_or_default();
        self.wait_until(OPEN_LIMIT, |state| state.tabs.frame(id).is_some()).await?;
        self.state().awaits_tab = false;
        let frame = self.frame(id).ok_or(BrowserError::Closed)?;
        // Commands are answered in order, so this reply means that the tab has been set up.
        frame.session.send("Page.getFrameTree", json!({})).await?;
        Ok(frame)
    }

    /// Closes every tab, and discards the cookies and storage unless another page shares them.
    pub async fn close(&self) {
        match self.inner.leave_context() {
            Some(context) => self.root().send("Target.disposeBrowserContext", context).await.ok(),
            // Commands are answered in order, so the tabs have been told to close by then.
            None => self.root().send("Browser.getVersion", json!({})).await.ok(),
        };
    }

    /// From now on, `secret` is removed from everything that leaves this page.
    pub fn hide_secret(&self, secret: &str) {
        Arc::make_mut(&mut self.inner.redactor.lock()).add(secret);
        self.state().traffic.set_redactor(self.redactor());
    }

    pub fn redact(&self, text: &str) -> String {
        self.redactor().redact(text)
    }

    pub(crate) fn redactor(&self) -> Arc<Redactor> {
        self.inner.redactor.lock().clone()
    }

    pub(crate) fn root(&self) -> &Session {
        self.inner.browser.root()
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.inner.state.lock()
    }

    /// The active tab's frames, each after its parent.
    pub(crate) fn frames(&self) -> Result<Vec<Frame>, BrowserError> {
        let main = self.main_frame()?;
        Ok(self.state().tabs.subtree(&main.id))
    }

    pub(crate) fn main_frame(&self) -> Result<Frame, BrowserError> {
        if !self.inner.browser.is_alive() {
            return Err(BrowserError::Disconnected);
        }
        self.state().tabs.main_frame().cloned().ok_or(BrowserError::Closed)
    }

    pub(crate) fn frame(&self, id: &str) -> Option<Frame> {
        self.state().tabs.frame(id).cloned()
    }

    /// The part of an observation that is known without asking the page.
    pub fn outline(&self) -> Result<Observation, BrowserError> {
        let main = self.main_frame()?;
        let redactor = self.redactor();
        let state = self.state();
        let tabs = state.tabs.describe(&redactor);
        Ok(Observation {
            url: redactor.redact(&main.url),
            title: tabs.iter().filter(|tab| tab.active).map(|tab| tab.title.as_str()).collect(),
            document: main.document,
            status: state.main_request().and_then(Request::status),
            dialog: state.dialogs.waiting(&redactor),
            tabs,
            ..Observation::default()
        })
    }

    /// Returns whether `holds` came true within `limit`.
    pub(crate) async fn wait_until(
        &self,
        limit: Duration,
        holds: impl Fn(&State) -> bool,
    ) -> Result<bool, BrowserError> {
        let mut changed = self.inner.changed.subscribe();
        tokio::select! {
            biased;
            _ = changed.wait_for(|()| holds(&self.state())) => Ok(true),
            () = self.root().connection().closed() => Err(BrowserError::Disconnected),
            () = tokio::time::sleep(limit) => Ok(false),
        }
    }

    pub(crate) fn hear(&self, event: &Event) {
        {
            let state = &mut *self.state();
            if !event.session.is_empty() && state.tabs.target(event.session).is_none() {
                return;
            }
            self.hear_target(state, event);
            state.tabs.hear(event);
            state.hear_dialog(event);
            state.hear_cause(event);
            state.hear_traffic(event);
            state.loading.hear(&state.tabs, event);
            state.hear_origin(event);
            self.hear_paused(state, event);
            self.hear_download(state, event);
            self.hear_problem(state, event);
        }
        self.decide_held();
        self.inner.changed.send_replace(());
    }
}

impl std::fmt::Debug for Page {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Page").finish_non_exhaustive()
    }
}

impl Drop for Inner {
    fn drop(&mut self) {
        if let Some(context) = self.leave_context() {
            self.browser.root().post("Target.disposeBrowserContext", context);
        }
    }
}
