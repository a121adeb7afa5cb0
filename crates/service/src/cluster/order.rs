//! All that a worker needs for a run, as files in the bucket. It says where each secret is, never what.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use surefoot_store::{Store, StoreError};

use super::parcel::Parcel;
use crate::files::read_text;
use crate::settings::{FILE_NAME, Layer, Profile, RunnerKind, Variables, process_variable};
use crate::{ServiceError, Settings};

const VERSION: u32 = 1;
const WEIGHTS_FILE: &str = "weights.toml";
/// A worker fetches the parcels in files of this many.
pub(super) const PARCELS_A_FILE: usize = 250;
/// These are the submitter's to set. Every other variable, such as a key, is the worker's.
const TRAVELLING_VARIABLES: [&str; 12] = [
    "SUREFOOT_APPROVAL_TIMEOUT",
    "SUREFOOT_BASE_URL",
    "SUREFOOT_DECIDER",
    "SUREFOOT_ENV",
    "SUREFOOT_FALLBACK",
    "SUREFOOT_MAX_COST",
    "SUREFOOT_MAX_MODEL_CALLS",
    "SUREFOOT_MAX_TOKENS",
    "SUREFOOT_MODEL",
    "SUREFOOT_PROFILE",
    "SUREFOOT_RUNNER",
    "SUREFOOT_WITHOUT",
];

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Order {
    version: u32,
    /// The submitter's `surefoot.toml`, without `[cluster]`.
    settings: String,
    choices: Choices,
    /// The text of the submitter's fitted weights.
    weights: Option<String>,
    pub logins: BTreeMap<String, Parcel>,
    pub task: Task,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Task {
    /// Of its Scenarios. The attempts go through them round by round.
    pub count: NonZeroUsize,
    pub replays: bool,
    /// For a specialist. The one Scenario then only stands for it.
    pub mission: Option<serde_json::Value>,
}

/// The submitter's flags and variables, as far as they bear on a verdict.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Choices {
    base_url: Option<String>,
    env: Option<String>,
    decider: Option<String>,
    model: Option<String>,
    profile: Option<Profile>,
    runner: Option<RunnerKind>,
    fallback: Option<bool>,
    /// Only `--jobs` limits a cluster. The setting of that name is about one machine.
    pub at_once: Option<NonZeroUsize>,
    variables: BTreeMap<String, String>,
}

/// The place of an order in the bucket.
#[derive(Clone)]
pub(super) struct Shelf {
    pub store: Store,
    pub prefix: String,
}

impl Choices {
    pub fn of(flags: &Layer, variables: Variables<'_>) -> Self {
        let Layer { base_url, env, decider, model, profile, runner, fallback, jobs, .. } =
            flags.clone();
        let set = |name: &&str| Some((name.to_string(), variables(name)?));
        let variables = TRAVELLING_VARIABLES.iter().filter_map(set).collect();
        Self { base_url, env, decider, model, profile, runner, fallback, at_once: jobs, variables }
    }
}

impl Order {
    pub fn new(
        settings: &Settings,
        choices: &Choices,
        logins: BTreeMap<String, Parcel>,
        task: Task,
    ) -> Result<Self, ServiceError> {
        let text = settings.file.as_deref().map(without_cluster).transpose().map_err(|error| {
            ServiceError::usage(format!("{FILE_NAME} can't be read: {error}"), "repair it")
        })?;
        let weights = settings.deciders.tuning.weights.as_ref().map(toml::to_string).transpose();
        let weights = weights.map_err(|error| {
            ServiceError::usage(format!("the weights can't be sent: {error}"), "fit them again")
        })?;
        let (settings, choices) = (text.unwrap_or_default(), choices.clone());
        Ok(Self { version: VERSION, settings, choices, weights, logins, task })
    }

    /// The submitter's settings on the machine that has `own`. `folder` is empty, and is the order's.
    pub fn settings(&self, own: &Settings, folder: &Path) -> Result<Settings, ServiceError> {
        for (name, text) in
            [(FILE_NAME, Some(&self.settings)), (WEIGHTS_FILE, self.weights.as_ref())]
        {
            let file = folder.join(name);
            text.map(|text| std::fs::write(&file, text))
                .transpose()
                .map_err(ServiceError::writing(&file))?;
        }
        let Choices { base_url, env, decider, model, profile, runner, fallback, variables, .. } =
            self.choices.clone();
        let flags =
            Layer { base_url, env, decider, model, profile, runner, fallback, ..Layer::default() };
        let variable = |name: &str| match name {
            "SUREFOOT_WEIGHTS" => self.weights.as_ref().map(|_| WEIGHTS_FILE.to_owned()),
            _ if TRAVELLING_VARIABLES.contains(&name) => variables.get(name).cloned(),
            _ => process_variable(name),
        };
        Ok(Settings {
            project: own.project.clone(),
            home: own.home.clone(),
            launch: own.launch.clone(),
            routes: None,
            ..Settings::resolve(flags, &variable, folder)?
        })
    }
}

fn without_cluster(file: &Path) -> std::io::Result<String> {
    let mut table: toml::Table = read_text(file)?.parse().map_err(std::io::Error::other)?;
    table.remove("cluster");
    Ok(table.to_string())
}

impl Shelf {
    pub fn of_run(store: &Store, run: &str) -> Self {
        Self { store: store.clone(), prefix: format!("runs/{run}/order") }
    }

    pub fn of_schedule(store: &Store, template: &str) -> Self {
        Self { store: store.clone(), prefix: format!("schedules/{template}") }
    }

    pub async fn put_order(&self, order: &Order, parcels: &[Parcel]) -> Result<(), StoreError> {
        for (number, parcels) in parcels.chunks(PARCELS_A_FILE).enumerate() {
            self.put(&format!("parcels-{number}.json"), &parcels).await?;
        }
        self.put("order.json", order).await
    }

    pub async fn order(&self) -> Result<Option<Order>, ServiceError> {
        let Some(order) = self.get::<serde_json::Value>("order.json").await? else {
            return Ok(None);
        };
        if order["version"] != VERSION {
            let cause = format!("the run's order has version {}, not {VERSION}", order["version"]);
            return Err(ServiceError::usage(cause, "run the same Surefoot on every machine"));
        }
        Ok(Some(serde_json::from_value(order).map_err(StoreError::from)?))
    }

    pub async fn parcels(&self, number: usize) -> Result<Vec<Parcel>, StoreError> {
        Ok(self.get(&format!("parcels-{number}.json")).await?.unwrap_or_default())
    }

    pub async fn put(&self, name: &str, content: &impl Serialize) -> Result<(), StoreError> {
        self.store.put_artifact(&self.key(name), serde_json::to_vec(content)?.into()).await
    }

    pub async fn get<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, StoreError> {
        let bytes = self.store.artifact(&self.key(name)).await?;
        Ok(bytes.map(|bytes| serde_json::from_slice(&bytes)).transpose()?)
    }

    pub fn key(&self, name: &str) -> String {
        format!("{}/{name}", self.prefix)
    }
}
