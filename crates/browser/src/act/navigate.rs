//! The actions of the browser's own controls: the address bar, history and tabs.

use std::time::Duration;

use serde_json::json;
use surefoot_domain::action::Refusal;
use surefoot_domain::observation::TabId;

use super::unsuitable;
use crate::{ActError, BrowserError, Page};

const CLOSE_LIMIT: Duration = Duration::from_secs(5);
/// The server did answer: with a download, with no content, or with an error status and no body.
/// A navigation that the gate stopped is aborted too.
const ANSWERED: [&str; 3] = [
    "net::ERR_ABORTED",
    "net::ERR_HTTP_RESPONSE_CODE_FAILURE",
    "net::ERR_INVALID_AUTH_CREDENTIALS",
];

impl Page {
    /// While on, the active tab asks the server for everything, whatever it has cached.
    pub async fn bypass_cache(&self, on: bool) -> Result<(), BrowserError> {
        let session = self.main_frame()?.session;
        session.send("Network.setCacheDisabled", json!({ "cacheDisabled": on })).await.map(drop)
    }

    pub(super) async fn navigate(&self, url: &str) -> Result<(), ActError> {
        let session = self.main_frame()?.session;
        let error = match session.send("Page.navigate", json!({ "url": url })).await {
            Ok(reply) => match reply["errorText"].as_str() {
                Some(error) if !error.is_empty() && !ANSWERED.contains(&error) => error.to_owned(),
                _ => return Ok(()),
            },
            Err(BrowserError::Timeout { seconds, .. }) => {
                session.post("Page.stopLoading", json!({}));
                format!("no answer within {seconds} s")
            }
            Err(BrowserError::Protocol { message, .. }) => message,
            Err(error) => return Err(error.into()),
        };
        Err(ActError::Unreachable { url: self.redactor().redact(url), error })
    }

    pub(super) async fn reload(&self) -> Result<(), ActError> {
        let frame = self.main_frame()?;
        let was_posted = {
            let state = self.state();
            state.loading.document_request(&frame.id).is_none_or(|id| state.traffic.was_posted(id))
        };
        if was_posted || !frame.url.contains('#') {
            return self.navigate(frame.url.split('#').next().unwrap_or_default()).await;
        }
        // Going to an address with a fragment would only scroll.
        self.state().loading.expect_document(&frame.id);
        frame.session.send("Page.reload", json!({})).await?;
        Ok(())
    }

    pub(super) async fn traverse(&self, step: i64) -> Result<(), ActError> {
        let frame = self.main_frame()?;
        let history = frame.session.send("Page.getNavigationHistory", json!({})).await?;
        let index = history["currentIndex"].as_i64().map(|current| current + step);
        let entry = index.and_then(|index| history["entries"].get(usize::try_from(index).ok()?));
        let Some(entry) = entry.filter(|entry| entry["url"] != "about:blank") else {
            let way = if step < 0 { "back" } else { "forward" };
            return Err(unsuitable(&format!("there is no page to go {way} to")));
        };
        self.state().loading.expect_document(&frame.id);
        frame
            .session
            .send("Page.navigateToHistoryEntry", json!({ "entryId": entry["id"] }))
            .await?;
        Ok(())
    }

    pub(super) async fn switch_tab(&self, tab: TabId) -> Result<(), ActError> {
        let target = self.target_of(tab)?;
        self.state().tabs.activate(&target);
        self.root().send("Target.activateTarget", json!({ "targetId": target })).await?;
        Ok(())
    }

    pub(super) async fn close_tab(&self, tab: TabId) -> Result<(), ActError> {
        let target = self.target_of(tab)?;
        if self.state().tabs.all().len() == 1 {
            return Err(unsuitable("it is the only tab"));
        }
        Ok(self.close_target(&target).await?)
    }

    /// Closes a new tab whose address was stopped or was a download.
    pub(super) async fn tidy_tabs(&self) -> Result<(), BrowserError> {
        let (count, empty) = {
            let state = self.state();
            let is_empty =
                |tab: &&crate::page::Tab| tab.blank && state.traffic.has_document_for(&tab.target);
            (
                state.tabs.all().len(),
                state.tabs.active().filter(is_empty).map(|tab| tab.target.clone()),
            )
        };
        match (count, empty) {
            (2.., Some(target)) => self.close_target(&target).await,
            _ => Ok(()),
        }
    }

    async fn close_target(&self, target: &str) -> Result<(), BrowserError> {
        // It may be closing of its own accord.
        self.root().post("Target.closeTarget", json!({ "targetId": target }));
        self.wait_until(CLOSE_LIMIT, |state| !state.tabs.is_tab(target)).await?;
        Ok(())
    }

    fn target_of(&self, id: TabId) -> Result<String, Refusal> {
        let state = self.state();
        let tab = state.tabs.all().iter().find(|tab| tab.id == id);
        tab.map(|tab| tab.target.clone()).ok_or(Refusal::Gone)
    }
}
