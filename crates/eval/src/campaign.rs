//! An evaluation in its folder: the protocol, every attempt, and the reports.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use futures_util::{StreamExt, TryStreamExt, stream};

use crate::files::{read_json, write_json};
use crate::protocol::Turn;
use crate::summary::Summary;
use crate::{Attempt, EvalError, Program, Protocol, Suite, html};

const PROTOCOL_FILE: &str = "protocol.json";
/// Written last, so it marks an attempt as finished.
const ATTEMPT_FILE: &str = "attempt.json";

#[derive(Debug)]
pub struct Campaign {
    suite: Suite,
    protocol: Protocol,
    folder: PathBuf,
}

impl Campaign {
    pub fn begin(suite: Suite, protocol: Protocol, folder: PathBuf) -> Result<Self, EvalError> {
        if fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_some()) {
            let cause = format!("{} is not empty", folder.display());
            return Err(EvalError::usage(cause, "add --resume to go on with it, or name another"));
        }
        fs::create_dir_all(&folder).map_err(EvalError::file("make", &folder))?;
        write_json(&folder.join(PROTOCOL_FILE), &protocol)?;
        Ok(Self { suite, protocol, folder })
    }

    /// Only under the same protocol, so that no report mixes two.
    pub fn resume(suite: Suite, protocol: Protocol, folder: PathBuf) -> Result<Self, EvalError> {
        let Some(frozen) = read_json::<Protocol>(&folder.join(PROTOCOL_FILE)) else {
            let cause = format!("{} holds no evaluation", folder.display());
            return Err(EvalError::usage(cause, "leave out --resume"));
        };
        if let Some(part) = frozen.difference(&protocol) {
            let cause = format!("the evaluation in {} differs in the {part}", folder.display());
            return Err(EvalError::usage(cause, "repeat its command, or begin in another folder"));
        }
        Ok(Self { suite, protocol, folder })
    }

    pub fn protocol(&self) -> &Protocol {
        &self.protocol
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Makes the attempts that are still owed. One that failed is never made again.
    ///
    /// Dropping the future stops those in progress, and loses no other.
    pub async fn run(
        &self,
        program: &Program,
        jobs: NonZeroUsize,
        mut on_finished: impl FnMut(&Attempt),
    ) -> Result<(), EvalError> {
        let mut owed = self.protocol.turns(&self.suite);
        owed.retain(|turn| self.finished(*turn).is_none());
        let running = stream::iter(owed).map(async |turn| {
            let folder = self.folder_of(turn);
            let attempt = program.attempt(turn, &folder).await?;
            write_json(&folder.join(ATTEMPT_FILE), &attempt).map(|()| attempt)
        });
        let mut running = running.buffer_unordered(jobs.get());
        while let Some(attempt) = running.try_next().await? {
            on_finished(&attempt);
        }
        Ok(())
    }

    pub fn attempts(&self) -> Vec<Attempt> {
        let turns = self.protocol.turns(&self.suite);
        turns.into_iter().filter_map(|turn| self.finished(turn)).collect()
    }

    /// Writes `summary.json` and `index.html`.
    pub fn report(&self) -> Result<Summary, EvalError> {
        let summary = Summary::of(&self.protocol, &self.attempts());
        write_json(&self.folder.join("summary.json"), &summary)?;
        let page = self.folder.join("index.html");
        let written = html::render(&summary).and_then(|html| fs::write(&page, html));
        written.map_err(EvalError::file("write", &page))?;
        Ok(summary)
    }

    fn finished(&self, turn: Turn) -> Option<Attempt> {
        read_json(&self.folder_of(turn).join(ATTEMPT_FILE))
    }

    fn folder_of(&self, turn: Turn) -> PathBuf {
        let name = format!("{}-{}-{}", turn.variant.name, turn.form.as_str(), turn.repeat);
        self.folder.join(turn.entry.split.as_str()).join(&turn.entry.name).join(name)
    }
}
