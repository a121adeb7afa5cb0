//! Carries steps out on one page, and keeps what the verdict needs to know of that.

mod ablation;
mod evidence;
mod helm;
mod item;
mod judge;
mod pictures;
mod recover;
mod step;
mod writes;

use std::collections::HashSet;

use surefoot_browser::{ActError, BrowserError, Page};
use surefoot_checks::Checker;
use surefoot_deciders::Models;
use surefoot_domain::action::ActionId;
use surefoot_domain::event::Progress;
use surefoot_domain::observation::Observation;
use surefoot_domain::report::{ActionReport, Fault, FaultKind};
use surefoot_domain::values::Values;

pub use self::evidence::{is_confirmed, satisfies};
pub use self::helm::{Errand, Helm};
pub use self::item::PENDING_LIMIT;
use self::recover::Troubles;
pub use self::step::Stage;
use crate::film::Film;
use crate::guard::{Denied, Guard};
use crate::language::Discourse;
use crate::plan::{Planner, Turn};

/// Why a step could not go on.
pub enum Halt {
    Fault(Fault),
    /// Not the app's doing.
    Browser(BrowserError),
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<BrowserError> for Halt {
    fn from(error: BrowserError) -> Self {
        Self::Browser(error)
    }
}

impl From<Denied> for Halt {
    fn from(denied: Denied) -> Self {
        match denied {
            Denied::Fault(fault) => Self::Fault(fault),
            Denied::Act(ActError::Browser(error)) => Self::Browser(error),
            Denied::Act(ActError::Unreachable { url, error }) => {
                let message = format!("{url} could not be opened: {error}");
                Self::Fault(Fault::new(FaultKind::Unusable, message))
            }
            Denied::Act(ActError::Refused(refusal)) => {
                Self::Fault(Fault::new(FaultKind::Unusable, refusal.to_string()))
            }
        }
    }
}

pub struct Runner<'a> {
    pub page: &'a Page,
    pub checker: Checker,
    pub values: Values,
    pub observation: Observation,
    pub troubles: Troubles,
    pub models: Models,
    /// How many model calls the reports of earlier steps account for.
    calls_reported: usize,
    pub guard: Guard,
    pub film: Film,
    planner: Box<dyn Planner>,
    progress: &'a (dyn Fn(Progress) + Send + Sync),
    month_first: bool,
    history: Vec<Turn>,
    /// For each turn, the clause that it served.
    clauses: Vec<String>,
    discourse: Discourse,
    offered_urls: HashSet<String>,
    items_begun: usize,
    last_action: ActionId,
    /// The actions that may still be taken.
    pub budget: usize,
    /// Of the step in hand.
    actions: Vec<ActionReport>,
}

impl<'a> Runner<'a> {
    pub fn new(
        page: &'a Page,
        guard: Guard,
        checker: Checker,
        values: Values,
        planner: Box<dyn Planner>,
        progress: &'a (dyn Fn(Progress) + Send + Sync),
        month_first: bool,
    ) -> Self {
        Self {
            page,
            checker,
            values,
            observation: Observation::default(),
            troubles: Troubles::default(),
            models: Models::default(),
            calls_reported: 0,
            film: Film::default(),
            budget: guard.policy().max_steps,
            guard,
            planner,
            progress,
            month_first,
            history: Vec::new(),
            clauses: Vec::new(),
            discourse: Discourse::default(),
            offered_urls: HashSet::new(),
            items_begun: 0,
            last_action: ActionId::default(),
            actions: Vec::new(),
        }
    }

    pub async fn observe(&mut self) -> Result<(), BrowserError> {
        let observation = self.page.observe().await?;
        if observation.texts != self.observation.texts
            || observation.controls != self.observation.controls
        {
            self.film.outdate();
        }
        self.see(observation).await
    }

    /// How many moves the browser turned down, each of which had to be chosen again.
    pub fn refusals(&self) -> u32 {
        self.history.iter().map(|turn| u32::from(turn.result.is_err())).sum()
    }

    pub async fn see(&mut self, observation: Observation) -> Result<(), BrowserError> {
        let links = observation.controls.iter().filter_map(|control| control.href.as_ref());
        for url in links.chain([&observation.url]) {
            if !self.offered_urls.contains(url) {
                self.offered_urls.insert(url.clone());
            }
        }
        self.observation = observation;
        if self.observation.dialog.is_none() {
            self.checker.note(self.page, &self.values).await?;
        }
        Ok(())
    }
}
