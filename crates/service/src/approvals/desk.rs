//! Where the work of this process waits for people.

use std::fs::File;
use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use surefoot_agent::{Approver, Attempt, Need};
use surefoot_browser::Page;
use surefoot_domain::approval::{Approval, ApprovalKind, ApprovalState};
use surefoot_domain::event::Progress;
use surefoot_domain::observation::Observation;
use surefoot_domain::report::{Fault, FaultKind, ScenarioReport};
use tokio_util::sync::CancellationToken;

use super::case::{Case, Ruling};
use super::facts::{self, Facts};
use super::pause::Pause;
use super::{ApprovalSettings, Sequel, webhook};
use crate::{Home, Settings};

/// For one run, or one command of a session.
#[derive(Debug, Clone)]
pub struct Desk {
    home: Home,
    settings: ApprovalSettings,
    /// The pauses whose sequel is yet to be told, each with its lock.
    open: Arc<Mutex<Vec<(Case, File)>>>,
    withdrawn: CancellationToken,
    pub(super) is_relayed: bool,
    pub(super) run_id: Option<String>,
}

/// The [`Approver`] of one attempt.
pub struct Attendant {
    desk: Desk,
    subject: String,
    progress: Box<dyn Fn(Progress) + Send + Sync>,
    answered: Mutex<Vec<Approval>>,
    warnings: Arc<Mutex<Vec<String>>>,
}

impl Desk {
    pub fn new(settings: &Settings) -> Self {
        Self::at(settings.home.clone(), settings.approvals.clone())
    }

    pub(crate) fn at(home: Home, settings: ApprovalSettings) -> Self {
        Self {
            home,
            settings,
            open: Arc::default(),
            withdrawn: CancellationToken::new(),
            is_relayed: false,
            run_id: None,
        }
    }

    /// A run does not [`conclude`](Self::conclude) at this desk, since its caller has more to tell.
    #[must_use]
    pub fn relayed(self) -> Self {
        Self { is_relayed: true, ..self }
    }

    #[must_use]
    pub fn for_run(self, run_id: &str) -> Self {
        Self { run_id: Some(run_id.to_owned()), ..self }
    }

    /// `progress` hears of each pause and of its end.
    pub fn attendant(
        &self,
        subject: &str,
        progress: impl Fn(Progress) + Send + Sync + 'static,
    ) -> Arc<Attendant> {
        Arc::new(Attendant {
            desk: self.clone(),
            subject: subject.to_owned(),

            progress: Box::new(progress),
            answered: Mutex::default(),
            warnings: Arc::default(),
        })
    }

    /// Tells whoever answered a pause what came of it. Those of `waiting` have that yet to come.
    pub fn conclude(&self, sequel: impl FnOnce() -> Sequel, waiting: &[Approval]) {
        let is_over = |(case, _): &mut (Case, File)| waiting.iter().all(|it| it.id != case.id);
        let over: Vec<_> = self.open.lock().extract_if(.., is_over).collect();
        if over.is_empty() {
            return;
        }
        let sequel = sequel();
        for (case, _lock) in over {
            // A reader that finds none says so.
            case.conclude(&sequel).ok();
        }
    }

    /// Cancels every pause, now and from now on.
    pub(crate) fn withdraw(&self) {
        self.withdrawn.cancel();
    }
}

/// Has `run` carry the attempt out with someone to ask, and adds its pauses to the report.
pub async fn attend<'a, F: Future<Output = ScenarioReport>>(
    attendant: Option<Arc<Attendant>>,
    attempt: Attempt<'a>,
    run: impl FnOnce(Attempt<'a>) -> F,
) -> ScenarioReport {
    let Some(attendant) = attendant else { return run(attempt).await };
    let mut report = run(Attempt { approver: Some(attendant.clone()), ..attempt }).await;
    attendant.add_to(&mut report);
    report
}

impl Attendant {
    /// Its pauses go before any that the report has.
    pub(crate) fn add_to(&self, report: &mut ScenarioReport) {
        report.approvals.splice(..0, self.answered.lock().drain(..));
        report.approval_id = report.approvals.last().map(|approval| approval.id.clone());
        report.warnings.append(&mut self.warnings.lock());
    }
    async fn ask(&self, page: &Page, asked: Approval, facts: Option<Facts>) -> Result<(), Fault> {
        let Desk { home, settings, withdrawn, .. } = &self.desk;
        let asked = Approval {
            subject: page.redact(&self.subject),
            run_id: self.desk.run_id.clone(),
            ..asked
        };
        if withdrawn.is_cancelled() {
            return Err(blocked(format!("{}, and the run was cancelled", asked.reason())));
        }
        let reason = asked.reason();
        let full_page = facts.as_ref().is_some_and(|facts| facts.is_off_screen);
        let unasked =
            |error| blocked(format!("{reason}, and that can't be put on record: {error}"));
        let (pause, lock) =
            Pause::begin(home, page, asked, settings.timeout, full_page).await.map_err(unasked)?;
        self.desk.open.lock().push((pause.case.clone(), lock));
        let Waiting { pause, .. } = &mut Waiting { pause, attendant: self };
        (self.progress)(Progress::Paused(Box::new(pause.approval.clone())));
        if let Some(address) = settings.webhook.clone() {
            let (approval, warnings) = (pause.approval.clone(), self.warnings.clone());
            tokio::spawn(async move {
                let failure = webhook::announce(address, approval).await.err();
                warnings.lock().extend(failure);
            });
        }

        let mut ruling = pause.ruling(page, withdrawn).await;
        if let Some(facts) = facts.filter(|_| ruling.state == ApprovalState::Approved)
            && let Some(change) = facts.change(page).await
        {
            (ruling.state, ruling.note) = (ApprovalState::Void, Some(change));
        }
        if ruling.state == ApprovalState::Cancelled && ruling.by.is_some() {
            self.desk.withdraw();
        }
        pause.settle(ruling).map_err(unasked)?;
        match pause.approval.state {
            ApprovalState::Approved => Ok(()),
            _ => Err(blocked(format!("{reason}, and {}", pause.approval.ending()))),
        }
    }
}

/// However a wait ends, an interruption included, it ends with an answer on record.
struct Waiting<'a> {
    pause: Pause,
    attendant: &'a Attendant,
}

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        if self.pause.approval.state == ApprovalState::Pending {
            let note = Some("the work that it was a part of was interrupted".to_owned());
            self.pause.settle(Ruling::now(ApprovalState::Cancelled, None, note)).ok();
        }
        self.attendant.answered.lock().push(self.pause.approval.clone());
        (self.attendant.progress)(Progress::Resumed(Box::new(self.pause.approval.clone())));
    }
}

#[async_trait]
impl Approver for Attendant {
    async fn decide(&self, page: &Page, _: &Observation, need: &Need) -> Result<(), Fault> {
        // Afresh, so that the facts are those of the picture.
        let seen = page.observe().await.map_err(|error| blocked(error.to_string()))?;
        let facts = Facts::of(&seen, need.target);
        let asked = Approval {
            action: page.redact(&need.description),
            classes: need.classes.clone(),
            facts: facts.shown(),
            held: need.held.iter().map(facts::of_request).collect(),
            url: seen.url,
            ..Approval::default()
        };
        self.ask(page, asked, Some(facts)).await
    }

    async fn request_human(&self, page: &Page, reason: &str) -> Result<(), Fault> {
        let asked = Approval {
            kind: ApprovalKind::Rescue,
            action: page.redact(reason),
            url: page.outline().map_err(|error| blocked(error.to_string()))?.url,
            ..Approval::default()
        };
        self.ask(page, asked, None).await
    }
}

fn blocked(message: String) -> Fault {
    Fault::new(FaultKind::Policy, message)
}
