//! A context in which discovery tries things out. Steps go through the same loop as a Scenario's,
//! so what works here can be written down as it is.

use std::sync::Arc;

use indexmap::IndexMap;
use surefoot_agent::{Denied, Guard};
use surefoot_browser::{Diversion, Page};
use surefoot_domain::action::Action;
use surefoot_domain::effect::Effect;
use surefoot_domain::observation::{Concealed, DialogKind, Observation};
use surefoot_domain::policy::{Origin, Policy};
use surefoot_domain::report::{FaultKind, Status};
use surefoot_domain::request::RequestOutcome;
use surefoot_domain::scenario::{Scenario, Step};
use surefoot_domain::values::{Value, literal};
use tokio_util::sync::CancellationToken;

use crate::address;
use crate::discover::Expedition;
use crate::fence::{Fence, Leave};
use crate::memory::Obstacle;
use crate::rig::Stage;
use crate::sheet::Sheet;

pub struct Walk<'e, 'a> {
    pub expedition: &'e Expedition<'a>,
    pub seen: Observation,
    /// Each as a template.
    pub inputs: IndexMap<String, String>,
    /// What has been done since the last address was opened, for a finding.
    pub trail: Vec<String>,
    pub fence: Fence,
    cancel: CancellationToken,
    stage: Stage,
}

/// Why a journey could not be taken further.
#[derive(Debug, Clone)]
pub struct Stuck {
    pub obstacle: Obstacle,
    pub why: String,
}

/// What came of a step.
#[derive(Debug, Default)]
pub struct Stepped {
    pub wrote: bool,
    /// The app turned a value or a write down.
    pub refusal: Option<String>,
    pub effect: Effect,
}

impl Stuck {
    pub fn new(obstacle: Obstacle, why: impl Into<String>) -> Self {
        Self { obstacle, why: why.into() }
    }

    pub fn unclear(why: impl Into<String>) -> Self {
        Self::new(Obstacle::NotUnderstood, why)
    }

    pub fn out_of_time() -> Self {
        Self::new(Obstacle::Budget, "the time ran out")
    }
}

impl<'e, 'a> Walk<'e, 'a> {
    pub async fn open(expedition: &'e Expedition<'a>, leave: Leave) -> Result<Self, Stuck> {
        let stage = expedition.rig.open(&expedition.blank).await;
        let stage = stage.map_err(|report| match report.status {
            Status::Blocked => Stuck::new(Obstacle::Login, report.reason),
            _ => Stuck::new(Obstacle::Error, report.reason),
        })?;
        let fence = Fence::new(expedition, leave, stage.run_id());
        let guarding = fence.clone();
        stage.page.set_diverter(Arc::new(move |request| {
            if guarding.lets_out(request) { Diversion::Pass } else { Diversion::Stop }
        }));
        Ok(Self {
            expedition,
            seen: Observation::default(),
            inputs: IndexMap::new(),
            trail: Vec::new(),
            fence,
            cancel: expedition.rig.cancel.clone(),
            stage,
        })
    }

    /// From now on it goes on when the discovery is stopped, since it is cleaning up.
    pub fn carry_on(&mut self) {
        self.cancel = CancellationToken::new();
    }

    pub fn page(&self) -> &Page {
        &self.stage.page
    }

    pub fn sheet(&self) -> Sheet<'_> {
        Sheet(&self.seen)
    }

    pub fn run_id(&self) -> String {
        self.stage.run_id()
    }

    /// Takes the place of the run with that id, to remove what it left behind.
    pub fn stand_in_for(&mut self, run_id: &str, leave: Leave) {
        self.stage.values.insert("run.id", Value::Plain(run_id.to_owned()));
        self.fence.restart(leave, run_id);
        for (name, template) in self.inputs.clone() {
            self.set_input(&name, &template);
        }
    }

    pub fn address(&self) -> String {
        address::within(&self.expedition.app, &self.seen.url).unwrap_or_default()
    }

    pub fn set_input(&mut self, name: &str, template: &str) {
        let value = self.expand(template);
        self.stage.values.insert(name, Value::Plain(value));
        self.inputs.insert(name.to_owned(), template.to_owned());
    }

    pub fn expand(&self, template: &str) -> String {
        self.stage.values.expand(template).unwrap_or_else(|_| template.to_owned())
    }

    pub fn input(&self, name: &str) -> String {
        self.expand(&format!("${{{name}}}"))
    }

    /// Text of the page as a template that holds for any run, with `input` where its value stands.
    pub fn template(&self, text: &str, input: &str) -> String {
        let text = literal(text).replace(&self.input(input), &format!("${{{input}}}"));
        text.replace(&self.run_id(), "${run.id}")
    }

    /// The controls in the page but not shown, as in a closed menu.
    pub async fn concealed(&self) -> Vec<Concealed> {
        self.page().concealed(&self.seen).await.unwrap_or_default()
    }

    /// Shows a fresh document for `address`, which is a template.
    pub async fn go(&mut self, address: &str) -> Result<Effect, Stuck> {
        let address = self.expand(address);
        let url = self
            .expedition
            .app
            .join(&address)
            .map_err(|error| Stuck::unclear(error.to_string()))?;
        self.tidy().await?;
        let document = self.seen.document;
        self.trail = vec![format!("Go to {address}")];
        let mut effect = self.leave_by(&Action::Navigate { url: url.to_string() }).await?;
        if self.seen.document == document && url.fragment().is_some() {
            effect = self.leave_by(&Action::Reload).await?;
        }
        if self.seen.document == document {
            return Err(Stuck::unclear("it shows no page of the app"));
        }
        Ok(effect)
    }

    async fn leave_by(&mut self, action: &Action) -> Result<Effect, Stuck> {
        let effect = self.act(action).await?;
        match self.seen.dialog.as_ref().map(|dialog| dialog.kind == DialogKind::BeforeUnload) {
            Some(accept) => self.act(&Action::AnswerDialog { accept, text: None }).await,
            None => Ok(effect),
        }
    }

    async fn tidy(&mut self) -> Result<(), Stuck> {
        if self.seen.dialog.is_some() {
            self.act(&Action::AnswerDialog { accept: false, text: None }).await?;
        }
        for tab in self.seen.tabs.clone().iter().skip(1) {
            self.act(&Action::CloseTab { tab: tab.id }).await?;
        }
        Ok(())
    }

    /// An input that no decider chose, and that may therefore write nothing.
    pub async fn act(&mut self, action: &Action) -> Result<Effect, Stuck> {
        let page = &self.stage.page;
        self.fence.close(page);
        let guard =
            Guard::install(page, &Policy::default(), Origin::of(self.expedition.app.as_str()));
        let acted = self.cancel.run_until_cancelled(guard.act(page, &self.seen, action)).await;
        let acted = acted.ok_or_else(Stuck::out_of_time)?.map_err(|denied| match denied {
            Denied::Fault(fault) => Stuck::unclear(fault.message),
            Denied::Act(error) => Stuck::unclear(error.to_string()),
        })?;
        self.seen = acted.observation;
        Ok(acted.effect)
    }

    /// Carries out one sentence. An error that the server makes becomes a finding.
    pub async fn step(&mut self, sentence: &str) -> Result<Stepped, Stuck> {
        log::debug!("{sentence}");
        self.trail.push(self.expand(sentence));
        let steps = vec![Step::sentence(sentence)];
        let scenario = Scenario { steps, ..self.expedition.blank.scenario.clone() };
        let wrap = |decider| self.fence.around(decider, &self.stage.page);
        let rig = &self.expedition.rig;
        let mut report =
            rig.attempt(&scenario, &self.stage, None, &wrap, &|_| {}, self.cancel.clone()).await;
        if self.cancel.is_cancelled() {
            return Err(Stuck::out_of_time());
        }
        let failed = |why: String| Stuck::new(Obstacle::Error, why);
        self.seen = self.page().observe().await.map_err(|error| failed(error.to_string()))?;
        let step = report.steps.pop().filter(|_| report.status != Status::Error);
        let step = step.ok_or_else(|| failed(report.reason.clone()))?;

        let mut stepped = Stepped::default();
        for action in step.actions {
            if let Some(title) = self.expedition.note_problems(self, &action.effect).await {
                return Err(Stuck::new(Obstacle::Broken, title));
            }
            let policy = &self.expedition.policy;
            let sent = action.effect.requests.iter();
            for write in
                sent.filter(|it| surefoot_agent::foresight::is_own_write(it, policy, sentence))
            {
                if write.outcome == RequestOutcome::Stopped && step.fault.is_some() {
                    return Err(self.expedition.held_back(write));
                }
                stepped.wrote = true;
            }
            stepped.effect = action.effect;
        }
        match step.fault {
            Some(fault) if matches!(fault.kind, FaultKind::Rejected | FaultKind::WriteFailed) => {
                stepped.refusal = Some(fault.message);
            }
            Some(fault) if fault.kind != FaultKind::UnansweredDialog => {
                return Err(Stuck::unclear(format!("{sentence}: {}", fault.message)));
            }
            _ => {}
        }
        Ok(stepped)
    }
}
