//! What all parts of one discovery share.

use parking_lot::Mutex;
use surefoot_agent::foresight;
use surefoot_domain::policy::{EffectClass, Policy};
use surefoot_domain::request::Request;
use surefoot_domain::scenario::Scenario;
use surefoot_domain::values::literal;
use surefoot_service::job::Job;
use surefoot_service::{ServiceError, Settings};
use tokio_util::sync::CancellationToken;
use url::Url;

use super::{Finding, Focus, Options, Progress};
use crate::journeys::folder::Folder;
use crate::memory::{Journey, Obstacle, RecordType, Stop};
use crate::rig::Rig;
use crate::walk::Stuck;

pub struct Expedition<'a> {
    pub rig: Rig<'a>,
    pub options: &'a Options,
    pub folder: &'a Folder,
    /// Where it starts.
    pub app: Url,
    /// Its `approval_required` has the side effects that were not allowed.
    pub policy: Policy,
    /// A Scenario with the login and no steps.
    pub blank: Job,
    pub focus: Focus,
    pub tell: &'a (dyn Fn(Progress) + Send + Sync),
    pub notes: Mutex<Notes>,
}

#[derive(Default)]
pub struct Notes {
    pub record_types: Vec<RecordType>,
    pub journeys: Vec<Journey>,
    /// Each with its picture.
    pub findings: Vec<(Finding, Option<Vec<u8>>)>,
    pub frontier: Vec<Stop>,
    pub leftovers: Vec<String>,
    pub warnings: Vec<String>,
}

impl<'a> Expedition<'a> {
    pub fn new(
        settings: &'a Settings,
        options: &'a Options,
        folder: &'a Folder,
        app: Url,
        tell: &'a (dyn Fn(Progress) + Send + Sync),
        cancel: CancellationToken,
    ) -> Result<Self, ServiceError> {
        let rig = Rig::new(settings, cancel);
        let mut policy =
            Policy { read_requests: options.read_requests.clone(), ..Policy::default() };
        let blank = rig.prepare(Scenario {
            start: literal(app.as_str()),
            login: options.login.clone(),
            policy: policy.clone(),
            ..Scenario::default()
        })?;
        let forbidden = EffectClass::SENSITIVE.into_iter().filter(|it| !options.allow.contains(it));
        policy.approval_required = forbidden.collect();
        let focus = Focus::new(options.focus.as_deref());
        Ok(Self { rig, options, folder, app, policy, blank, focus, tell, notes: Mutex::default() })
    }

    pub fn origin(&self) -> String {
        self.app.origin().ascii_serialization()
    }

    pub fn note_stop(&self, stop: Stop) {
        let frontier = &mut self.notes.lock().frontier;
        if !frontier.iter().any(|it| (&it.what, &it.address) == (&stop.what, &stop.address)) {
            frontier.push(stop);
        }
    }

    /// Fails unless a side effect of that class was allowed.
    pub fn permit(&self, class: Option<EffectClass>) -> Result<(), Stuck> {
        match class.filter(|class| self.policy.approval_required.contains(class)) {
            Some(class) => {
                let why = format!("it needs approval; pass `--allow {}`", class.as_str());
                Err(Stuck::new(Obstacle::Approval, why))
            }
            None => Ok(()),
        }
    }

    /// Why the fence stopped `write`.
    pub fn held_back(&self, write: &Request) -> Stuck {
        let classes = foresight::classes_of_write(write).into_iter();
        let mut refusals =
            classes.filter(|it| *it != EffectClass::Delete).map(|it| self.permit(Some(it)));
        refusals.find_map(Result::err).unwrap_or_else(|| {
            let (method, path) = (&write.method, write.path());
            let why = if write.may_write() {
                format!("is not about a record of its own; if it only reads, pass `--read-request {path}`")
            } else {
                "has a word in its address that looks like an order".to_owned()
            };
            Stuck::new(Obstacle::Writes, format!("{method} {path} {why}"))
        })
    }
}
