//! Browsers as stored identities, and the place that a session takes in one.
//!
//! The live sessions of one browser are windows on one context, so they share cookies and storage
//! as they change. Browsers share a Chromium process, but nothing that a site can see.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::Duration;

use surefoot_browser::{Browser, LaunchOptions, Page, PageOptions, StorageState};
use surefoot_domain::action::Action;
use surefoot_domain::observation::Observation;

use crate::sessions::{Limits, Name, Open, SessionError, folder};

/// A page that is stuck must not keep its session from closing.
const STORE_LIMIT: Duration = Duration::from_secs(10);

pub struct Browsers {
    folder: PathBuf,
}

pub struct Seat {
    pub browser: Name,
    pub page: Page,
    pub limits: Limits,
    engine: Engine,
    process: Browser,
}

#[derive(Clone, PartialEq)]
enum Engine {
    Launched { executable: Option<PathBuf>, headed: bool },
    Attached { address: String },
}

impl Engine {
    fn of(open: &Open) -> Self {
        match &open.cdp {
            Some(address) => Self::Attached { address: address.clone() },
            None => Self::Launched { executable: open.executable.clone(), headed: open.headed },
        }
    }

    /// A request that says nothing of windows or addresses takes the engine as it is.
    fn conflict(&self, open: &Open) -> Option<&'static str> {
        match (self, &open.cdp) {
            (Self::Attached { address }, Some(wanted)) if address == wanted => None,
            (_, Some(_)) => Some("in another Chrome"),
            (Self::Launched { headed: false, .. }, None) if open.headed => Some("without a window"),
            (_, None) => None,
        }
    }
}

impl Seat {
    /// How this differs from what `open` asks for.
    pub fn conflict(&self, open: &Open) -> Option<String> {
        if self.browser != open.browser {
            return Some(format!("on the browser `{}`", self.browser));
        }
        if open.limits.as_ref().is_some_and(|limits| *limits != self.limits) {
            return Some("with another policy".to_owned());
        }
        self.engine.conflict(open).map(str::to_owned)
    }

    /// It lives in a Chrome that is not ours, and whose cookies are not ours to store or clear.
    pub fn is_attached(&self) -> bool {
        matches!(self.engine, Engine::Attached { .. })
    }
}

impl Browsers {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    fn file(&self, browser: &Name) -> PathBuf {
        self.folder.join(format!("{browser}.json"))
    }

    /// `default` first.
    pub fn names(&self) -> Result<Vec<Name>, SessionError> {
        let entries =
            self.folder.read_dir().map_err(|error| SessionError::file(&self.folder, error))?;
        let name = |file: std::fs::DirEntry| {
            file.file_name().to_str()?.strip_suffix(".json")?.parse().ok()
        };
        let mut names: Vec<Name> = entries.flatten().filter_map(name).collect();
        names.retain(|name| *name != Name::default());
        names.sort();
        names.insert(0, Name::default());
        Ok(names)
    }

    fn exists(&self, browser: &Name) -> bool {
        *browser == Name::default() || self.file(browser).exists()
    }

    fn require(&self, browser: &Name) -> Result<(), SessionError> {
        if self.exists(browser) {
            Ok(())
        } else {
            Err(SessionError::NoBrowser { browser: browser.clone() })
        }
    }

    pub fn create(&self, browser: &Name) -> Result<(), SessionError> {
        if self.exists(browser) {
            return Err(SessionError::usage(format!(
                "the browser `{browser}` already exists; choose another name"
            )));
        }
        folder::store(&self.file(browser), &StorageState::default())
    }

    pub fn delete(&self, browser: &Name) -> Result<(), SessionError> {
        self.require(browser)?;
        match std::fs::remove_file(self.file(browser)) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(SessionError::file(&self.file(browser), error))
            }
            _ => Ok(()),
        }
    }

    fn load(&self, browser: &Name) -> Result<StorageState, SessionError> {
        let file = self.file(browser);
        match std::fs::read(&file) {
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|_| {
                SessionError::file(
                    &file,
                    format!("it is damaged; start afresh with `surefoot browser delete {browser}`"),
                )
            }),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(StorageState::default()),
            Err(error) => Err(SessionError::file(&file, error)),
        }
    }

    pub async fn seat(
        &self,
        open: &Open,
        limits: Limits,
        others: &[&Seat],
    ) -> Result<Seat, SessionError> {
        self.require(&open.browser)?;
        let options =
            PageOptions { viewport: open.viewport.unwrap_or_default(), ..PageOptions::default() };
        let mut others = others.iter().filter(|other| other.process.is_alive());
        let mut engine = Engine::of(open);
        let is_sibling = |other: &&&Seat| {
            other.browser == open.browser && !other.is_attached() && open.cdp.is_none()
        };
        let (process, page) = if let Some(sibling) = others.clone().find(is_sibling) {
            if let Some(conflict) = sibling.engine.conflict(open) {
                return Err(SessionError::usage(format!(
                    "the browser `{}` is already running {conflict}; close its sessions first",
                    open.browser
                )));
            }
            engine = sibling.engine.clone();
            (sibling.process.clone(), sibling.page.new_window(options).await?)
        } else if let Some(address) = &open.cdp {
            let process = match others.find(|other| other.engine == engine) {
                Some(other) => other.process.clone(),
                None => Browser::attach(address).await?,
            };
            (process.clone(), process.new_window(options).await?)
        } else {
            let stored = self.load(&open.browser)?;
            let launch = LaunchOptions { executable: open.executable.clone(), headed: open.headed };
            let process = match others.find(|other| other.engine == engine) {
                Some(other) => other.process.clone(),
                None => Browser::launch(&launch).await?,
            };
            let page = process.new_page(options).await?;
            page.restore_storage(&stored).await?;
            (process, page)
        };
        Ok(Seat { browser: open.browser.clone(), page, limits, engine, process })
    }

    /// Cheap enough to do after every burst of actions, so that a crash loses no sign-in.
    pub async fn store_cookies(&self, seat: &Seat) -> Result<(), SessionError> {
        if seat.is_attached() || !seat.process.is_alive() {
            return Ok(());
        }
        let stored = self.load(&seat.browser)?.with_cookies(seat.page.cookies().await?);
        folder::store(&self.file(&seat.browser), &stored)
    }

    /// Stores the browser, and closes the window whatever comes of that.
    pub async fn leave(&self, seat: &Seat) -> Result<(), SessionError> {
        let read = async {
            if seat.page.outline()?.dialog.is_some() {
                let dismiss = Action::AnswerDialog { accept: false, text: None };
                seat.page.act(&Observation::default(), &dismiss).await.ok();
            }
            seat.page.storage_state().await
        };
        let stored = if seat.is_attached() {
            Ok(())
        } else if let Ok(Ok(state)) = tokio::time::timeout(STORE_LIMIT, read).await {
            folder::store(&self.file(&seat.browser), &state)
        } else {
            self.store_cookies(seat).await
        };
        seat.page.close().await;
        stored
    }
}
