//! The sessions that were not closed by name, on disk, so that a later command can say what happened.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::sessions::{Ending, Name, SessionError, folder};

const VERSION: u32 = 1;
const MOST_ENDED: usize = 100;

pub struct Roll {
    path: PathBuf,
    stored: Stored,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    sessions: IndexMap<Name, Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    browser: Name,
    /// `None` while it lives.
    ending: Option<Ending>,
}

impl Roll {
    /// A session that is still down as live belonged to a process that never got to say otherwise.
    pub fn load(path: PathBuf) -> Self {
        let read = std::fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let read = read.filter(|stored: &Stored| stored.version == VERSION);
        let mut sessions = read.map(|stored| stored.sessions).unwrap_or_default();
        sessions.drain(..sessions.len().saturating_sub(MOST_ENDED));
        for entry in sessions.values_mut() {
            entry.ending.get_or_insert(Ending::Killed);
        }
        Self { path, stored: Stored { version: VERSION, sessions } }
    }

    /// Returns how the last session of that name ended.
    pub fn enter(&mut self, session: &Name, browser: &Name) -> Option<Ending> {
        let entry = Entry { browser: browser.clone(), ending: None };
        let earlier = self.stored.sessions.insert(session.clone(), entry);
        self.save();
        earlier?.ending
    }

    /// With no `ending` it was closed, and is forgotten. Returns whether it was known.
    pub fn end(&mut self, session: &Name, ending: Option<Ending>) -> bool {
        let sessions = &mut self.stored.sessions;
        let Some(entry) = sessions.shift_remove(session) else { return false };
        if ending.is_some() {
            sessions.insert(session.clone(), Entry { ending, ..entry });
        }
        self.save();
        true
    }

    /// Each session's name, its browser's, and how it ended.
    pub fn ended(&self) -> impl Iterator<Item = (&Name, &Name, Ending)> {
        let sessions = self.stored.sessions.iter();
        sessions.filter_map(|(name, entry)| Some((name, &entry.browser, entry.ending?)))
    }

    pub fn why_missing(&self, session: &Name) -> SessionError {
        let session = session.clone();
        match self.ended().find(|(name, ..)| **name == session) {
            Some((_, browser, ending)) => {
                SessionError::Ended { session, browser: browser.clone(), ending }
            }
            None => SessionError::NoSession { session },
        }
    }

    /// It only improves a message, so no command fails for it.
    fn save(&self) {
        if let Err(error) = folder::store(&self.path, &self.stored) {
            super::log(&error);
        }
    }
}
