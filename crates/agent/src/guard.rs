//! What stands before every input, whoever asked for it: the policy, and a gate on what leaves the browser.

mod approval;
mod clock;
pub mod foresight;
mod ledger;
mod opinion;
mod sensitivity;
mod signs;
mod stake;
pub(crate) mod traffic;

use std::sync::Arc;

use parking_lot::Mutex;
use surefoot_browser::Page;
use surefoot_domain::action::Action;
use surefoot_domain::effect::Effect;
use surefoot_domain::policy::{ActionClass, Origin, Policy};
use surefoot_domain::report::{Fault, FaultKind};
use surefoot_domain::request::{Request, RequestKind, RequestOutcome};

use self::approval::Approvals;
pub use self::approval::{Approver, Denied, Need};
pub use self::clock::Clock;
pub(crate) use self::ledger::{Ledger, is_activation, refuse_repeat};
pub(crate) use self::sensitivity::may_change_data;
pub use self::stake::Stake;

#[derive(Clone)]
pub struct Guard {
    policy: Arc<Policy>,
    /// `None` allows every HTTP(S) origin.
    origins: Option<Arc<[Origin]>>,
    pub(crate) ledger: Arc<Mutex<Ledger>>,
    approvals: Arc<Mutex<Approvals>>,
    /// For time limits, against which a wait for a person does not count.
    pub clock: Clock,
}

impl Guard {
    /// Confines `page` to `home` and the policy's origins. With neither, it may go anywhere on the web.
    pub fn install(page: &Page, policy: &Policy, home: Option<Origin>) -> Self {
        let origins: Vec<_> = home.into_iter().chain(policy.origins.iter().cloned()).collect();
        let origins = (!origins.is_empty()).then(|| origins.into());
        let guard = Self {
            policy: Arc::new(policy.clone()),
            origins,
            ledger: Arc::default(),
            approvals: Arc::default(),
            clock: Clock::default(),
        };
        let gate = guard.clone();
        page.set_gate(Arc::new(move |request| gate.lets_out(request)));
        let hold = guard.clone();
        page.set_hold(Arc::new(move |request| hold.holds(request)));
        if policy.strict {
            page.gate_resources();
        }
        guard
    }

    /// Whether the policy lets `action` be taken at all.
    fn permit(&self, action: &Action) -> Result<(), Fault> {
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
        Ok(())
    }

    /// What the policy has against an effect, which could not be known before the action.
    pub fn review(&self, effect: &Effect) -> Result<(), Fault> {
        let was_kept_in = |request: &&Request| {
            request.outcome == RequestOutcome::Stopped
                && request.kind == RequestKind::Page
                && !self.stays_in(request)
        };
        if let Some(request) = effect.requests.iter().find(was_kept_in) {
            return Err(off_origin(&request.url));
        }
        if effect.downloads.is_empty() { Ok(()) } else { self.allow(ActionClass::Download) }
    }

    pub fn policy(&self) -> &Policy {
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

    pub fn may_visit(&self, url: &str) -> bool {
        Origin::of(url).is_some_and(|origin| {
            self.origins.as_ref().is_none_or(|origins| origins.contains(&origin))
        })
    }

    /// Unless the policy is strict, frames and scripts may use other origins: payment fields and
    /// APIs live there.
    fn stays_in(&self, request: &Request) -> bool {
        if request.kind == RequestKind::Message {
            return !self.policy.strict || self.may_visit(&request.url.replacen("ws", "http", 1));
        }
        request.kind != RequestKind::Page && !self.policy.strict || self.may_visit(&request.url)
    }

    /// Nobody is asked about a tracker's write: where it would need approval, it is dropped.
    fn holds(&self, request: &Request) -> bool {
        self.stays_in(request)
            && !self.unapproved(request).is_empty()
            && !sensitivity::is_incidental(request)
    }

    fn lets_out(&self, request: &Request) -> bool {
        let is_handed_over = self.approvals.lock().is_handed_over;
        self.stays_in(request)
            && self.unapproved(request).is_empty()
            && (is_handed_over || self.ledger.lock().admit(request, &self.policy))
    }

    /// Whether `request` was stopped for being a repeat, and for no other reason.
    pub(crate) fn stopped_as_repeat(&self, request: &Request) -> bool {
        request.outcome == RequestOutcome::Stopped
            && self.stays_in(request)
            && self.unapproved(request).is_empty()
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
