//! The one way to give a page an input: by the policy's leave, and a person's where the policy wants it.
//!
//! Words are judged before the input. Behind that, a write that it causes waits in the browser.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use surefoot_browser::{ActError, Acted, BrowserError, Page};
use surefoot_deciders::{Model, Models};
use surefoot_domain::action::{Action, ActionId};
use surefoot_domain::effect::Effect;
use surefoot_domain::observation::{ControlId, Observation};
use surefoot_domain::policy::EffectClass;
use surefoot_domain::report::{Fault, FaultKind};
use surefoot_domain::request::{Request, RequestKind, RequestOutcome};

use super::{Guard, opinion, sensitivity, traffic};
use crate::describe::describe;

/// A side effect that waits for a person.
#[derive(Debug, Clone)]
pub struct Need {
    /// Such as `click button "Place order"`.
    pub description: String,
    /// Those that the policy wants approved. Never empty.
    pub classes: Vec<EffectClass>,
    pub target: Option<ControlId>,
    /// The writes that the input has caused and that have not left. Empty before an input.
    pub held: Vec<Request>,
}

#[async_trait]
pub trait Approver: Send + Sync {
    /// `Ok` approves it once, and says that the facts on the page `seen` still stand.
    async fn decide(&self, page: &Page, seen: &Observation, need: &Need) -> Result<(), Fault>;

    /// Hands the live page to a person, and returns when they have done what `reason` says.
    async fn request_human(&self, page: &Page, reason: &str) -> Result<(), Fault>;
}

/// Why an input was not made, or its write not sent.
#[derive(Debug)]
pub enum Denied {
    Fault(Fault),
    Act(ActError),
}

impl From<Fault> for Denied {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<ActError> for Denied {
    fn from(error: ActError) -> Self {
        Self::Act(error)
    }
}

impl From<BrowserError> for Denied {
    fn from(error: BrowserError) -> Self {
        Self::Act(error.into())
    }
}

/// What is known of the inputs made so far.
#[derive(Default)]
pub(super) struct Approvals {
    approver: Option<Arc<dyn Approver>>,
    /// Asked about a button whose words say nothing.
    judge: Option<Model>,
    inputs: HashMap<ActionId, Input>,
    /// A person is at the page, and what they send is their own affair.
    pub(super) is_handed_over: bool,
}

#[derive(Clone, Default)]
struct Input {
    description: String,
    target: Option<ControlId>,
    if_it_writes: Vec<EffectClass>,
    /// The classes that a person was shown. Empty while it is not approved.
    approved: Vec<EffectClass>,
}

/// However a wait for approval ends, a time-out included, nothing is left waiting to go out.
struct StopsHeld<'a>(&'a Page);

impl Drop for StopsHeld<'_> {
    fn drop(&mut self) {
        self.0.stop_held();
    }
}

struct HandedOver<'a>(&'a Mutex<Approvals>);

impl Drop for HandedOver<'_> {
    fn drop(&mut self) {
        self.0.lock().is_handed_over = false;
    }
}

impl Guard {
    /// Without one, whatever needs approval is refused.
    pub fn set_approver(&self, approver: Arc<dyn Approver>) {
        self.approvals.lock().approver = Some(approver);
    }

    pub(crate) fn has_approver(&self) -> bool {
        self.approvals.lock().approver.is_some()
    }

    pub fn set_judge(&self, models: &Models) {
        self.approvals.lock().judge = models.distinct().into_iter().next();
    }

    /// Lets a person do what `reason` says. The origins still hold meanwhile; nothing needs approval.
    pub async fn request_human(&self, page: &Page, reason: &str) -> Result<(), Fault> {
        let approver = self.approvals.lock().approver.clone();
        let Some(approver) = approver else {
            let message = format!("a person is needed, and there is nobody to ask: {reason}");
            return Err(Fault::new(FaultKind::NeedsApproval, message));
        };
        self.approvals.lock().is_handed_over = true;
        let _until_done = HandedOver(&self.approvals);
        let _meanwhile = self.clock.stop();
        approver.request_human(page, reason).await
    }

    /// Makes the input if it may be made. Give its effect to [`Self::review`] afterwards.
    pub async fn act(
        &self,
        page: &Page,
        seen: &Observation,
        action: &Action,
    ) -> Result<Acted, Denied> {
        self.permit(action)?;
        self.resolve_held(page).await?;
        let is_answer = matches!(action, Action::AnswerDialog { .. });
        // The answer to a dialog carries on the action that opened it, and has its id.
        let id = ActionId(page.last_action().0 + u32::from(!is_answer));
        let opener = self.approvals.lock().inputs.get(&id).filter(|_| is_answer).cloned();
        let mut input = opener.unwrap_or_default();
        let judged = self.judge(seen, action).await;
        (input.description, input.target) = (describe(seen, action), action.target());
        input.if_it_writes.extend(judged.if_it_writes);

        let mut classes = self.gated(judged.likely);
        if classes == [EffectClass::Submit] && !self.policy.read_requests.is_empty() {
            // It may be one of those, which only its request will show.
            classes.clear();
        }
        if classes.iter().any(|class| !input.approved.contains(class)) {
            self.ask(page, seen, &input.need(classes.clone(), Vec::new())).await?;
            input.approved.extend(classes);
        }
        let mut acted = self.make(page, seen, action, id, input).await?;

        while let Some(need) = self.approve_held(page, &acted.observation).await? {
            acted = if !need.held.iter().any(was_stopped) {
                page.resume(seen, acted.effect).await?
            } else if is_answer
                || need
                    .held
                    .iter()
                    .any(|held| held.on_load || held.cause != Some(acted.effect.action))
            {
                return Err(cannot_resume(&need).into());
            } else {
                // Nothing left the browser, so to make the input again repeats no write.
                page.stop_held();
                let input = self.approvals.lock().inputs.remove(&acted.effect.action);
                let next = ActionId(page.last_action().0 + 1);
                self.make(page, seen, action, next, input.unwrap_or_default()).await?
            };
        }
        Ok(acted)
    }

    /// Waits, for at most `limit`, for the writes that inputs have yet to send, and has each approved.
    pub async fn finish(&self, page: &Page, limit: Duration) -> Result<(), Denied> {
        if self.policy.approval_required.is_empty() {
            return Ok(());
        }
        page.drain(limit).await?;
        while self.resolve_held(page).await? {
            page.drain(limit).await?;
        }
        Ok(())
    }

    /// Deals with writes that came after their action had ended. `false` when there was none.
    pub async fn resolve_held(&self, page: &Page) -> Result<bool, Denied> {
        if page.held().is_empty() {
            return Ok(false);
        }
        let seen = page.observe().await?;
        while let Some(need) = self.approve_held(page, &seen).await? {
            if need.held.iter().any(was_stopped) {
                page.stop_held();
                return Err(cannot_resume(&need).into());
            }
            page.resume(&seen, Effect::default()).await?;
        }
        Ok(true)
    }

    /// The gated classes of a write whose action has not been approved.
    pub(super) fn unapproved(&self, request: &Request) -> Vec<EffectClass> {
        let is_agents = request.may_write() && !self.approvals.lock().is_handed_over;
        let Some(cause) = request.cause.filter(|_| is_agents) else { return Vec::new() };
        let input = self.approvals.lock().inputs.get(&cause).cloned().unwrap_or_default();
        // What a document sends as it starts is its own affair, unless it posts a form or deletes.
        let is_apps_own =
            request.on_load && request.kind != RequestKind::Page && request.method != "DELETE";
        if !input.approved.is_empty() || is_apps_own || traffic::only_reads(request, &self.policy) {
            return Vec::new();
        }
        if sensitivity::is_incidental(request) {
            return self.gated(vec![EffectClass::Submit]);
        }
        self.gated([sensitivity::of_write(request), input.if_it_writes].concat())
    }

    async fn judge(&self, seen: &Observation, action: &Action) -> sensitivity::Judgement {
        if self.policy.approval_required.is_empty() {
            return sensitivity::Judgement::default();
        }
        let mut judged = sensitivity::judge(seen, action);
        let is_open = self.gated([&judged.likely[..], &judged.if_it_writes].concat()).is_empty()
            && !self.policy.approval_required.contains(&EffectClass::Submit);
        let judge = self.approvals.lock().judge.clone();
        if let Some(judge) = judge.filter(|_| is_open && sensitivity::is_unclear(seen, action)) {
            judged.if_it_writes.extend(Box::pin(opinion::classes(&judge, seen, action)).await);
        }
        judged
    }

    fn gated(&self, classes: Vec<EffectClass>) -> Vec<EffectClass> {
        let is_gated = |class: &_| self.policy.approval_required.contains(class);
        // The gravest first, since a message names only one.
        let ranked = EffectClass::SENSITIVE.into_iter().chain([EffectClass::Submit]);
        ranked.filter(|class| classes.contains(class) && is_gated(class)).collect()
    }

    async fn make(
        &self,
        page: &Page,
        seen: &Observation,
        action: &Action,
        id: ActionId,
        input: Input,
    ) -> Result<Acted, ActError> {
        self.approvals.lock().inputs.insert(id, input);
        let acted = page.act(seen, action).await;
        if matches!(acted, Err(ActError::Refused(_))) {
            self.approvals.lock().inputs.remove(&id);
        }
        acted
    }

    /// Has the oldest held write approved, with the others of its action. `None` when none is held.
    async fn approve_held(&self, page: &Page, seen: &Observation) -> Result<Option<Need>, Fault> {
        let mut held = page.held();
        let Some(cause) = held.first().and_then(|first| first.cause) else { return Ok(None) };
        held.retain(|request| request.cause == Some(cause));
        let classes = self.gated(held.iter().flat_map(|it| self.unapproved(it)).collect());
        let input = self.approvals.lock().inputs.get(&cause).cloned().unwrap_or_default();
        let need = input.need(classes, held);
        if !need.classes.is_empty() {
            let unless_approved = StopsHeld(page);
            self.ask(page, seen, &need).await?;
            std::mem::forget(unless_approved);
            self.approvals.lock().inputs.entry(cause).or_default().approved.extend(&need.classes);
        }
        Ok(Some(need))
    }

    async fn ask(&self, page: &Page, seen: &Observation, need: &Need) -> Result<(), Fault> {
        let approver = self.approvals.lock().approver.clone();
        let _meanwhile = self.clock.stop();
        match approver {
            Some(approver) => approver.decide(page, seen, need).await,
            None => Err(need.unmet()),
        }
    }
}

impl Input {
    fn need(&self, classes: Vec<EffectClass>, held: Vec<Request>) -> Need {
        let description = match self.description.as_str() {
            "" => "open the page".to_owned(),
            described => described.to_owned(),
        };
        Need { description, classes, target: self.target, held }
    }
}

impl Need {
    /// The fault of a run that has nobody to ask.
    pub fn unmet(&self) -> Fault {
        let class = self.classes.first().unwrap_or(&EffectClass::Submit).as_str();
        let mut message = format!("to {} needs approval for `{class}`", self.description);
        let mut help = format!(
            "approve it beforehand with `--allow {class}`, or take it out of `approval_required`"
        );
        if let Some(write) = self.held.first() {
            message += &format!(": {} {} was held back", write.method, write.path());
            help += "; if that request only reads, list its path in `read_requests`";
        }
        Fault::new(FaultKind::NeedsApproval, message).with_help(help)
    }
}

fn was_stopped(request: &Request) -> bool {
    request.outcome == RequestOutcome::Stopped
}

fn cannot_resume(need: &Need) -> Fault {
    let message = format!(
        "a form that was sent some time after the input ({}) was stopped, and can't be sent again",
        need.description
    );
    Fault::new(FaultKind::Policy, message)
        .with_help("approve its class beforehand, or take it out of `approval_required`")
}
