//! The loop for one checklist item: propose, compile, guard, act, verify.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, Hasher, RandomState};
use std::time::Duration;

use surefoot_browser::ActError;
use surefoot_domain::action::{ActionId, ClickKind, Refusal};
use surefoot_domain::effect::Mismatch;
use surefoot_domain::event::Progress;
use surefoot_domain::observation::{Concealed, ControlId, Observation};
use surefoot_domain::report::{ActionReport, Fault, FaultKind, StepStatus};
use surefoot_domain::request::Request;
use surefoot_domain::values::{Value, Values};

use super::evidence::{excerpt_text, is_confirmed, no_evidence, satisfies};
use super::{Halt, Runner, ablation};
use crate::checklist::Item;
use crate::compile::Compiler;
use crate::describe::{describe, record_text};
use crate::guard::{Denied, is_activation, refuse_repeat};
use crate::language::intent::Intent;
use crate::language::terms::content;
use crate::local::{LocalDecider, is_guess};
use crate::plan::{Move, Plan, Proposal, Situation, Skill, Turn};

/// How long a page that has nothing pending is given to show what a step needs.
const PATIENCE: Duration = Duration::from_millis(1500);
/// The same, for a step that asks to wait.
const ASKED_PATIENCE: Duration = Duration::from_secs(15);
/// For requests and timers that are known to be pending.
pub const PENDING_LIMIT: Duration = Duration::from_secs(30);
/// The same move on the same page more often than this, beyond what the step counts, is a loop.
const MOST_SAME_MOVES: usize = 2;
/// Proposals in a row that move nothing.
const MOST_IDLE_PROPOSALS: usize = 200;

/// What is known while one item is in hand.
struct ItemState {
    first_turn: usize,
    concealed: Option<Vec<Concealed>>,
    /// When waiting on this page ends; set by the first wait after a move.
    wait_until: Option<tokio::time::Instant>,
    tried: HashMap<u64, usize>,
    hasher: RandomState,
}

impl Runner<'_> {
    /// Gives `Verified` or `Unconfirmed`.
    pub(super) async fn carry_out(
        &mut self,
        item: &Item,
        upcoming: &[Item],
        values: &mut Values,
    ) -> Result<StepStatus, Halt> {
        self.items_begun += 1;
        if ablation::keeps_ledger(self.models.tuning(), &self.observation) {
            self.guard.ledger.lock().open(item, self.last_action);
        }
        if let Some(pause) = item.meaning.pause {
            tokio::time::sleep(pause).await;
            self.observe().await?;
        }
        let first_turn = self.history.len();
        let mut state = ItemState {
            first_turn,
            concealed: None,
            wait_until: None,
            tried: HashMap::new(),
            hasher: RandomState::new(),
        };
        let ended = loop {
            let fault = match self.pursue(item, upcoming, values, &mut state).await {
                Err(Halt::Fault(fault)) => fault,
                ended => break ended,
            };
            if let Err(halt) = Box::pin(self.recover(fault, first_turn)).await {
                break Err(halt);
            }
            // The planner begins afresh; the ledger stays open, so no write can be made again.
            self.items_begun += 1;
            (state.concealed, state.wait_until) = (None, None);
        };
        let writes = self.history[first_turn..]
            .iter()
            .filter(|turn| turn.wrote && turn.skill.advances())
            .count();
        match ended {
            // The work was done, and the decider only failed to see that.
            Err(Halt::Fault(fault))
                if matches!(fault.kind, FaultKind::RepeatedWrite | FaultKind::Loop)
                    && writes >= item.times() =>
            {
                Ok(StepStatus::Unconfirmed)
            }
            ended => ended,
        }
    }

    async fn pursue(
        &mut self,
        item: &Item,
        upcoming: &[Item],
        values: &mut Values,
        state: &mut ItemState,
    ) -> Result<StepStatus, Halt> {
        let mut idle = 0;
        while idle < MOST_IDLE_PROPOSALS {
            idle += 1;
            if self.guard.resolve_held(self.page).await? {
                self.observe().await?;
            }
            if !self.history[state.first_turn..].last().is_some_and(|turn| turn.skill.advances()) {
                Box::pin(self.pass_error_page()).await?;
            }
            let is_busy = self.page.is_busy().await?;
            let situation = Situation {
                item,
                item_number: self.items_begun,
                upcoming,
                observation: &self.observation,
                concealed: state.concealed.as_deref(),
                values,
                history: &self.history,
                first_turn: state.first_turn,
                is_busy,
                has_waited: state
                    .wait_until
                    .is_some_and(|until| until <= tokio::time::Instant::now()),
                month_first: self.month_first,
            };
            match ablation::propose(&mut *self.planner, situation, self.models.tuning()).await {
                Proposal::Plan(plan) => {
                    let before = self.history.len();
                    self.follow(&plan, item, values, state).await?;
                    if self.history.len() > before {
                        (idle, state.concealed, state.wait_until) = (0, None, None);
                    }
                }
                Proposal::Done => return self.confirm(state.first_turn).await,
                Proposal::Satisfied(evidence)
                    if satisfies(&evidence, item, &self.observation, values, &self.history) =>
                {
                    return Ok(StepStatus::Verified);
                }
                Proposal::Unconfirmed
                    if self
                        .history
                        .iter()
                        .any(|turn| turn.skill.advances() && turn.effect().is_some()) =>
                {
                    return Ok(StepStatus::Unconfirmed);
                }
                Proposal::Satisfied(_) | Proposal::Unconfirmed => return Err(no_evidence().into()),
                Proposal::Capture { excerpt, into } => {
                    let is_asked = |intent: &Intent| matches!(intent, Intent::Capture { into: asked, .. } if *asked == into);
                    if !item.readings().iter().flatten().any(is_asked) {
                        return Err(no_evidence().into());
                    }
                    let text = Value::Plain(excerpt_text(&excerpt, &self.observation)?);
                    values.insert(&into, text.clone());
                    self.values.insert(into, text);
                    return Ok(StepStatus::Verified);
                }
                Proposal::Inspect => {
                    state.concealed = Some(self.page.concealed(&self.observation).await?)
                }
                Proposal::Wait => self.wait(item, state).await?,
                Proposal::Stop(fault) => return Err(fault.into()),
            }
        }
        Err(Fault::new(FaultKind::Loop, "the decider keeps deliberating and makes no move").into())
    }

    async fn wait(&mut self, item: &Item, state: &mut ItemState) -> Result<(), Halt> {
        let now = tokio::time::Instant::now();
        let is_asked = matches!(item.lead(), Some(Intent::Await(sought)) if !sought.is_vague());
        if state.wait_until.is_none() && self.page.is_busy().await? && !is_asked {
            // Something is on its way, so the time that it takes is not taken from the patience.
            while self.page.is_busy().await? && now.elapsed() < PENDING_LIMIT {
                if self.page.wait_for_change(Duration::from_millis(100)).await? {
                    break;
                }
            }
        }
        let patience = if is_asked { ASKED_PATIENCE } else { PATIENCE };
        let until = *state.wait_until.get_or_insert(tokio::time::Instant::now() + patience);
        if self
            .page
            .wait_for_change(until.saturating_duration_since(tokio::time::Instant::now()))
            .await?
        {
            // A page that never stops changing must not use up the proposals.
            tokio::time::sleep_until(now + patience / 100).await;
            self.observe().await?;
            state.concealed = None;
        } else {
            state.wait_until = Some(now);
        }
        Ok(())
    }

    /// A claim of "done" needs a move that was verified.
    async fn confirm(&mut self, first_turn: usize) -> Result<StepStatus, Halt> {
        let was_made = |turn: &&Turn| turn.skill.advances() && turn.effect().is_some();
        let last = self.history[first_turn..].iter().rfind(was_made).ok_or_else(no_evidence)?;
        if is_confirmed(last) {
            return Ok(StepStatus::Verified);
        }
        if self.page.is_busy().await? {
            self.page.drain(PENDING_LIMIT).await?;
            let texts = std::mem::take(&mut self.observation.texts);
            self.observe().await?;
            self.mark_writes();
            if texts != self.observation.texts
                || self.history[first_turn..].iter().any(|turn| turn.wrote)
            {
                return Ok(StepStatus::Verified);
            }
        }
        Ok(StepStatus::Unconfirmed)
    }

    /// Makes the plan's moves until one is refused or the page is no longer the one it was made for.
    async fn follow(
        &mut self,
        plan: &Plan,
        item: &Item,
        values: &Values,
        state: &mut ItemState,
    ) -> Result<(), Halt> {
        let document = self.observation.document;
        for planned in &plan.moves {
            let times =
                state.tried.entry(digest(&state.hasher, &self.observation, planned)).or_default();
            *times += 1;
            // A refused move sends nothing, and the planner names a better cause for those.
            let was_refused = self.history.last().is_some_and(|turn| turn.result.is_err());
            if *times > item.times() + MOST_SAME_MOVES * if was_refused { 4 } else { 1 } {
                return Err(Fault::new(
                    FaultKind::Loop,
                    "the same move keeps being made, and the page stays the same",
                )
                .into());
            }
            self.mark_writes();
            if ablation::keeps_ledger(self.models.tuning(), &self.observation) {
                refuse_repeat(item, &self.history, state.first_turn, &self.observation, planned)?;
            }
            let was_made = self.make(plan.skill, planned, item, values).await?;
            if !was_made
                || self.observation.document != document
                || self.observation.dialog.is_some()
            {
                break;
            }
        }
        Ok(())
    }

    /// `false` when the browser refused, and so sent nothing.
    pub(super) async fn make(
        &mut self,
        skill: Skill,
        planned: &Move,
        item: &Item,
        values: &Values,
    ) -> Result<bool, Halt> {
        let seen = &self.observation;
        let compiler = Compiler {
            item,
            values,
            observation: seen,
            offered_urls: &self.offered_urls,
            month_first: self.month_first,
        };
        let action = compiler.compile(planned)?;
        self.budget = self.budget.checked_sub(1).ok_or_else(|| {
            let message =
                format!("the budget of {} actions is spent", self.guard.policy().max_steps);
            Fault::new(FaultKind::Budget, message).with_help("raise `policy.max_steps`")
        })?;

        let description = describe(seen, &action);
        let control = planned.target().and_then(|target| seen.control(target)).cloned();
        let record = control.as_ref().map(|control| record_text(seen, control)).unwrap_or_default();
        let mut turn = Turn {
            skill,
            attempted: planned.clone(),
            control,
            record,
            url: seen.url.clone(),
            document: seen.document,
            result: Err(Refusal::Gone),
            wrote: false,
        };
        self.troubles.note_input(skill);
        let before = self.film.picture(self.page, seen, planned.target()).await;
        let next_action = ActionId(self.page.last_action().0 + 1);
        self.guard.ledger.lock().exempt(next_action, !is_activation(planned));
        let is_guess = self.planner.name() == LocalDecider::NAME && is_guess(&turn);
        self.guard.ledger.lock().note_guess(next_action, is_guess);
        // The move may have to wait for a person, who is shown the report as it stands.
        let usage = self.models.usage();
        if usage.calls > 0 {
            (self.progress)(Progress::Spent(usage));
        }
        let acted = match self.guard.act(self.page, seen, &action).await {
            Ok(acted) => acted,
            Err(Denied::Act(ActError::Refused(refusal))) => {
                self.troubles.note_refusal(&description, &refusal);
                turn.result = Err(refusal.clone());
                self.record(turn, item);
                self.observe().await?;
                return match refusal {
                    Refusal::SecretOrigin { .. } => {
                        Err(Fault::new(FaultKind::Policy, refusal.to_string()).into())
                    }
                    _ => Ok(false),
                };
            }
            Err(denied) => return Err(denied.into()),
        };

        let effect = acted.effect;
        self.last_action = self.page.last_action();
        turn.result = Ok(effect.clone());
        self.record(turn, item);
        self.mark_writes();
        self.film.outdate();
        let after = self.film.picture(self.page, &acted.observation, planned.target()).await;
        let decider = self.planner.name().to_owned();
        let report = ActionReport {
            description: description.clone(),
            skill: skill.as_str().to_owned(),
            decider,
            effect: effect.clone(),
            choice: self.planner.choice(),
            before,
            after,
        };
        (self.progress)(Progress::Acted(Box::new(report.clone())));
        self.actions.push(report);
        self.see(acted.observation).await?;

        self.guard.review(&effect)?;
        // A list that adds what is chosen to the page goes back to its prompt.
        let was_taken = |mismatch: &Mismatch| {
            let is_its_field =
                |id: &ControlId| self.observation.control(*id).is_some_and(|it| it.value.is_some());
            matches!(planned, Move::Select(..))
                && effect.revealed.iter().any(is_its_field)
                && effect.appeared.iter().any(|line| content(line) == content(&mismatch.expected))
        };
        if let Some(mismatch) = effect.mismatch.clone().filter(|it| !was_taken(it)) {
            let fault = Fault::new(
                FaultKind::Rejected,
                format!("the page did not keep the value: {description}"),
            );
            return Err(fault.comparing(mismatch.expected, mismatch.observed).into());
        }
        let mut writes = effect.requests.iter().filter(|request| request.may_write()).peekable();
        let is_stopped = |request: &&Request| self.guard.stopped_as_repeat(request);
        if let Some(write) = writes.clone().find(is_stopped).filter(|_| is_guess) {
            // The page may now show a change that was never stored, so the run can't go on.
            let message = format!(
                "looking for {:?} led to a write, which was stopped: {description} [{write}]",
                item.text
            );
            let help = "quote the control's label; if that request only reads, list it in `policy.read_requests`";
            return Err(Fault::new(FaultKind::Policy, message).with_help(help).into());
        }
        if let Some(first) = writes.peek().copied().filter(|_| skill.advances())
            && writes.all(|request| self.guard.stopped_as_repeat(request))
        {
            return Err(Fault::new(
                FaultKind::RepeatedWrite,
                format!("this step has already sent {first}"),
            )
            .into());
        }
        Ok(true)
    }

    fn record(&mut self, turn: Turn, item: &Item) {
        self.history.push(turn);
        self.clauses.push(item.text.clone());
    }
}

/// Stands for "this move on this page".
fn digest(hasher: &RandomState, seen: &Observation, planned: &Move) -> u64 {
    let mut hasher = hasher.build_hasher();
    // Ids change with every load, so a control is known by its place and its label.
    let place = planned
        .target()
        .and_then(|target| seen.controls.iter().position(|control| control.id == target));
    (std::mem::discriminant(planned), place, &seen.url).hash(&mut hasher);
    // What is drawn on a canvas is not in an observation, so each of its points is a move of its own.
    if let Move::Click(_, point @ ClickKind::At { .. }) = planned {
        point.hash(&mut hasher);
    }
    seen.controls.iter().for_each(|control| (control.label(), control.checked).hash(&mut hasher));
    seen.texts.iter().for_each(|line| line.text.hash(&mut hasher));
    let panes = seen.containers.iter().filter_map(|container| container.scroll);
    panes.chain([seen.scroll]).for_each(|scroll| scroll.top.to_bits().hash(&mut hasher));
    hasher.finish()
}
