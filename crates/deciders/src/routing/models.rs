//! The models of one attempt.

use std::collections::BTreeMap;
use std::sync::Arc;

use surefoot_domain::usage::{ModelCall, Role, Usage};

use super::{Deciders, Link};
use crate::endpoint::Endpoint;
use crate::meter::Meter;
use crate::{Model, Profile, Redact};

/// One attempt's models, which share its limits and its log. The default has none.
#[derive(Clone, Default)]
pub struct Models {
    pub(super) deciders: Deciders,
    pub(super) meter: Arc<Meter>,
    pub(super) redact: Option<Redact>,
}

impl Models {
    pub fn tuning(&self) -> &surefoot_fit::Tuning {
        &self.deciders.tuning
    }

    pub fn for_role(&self, role: Role) -> Option<Model> {
        let Deciders { chain, extract, judge, .. } = &self.deciders;
        let of_chain = chain.iter().find_map(|link| match link {
            Link::Hosted { step, .. } if role == Role::Step => Some(step),
            Link::Hosted { plan, .. } => plan.as_ref(),
            Link::Local => None,
        });
        let endpoint = match role {
            Role::Extract => extract.as_ref(),
            Role::Judge => judge.as_ref(),
            Role::Plan | Role::Step => of_chain,
        };
        endpoint.map(|endpoint| self.model(role, endpoint))
    }

    /// The deciders in order. Each hands over to the next when it is unsure.
    pub fn chain(&self) -> Vec<Link> {
        let bind = |link: &Link<Arc<Endpoint>>| match link {
            Link::Local => Link::Local,
            Link::Hosted { step, plan } => Link::Hosted {
                step: self.model(Role::Step, step),
                plan: plan.as_ref().map(|plan| self.model(Role::Plan, plan)),
            },
        };
        self.deciders.chain.iter().map(bind).collect()
    }

    /// Each model that may be asked, once.
    pub fn distinct(&self) -> Vec<Model> {
        let chain = self.chain();
        let of_roles =
            [Role::Extract, Role::Judge].into_iter().filter_map(|role| self.for_role(role));
        let mut distinct: Vec<Model> = Vec::new();
        for model in chain.iter().filter_map(Link::models).flatten().cloned().chain(of_roles) {
            if !distinct.iter().any(|known| Arc::ptr_eq(&known.endpoint, &model.endpoint)) {
                distinct.push(model);
            }
        }
        distinct
    }

    pub fn profile(&self) -> Profile {
        self.deciders.profile
    }

    pub fn uses_vision(&self) -> bool {
        self.deciders.uses_vision
    }

    /// The weight of each feature of a plan.
    pub fn ranker(&self) -> &BTreeMap<String, f64> {
        &self.deciders.ranker
    }

    /// Writes a file beside the attempt's requests. It is not redacted, so it must hold no text of a page.
    pub async fn keep(&self, name: &str, evidence: &serde_json::Value) {
        self.meter.keep(name, evidence).await;
    }

    pub fn log(&self) -> Vec<ModelCall> {
        self.meter.log()
    }

    pub fn usage(&self) -> Usage {
        self.log().iter().map(|call| call.usage).sum()
    }

    /// Starts the limits afresh, so that a teardown can run after they were spent.
    pub fn renew_limits(&self) {
        self.meter.renew();
    }

    /// Adds a warning to the attempt's report, once.
    pub fn notice(&self, notice: String) {
        self.meter.notice(notice);
    }

    pub fn notices(&self) -> Vec<String> {
        self.meter.notices()
    }

    fn model(&self, role: Role, endpoint: &Arc<Endpoint>) -> Model {
        Model {
            role,
            endpoint: endpoint.clone(),
            transport: self.deciders.transport.clone(),
            meter: self.meter.clone(),
            redact: self.redact.clone(),
        }
    }
}
