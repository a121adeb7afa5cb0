//! What a context remembers of its sites: cookies, local and session storage, and IndexedDB.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use surefoot_domain::policy::Origin;

use crate::aside::{call_source, run_module};
use crate::cdp::Event;
use crate::page::{Navigated, State};
use crate::{BrowserError, Page};

const VERSION: u32 = 1;
const EXPORT: &str = include_str!("storage/export.js");
const IMPORT: &str = include_str!("storage/import.js");
const READ_SESSION: &str = include_str!("storage/read-session.js");
const SEED_SESSION: &str = include_str!("storage/seed-session.js");

/// Enough to act as the user who was signed in. Not redacted: keep it where only its owner can read.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StorageState {
    version: u32,
    #[serde(default)]
    cookies: Vec<Cookie>,
    #[serde(default)]
    origins: BTreeMap<String, OriginState>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct OriginState {
    local: Vec<(String, String)>,
    session: Vec<(String, String)>,
    databases: Vec<Value>,
}

/// Its value is not redacted.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Cookie {
    pub name: String,
    pub value: String,
    /// With a leading dot when it also goes to subdomains.
    pub domain: String,
    pub path: String,
    /// In seconds since 1970; `None` lasts as long as the context.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires: Option<f64>,
    pub http_only: bool,
    pub secure: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_site: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partition_key: Option<Value>,
}

#[derive(Default)]
pub(crate) struct Origins {
    /// Those that a tab has shown or that were restored, each with the session storage that has
    /// yet to be put in place.
    known: BTreeMap<String, Option<Seed>>,
}

struct Seed {
    items: Vec<(String, String)>,
    session: crate::cdp::Session,
    script: Value,
}

impl Default for StorageState {
    fn default() -> Self {
        Self { version: VERSION, cookies: Vec::new(), origins: BTreeMap::new() }
    }
}

impl StorageState {
    #[must_use]
    pub fn with_cookies(self, cookies: Vec<Cookie>) -> Self {
        Self { cookies, ..self }
    }
}

impl std::fmt::Debug for StorageState {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("StorageState")
            .field("origins", &self.origins.keys())
            .finish_non_exhaustive()
    }
}

impl std::fmt::Debug for Cookie {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Cookie").field("name", &self.name).finish_non_exhaustive()
    }
}

impl Page {
    pub async fn cookies(&self) -> Result<Vec<Cookie>, BrowserError> {
        #[derive(Deserialize)]
        struct Jar {
            cookies: Vec<Cookie>,
        }
        let context = self.inner.context.within(json!({}));
        let mut jar: Jar = self.root().call("Storage.getCookies", context).await?;
        for cookie in &mut jar.cookies {
            cookie.expires.take_if(|expires| *expires < 0.0);
        }
        Ok(jar.cookies)
    }

    pub async fn set_cookies(&self, cookies: &[Cookie]) -> Result<(), BrowserError> {
        let cookies = self.inner.context.within(json!({ "cookies": cookies }));
        self.root().send("Storage.setCookies", cookies).await.map(drop)
    }

    pub async fn clear_cookies(&self) -> Result<(), BrowserError> {
        let context = self.inner.context.within(json!({}));
        self.root().send("Storage.clearCookies", context).await.map(drop)
    }

    /// Session storage is that of the active tab, for the origin that it shows.
    pub async fn storage_state(&self) -> Result<StorageState, BrowserError> {
        self.share_origins();
        let unseeded = |seed: &Option<Seed>| seed.as_ref().map(|seed| seed.items.clone());
        let known: Vec<_> = self
            .state()
            .origins
            .known
            .iter()
            .map(|(origin, seed)| (origin.clone(), unseeded(seed)))
            .collect();
        let frame = self.main_frame()?;
        let shown = Origin::of(&frame.url);
        let aside = self.aside().await?;
        let mut origins = BTreeMap::new();
        for (origin, unseeded) in known {
            aside.visit(&origin).await?;
            let mut stored: OriginState = aside.run(EXPORT, Value::Null).await?;
            if let Some(items) = unseeded {
                stored.session = items;
            } else if shown.as_ref().is_some_and(|shown| shown.as_str() == origin) {
                let context = frame.isolated_context("surefoot-storage").await?;
                stored.session =
                    run_module(&frame.session, Some(context), READ_SESSION, &Value::Null).await?;
            }
            if stored != OriginState::default() {
                origins.insert(origin, stored);
            }
        }
        Ok(StorageState { version: VERSION, cookies: self.cookies().await?, origins })
    }

    /// What another page of the context has stored outlasts that page.
    fn share_origins(&self) {
        let known = &mut self.state().origins.known;
        let mut shared = self.inner.context.origins.lock();
        shared.extend(known.keys().cloned());
        for origin in shared.iter() {
            known.entry(origin.clone()).or_default();
        }
    }

    /// For a page that has not yet been anywhere. No request reaches a server.
    pub async fn restore_storage(&self, state: &StorageState) -> Result<(), BrowserError> {
        if state.version != VERSION {
            return Err(BrowserError::StateVersion { found: state.version, supported: VERSION });
        }
        self.set_cookies(&state.cookies).await?;
        for (origin, stored) in state.origins.iter().filter(|(it, _)| Origin::of(it).is_some()) {
            if !stored.local.is_empty() || !stored.databases.is_empty() {
                let aside = self.aside().await?;
                aside.visit(origin).await?;
                aside.run::<()>(IMPORT, json!(stored)).await?;
            }
            let seed = self.seed_session(origin, &stored.session).await?;
            self.state().origins.known.insert(origin.clone(), seed);
        }
        Ok(())
    }

    /// Session storage belongs to a tab, so it is filled as the tab first shows that origin.
    async fn seed_session(
        &self,
        origin: &str,
        items: &[(String, String)],
    ) -> Result<Option<Seed>, BrowserError> {
        if items.is_empty() {
            return Ok(None);
        }
        let session = self.main_frame()?.session;
        let source = call_source(SEED_SESSION, &json!({ "origin": origin, "items": items }));
        let script = json!({ "source": source, "worldName": "surefoot-storage" });
        let script = session.send("Page.addScriptToEvaluateOnNewDocument", script).await?;
        Ok(Some(Seed { items: items.to_vec(), session, script }))
    }
}

impl State {
    pub(crate) fn hear_origin(&mut self, event: &Event) -> Option<()> {
        if event.method == "Page.frameNavigated" {
            let Navigated { frame } = event.params()?;
            let shown = self
                .tabs
                .frame(&frame.id)
                .filter(|it| it.parent.is_none() && frame.unreachable_url.is_none())?;
            let seed = self.origins.known.entry(Origin::of(&shown.url)?.to_string()).or_default();
            let Seed { session, script, .. } =
                seed.take_if(|seed| seed.session.id() == event.session)?;
            session.post("Page.removeScriptToEvaluateOnNewDocument", script);
        }
        Some(())
    }
}
