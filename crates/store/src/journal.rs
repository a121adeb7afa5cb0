//! Writes a run's events and files as they happen, without making the run wait.

use std::path::PathBuf;

use bytes::Bytes;
use surefoot_domain::event::Progress;
use tokio::sync::{mpsc, oneshot};

use crate::{EVIDENCE_FOLDER, Sighting, Store, StoreError, artifact_key};

const LONGEST_BATCH: usize = 256;

enum Entry {
    Event(usize, Progress),
    File(String, Bytes),
    Sighting(Sighting),
    Score { attempt: usize, expected: usize, right: usize },
    Flush(oneshot::Sender<Result<(), StoreError>>),
}

/// Cheap to clone. What it is told is written in that order.
#[derive(Debug, Clone)]
pub struct Journal {
    store: Store,
    run: String,
    /// Where the files are, when that is on this machine.
    folder: Option<PathBuf>,
    entries: mpsc::UnboundedSender<Entry>,
}

impl Store {
    /// For a run that has begun, in this process or another.
    pub fn journal(&self, run: &str) -> Journal {
        let (entries, receiver) = mpsc::unbounded_channel();
        tokio::spawn(write(self.clone(), run.to_owned(), receiver));
        let folder = self.locks.as_ref().map(|locks| locks.with_file_name(EVIDENCE_FOLDER));
        Journal { store: self.clone(), run: run.to_owned(), folder, entries }
    }
}

impl Journal {
    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn run_id(&self) -> &str {
        &self.run
    }

    pub fn note(&self, sighting: Sighting) {
        self.entries.send(Entry::Sighting(sighting)).ok();
    }

    /// As [`Store::score_fields`].
    pub fn score_fields(&self, attempt: usize, expected: usize, right: usize) {
        self.entries.send(Entry::Score { attempt, expected, right }).ok();
    }

    /// Where a file of the attempt's evidence is found: its path, or else its key in the bucket.
    pub fn place_of(&self, attempt: usize, name: &str) -> String {
        let key = artifact_key(&self.run, attempt, name);
        self.folder.as_ref().map(|folder| folder.join(&key).display().to_string()).unwrap_or(key)
    }

    pub fn tell(&self, attempt: usize, progress: Progress) {
        self.entries.send(Entry::Event(attempt, progress)).ok();
    }

    /// Adds a file to the attempt's evidence.
    pub fn attach(&self, attempt: usize, name: &str, content: impl Into<Bytes>) {
        self.entries.send(Entry::File(artifact_key(&self.run, attempt, name), content.into())).ok();
    }

    /// Waits until all so far is written, and gives the first failure since the last flush.
    pub async fn flush(&self) -> Result<(), StoreError> {
        let (done, written) = oneshot::channel();
        self.entries.send(Entry::Flush(done)).ok();
        written.await.unwrap_or(Err(sqlx::Error::WorkerCrashed.into()))
    }
}

async fn write(store: Store, run: String, mut entries: mpsc::UnboundedReceiver<Entry>) {
    let (mut batch, mut failure) = (Vec::new(), None);
    while entries.recv_many(&mut batch, LONGEST_BATCH).await > 0 {
        let (mut events, mut flushes) = (Vec::new(), Vec::new());
        // Files go first, so that no stored event names one that is missing.
        for entry in batch.drain(..) {
            match entry {
                Entry::Event(attempt, progress) => events.push((attempt, progress)),
                Entry::File(key, content) => {
                    failure = failure.or(store.put_artifact(&key, content).await.err());
                }
                Entry::Sighting(sighting) => {
                    failure = failure.or(store.note_finding(&sighting).await.err())
                }
                Entry::Score { attempt, expected, right } => {
                    failure =
                        failure.or(store.score_fields(&run, attempt, expected, right).await.err());
                }
                Entry::Flush(done) => flushes.push(done),
            }
        }
        if !events.is_empty() {
            failure = failure.or(store.append(&run, &events).await.err());
        }
        for done in flushes {
            done.send(failure.take().map_or(Ok(()), Err)).ok();
        }
    }
}
