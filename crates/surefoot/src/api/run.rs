use surefoot_domain::event::{self, Progress};
use surefoot_domain::report::RunReport;
use tokio::sync::mpsc::{self, UnboundedReceiver};
use tokio::task::JoinHandle;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::{Error, Outcome, Report};

/// A Scenario that is running. Dropping it cancels it.
#[derive(Debug)]
#[must_use = "dropping a run cancels it"]
pub struct Run {
    events: UnboundedReceiver<event::Event>,
    task: JoinHandle<RunReport>,
    cancel: DropGuard,
}

/// Something that happened in a [`Run`]. Secrets have been removed from its text.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A step began; this is its text.
    StepStarted(String),
    /// An input was sent to the page, such as `click button "Save"`.
    Acted(String),
    /// An outcome was checked.
    OutcomeChecked(Outcome),
}

impl Run {
    pub(crate) fn spawn(run: surefoot_service::run::Run) -> Self {
        let (sender, events) = mpsc::unbounded_channel();
        let cancel = CancellationToken::new();
        let task = tokio::spawn(run.execute(sender, cancel.clone()));
        Self { events, task, cancel: cancel.drop_guard() }
    }

    /// Waits for the next event. `None` once the run has ended.
    pub async fn next_event(&mut self) -> Option<Event> {
        loop {
            let event::Event::Attempt { progress, .. } = self.events.recv().await? else {
                continue;
            };
            match progress {
                Progress::StepStarted { text, .. } => return Some(Event::StepStarted(text)),
                Progress::Acted(action) => return Some(Event::Acted(action.description)),
                Progress::OutcomeChecked(check) => {
                    return Some(Event::OutcomeChecked(Outcome::of(&check)));
                }
                _ => {}
            }
        }
    }

    /// Stops the route. The teardown still runs, and the status is [`Status::Error`](crate::Status::Error).
    pub fn cancel(&self) {
        self.cancel.token().cancel();
    }

    /// Waits for the verdict. The browser is gone on return.
    pub async fn finish(self) -> Result<Report, Error> {
        let Self { task, cancel: _cancel_if_dropped, .. } = self;
        task.await.map(Report::of).map_err(|error| Error::Unavailable(error.to_string()))
    }
}
