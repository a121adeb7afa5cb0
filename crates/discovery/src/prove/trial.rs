//! One run of a Scenario in a fresh context, with its writes watched or with one of them lost.

use std::sync::Arc;

use parking_lot::Mutex;
use surefoot_browser::Diversion;
use surefoot_domain::event::Progress;
use surefoot_domain::report::{ScenarioReport, Status};
use surefoot_service::job::Job;

use super::tap::{Tap, Write};
use crate::discover::Expedition;
use crate::fence::{Fence, Leave};
use crate::rig::Rig;

pub struct Trials<'r, 'a> {
    rig: &'r Rig<'a>,
    /// For a Scenario that a discovery wrote, and that nobody has looked at yet.
    fenced: Option<(&'r Expedition<'a>, Leave)>,
    /// The ids of the runs that may have left records behind.
    pub untidy: Mutex<Vec<String>>,
}

pub struct Trial {
    pub report: ScenarioReport,
    pub run_id: String,
    pub writes: Vec<Write>,
    pub was_lost: bool,
}

impl<'r, 'a> Trials<'r, 'a> {
    pub fn unfenced(rig: &'r Rig<'a>) -> Self {
        Self { rig, fenced: None, untidy: Mutex::default() }
    }

    pub fn fenced(expedition: &'r Expedition<'a>, leave: Leave) -> Self {
        Self { fenced: Some((expedition, leave)), ..Self::unfenced(&expedition.rig) }
    }

    pub async fn run(&self, job: &Job, to_lose: Option<&Write>) -> Trial {
        let unstarted =
            |report| Trial { report, run_id: String::new(), writes: Vec::new(), was_lost: false };
        if self.rig.cancel.is_cancelled() {
            return unstarted(ScenarioReport::unstarted(&job.scenario, "interrupted"));
        }
        let stage = match self.rig.open(job).await {
            Ok(stage) => stage,
            Err(report) => return unstarted(*report),
        };
        let (page, run_id) = (&stage.page, stage.run_id());
        let tap = Tap::new(job.scenario.policy.clone(), run_id.clone(), to_lose.cloned());
        let tap = Arc::new(Mutex::new(tap));
        let fence = self.fenced.clone().map(|(by, leave)| Fence::new(by, leave, run_id.clone()));
        let (tapping, guarding) = (tap.clone(), fence.clone());
        page.set_diverter(Arc::new(move |request| match &guarding {
            Some(fence) if !fence.lets_out(request) => Diversion::Stop,
            _ => tapping.lock().divert(request),
        }));
        let wrap = |decider| match &fence {
            Some(fence) => fence.around(decider, page),
            None => decider,
        };
        let progress = |progress| {
            if let Progress::StepStarted { phase, text } = progress {
                let after = page.last_action();
                tap.lock().begin_step(after, phase, text);
            }
        };
        let (start, cancel) = (Some(stage.start.clone()), self.rig.cancel.clone());
        let report = self.rig.attempt(&job.scenario, &stage, start, &wrap, &progress, cancel).await;
        let (writes, was_lost) = {
            let tap = tap.lock();
            (tap.writes(page, &report), tap.was_lost)
        };
        page.close().await;
        let is_tidied = !job.scenario.teardown.is_empty() && report.warnings.is_empty();
        if was_lost || report.status != Status::Passed || !is_tidied {
            self.untidy.lock().push(run_id.clone());
        }
        Trial { report, run_id, writes, was_lost }
    }
}
