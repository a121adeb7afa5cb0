//! The live sessions: opening, finding, expiring and closing them.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::browsers::Browsers;
use super::roll::Roll;
use super::session::Session;
use crate::Home;
use crate::sessions::folder::Folder;
use crate::sessions::window::{Caller, Window};
use crate::sessions::wire::Outcome;
use crate::sessions::{
    Answer, BrowserEntry, Ending, Input, Name, Open, Operation, PageOperation, SessionEntry,
    SessionError,
};

const MOST_SESSIONS: usize = 64;
/// A browser is stored once a session has been left alone for this long after an action.
const STORE_AFTER: Duration = Duration::from_secs(1);

pub struct Host {
    /// Held while a session is opened or ended, but never while a page loads.
    browsers: tokio::sync::Mutex<Browsers>,
    sessions: Mutex<BTreeMap<Name, Arc<Session>>>,
    roll: Mutex<Roll>,
    home: Home,
}

impl Host {
    pub fn new(home: &Home, folder: &Folder) -> Self {
        Self {
            home: home.clone(),
            browsers: Browsers::new(folder.browsers()).into(),
            sessions: Mutex::default(),
            roll: Roll::load(folder.roll()).into(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sessions.lock().is_empty()
    }

    pub async fn carry_out(&self, operation: Operation, caller: &Caller) -> Outcome {
        let done = |message| Ok(Answer::Done { message });
        match operation {
            Operation::ListBrowsers => {
                let names = self.browsers.lock().await.names()?;
                let entry = |id| BrowserEntry { sessions: self.sessions_on(&id), id };
                Ok(Answer::Browsers { browsers: names.into_iter().map(entry).collect() })
            }
            Operation::CreateBrowser(name) => {
                self.browsers.lock().await.create(&name)?;
                done(format!("created the browser {name}"))
            }
            Operation::DeleteBrowser(name) => {
                let browsers = self.browsers.lock().await;
                if let Some(session) = self.sessions_on(&name).first() {
                    return Err(SessionError::usage(format!(
                        "the browser `{name}` is in use; first run `surefoot session close {session}`"
                    )));
                }
                browsers.delete(&name)?;
                done(format!("deleted the cookies and storage of the browser {name}"))
            }
            Operation::ListSessions => Ok(Answer::Sessions { sessions: self.entries() }),
            Operation::Open(name, open) => self.open(&name, *open, caller).await,
            Operation::Close(name) => {
                let session = self.sessions.lock().get(&name).cloned();
                match session {
                    Some(session) => self.end(&name, &session, None).await?,
                    None if self.roll.lock().end(&name, None) => {}
                    None => return Err(SessionError::NoSession { session: name }),
                }
                done(format!("closed the session {name}"))
            }
            Operation::Page(name, operation) => self.on_page(&name, operation, caller).await,
        }
    }

    fn live(&self) -> Vec<(Name, Arc<Session>)> {
        self.sessions.lock().clone().into_iter().collect()
    }

    fn sessions_on(&self, browser: &Name) -> Vec<Name> {
        let live = self.live().into_iter();
        live.filter(|(_, session)| session.seat.browser == *browser).map(|(name, _)| name).collect()
    }

    fn entries(&self) -> Vec<SessionEntry> {
        let live = self.live().into_iter().map(|(name, session)| SessionEntry {
            name,
            browser: session.seat.browser.clone(),
            url: Some(session.recent.lock().url.clone()),
            approval_id: session.approval_id(),
            ended: None,
        });
        let roll = self.roll.lock();
        let ended = roll.ended().map(|(name, browser, ending)| SessionEntry {
            name: name.clone(),
            browser: browser.clone(),
            url: None,
            approval_id: None,
            ended: Some(ending),
        });
        live.chain(ended).collect()
    }

    async fn open(&self, name: &Name, open: Open, caller: &Caller) -> Outcome {
        let url = open.url.as_deref().map(|url| Window::address(url, None)).transpose()?;
        self.find(name).await.ok();
        let (created, earlier) = self.ensure(name, &open, caller).await?;
        let Some(url) = url else {
            let message = format!("the session {name} is open on the browser {}", open.browser);
            return Ok(Answer::Done { message });
        };
        let mut outcome =
            self.on_page(name, PageOperation::Input(Input::Navigate { url }), caller).await;
        match (&mut outcome, created) {
            (Ok(Answer::Acted(acted)), _) => {
                acted.notes.extend(
                    earlier.map(|ending| format!("the last session of this name ended: {ending}")),
                );
            }
            // A command that failed leaves no browser behind.
            (Err(_), Some(session)) => self.end(name, &session, None).await?,
            _ => {}
        }
        outcome
    }

    /// Returns the session if it is new, and how the last one of that name ended.
    async fn ensure(
        &self,
        name: &Name,
        open: &Open,
        caller: &Caller,
    ) -> Result<(Option<Arc<Session>>, Option<Ending>), SessionError> {
        let browsers = self.browsers.lock().await;
        let live = self.live();
        if let Some((_, session)) = live.iter().find(|(live, _)| live == name) {
            return match session.seat.conflict(open) {
                None => Ok((None, None)),
                Some(conflict) => Err(SessionError::usage(format!(
                    "the session `{name}` is already open {conflict}; close it first, or name another with --session"
                ))),
            };
        }
        if live.len() >= MOST_SESSIONS {
            return Err(SessionError::usage(format!(
                "{MOST_SESSIONS} sessions are open; close one"
            )));
        }
        let limits = open.limits.clone().or_else(|| caller.ceiling.clone()).unwrap_or_default();
        let others: Vec<_> = live.iter().map(|(_, session)| &session.seat).collect();
        let seat = browsers.seat(open, limits, &others).await?;
        let session = Arc::new(Session::new(name, seat, open, &self.home));
        self.sessions.lock().insert(name.clone(), session.clone());
        Ok((Some(session), self.roll.lock().enter(name, &open.browser)))
    }

    async fn find(&self, name: &Name) -> Result<Arc<Session>, SessionError> {
        let session = self.sessions.lock().get(name).cloned();
        match session {
            Some(session) if session.seat.page.is_open() => return Ok(session),
            Some(session) => self.end(name, &session, Some(Ending::BrowserQuit)).await?,
            None => {}
        }
        Err(self.roll.lock().why_missing(name))
    }

    async fn on_page(&self, name: &Name, operation: PageOperation, caller: &Caller) -> Outcome {
        let outcome = self.find(name).await?.carry_out(operation, caller).await;
        if matches!(outcome, Err(SessionError::Browser { .. })) {
            self.find(name).await?;
        }
        outcome
    }

    async fn end(
        &self,
        name: &Name,
        session: &Arc<Session>,
        ending: Option<Ending>,
    ) -> Result<(), SessionError> {
        let browsers = self.browsers.lock().await;
        if session.closed.is_cancelled() {
            return Ok(());
        }
        session.closed.cancel();
        let stored = browsers.leave(&session.seat).await;
        self.roll.lock().end(name, ending);
        self.sessions.lock().remove(name);
        stored
    }

    /// Ends the sessions that are idle or have lost their browser, and stores what has changed.
    pub fn sweep(self: &Arc<Self>) {
        for (name, session) in self.live() {
            if session.is_busy() || session.closed.is_cancelled() {
                continue;
            }
            let recent = &mut *session.recent.lock();
            let idle = recent.used.elapsed();
            let ending = (idle >= session.idle_timeout).then_some(Ending::Expired);
            let ending = ending.or((!session.seat.page.is_open()).then_some(Ending::BrowserQuit));
            if ending.is_none() && (recent.is_stored || idle < STORE_AFTER) {
                continue;
            }
            recent.is_stored = true;
            let (host, session) = (self.clone(), session.clone());
            tokio::spawn(async move {
                log(match ending {
                    Some(_) => host.end(&name, &session, ending).await,
                    None => host.browsers.lock().await.store_cookies(&session.seat).await,
                });
            });
        }
    }

    pub async fn stop(&self) {
        for (name, session) in self.live() {
            log(self.end(&name, &session, Some(Ending::Stopped)).await);
        }
    }
}

/// Nobody is waiting for these results, and stderr is the log file.
fn log(result: Result<(), SessionError>) {
    if let Err(error) = result {
        super::log(&error);
    }
}
