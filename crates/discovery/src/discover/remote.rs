//! A discovery that a cluster's worker makes. Its files are written where it was asked for.

use std::path::Path;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use surefoot_domain::report::Status;
use surefoot_service::cluster::Cluster;
use surefoot_service::cluster::mission::{Debriefing, Dispatch, Mission, Specialist};
use surefoot_service::{ServiceError, Settings};
use surefoot_store::{RunKind, StoreError};
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

use super::{Ending, Options, Progress, Report, discover_into};
use crate::journeys::folder::{Folder, Listing, Written};
use crate::memory::JourneyStatus;

/// Makes the discoveries that a worker is sent on.
pub struct Explorer;

#[derive(Serialize, Deserialize)]
struct Request {
    options: Options,
    folder: Listing,
}

#[derive(Serialize, Deserialize)]
struct Reply {
    report: Report,
    written: Written,
}

pub(super) async fn send(
    cluster: &Cluster,
    settings: &Settings,
    options: &Options,
    tell: &(dyn Fn(Progress) + Send + Sync),
    cancel: CancellationToken,
) -> Result<Report, ServiceError> {
    let app = options.validate(settings)?.origin().ascii_serialization();
    Folder::OnDisk.create(&options.out)?;
    let mission = Mission {
        kind: RunKind::Discovery,
        title: format!("Discovery of {app}"),
        login: options.login.clone(),
        is_read_only: !options.allow_writes,
        request: Request { options: options.clone(), folder: Listing::of(&options.out)? },
    };
    let Reply { mut report, written } =
        match cluster.send_on(settings, mission, tell, &cancel).await? {
            Ok(reply) => reply,
            Err(reason) => {
                return Ok(Report { status: Ending::Error, reason, app, ..Report::default() });
            }
        };
    for journey in report.journeys.iter_mut().filter(|it| it.status == JourneyStatus::Kept) {
        let path = Path::new(journey.file.as_deref().unwrap_or_default());
        if !written.deliver(path, &options.out)? {
            journey.status = JourneyStatus::Edited;
        }
    }
    Ok(report)
}

#[async_trait]
impl Specialist for Explorer {
    async fn carry_out(
        &self,
        settings: Settings,
        request: Value,
        dispatches: UnboundedSender<Dispatch>,
        cancel: CancellationToken,
    ) -> Result<Debriefing, ServiceError> {
        let Request { options, folder } =
            serde_json::from_value(request).map_err(StoreError::from)?;
        let exploring = async move || {
            let folder = Folder::Carried { before: folder, written: Default::default() };
            let tell = |progress| drop(dispatches.send(dispatch(&progress)));
            let report = discover_into(&folder, &settings, &options, &tell, cancel).await?;
            debriefing(Reply { report, written: folder.into_written() })
        };
        // A discovery's future can't move between threads.
        let runtime = tokio::runtime::Handle::current();
        let explored = tokio::task::spawn_blocking(move || runtime.block_on(exploring())).await;
        explored.unwrap_or_else(|panic| {
            let reason = format!("Surefoot has a bug: {panic}");
            let report = Report { status: Ending::Error, reason, ..Report::default() };
            debriefing(Reply { report, written: Written::default() })
        })
    }
}

fn dispatch(progress: &Progress) -> Dispatch {
    let line = match progress {
        Progress::Page { kind, .. } => format!("Mapping {kind}"),
        Progress::Trying { journey } => format!("Trying “{journey}”"),
        Progress::Journey(journey) => format!("“{}”: {}", journey.name, journey.happened),
        Progress::Finding(finding) => format!("Found: {}", finding.title),
    };
    Dispatch { line, news: serde_json::to_value(progress).unwrap_or_default() }
}

fn debriefing(reply: Reply) -> Result<Debriefing, ServiceError> {
    let Report { pages, journeys, findings, reason, .. } = &reply.report;
    let (status, reason) = match reply.report.status {
        // It judges nothing, so it passes nothing.
        Ending::Complete | Ending::Partial => {
            let (pages, journeys, findings) = (pages.len(), journeys.len(), findings.len());
            let counts =
                format!("kinds of page: {pages}, journeys: {journeys}, findings: {findings}");
            (Status::Unverified, counts)
        }
        Ending::Blocked => (Status::Blocked, reason.clone()),
        Ending::Error => (Status::Error, reason.clone()),
    };
    Ok(Debriefing { status, reason, reply: serde_json::to_value(reply).map_err(StoreError::from)? })
}
