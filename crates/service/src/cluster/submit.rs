//! Hands a run to the workers.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use surefoot_cluster::Ticket;
use surefoot_domain::report::Status;
use surefoot_domain::scenario::{Invalid, Scenario};
use surefoot_store::{NewRun, Planned, RunKind};

use super::Cluster;
use super::order::{Order, Shelf, Task};
use super::parcel::Packer;
use crate::job::short_id;
use crate::login::Logins;
use crate::record::new_run;
use crate::{ServiceError, Settings};

/// A run, as far as a cluster needs to know it.
pub(crate) struct Draft<'a> {
    pub settings: &'a Settings,
    pub kind: RunKind,
    pub title: String,
    /// Whole rounds of `scenarios`.
    pub planned: Vec<Planned>,
    pub scenarios: Vec<&'a Scenario>,
    pub replays: bool,
    pub mission: Option<serde_json::Value>,
}

impl Draft<'_> {
    pub(super) async fn new_run(&self, id: &str) -> NewRun {
        new_run(self.settings, id, self.kind, &self.title, self.planned.clone()).await
    }
}

impl Cluster {
    /// Gives the run's id. From here on it needs nothing of this process.
    pub(crate) async fn submit(&self, draft: &Draft<'_>) -> Result<String, ServiceError> {
        let id = short_id();
        let (temporal, store, run) =
            tokio::join!(self.temporal(), self.store(), draft.new_run(&id));
        let (temporal, store) = (temporal?, store?);
        self.shelve(draft, &Shelf::of_run(store, &id)).await?;
        drop(store.begin_run(&run).await?);
        let ticket = Ticket {
            run: id.clone(),
            attempts: run.attempts.len(),
            at_once: self.choices.at_once.map(NonZeroUsize::get),
            lost_after: self.lost_after,
        };
        if let Err(error) = temporal.start(ticket).await {
            // The start may have arrived all the same, and nobody would expect it.
            store.cancel_run(&id).await.ok();
            store.end_run(&id, Status::Error, 0).await.ok();
            return Err(error.into());
        }
        Ok(id)
    }

    pub(super) async fn shelve(
        &self,
        draft: &Draft<'_>,
        shelf: &Shelf,
    ) -> Result<(), ServiceError> {
        let count = NonZeroUsize::new(draft.scenarios.len())
            .ok_or_else(|| ServiceError::usage("the run has no Scenario", "name one"))?;
        let mut packer = Packer::new(draft.settings, shelf);
        let (mut parcels, mut logins) = (Vec::new(), BTreeMap::new());
        for &scenario in &draft.scenarios {
            if let Some(name) = scenario.login.as_ref().filter(|name| !logins.contains_key(*name)) {
                let login = Logins::new(draft.settings).load(name, &scenario.location);
                let login = login.map_err(|mut diagnostics| match &diagnostics[..] {
                    [_] => ServiceError::from(diagnostics.remove(0)),
                    _ => Invalid { diagnostics }.into(),
                })?;
                logins.insert(name.clone(), packer.pack(login).await?);
            }
            parcels.push(packer.pack(scenario.clone()).await?);
        }
        let task = Task { count, replays: draft.replays, mission: draft.mission.clone() };
        let order = Order::new(draft.settings, &self.choices, logins, task)?;
        Ok(shelf.put_order(&order, &parcels).await?)
    }
}
