//! Keeps a run in the store as it happens. Whatever goes wrong with that is a warning, never a verdict.

mod findings;
mod revision;

use std::path::Path;
use std::time::Duration;

use surefoot_domain::check::CheckKind;
use surefoot_domain::report::{RunReport, SCHEMA_VERSION, ScenarioReport, Status};
use surefoot_domain::scenario::Scenario;
use surefoot_store::{Hold, Journal, NewRun, Retention, Store, StoreError};
pub use surefoot_store::{Planned, RunKind};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

pub(crate) use self::findings::note_findings;
use crate::environment::without_credentials;
use crate::{ServiceError, Settings};

const CANCEL_POLL: Duration = Duration::from_millis(300);
/// So that the first run after a long time does not spend it all on pruning.
const MOST_PRUNED: usize = 20;

/// A run that is going on. Should this be dropped before its end, the run shows as an `error`.
pub struct Recording(Result<Open, ServiceError>);

struct Open {
    store: Store,
    journal: Journal,
    retention: Retention,
    _hold: Hold,
}

impl Recording {
    pub async fn begin(
        settings: &Settings,
        id: &str,
        kind: RunKind,
        title: &str,
        attempts: Vec<Planned>,
    ) -> Self {
        let opening = async {
            let (store, run) =
                tokio::join!(settings.store(), new_run(settings, id, kind, title, attempts));
            let store = store?;
            let _hold = store.begin_run(&run).await?;
            Ok(Open { journal: store.journal(id), store, retention: settings.retention, _hold })
        };
        Self(opening.await)
    }

    /// `None` when the store could not be opened.
    pub fn journal(&self) -> Option<&Journal> {
        self.0.as_ref().ok().map(|open| &open.journal)
    }

    pub fn store(&self) -> Option<&Store> {
        self.0.as_ref().ok().map(|open| &open.store)
    }

    /// Cancels `cancel` once any process asks the store to stop this run, for as long as the handle
    /// is kept.
    pub fn cancel_when_asked(&self, cancel: CancellationToken) -> Option<AbortOnDropHandle<()>> {
        let (store, id) = (self.store()?.clone(), self.journal()?.run_id().to_owned());
        Some(AbortOnDropHandle::new(tokio::spawn(async move {
            while !store.is_cancelled(&id).await.unwrap_or(false) {
                tokio::time::sleep(CANCEL_POLL).await;
            }
            cancel.cancel();
        })))
    }

    /// Gives a warning if any of the run could not be kept.
    pub async fn end(self, status: Status, duration_ms: u64) -> Option<String> {
        match self.0 {
            Ok(open) => {
                let error = open.end(status, duration_ms).await.err()?;
                Some(format!("some of this run's evidence was not kept: {error}"))
            }
            Err(error) => Some(format!("this run was not kept: {error}")),
        }
    }
}

impl Open {
    async fn end(self, status: Status, duration_ms: u64) -> Result<(), StoreError> {
        let flushed = self.journal.flush().await;
        self.store.end_run(self.journal.run_id(), status, duration_ms).await?;
        // What is left is found again by the next run, or by `runs prune`, which says why.
        self.store.prune(self.retention, MOST_PRUNED).await.ok();
        flushed
    }
}

pub(crate) async fn new_run(
    settings: &Settings,
    id: &str,
    kind: RunKind,
    title: &str,
    attempts: Vec<Planned>,
) -> NewRun {
    NewRun {
        id: id.to_owned(),
        kind,
        title: title.to_owned(),
        environment: settings.environment.as_ref().map(|it| it.name.clone()),
        revision: revision::of(settings).await,
        base_url: settings.base_url.as_ref().map(without_credentials),
        started_ms: None,
        attempts,
    }
}

/// The names of an attempt's pictures, each once.
pub fn pictures_of(attempt: &ScenarioReport) -> std::collections::BTreeSet<&String> {
    let pictures = attempt.actions().flat_map(|action| [&action.before, &action.after]);
    let pictures = pictures.chain(attempt.outcomes.iter().map(|outcome| &outcome.picture));
    let names = pictures.flatten().map(|picture| &picture.file).chain(&attempt.screenshot);
    // A report may come from a file, and a name must not lead out of its folder.
    names.filter(|name| !name.contains('/')).collect()
}

/// Puts a stored run's pictures in the folder of its HTML report.
pub async fn copy_pictures(
    store: &Store,
    report: &RunReport,
    folder: &Path,
) -> Result<(), ServiceError> {
    for (index, attempt) in report.scenarios.iter().enumerate() {
        let mut fetching = Vec::new();
        for name in pictures_of(attempt) {
            let key = surefoot_store::artifact_key(&report.run_id, index, name);
            fetching.push(async move { store.artifact(&key).await.map(|found| (name, found)) });
        }
        for (name, picture) in futures_util::future::try_join_all(fetching).await? {
            let Some(picture) = picture else { continue };
            let path = folder.join(picture_path(index, name));
            path.parent().map(std::fs::create_dir_all);
            std::fs::write(&path, picture).map_err(ServiceError::writing(&path))?;
        }
    }
    Ok(())
}

/// Where a picture of an attempt stands in the folder of an HTML report.
pub fn picture_path(attempt: usize, name: &str) -> String {
    format!("pictures/{}-{name}", attempt + 1)
}

/// Moves the requests to models and their responses into the attempt's evidence.
pub async fn keep_exchanges(journal: &Journal, attempt: usize, report: &mut ScenarioReport) {
    let mut places: Vec<_> =
        report.model_log.iter_mut().filter_map(|call| call.evidence.as_mut()).collect();
    let Some(folder) =
        places.first().and_then(|place| Path::new(place).parent()).map(Path::to_owned)
    else {
        return;
    };
    // The folder is the attempt's own, and also holds the ranker's records.
    let files: Vec<_> = std::fs::read_dir(&folder).into_iter().flatten().flatten().collect();
    for file in files {
        let (path, name) = (file.path(), file.file_name().to_string_lossy().into_owned());
        let Ok(content) = tokio::fs::read(&path).await else { continue };
        journal.attach(attempt, &name, content);
        if let Some(place) = places.iter_mut().find(|place| Path::new(place.as_str()) == path) {
            **place = journal.place_of(attempt, &name);
        }
        tokio::fs::remove_file(&path).await.ok();
    }
    tokio::fs::remove_dir(folder).await.ok();
}

/// Counts the `field` outcomes that were checked towards field accuracy.
pub(crate) fn score_fields(
    journal: &Journal,
    attempt: usize,
    scenario: &Scenario,
    report: &ScenarioReport,
) {
    let held: Vec<_> = std::iter::zip(&scenario.outcomes, &report.outcomes)
        .filter(|(check, outcome)| {
            matches!(check.kind, CheckKind::Field { .. }) && outcome.was_checked()
        })
        .map(|(_, outcome)| outcome.passed)
        .collect();
    if !held.is_empty() {
        journal.score_fields(attempt, held.len(), held.iter().filter(|held| **held).count());
    }
}

/// A stored run as `run --json` gave it. An attempt that has not ended is an `error` so far.
pub async fn report_of(store: &Store, id: &str) -> Result<Option<RunReport>, StoreError> {
    let Some(run) = store.run(id).await? else { return Ok(None) };
    let attempts = store.attempts(id).await?;
    let mut statuses = std::collections::HashMap::<_, std::collections::HashSet<_>>::new();
    for attempt in attempts.iter().filter(|_| !run.is_cancelled) {
        statuses.entry(&attempt.scenario).or_default().extend(attempt.status);
    }
    let mut scenarios = Vec::new();
    for attempt in &attempts {
        let flaky = statuses.get(&attempt.scenario).is_some_and(|ends| ends.len() > 1);
        let stored = store.attempt(id, attempt.attempt).await?;
        scenarios.extend(stored.map(|(_, report)| ScenarioReport { flaky, ..report }));
    }
    Ok(Some(RunReport {
        schema_version: SCHEMA_VERSION,
        run_id: run.id,
        status: run.status.unwrap_or(Status::Error),
        duration_ms: run.duration_ms.unwrap_or_default(),
        scenarios,
    }))
}
