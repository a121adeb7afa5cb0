//! Recurring runs. Each keeps the files as they were when it was added.

use std::num::NonZeroUsize;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use surefoot_cluster::{Cadence, ClusterError, ScheduleChange, Ticket};
use surefoot_store::{NewRun, Store};

use super::Cluster;
use super::order::Shelf;
use crate::ServiceError;
use crate::job::short_id;

use crate::run::Run;
use crate::sessions::Name;

const SPACE: &str = "schedules";
const OUTLINE: &str = "outline.json";
const VERSION: u32 = 1;
const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Debug, Serialize)]
pub struct Schedule {
    pub name: String,
    pub title: String,
    /// Such as `every 1h`.
    pub cadence: String,
    pub is_paused: bool,
    /// RFC 3339. `None` when it will not fire.
    pub next: Option<String>,
}

#[derive(Debug, Clone, Copy)]
pub enum Change {
    Pause,
    Resume,
    Trigger,
    Remove,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    template: String,
    title: String,
    cadence: String,
}

/// What each of its runs begins as.
#[derive(Serialize, Deserialize)]
struct Outline {
    run: NewRun,
    at_once: Option<NonZeroUsize>,
    lost_after: Duration,
}

impl Cluster {
    pub async fn add_schedule(
        &self,
        name: &Name,
        run: &Run,
        cadence: Cadence,
    ) -> Result<(), ServiceError> {
        let described = match &cadence {
            Cadence::Every(interval) if *interval < SHORTEST_INTERVAL => {
                return Err(ServiceError::usage("that is too often", "give --every at least 1s"));
            }
            Cadence::Every(interval) => format!("every {}", humantime::format_duration(*interval)),
            Cadence::Cron { expression, time_zone } => format!("{expression} ({time_zone})"),
        };
        let (temporal, store) = (self.temporal().await?, self.store().await?);
        let template = short_id();
        let shelf = Shelf::of_schedule(store, &template);
        let adding = async {
            let draft = run.draft();
            self.shelve(&draft, &shelf).await?;
            let first = NewRun {
                title: format!("{name}: {}", draft.title),
                // Today's commit says nothing of the app as it will be.
                revision: draft.settings.revision.clone(),
                ..draft.new_run("").await
            };
            let outline =
                Outline { run: first, at_once: self.choices.at_once, lost_after: self.lost_after };
            shelf.put(OUTLINE, &outline).await?;
            let creation = ScheduleChange::Create { template: template.clone(), cadence };
            Ok::<_, ServiceError>(temporal.change_schedule(name.as_str(), creation).await?)
        };
        if let Err(error) = adding.await {
            store.delete_artifacts(&shelf.prefix).await.ok();
            return Err(error);
        }
        let stored = Stored { version: VERSION, template, title: run.title(), cadence: described };
        Ok(store.put_document(SPACE, name.as_str(), &stored).await?)
    }

    /// By name.
    pub async fn schedules(&self) -> Result<Vec<Schedule>, ServiceError> {
        let mut schedules = Vec::new();
        for document in self.store().await?.documents::<Stored>(SPACE).await? {
            let state = match self.temporal().await?.schedule(&document.name).await {
                Err(ClusterError::NoSchedule) => continue,
                state => state?,
            };
            let next = state.next.filter(|_| !state.is_paused);
            schedules.push(Schedule {
                name: document.name,
                title: document.body.title,
                cadence: document.body.cadence,
                is_paused: state.is_paused,
                next: next.map(|time| humantime::format_rfc3339_seconds(time).to_string()),
            });
        }
        Ok(schedules)
    }

    /// A run that it has begun goes on.
    pub async fn change_schedule(&self, name: &Name, change: Change) -> Result<(), ServiceError> {
        let asked = match change {
            Change::Pause => ScheduleChange::Pause,
            Change::Resume => ScheduleChange::Resume,
            Change::Trigger => ScheduleChange::Trigger,
            Change::Remove => ScheduleChange::Delete,
        };
        let store = self.store().await?;
        self.temporal().await?.change_schedule(name.as_str(), asked).await?;
        if matches!(change, Change::Remove)
            && let Some(stored) = store.document::<Stored>(SPACE, name.as_str()).await?
        {
            store.delete_artifacts(&Shelf::of_schedule(store, &stored.template).prefix).await?;
            store.delete_documents(SPACE, Some(name.as_str())).await?;
        }
        Ok(())
    }
}

/// Stores the run `id` of a schedule, unless that has been done. `None` once the schedule is removed.
pub(super) async fn begin(
    store: &Store,
    template: &str,
    id: &str,
) -> Result<Option<Ticket>, ServiceError> {
    let shelf = Shelf::of_schedule(store, template);
    let Some(Outline { run, at_once, lost_after }) = shelf.get(OUTLINE).await? else {
        return Ok(None);
    };
    let attempts = run.attempts.len();
    if store.run(id).await?.is_none() {
        store.copy_artifacts(&shelf.prefix, store, Some(&Shelf::of_run(store, id).prefix)).await?;
        drop(store.begin_run(&NewRun { id: id.to_owned(), ..run }).await?);
    }
    Ok(Some(Ticket {
        run: id.to_owned(),
        attempts,
        at_once: at_once.map(NonZeroUsize::get),
        lost_after,
    }))
}
