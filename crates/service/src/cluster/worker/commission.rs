//! A run's order as one worker holds it, from the first attempt that it is given.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use parking_lot::Mutex;
use surefoot_domain::scenario::{Diagnostic, Scenario};
use surefoot_store::StoreError;
use tempfile::TempDir;
use tokio::sync::OnceCell;

use super::Worker;
use crate::cluster::Posting;
use crate::cluster::order::{Order, PARCELS_A_FILE, Shelf};
use crate::cluster::parcel::Parcel;
use crate::job::Job;
use crate::login::{Login, Logins};
use crate::run::{Run, Stage};
use crate::settings::process_variable;
use crate::{ServiceError, Settings};

const RUNS_KEPT: usize = 16;
const PARCEL_FILES_KEPT: usize = 64;

/// Keeps what was made last, and makes each thing once however many ask for it at a time.
struct Recent<K, V>(Mutex<IndexMap<K, Arc<OnceCell<V>>>>);

#[derive(Default)]
pub(super) struct Commissions(Recent<String, Option<Arc<Commission>>>);

pub(super) struct Commission {
    pub order: Order,
    pub shelf: Shelf,
    /// An error is why this worker can't serve the run, such as a missing key.
    pub kit: Result<Kit, String>,
    parcels: Recent<usize, Arc<[Parcel]>>,
    _folder: TempDir,
}

pub(super) struct Kit {
    pub settings: Settings,
    pub stage: Arc<Stage>,
    logins: HashMap<String, Result<Arc<Login>, String>>,
}

impl<K, V> Default for Recent<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: std::hash::Hash + Eq, V> Recent<K, V> {
    fn cell(&self, key: K, most: usize) -> Arc<OnceCell<V>> {
        let mut cells = self.0.lock();
        let cell = cells.shift_remove(&key).unwrap_or_default();
        if cells.len() >= most {
            cells.shift_remove_index(0);
        }
        cells.insert(key, cell.clone());
        cell
    }
}

impl Commissions {
    /// `None` for a run that has been removed.
    pub async fn of(
        &self,
        worker: &Worker,
        run: &str,
    ) -> Result<Option<Arc<Commission>>, ServiceError> {
        let cell = self.0.cell(run.to_owned(), RUNS_KEPT);
        cell.get_or_try_init(|| Commission::fetch(worker, run)).await.cloned()
    }

    pub fn forget(&self, run: &str) {
        self.0.0.lock().shift_remove(run);
    }
}

impl Commission {
    async fn fetch(worker: &Worker, run: &str) -> Result<Option<Arc<Self>>, ServiceError> {
        let shelf = Shelf::of_run(&worker.store, run);
        let Some(order) = shelf.order().await? else { return Ok(None) };
        let folder = scratch()?;
        let mut logins = HashMap::new();
        for (number, (name, parcel)) in order.logins.iter().enumerate() {
            let uploads = folder.path().join(number.to_string());
            logins.insert(
                name.clone(),
                parcel.unpack(&shelf, &worker.settings.project, &uploads).await?,
            );
        }
        let posting =
            Some(Posting { store: worker.store.clone(), logins: Arc::new(logins), fence: None });
        let kit = order.settings(&worker.settings, folder.path());
        let kit =
            kit.and_then(|settings| Kit::new(worker, &order, Settings { posting, ..settings }));
        let kit = kit.map_err(|error| error.to_string());
        Ok(Some(Arc::new(Self { order, shelf, kit, parcels: Recent::default(), _folder: folder })))
    }

    pub fn settings(&self) -> Option<&Settings> {
        self.kit.as_ref().ok().map(|kit| &kit.settings)
    }

    pub async fn parcel(&self, position: usize) -> Result<Option<Parcel>, StoreError> {
        let number = position / PARCELS_A_FILE;
        let cell = self.parcels.cell(number, PARCEL_FILES_KEPT);
        let fetching = || async { self.shelf.parcels(number).await.map(Arc::<[Parcel]>::from) };
        Ok(cell.get_or_try_init(fetching).await?.get(position % PARCELS_A_FILE).cloned())
    }
}

impl Kit {
    fn new(worker: &Worker, order: &Order, settings: Settings) -> Result<Self, ServiceError> {
        let replays = order.task.replays;
        let stage =
            Run::of_jobs(&settings, Vec::new())?.replaying(replays).stage(worker.browsers.clone());
        let prepared = |name: &String| {
            (name.clone(), Logins::new(&settings).named(name, &Default::default()).map_err(causes))
        };
        let logins = order.logins.keys().map(prepared).collect();
        Ok(Self { settings, stage, logins })
    }

    /// Reads the secrets. An error is why that failed.
    pub fn job(&self, scenario: Scenario) -> Result<Job, String> {
        let job = Job::prepare(scenario, self.settings.base_url.as_ref(), &process_variable);
        let mut job = job.map_err(causes)?;
        job.login = job
            .scenario
            .login
            .as_ref()
            .and_then(|name| self.logins.get(name).cloned())
            .transpose()?;
        Ok(job)
    }
}

pub(super) fn scratch() -> Result<TempDir, ServiceError> {
    let made = TempDir::with_prefix("surefoot-order-");
    made.map_err(ServiceError::writing(&std::env::temp_dir()))
}

fn causes(diagnostics: Vec<Diagnostic>) -> String {
    diagnostics.into_iter().map(|diagnostic| diagnostic.cause).collect::<Vec<_>>().join("; ")
}
