//! A discovery: maps an app, tries its journeys, keeps those that hold as Scenario files, and remembers.

mod describe;
mod expedition;
mod findings;
mod focus;
mod learnt;
mod remote;

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use surefoot_domain::policy::EffectClass;
use surefoot_domain::report::Status;
use surefoot_domain::usage::Usage;
use surefoot_service::{ServiceError, Settings};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;
use url::Url;

pub(crate) use self::expedition::Expedition;
pub use self::findings::{Finding, FindingKind, picture_key};
pub(crate) use self::focus::Focus;
pub use self::remote::Explorer;
use crate::fence::Leave;
use crate::journeys::folder::Folder;
use crate::memory::{Change, Journey, Memories, Memory, Obstacle, PageKind, RecordType, Stop};
use crate::walk::{Stuck, Walk};
use crate::{journeys, map};

pub const DEFAULT_SECONDS: u64 = 270;
pub const DEFAULT_PAGES: usize = 100;
const MOST_SECONDS: u64 = 24 * 60 * 60;
const MOST_PAGES: usize = 5000;
/// The part of the time that mapping may take, so that some is left for journeys.
const MAPPING_SHARE: f32 = 0.4;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Options {
    pub url: String,
    /// The folder for Scenario files.
    pub out: PathBuf,
    pub login: Option<String>,
    pub allow_writes: bool,
    /// The sensitive side effects that it may have.
    pub allow: Vec<EffectClass>,
    /// Path globs of POSTs that only read.
    pub read_requests: Vec<String>,
    pub focus: Option<String>,
    pub max_seconds: u64,
    pub max_pages: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    Page { kind: String, name: String },
    Trying { journey: String },
    Journey(Box<Journey>),
    Finding(Box<Finding>),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub status: Ending,
    /// Why it could not begin.
    pub reason: String,
    pub app: String,
    pub duration_ms: u64,
    pub pages: Vec<PageKind>,
    pub record_types: Vec<RecordType>,
    pub journeys: Vec<Journey>,
    pub findings: Vec<Finding>,
    pub frontier: Vec<Stop>,
    /// Against memory. On a first discovery, everything is new.
    pub changes: Vec<Change>,
    pub is_first: bool,
    /// What it made and could not remove.
    pub leftovers: Vec<String>,
    pub warnings: Vec<String>,
    pub usage: Usage,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// All that could be tried was tried.
    #[default]
    Complete,
    /// A budget ran out, or it was interrupted. The next discovery resumes.
    Partial,
    /// The login did not pass.
    Blocked,
    Error,
}

impl Ending {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Complete | Self::Partial => 0,
            Self::Blocked => Status::Blocked.exit_code(),
            Self::Error => Status::Error.exit_code(),
        }
    }
}

impl Options {
    pub fn new(url: String, out: PathBuf) -> Self {
        Self {
            url,
            out,
            login: None,
            allow_writes: false,
            allow: Vec::new(),
            read_requests: Vec::new(),
            focus: None,
            max_seconds: DEFAULT_SECONDS,
            max_pages: DEFAULT_PAGES,
        }
    }

    /// Gives the start. A relative address is taken from the base URL.
    pub fn validate(&self, settings: &Settings) -> Result<Url, ServiceError> {
        let refuse = |cause: String, fix: &str| Err(ServiceError::usage(cause, fix));
        let base = settings.base_url.as_ref().filter(|_| self.url.starts_with('/'));
        let url = Url::options().base_url(base).parse(self.url.trim()).ok();
        let Some(url) = url.filter(|url| matches!(url.scheme(), "http" | "https")) else {
            let fix = "start it with http:// or https://, as in http://localhost:3000";
            return refuse(format!("{:?} is not a web address", self.url), fix);
        };
        if !url.username().is_empty() || url.password().is_some() {
            refuse(
                "the address has a user name or a password in it".to_owned(),
                "use a named login",
            )
        } else if !(1..=MOST_SECONDS).contains(&self.max_seconds) {
            refuse(
                format!("a discovery can't take {} s", self.max_seconds),
                "give it from 1 s to 24 hours",
            )
        } else if !(1..=MOST_PAGES).contains(&self.max_pages) {
            refuse(
                format!("a discovery can't map {} pages", self.max_pages),
                "give it from 1 to 5000",
            )
        } else if !self.allow.is_empty() && !self.allow_writes {
            refuse("a side effect is allowed, and writes are not".to_owned(), "add --allow-writes")
        } else {
            Ok(url)
        }
    }
}

/// Once `cancel` is set or the time is up, it removes what it made and keeps what it has learnt.
pub async fn discover(
    settings: &Settings,
    options: &Options,
    tell: &(dyn Fn(Progress) + Send + Sync),
    cancel: CancellationToken,
) -> Result<Report, ServiceError> {
    match &settings.cluster {
        Some(cluster) => remote::send(cluster, settings, options, tell, cancel).await,
        None => discover_into(&Folder::OnDisk, settings, options, tell, cancel).await,
    }
}

async fn discover_into(
    folder: &Folder,
    settings: &Settings,
    options: &Options,
    tell: &(dyn Fn(Progress) + Send + Sync),
    cancel: CancellationToken,
) -> Result<Report, ServiceError> {
    let started = Instant::now();
    let app = options.validate(settings)?;
    let mut settings = settings.clone();
    if settings.base_url.as_ref().is_none_or(|base| base.origin() != app.origin()) {
        settings.base_url = app.join("/").ok();
    }
    let cancel = cancel.child_token();
    let expedition = Expedition::new(&settings, options, folder, app, tell, cancel.clone())?;
    folder.create(&options.out)?;
    let memories = Memories::open(&settings).await?;
    let known = memories.list(Some(&expedition.origin())).await?.pop().unwrap_or_default();

    let limit = Duration::from_secs(options.max_seconds);
    let _timer = AbortOnDropHandle::new(tokio::spawn(async move {
        tokio::time::sleep_until(started + limit).await;
        cancel.cancel();
    }));
    let explored =
        Box::pin(explore(&expedition, &known, started + limit.mul_f32(MAPPING_SHARE))).await;
    expedition.rig.close().await;
    let mut report = match explored {
        Ok((map, described)) => learnt::conclude(&expedition, &memories, &map, &described).await?,
        Err(Stuck { obstacle, why }) => {
            let status = if obstacle == Obstacle::Login { Ending::Blocked } else { Ending::Error };
            let reason = format!("{} could not be explored: {why}", expedition.app);
            Report { status, reason, app: expedition.origin(), ..Report::default() }
        }
    };
    report.duration_ms = started.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
    Ok(report)
}

/// As [`discover`], on a thread of its own, so that it cleans up even if this future is dropped.
pub async fn discover_apart(
    settings: Settings,
    options: Options,
    tell: impl Fn(Progress) + Send + Sync + 'static,
    cancel: CancellationToken,
) -> Result<Report, ServiceError> {
    let (runtime, cancel) = (tokio::runtime::Handle::current(), cancel.child_token());
    let _if_dropped = cancel.clone().drop_guard();
    let work = move || runtime.block_on(discover(&settings, &options, &tell, cancel));
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|panic| {
        let reason = format!("Surefoot has a bug: {panic}");
        Ok(Report { status: Ending::Error, reason, ..Report::default() })
    })
}

async fn explore(
    expedition: &Expedition<'_>,
    known: &Memory,
    map_until: Instant,
) -> Result<(map::Map, describe::Described), Stuck> {
    let mut walk = Walk::open(expedition, Leave::Nothing).await?;
    let map = map::draw(&mut walk, known, map_until).await?;
    let described = describe::pages(&walk, &map).await;
    drop(walk);
    Box::pin(journeys::take_all(expedition, &map, known, &described.importance)).await;
    Ok((map, described))
}
