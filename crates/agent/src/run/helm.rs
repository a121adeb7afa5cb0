//! Lets work that is no list of steps, such as a task contract, drive an attempt through the same guard.

use async_trait::async_trait;
use surefoot_browser::{BrowserError, Page};
use surefoot_deciders::Models;
use surefoot_domain::action::Refusal;
use surefoot_domain::effect::Effect;
use surefoot_domain::event::{Phase, Progress};
use surefoot_domain::observation::Observation;
use surefoot_domain::recovery::Trouble;
use surefoot_domain::report::{Fault, FaultKind, Status, StepReport, StepStatus};
use surefoot_domain::scenario::Step;
use surefoot_domain::values::{self, Values};
use tokio::time::Instant;

use super::{Halt, Runner};
use crate::LocalDecider;
use crate::checklist::{Checklist, Item};
use crate::language::Discourse;
use crate::plan::{Move, Planner, Proposal, Situation, Skill};
use crate::verdict::{Verdict, status_of};

/// Layers may lie over each other.
const MOST_LAYERS: usize = 3;

#[async_trait]
pub trait Errand: Send {
    /// Runs after the route, and gives the attempt's status with its reason. If the page turned out to be
    /// in trouble and that was put right, it is run again.
    async fn run(&mut self, helm: &mut Helm<'_, '_>) -> Result<(Status, String), Halt>;
}

pub struct Helm<'h, 'a> {
    runner: &'h mut Runner<'a>,
    steps: &'h mut Vec<StepReport>,
    /// The step in hand, which is the last of `steps`, and when it began.
    open: Option<(Item, Instant)>,
    deadline: Option<Instant>,
}

impl Runner<'_> {
    pub async fn run_errand(
        &mut self,
        errand: &mut dyn Errand,
        steps: &mut Vec<StepReport>,
        deadline: Option<Instant>,
    ) -> Result<Verdict, BrowserError> {
        let mut helm = Helm { runner: self, steps, open: None, deadline };
        let ended = helm.drive(errand).await;
        let (verdict, fault) = match ended {
            Ok((status, reason)) => (Verdict::new(status, reason), None),
            Err(Halt::Fault(fault)) => {
                (Verdict::new(status_of(&fault), &fault.message), Some(fault))
            }
            Err(Halt::Browser(error)) => return Err(error),
        };
        helm.end(fault);
        Ok(verdict)
    }
}

impl Helm<'_, '_> {
    async fn drive(&mut self, errand: &mut dyn Errand) -> Result<(Status, String), Halt> {
        loop {
            let first_turn = self.runner.turns_made();
            self.runner.pass_error_page().await?;
            match errand.run(self).await {
                Err(Halt::Fault(fault)) => self.runner.recover(fault, first_turn).await?,
                ended => return ended,
            }
        }
    }

    /// For when nothing that was sought is there. True if the page was in trouble, and that is put right.
    pub async fn recover_from(&mut self, absence: &str) -> Result<bool, Halt> {
        let fault = Fault::new(FaultKind::NoSuchControl, absence);
        match self.runner.recover(fault, self.runner.turns_made()).await {
            Err(Halt::Fault(fault)) if fault.message == absence => Ok(false),
            // Another kind, so that it is not looked into a second time.
            Err(Halt::Fault(fault)) if fault.kind == FaultKind::NoSuchControl => {
                Err(Fault { kind: FaultKind::NotUnderstood, ..fault }.into())
            }
            recovered => recovered.map(|()| true),
        }
    }

    pub fn page(&self) -> &Page {
        self.runner.page
    }

    pub fn seen(&self) -> &Observation {
        &self.runner.observation
    }

    pub fn models(&self) -> &Models {
        &self.runner.models
    }

    pub fn has_model(&self) -> bool {
        !self.runner.models.distinct().is_empty()
    }

    pub fn may_visit(&self, url: &str) -> bool {
        self.runner.guard.may_visit(url)
    }

    pub fn recovered(&mut self, trouble: Trouble, sign: String, remedy: &str) {
        self.runner.troubles.note(trouble, sign, Some(remedy));
    }

    /// Ends the step in hand as verified, and reports what follows under `text`.
    pub fn begin(&mut self, text: String) {
        self.end(None);
        let item = Item::capture(&values::literal(&text), "", &Values::default());
        self.runner.guard.ledger.lock().open(&item, self.runner.last_action);
        self.steps.push(StepReport::not_run(&Step::sentence(&text)));
        (self.runner.progress)(Progress::StepStarted { phase: Phase::Route, text });
        self.open = Some((item, Instant::now()));
    }

    fn end(&mut self, fault: Option<Fault>) {
        if self.open.is_none() && fault.is_some() {
            self.begin("Read the page".to_owned());
        }
        let Some(((_, began), step)) = self.open.take().zip(self.steps.last_mut()) else { return };
        self.runner.guard.ledger.lock().close();
        self.runner.close_report(step);
        step.duration_ms = began.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
        step.status = if fault.is_some() { StepStatus::Blocked } else { StepStatus::Verified };
        step.fault = fault;
        (self.runner.progress)(Progress::StepFinished {
            phase: Phase::Route,
            step: Box::new(step.clone()),
        });
    }

    pub fn mind_time(&self) -> Result<(), Fault> {
        if self.deadline.is_some_and(|deadline| self.runner.guard.clock.now() > deadline) {
            let limit = self.runner.guard.policy().timeout.as_secs_f32();
            let fault =
                Fault::new(FaultKind::Budget, format!("the time limit of {limit} s has passed"));
            return Err(fault.with_help("raise `timeout`"));
        }
        Ok(())
    }

    /// Observes the page, once any write that it has begun is approved.
    pub async fn look(&mut self) -> Result<(), Halt> {
        self.mind_time()?;
        self.runner.guard.resolve_held(self.runner.page).await?;
        self.runner.observe().await?;
        match &self.seen().dialog {
            Some(dialog) => Err(Fault::new(
                FaultKind::UnansweredDialog,
                format!("the page asks {:?}", dialog.message),
            )
            .into()),
            None => Ok(self.runner.pass_error_page().await?),
        }
    }

    /// Whether the page differs from its last observation by then.
    pub async fn await_change(&mut self, until: Instant) -> Result<bool, Halt> {
        let page = self.runner.page;
        let left = until.saturating_duration_since(Instant::now());
        Ok(page.wait_for_change(left).await? || !page.held().is_empty())
    }

    /// Closes what covers its target. `None` when the target has changed, so that it has to be chosen anew.
    pub async fn make(&mut self, planned: Move) -> Result<Option<Effect>, Halt> {
        self.mind_time()?;
        let Some((item, _)) = self.open.clone() else { return Ok(None) };
        // These moves are no choice of the attempt's decider, and are not reported as one.
        let decider =
            std::mem::replace(&mut self.runner.planner, Box::new(LocalDecider::default()));
        let made = self.make_in_the_clear(&planned, &item).await;
        self.runner.planner = decider;
        made
    }

    async fn make_in_the_clear(
        &mut self,
        planned: &Move,
        item: &Item,
    ) -> Result<Option<Effect>, Halt> {
        let (values, first_turn) = (self.runner.values.clone(), self.runner.turns_made());
        for _ in 0..=MOST_LAYERS {
            self.runner.make(Skill::Apply, planned, item, &values).await?;
            match self.runner.history.last().map(|turn| turn.result.clone()) {
                Some(Ok(effect)) => return Ok(Some(effect)),
                Some(Err(Refusal::Covered { .. })) => {}
                Some(Err(
                    Refusal::Gone | Refusal::Changed { .. } | Refusal::Moving | Refusal::Hidden,
                ))
                | None => return Ok(None),
                Some(Err(_)) => break,
            }
            let Some(dismissal) = self.dismissal(item, first_turn).await else { break };
            self.runner.make(Skill::Dismiss, &dismissal, item, &values).await?;
        }
        let refused = self
            .runner
            .history
            .iter()
            .rev()
            .find_map(|turn| Some((turn.control.as_ref()?, turn.result.as_ref().err()?)));
        let message = refused.map_or("the control can't be used".to_owned(), |(control, why)| {
            format!("{control} can't be used: {why}")
        });
        Err(Fault::new(FaultKind::Unusable, message).into())
    }

    async fn dismissal(&mut self, item: &Item, first_turn: usize) -> Option<Move> {
        let situation = Situation {
            item,
            item_number: 1,
            upcoming: &[],
            observation: &self.runner.observation,
            concealed: None,
            values: &self.runner.values,
            history: &self.runner.history,
            first_turn,
            is_busy: false,
            has_waited: true,
            month_first: self.runner.month_first,
        };
        match LocalDecider::default().propose(&situation).await {
            Proposal::Plan(plan) if plan.skill == Skill::Dismiss => plan.moves.into_iter().next(),
            _ => None,
        }
    }

    /// Has the decider carry a sentence out. False if it found no way to.
    pub async fn follow(&mut self, sentence: &str) -> Result<bool, Halt> {
        let mut values = self.runner.values.clone();
        let checklist = Checklist::read(
            &values::literal(sentence),
            &values,
            &[],
            &mut Discourse::default(),
            false,
        );
        for item in &checklist.items {
            use FaultKind::{Ambiguous, Loop, NoEvidence, NoSuchControl, NotUnderstood};
            match self.runner.carry_out(item, &[], &mut values).await {
                Err(Halt::Fault(fault))
                    if matches!(
                        fault.kind,
                        NoSuchControl | NotUnderstood | Ambiguous | NoEvidence | Loop
                    ) =>
                {
                    return Ok(false);
                }
                ended => ended?,
            };
        }
        Ok(true)
    }
}
