//! One whole attempt: its login, its route, its pictures and its journal, whoever schedules it.

use std::path::PathBuf;
use std::sync::Arc;

use crate::contract;
use surefoot_agent::guide::{Atlas, Guide};
use surefoot_agent::replay::Replay;
use surefoot_agent::{Attempt, Errand, Film};
use surefoot_browser::Page;
use surefoot_deciders::Deciders;
use surefoot_domain::event::{Event, Progress};
use surefoot_domain::recovery::{Recovery, Trouble};
use surefoot_domain::report::{ScenarioReport, Status};
use surefoot_extract::Extractor;
use surefoot_store::Journal;
use tokio::sync::OnceCell;
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::{Browsers, Run, attempt_of};
use crate::Settings;
use crate::approvals::{Attendant, Desk, attend};
use crate::job::{Job, Outset};
use crate::record::{self, picture_path};
use crate::routes::RouteFile;
use crate::ways;

const INTERRUPTED: &str = "interrupted";

/// What the attempts of a run share on one machine.
pub struct Stage {
    settings: Settings,
    deciders: Deciders,
    browsers: Arc<Browsers>,
    replays: bool,
    report_folder: Option<PathBuf>,
    /// Why the environment is not ready. It is waited for once.
    readiness: OnceCell<Result<(), String>>,
}

/// One attempt, and who hears of it.
#[derive(Clone)]
pub struct Turn {
    /// Its place in the run.
    pub index: usize,
    pub repeat: u32,
    pub job: Arc<Job>,
    pub journal: Option<Journal>,
    /// Where it waits for a person. With none, it is blocked instead.
    pub desk: Option<Desk>,
    pub events: UnboundedSender<Event>,
    pub cancel: CancellationToken,
}

impl Turn {
    pub fn tell(&self, progress: Progress) {
        if let Some(journal) = &self.journal {
            journal.tell(self.index, progress.clone());
        }
        self.events.send(Event::Attempt { attempt: self.index, progress }).ok();
    }

    fn attendant(&self) -> Option<Arc<Attendant>> {
        let turn = self.clone();
        Some(
            self.desk
                .as_ref()?
                .attendant(&self.job.scenario.name, move |progress| turn.tell(progress)),
        )
    }

    fn unstarted(&self, reason: impl Into<String>) -> ScenarioReport {
        ScenarioReport {
            repeat: self.repeat,
            ..ScenarioReport::unstarted(&self.job.scenario, reason)
        }
    }
}

impl Run {
    pub fn stage(&self, browsers: Arc<Browsers>) -> Arc<Stage> {
        Arc::new(Stage {
            settings: self.settings.clone(),
            deciders: self.deciders.clone(),
            browsers,
            replays: self.replays,
            report_folder: self.screenshots.clone(),
            readiness: OnceCell::new(),
        })
    }
}

impl Stage {
    /// Gives a report whatever happens. The journal may not have written all of it yet.
    pub async fn take(self: Arc<Self>, turn: Turn) -> ScenarioReport {
        if turn.cancel.is_cancelled() {
            return turn.unstarted(INTERRUPTED);
        }
        let report = self.reach_verdict(turn.clone()).await;
        turn.tell(Progress::Finished(Box::new(report.clone())));
        report
    }

    /// As [`Self::take`], but it is for the caller to tell of the attempt's end.
    pub(crate) async fn reach_verdict(self: Arc<Self>, turn: Turn) -> ScenarioReport {
        turn.tell(Progress::Started { name: turn.job.scenario.name.clone(), repeat: turn.repeat });
        // A task of its own, so that attempts use several cores and a panic ends only one.
        let task = AbortOnDropHandle::new(tokio::spawn(self.with_second_start(turn.clone())));
        match task.await {
            Ok(Ok(report)) => ScenarioReport { repeat: turn.repeat, ..report },
            Ok(Err(reason)) => turn.unstarted(reason),
            Err(panic) => turn.unstarted(format!("Surefoot has a bug: {panic}")),
        }
    }

    /// A crashed tab or an expired named login is worth one more start, if nothing can have been written.
    async fn with_second_start(self: Arc<Self>, turn: Turn) -> Result<ScenarioReport, String> {
        let mut first = Box::pin(self.clone().in_fresh_context(turn.clone())).await?;
        let is_mendable = |last: &&mut Recovery| match last.trouble {
            Trouble::TabCrash => true,
            Trouble::LoginExpired => turn.job.scenario.login.is_some(),
            _ => false,
        };
        let is_clean =
            !first.may_have_written && first.approvals.is_empty() && first.status != Status::Passed;
        let Some(last) = first.recoveries.last_mut().filter(is_mendable).filter(|_| is_clean)
        else {
            return Ok(first);
        };
        last.remedy = Some("began again in a fresh context".to_owned());
        let warning = format!("this is a second start, since {}", last.sign);
        let mut second = Box::pin(self.in_fresh_context(turn.clone())).await?;
        second.warnings.push(warning);
        second.recoveries.splice(..0, first.recoveries);
        second.model_log.splice(..0, first.model_log);
        second.usage += first.usage;
        second.model_calls += first.model_calls;
        second.duration_ms += first.duration_ms;
        second.retries += first.retries + 1;
        Ok(second)
    }

    /// An error is the reason why the attempt could not begin.
    async fn in_fresh_context(self: Arc<Self>, turn: Turn) -> Result<ScenarioReport, String> {
        let Turn { job, cancel, .. } = &turn;
        let outset = job.outset().map_err(|mistake| mistake.cause)?;
        cancel.run_until_cancelled(self.until_ready()).await.ok_or(INTERRUPTED)??;
        let helper = turn.attendant();
        let with_pauses = |mut report| {
            helper.iter().for_each(|helper| helper.add_to(&mut report));
            report
        };
        let opening =
            async { job.open_page_with(&self.browsers.living().await?, helper.as_ref()).await };
        let page = match cancel.run_until_cancelled(opening).await.ok_or(INTERRUPTED)? {
            Ok(page) => page,
            Err(refusal) => return Ok(with_pauses(refusal.report(&job.scenario))),
        };
        let mut report = with_pauses(self.perform(&turn, outset.clone(), &page).await);
        page.close().await;
        if let Some(journal) = &turn.journal {
            record::keep_exchanges(journal, turn.index, &mut report).await;
            record::score_fields(journal, turn.index, &job.scenario, &report);
            record::note_findings(journal, turn.index, &report, &self.settings, &outset.start);
        }
        Ok(report)
    }

    async fn until_ready(&self) -> Result<(), String> {
        let Some(environment) = &self.settings.environment else { return Ok(()) };
        self.readiness.get_or_init(|| environment.until_ready()).await.clone()
    }

    async fn perform(&self, turn: &Turn, outset: Outset, page: &Page) -> ScenarioReport {
        let scenario = &turn.job.scenario;
        // A contract finds its state anew each time, and so has no route to keep.
        let route_file =
            RouteFile::of(&self.settings, scenario).filter(|_| scenario.contract.is_none());
        let stored = route_file.as_ref().filter(|_| self.replays).and_then(RouteFile::route);
        let app = outset.start.origin().ascii_serialization();
        let store = turn.journal.as_ref().map(Journal::store);
        let known = match store {
            Some(store) => ways::known(store, &app).await,
            None => Atlas::default(),
        };
        let (Outset { start, values }, cancel) = (outset, turn.cancel.clone());
        let terms = scenario.contract.as_ref();
        let baseline = terms.map(|terms| contract::baseline_name(&scenario.name, terms, &start));
        let mut extractor = terms.map(|terms| {
            contract::extractor(&scenario.name, terms, turn.journal.clone(), turn.index)
        });
        let errand = extractor.as_mut().map(|extractor| extractor as &mut dyn Errand);
        let progress = |progress| turn.tell(progress);
        let attempt =
            attempt_of(scenario, values, Some(start), page, &self.deciders, &progress, cancel);
        let (guide, seen) = Guide::new(attempt.planner, known.clone());
        let (replay, trail) = Replay::new(Box::new(guide), stored);
        let attempt = Attempt { planner: Box::new(replay), ..attempt };
        let attendant = turn.attendant();
        let mut report =
            attend(attendant, attempt, |attempt| attempt.run_with(self.film(turn), errand)).await;
        report.extraction = extractor.map(Extractor::into_extraction);
        if let Some((name, journal)) = baseline.zip(turn.journal.as_ref()) {
            contract::compare(&self.settings, &name, journal.run_id(), &mut report).await;
        }

        let seen = std::mem::take(&mut *seen.lock());
        if let Some(store) = store.filter(|_| !known.has(&seen)) {
            // A store that takes nothing is warned of when the run ends.
            ways::add(store, &app, &seen).await.ok();
        }
        let trail = std::mem::take(&mut *trail.lock());
        (report.replayed, report.repairs) = (trail.was_replayed, trail.repairs);
        if let Some(file) = route_file {
            let verified = (report.status == Status::Passed).then_some(trail.route);
            report.warnings.extend(file.conclude(verified));
        }
        report
    }

    fn film(&self, turn: &Turn) -> Film {
        let (index, journal, folder) =
            (turn.index, turn.journal.clone(), self.report_folder.clone());
        if !self.settings.pictures || journal.is_none() && folder.is_none() {
            return Film::default();
        }
        Film::new(turn.job.scenario.viewport.unwrap_or_default(), move |name, picture| {
            if let Some(path) = folder.as_ref().map(|folder| folder.join(picture_path(index, name)))
            {
                // A folder that takes no picture takes no report either, and that is warned of.
                path.parent().map(std::fs::create_dir_all);
                std::fs::write(path, &picture).ok();
            }
            if let Some(journal) = &journal {
                journal.attach(index, name, picture);
            }
        })
    }
}
