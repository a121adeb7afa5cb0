//! Deciders that ask a model. A model picks among what is offered, and its word ticks nothing.

mod brief;
mod claim;
mod decider;
mod evaluator;
mod history;
mod milestones;
mod offer;
mod rank;
mod read;
mod relay;
mod repeats;
mod skills;
mod step;
mod task;
mod typeable;
mod wording;

use surefoot_browser::Page;
use surefoot_deciders::{Link, Models};
use surefoot_domain::scenario::Scenario;

use self::decider::HostedDecider;
use self::relay::{Member, Relay};
use crate::{LocalDecider, Planner};

/// The deciders that `models` list, as one planner.
pub fn planner_for(models: &Models, page: &Page, scenario: &Scenario) -> Box<dyn Planner> {
    let member = |link| match link {
        Link::Local => {
            Member { planner: Box::new(LocalDecider::new(models.tuning())), is_model: false }
        }
        Link::Hosted { step, plan } => {
            let decider = HostedDecider::new(models, step, plan, page, scenario);
            Member { planner: Box::new(decider), is_model: true }
        }
    };
    let members: Vec<_> = models.chain().into_iter().map(member).collect();
    if members.iter().any(|member| member.is_model) {
        Box::new(Relay::new(members))
    } else {
        Box::new(LocalDecider::new(models.tuning()))
    }
}
