//! Discovery and product memory, held to the server's policy.

use std::fmt::Write;
use std::path::{Component, Path, PathBuf};

use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;
use surefoot_discovery::discover::{self, Options, Report};
use surefoot_discovery::memory::Memories;
use surefoot_domain::policy::{ActionClass, EffectClass};
use surefoot_service::ServiceError;
use surefoot_service::sessions::SessionError;
use tokio_util::sync::CancellationToken;

use super::{Setup, forbidden, inside};

const MOST_HITS: usize = 30;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Discover {
    /// Where to start: an address, or a path from the server's base URL.
    url: String,
    /// The folder for the Scenario files, inside the server's. By default `discovered`.
    out: Option<PathBuf>,
    /// The name of a login in surefoot.toml.
    login: Option<String>,
    /// What to explore first, such as `billing`.
    focus: Option<String>,
    /// By default 270. The next discovery resumes where this one stops.
    max_seconds: Option<u64>,
    /// Make, change and remove records of its own. The server must allow `delete`.
    #[serde(default)]
    allow_writes: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Recall {
    /// Words to look for, such as `invoice`. Without them, all that is known is listed.
    query: Option<String>,
    /// An address of the app. By default, every app.
    url: Option<String>,
}

pub async fn explore(
    given: Discover,
    setup: &Setup,
    cancel: CancellationToken,
) -> Result<Report, SessionError> {
    let (limits, settings) = (&setup.limits, &setup.settings);
    let is_allowed = |class: &EffectClass| {
        setup.approved.contains(class) && !limits.approval_required.contains(class)
    };
    let inputs = [ActionClass::Navigate, ActionClass::Read, ActionClass::Click, ActionClass::Type];
    if !inputs.iter().all(|class| limits.allowed_actions.contains(class)) {
        return Err(forbidden("a discovery needs to navigate, read, click and type"));
    }
    let may_write = is_allowed(&EffectClass::Delete)
        && !limits.approval_required.contains(&EffectClass::Submit);
    if given.allow_writes && !may_write {
        return Err(forbidden(
            "a discovery that writes needs a server started with `--allow delete`",
        ));
    }
    let mut options = Options {
        login: given.login,
        focus: given.focus,
        allow_writes: given.allow_writes,
        allow: EffectClass::SENSITIVE
            .into_iter()
            .filter(|it| given.allow_writes && is_allowed(it))
            .collect(),
        max_seconds: given.max_seconds.unwrap_or(discover::DEFAULT_SECONDS),
        ..Options::new(given.url, PathBuf::new())
    };
    let start = options.validate(settings)?;
    limits.admit(start.as_str())?;
    // A login's secrets are typed at the start's origin, so whoever picks that would be handed them.
    if options.login.is_some()
        && settings.base_url.as_ref().is_none_or(|base| base.origin() != start.origin())
    {
        return Err(forbidden("a login is used only at the server's own base URL"));
    }
    options.out = folder(setup, given.out.as_deref().unwrap_or(Path::new("discovered")))?;
    Ok(discover::discover_apart(settings.clone(), options, |_| {}, cancel).await?)
}

/// Makes it a level at a time, so that no link leads out of the server's folder.
fn folder(setup: &Setup, path: &Path) -> Result<PathBuf, SessionError> {
    let mut folder = setup.scenarios.clone();
    for part in path.components() {
        if !matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b".")) {
            return Err(forbidden("`out` must be a plain path inside the server's folder"));
        }
        let inner = folder.join(part);
        if inner.symlink_metadata().is_err() {
            std::fs::create_dir(&inner).map_err(ServiceError::writing(&inner))?;
        }
        folder = inside(&setup.scenarios, &inner)?;
    }
    Ok(folder)
}

pub fn summary(report: &Report) -> String {
    let mut text =
        format!("{} kinds of page at {}. {}\n", report.pages.len(), report.app, report.reason);
    for journey in &report.journeys {
        let file = journey.file.as_deref().unwrap_or("no file");
        writeln!(text, "journey {:?} ({file}): {}", journey.name, journey.happened).ok();
    }
    for finding in &report.findings {
        writeln!(text, "finding: {}. To reproduce: {}", finding.title, finding.steps.join("; "))
            .ok();
    }
    for change in report.changes.iter().filter(|_| !report.is_first) {
        writeln!(text, "{:?}: {}: {}", change.difference, change.what, change.detail).ok();
    }
    for leftover in &report.leftovers {
        writeln!(text, "left in the app: {leftover}").ok();
    }
    text + &format!("The frontier has {} entries; `memory` lists them.", report.frontier.len())
}

pub async fn recall(given: Recall, setup: &Setup) -> Result<String, SessionError> {
    let memories = Memories::open(&setup.settings).await?;
    let mut hits = match &given.query {
        Some(query) => memories.search(given.url.as_deref(), query).await?,
        None => memories.entries(given.url.as_deref()).await?,
    };
    hits.retain(|hit| setup.limits.admit(&hit.app).is_ok());
    let mut text = format!("{} entries\n", hits.len());
    for hit in hits.iter().take(if given.query.is_some() { MOST_HITS } else { usize::MAX }) {
        writeln!(text, "{} {:?} at {}{}: {}", hit.sort, hit.name, hit.app, hit.address, hit.detail)
            .ok();
    }
    Ok(text)
}
