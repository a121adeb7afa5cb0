//! Keeps a discovery to its own records, whatever its decider chooses.
//!
//! A move is the discovery's own when its row, its form or its page shows the run's id. Any other
//! move may not edit or commit, and a write that it causes all the same is stopped in the browser.

use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use surefoot_agent::plan::{Move, Proposal, Situation};
use surefoot_agent::{Planner, foresight};
use surefoot_browser::Page;
use surefoot_domain::action::ActionId;
use surefoot_domain::evidence::Choice;
use surefoot_domain::observation::{ContainerId, ContainerKind, Control, Observation};
use surefoot_domain::policy::{EffectClass, Policy};
use surefoot_domain::report::{Fault, FaultKind};
use surefoot_domain::request::{Request, RequestKind};
use surefoot_domain::text::contains_whole;

use crate::caution::{self, Risk, opens_form};
use crate::discover::Expedition;
use crate::sheet::{Sheet, held, is_search, is_typed};

/// What a journey may change.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Leave {
    Nothing,
    OwnRecords,
    /// The line that it makes in a cart for the product of this name.
    CartLine(String),
    /// All that lies between a cart that it has filled and an order.
    Checkout,
}

#[derive(Clone)]
pub struct Fence(Arc<Mutex<State>>);

struct State {
    leave: Leave,
    run_id: String,
    policy: Policy,
    /// The path that the user gave, which may be opened whatever its words.
    start: String,
    /// From each action on, whether the moves were its own.
    spans: Vec<(ActionId, bool)>,
    /// The last button or link was one that opens a blank form.
    is_creating: bool,
}

struct Fenced {
    decider: Box<dyn Planner>,
    fence: Fence,
    page: Page,
}

impl Fence {
    /// The classes of `policy.approval_required` stay forbidden, but for deleting what is its own.
    pub fn new(expedition: &Expedition, leave: Leave, run_id: String) -> Self {
        let (policy, start) = (expedition.policy.clone(), expedition.app.path().to_owned());
        let state = State { leave, run_id, policy, start, spans: Vec::new(), is_creating: false };
        Self(Arc::new(Mutex::new(state)))
    }

    pub fn restart(&self, leave: Leave, run_id: &str) {
        let mut state = self.0.lock();
        (state.leave, state.run_id) = (leave, run_id.to_owned());
    }

    pub fn around(&self, decider: Box<dyn Planner>, page: &Page) -> Box<dyn Planner> {
        Box::new(Fenced { decider, fence: self.clone(), page: page.clone() })
    }

    /// What follows is no move of a decider's.
    pub fn close(&self, page: &Page) {
        let next = ActionId(page.last_action().0 + 1);
        self.0.lock().spans.push((next, false));
    }

    pub fn lets_out(&self, request: &Request) -> bool {
        let state = self.0.lock();
        let span = state.spans.iter().rfind(|(from, _)| Some(*from) <= request.cause);
        let is_own = span.is_some_and(|(_, is_own)| *is_own);
        let is_apps_own = request.cause.is_none() || request.on_load;
        if foresight::only_reads(request, &state.policy) {
            let is_asked = request.kind == RequestKind::Page
                || request.kind == RequestKind::Script && !is_apps_own;
            return match caution::of_address(&request.url).filter(|_| is_asked) {
                Some(Risk::SignsOut) => false,
                Some(_) => is_own || request.path() == state.start,
                None => true,
            };
        }
        let is_forbidden = |class: &EffectClass| {
            *class != EffectClass::Delete && state.policy.approval_required.contains(class)
        };
        state.leave != Leave::Nothing
            && (is_own || is_apps_own)
            && caution::of_address(&request.url) != Some(Risk::SignsOut)
            && !foresight::classes_of_write(request).iter().any(is_forbidden)
    }
}

impl State {
    fn admit(&mut self, seen: &Observation, planned: &Move, next: ActionId) -> Result<(), Fault> {
        let was_own = self.spans.last().is_some_and(|(_, is_own)| *is_own);
        let control = planned.target().and_then(|target| seen.control(target));
        let is_own = match (planned, control) {
            _ if self.leave == Leave::Nothing => false,
            (Move::Answer { .. } | Move::Scroll(..) | Move::Hover(_), _) => was_own,
            (_, Some(control)) => self.owns(seen, control, was_own),
            _ => false,
        };
        if let Some(control) = control {
            let risk = caution::of_control(seen, control);
            let is_refused = if planned.edits() {
                let overwrites =
                    is_typed(control) && !is_search(control) && !held(control).is_empty();
                let is_live = self.leave != Leave::Nothing && control.checked.is_some();
                (overwrites || is_live) && !is_own && !self.is_creating
            } else {
                let presses = matches!(planned, Move::Click(..));
                presses && (risk == Some(Risk::SignsOut) || risk.is_some() && !is_own)
            };
            if is_refused {
                let message = format!("{control} is not about a record that this discovery made");
                return Err(Fault::new(FaultKind::Policy, message));
            }
            if matches!(planned, Move::Click(..))
                && (control.href.is_some() || opens_form(control.label()))
            {
                self.is_creating = opens_form(control.label());
            }
        } else if matches!(planned, Move::Visit(_) | Move::Back) {
            self.is_creating = false;
        }
        self.spans.push((next, is_own));
        Ok(())
    }

    fn owns(&self, seen: &Observation, control: &Control, was_own: bool) -> bool {
        let sheet = Sheet(seen);
        let is_marked = |text: &str| match &self.leave {
            Leave::CartLine(product) => contains_whole(text, product),
            _ => text.contains(&self.run_id),
        };
        let holds_mark = |field: &Control| !is_search(field) && is_marked(held(field));
        let shows_mark = |id| {
            sheet.lines_of(id).iter().any(|line| is_marked(&line.text))
                || sheet.controls().any(|it| holds_mark(it) && sheet.is_inside(it.container, id))
        };
        if self.leave == Leave::Checkout {
            return true;
        }
        let is_in_own_form = control.form.is_some()
            && sheet.controls().any(|field| field.form == control.form && holds_mark(field));
        let is_form_part = control.submits || control.value.is_some();
        let is_navigation = sheet.is_navigation(control.container);
        // A card that holds the whole form, or the whole page, is no entry of a list.
        let is_entry = |id: &ContainerId| {
            let holds_form = control.form.is_some_and(|form| sheet.is_inside(Some(form), *id));
            let is_card = seen.container(*id).is_some_and(|it| it.kind == ContainerKind::Card);
            let is_listed = || sheet.rows().iter().any(|row| row.id == *id);
            !is_navigation && !sheet.is_layout(*id) && (!is_card || !holds_form || is_listed())
        };
        match sheet.records_around(control.container).find(is_entry) {
            _ if is_in_own_form && is_form_part => true,
            Some(record) => shows_mark(record),
            _ if sheet.is_navigation(control.container)
                && control.href.is_some()
                && !is_marked(&seen.title) =>
            {
                false
            }
            _ => {
                let dialog = sheet.around(control.container, ContainerKind::Dialog);
                let is_mentioned = || seen.texts.iter().any(|line| is_marked(&line.text));
                dialog.is_some_and(shows_mark)
                    || is_marked(&seen.title)
                    || sheet.heading().is_some_and(is_marked)
                    || sheet.controls().any(holds_mark)
                        && (control.form.is_none() || is_in_own_form)
                    || was_own && (dialog.is_some() || is_mentioned())
            }
        }
    }
}

#[async_trait]
impl Planner for Fenced {
    fn name(&self) -> &'static str {
        self.decider.name()
    }

    fn choice(&self) -> Choice {
        self.decider.choice()
    }

    async fn propose(&mut self, situation: &Situation<'_>) -> Proposal {
        let mut proposal = self.decider.propose(situation).await;
        if let Proposal::Plan(plan) = &mut proposal {
            // Each move is judged on the page that the last one left.
            plan.moves.truncate(1);
            let next = ActionId(self.page.last_action().0 + 1);
            if let Some(planned) = plan.moves.first()
                && let Err(fault) = self.fence.0.lock().admit(situation.observation, planned, next)
            {
                return Proposal::Stop(fault);
            }
        }
        proposal
    }
}
