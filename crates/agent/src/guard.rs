//! What stands before every input, whoever asked for it: the policy, and a gate on what leaves the browser.

mod ledger;
mod sensitivity;
pub(crate) mod traffic;

use std::sync::Arc;

use parking_lot::Mutex;
use surefoot_browser::Page;
use surefoot_domain::action::Action;
use surefoot_domain::effect::Effect;
use surefoot_domain::observation::Observation;
use surefoot_domain::policy::{ActionClass, Origin, Policy};
use surefoot_domain::report::{Fault, FaultKind};
use surefoot_domain::request::{Request, RequestKind, RequestOutcome};

pub(crate) use self::ledger::{Ledger, is_activation, refuse_repeat};
use crate::describe::describe;

#[derive(Clone)]
pub struct Guard {
    policy: Arc<Policy>,
    /// `None` allows every HTTP(S) origin.
    origins: Option<Arc<[Origin]>>,
    pub(crate) ledger: Arc<Mutex<Ledger>>,
}

impl Guard {
    /// Confines `page` to `home` and the policy's origins. With neither, it may go anywhere on the web.
    pub fn install(page: &Page, policy: &Policy, home: Option<Origin>) -> Self {
        let origins: Vec<_> = home.into_iter().chain(policy.origins.iter().cloned()).collect();
        let origins = (!origins.is_empty()).then(|| origins.into());
        let guard = Self { policy: Arc::new(policy.clone()), origins, ledger: Arc::default() };
        let gate = guard.clone();
        page.set_gate(Arc::new(move |request| gate.lets_out(request)));
        guard
    }

    /// Whether the policy lets `action` be taken on the page `seen`.
    pub fn permit(&self, seen: &Observation, action: &Action) -> Result<(), Fault> {
        self.allow(match action {
            Action::Fill { .. }
            | Action::Press { .. }
            | Action::AnswerDialog { text: Some(_), .. } => ActionClass::Type,
            Action::Upload { .. } => ActionClass::Upload,
            Action::Navigate { .. } | Action::Back | Action::Forward | Action::Reload => {
                ActionClass::Navigate
            }
            Action::Scroll { .. }
            | Action::Hover { .. }
            | Action::Focus { .. }
            | Action::SwitchTab { .. }
            | Action::CloseTab { .. }
            | Action::AnswerDialog { accept: false, .. } => return Ok(()),
            _ => ActionClass::Click,
        })?;
        if let Action::Navigate { url } = action
            && !self.may_visit(url)
        {
            return Err(off_origin(url));
        }
        let classes = sensitivity::classes(seen, action);
        match classes.into_iter().find(|class| self.policy.approval_required.contains(class)) {
            Some(class) => {
                let (what, class) = (describe(seen, action), class.as_str());
                let fault = Fault::new(
                    FaultKind::NeedsApproval,
                    format!("to {what} needs approval for `{class}`"),
                );
                Err(fault.with_help(format!("approve it beforehand with `--allow {class}`, or take it out of `approval_required`")))
            }
            None => Ok(()),
        }
    }

    /// What the policy has against an effect, which could not be known before the action.
    pub fn review(&self, effect: &Effect) -> Result<(), Fault> {
        let was_kept_in = |request: &&Request| {
            request.outcome == RequestOutcome::Stopped && !self.stays_in(request)
        };
        if let Some(request) = effect.requests.iter().find(was_kept_in) {
            return Err(off_origin(&request.url));
        }
        if effect.downloads.is_empty() { Ok(()) } else { self.allow(ActionClass::Download) }
    }

    pub(crate) fn policy(&self) -> &Policy {
        &self.policy
    }

    fn allow(&self, class: ActionClass) -> Result<(), Fault> {
        if self.policy.allowed_actions.contains(&class) {
            return Ok(());
        }
        let class = class.as_str();
        let fault = Fault::new(FaultKind::Policy, format!("the policy does not allow `{class}`"));
        Err(fault.with_help(format!("add `{class}` to `policy.allowed_actions`")))
    }

    pub(crate) fn may_visit(&self, url: &str) -> bool {
        Origin::of(url).is_some_and(|origin| {
            self.origins.as_ref().is_none_or(|origins| origins.contains(&origin))
        })
    }

    /// Frames and scripts may use other origins: payment fields and APIs live there.
    fn stays_in(&self, request: &Request) -> bool {
        request.kind != RequestKind::Page || self.may_visit(&request.url)
    }

    fn lets_out(&self, request: &Request) -> bool {
        self.stays_in(request) && self.ledger.lock().admit(request, &self.policy)
    }
}

pub(crate) fn off_origin(url: &str) -> Fault {
    match Origin::of(url) {
        Some(origin) => Fault::new(
            FaultKind::Policy,
            format!("{origin} is not an allowed origin, so it was not visited"),
        )
        .with_help(format!("to go there, add {origin} to `policy.origins`")),
        None => Fault::new(FaultKind::Policy, format!("{url:?} is not an http or https address")),
    }
}
