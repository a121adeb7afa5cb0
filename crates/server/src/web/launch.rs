//! The one place where the server starts a run. From then on the store tells how it goes.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;

use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::Deserialize;
use surefoot_domain::event::Event;
use surefoot_service::approvals::Desk;
use surefoot_service::run::Run;
use surefoot_service::settings::Layer;
use surefoot_service::{Settings, files};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio_util::sync::CancellationToken;

use super::Site;
use super::problem::Problem;

/// Each has a browser of its own.
const MOST_AT_ONCE: u32 = 8;

/// It names no address: a Scenario's secrets would go to whoever chose it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Order {
    /// Files or folders, or one task contract, from the project's folder. With none, all the Scenarios that the server offers.
    #[serde(default)]
    paths: Vec<PathBuf>,
    /// Only the Scenarios with one of these.
    #[serde(default)]
    tags: Vec<String>,
    environment: Option<String>,
    revision: Option<String>,
    repeat: Option<NonZeroU32>,
    /// Whether stored routes are followed, as they are by default.
    replay: Option<bool>,
}

pub(super) struct Launcher {
    flags: Layer,
    stop: CancellationToken,
    slots: Arc<Semaphore>,
}

impl Launcher {
    pub fn new(flags: Layer, stop: CancellationToken) -> Self {
        Self { flags, stop, slots: Arc::new(Semaphore::new(MOST_AT_ONCE as usize)) }
    }

    /// Until everything that was started has ended.
    pub async fn wait(&self) {
        drop(self.slots.acquire_many(MOST_AT_ONCE).await);
    }

    /// To be held for as long as the work lasts, with the token that says when to stop it.
    pub fn slot(&self) -> Result<(OwnedSemaphorePermit, CancellationToken), Problem> {
        let slot = self.slots.clone().try_acquire_owned().map_err(|_| {
            let message = format!("{MOST_AT_ONCE} runs are going on; wait for one, or cancel it");
            Problem::new(StatusCode::TOO_MANY_REQUESTS, message)
        })?;
        Ok((slot, self.stop.child_token()))
    }

    /// Read afresh, so that an edit of `surefoot.toml` counts.
    pub fn settings(
        &self,
        environment: Option<String>,
        revision: Option<String>,
    ) -> Result<Settings, Problem> {
        let mut flags = self.flags.clone();
        if environment.is_some() {
            (flags.env, flags.base_url) = (environment, None);
        }
        Ok(Settings::load(Layer { revision, ..flags })?)
    }
}

impl Site {
    /// Gives the run's id once the store has it.
    pub(super) async fn start(self: Arc<Self>, order: Order) -> Result<String, Problem> {
        let (slot, cancel) = self.launcher.slot()?;
        let run = tokio::task::spawn_blocking(move || self.prepare(order)).await??;
        if run.is_for_cluster() {
            // It takes none of this server's slots, and outlives it.
            return Ok(tokio::spawn(async move { run.submit().await }).await??);
        }
        let (sender, mut events) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            run.execute(sender, cancel).await;
            drop(slot);
        });
        match events.recv().await {
            Some(Event::RunStarted { run_id, .. }) => Ok(run_id),
            _ => Err(Problem::new(StatusCode::INTERNAL_SERVER_ERROR, "the run did not start")),
        }
    }

    fn prepare(&self, order: Order) -> Result<Run, Problem> {
        let settings = self.launcher.settings(order.environment, order.revision)?;
        let paths = match &order.paths[..] {
            [] => vec![self.scenarios.clone()],
            paths => paths.iter().map(|path| self.inside(path)).collect::<Result<_, _>>()?,
        };
        let run = match &paths[..] {
            [path] if files::is_contract(path) => Run::of_contract(&settings, path)?,
            paths => Run::of_files(&settings, paths, &order.tags)?,
        };
        let run = run.repeated(order.repeat.unwrap_or(NonZeroU32::MIN))?;
        Ok(run.replaying(order.replay.unwrap_or(true)).attended(Desk::new(&settings)))
    }

    /// Whether a file exists elsewhere is not told.
    fn inside(&self, path: &std::path::Path) -> Result<PathBuf, Problem> {
        let project = self.settings.project.canonicalize().ok();
        let real = self.settings.project.join(path).canonicalize().ok();
        let is_inside = |real: &PathBuf| {
            project.iter().chain([&self.scenarios]).any(|own| real.starts_with(own))
        };
        let real = real.filter(is_inside).ok_or_else(|| {
            Problem::bad_request(format!("the project has no file or folder {}", path.display()))
        })?;
        // Reports then name it as a run from the same folder would.
        let nearby = std::env::current_dir().ok().and_then(|here| real.strip_prefix(here).ok());
        Ok(nearby.filter(|path| !path.as_os_str().is_empty()).unwrap_or(&real).to_owned())
    }
}
