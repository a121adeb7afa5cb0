//! Shows that a Scenario can fail: each of its writes in turn is kept from the server and answered
//! as a success, and a check has to notice.

mod advice;
pub(crate) mod tap;
pub(crate) mod trial;

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use surefoot_domain::location::Location;
use surefoot_domain::report::{CheckReport, FaultKind, ScenarioReport, Status};
use surefoot_domain::scenario::{Invalid, Scenario};
use surefoot_service::job::Job;
use surefoot_service::login::Logins;
use surefoot_service::{ServiceError, Settings, files};
use tokio_util::sync::CancellationToken;

use self::tap::Write;
use self::trial::{Trial, Trials};
use crate::rig::Rig;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ProofReport {
    /// The gravest of its Scenarios' verdicts.
    pub status: Verdict,
    pub scenarios: Vec<Proof>,
}

/// Ordered so that the greatest is the gravest.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Its steps send no write, so there is none to lose.
    NoWrites,
    /// A check noticed each lost write.
    Proved,
    /// A check noticed some, and without the others the route broke.
    PartlyProved,
    Inconclusive,
    Error,
    /// It still passed with a write lost.
    Weak,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Proof {
    pub name: String,
    pub location: Location,
    pub status: Verdict,
    pub reason: String,
    pub writes: Vec<LostWrite>,
    pub weak_outcomes: Vec<WeakOutcome>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LostWrite {
    /// Such as `PATCH /api/environments/*`.
    pub request: String,
    pub step: String,
    pub location: Location,
    pub result: Loss,
    pub detail: String,
    /// A check to add, for a write that went unnoticed.
    pub suggestion: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Loss {
    Noticed,
    Unnoticed,
    Inconclusive,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct WeakOutcome {
    pub name: String,
    pub location: Location,
    pub held_at_start: bool,
    pub why: String,
    pub suggestion: String,
}

impl Verdict {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::NoWrites | Self::Proved | Self::PartlyProved => 0,
            Self::Weak => Status::Failed.exit_code(),
            Self::Inconclusive => Status::Blocked.exit_code(),
            Self::Error => Status::Error.exit_code(),
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::NoWrites => "no writes",
            Self::Proved => "proved",
            Self::PartlyProved => "partly proved",
            Self::Inconclusive => "inconclusive",
            Self::Error => "error",
            Self::Weak => "weak",
        }
    }
}

/// Every write but the lost one is real. `tell` hears of each Scenario as it is settled.
pub async fn prove(
    settings: &Settings,
    paths: &[PathBuf],
    tell: &(dyn Fn(&Proof) + Send + Sync),
    cancel: CancellationToken,
) -> Result<ProofReport, ServiceError> {
    let rig = Rig::new(settings, cancel);
    let mut jobs = Vec::new();
    for scenario in load(settings, paths)? {
        jobs.push((rig.prepare(without_route(&scenario))?, rig.prepare(scenario)?));
    }
    let mut scenarios = Vec::new();
    for (idle, job) in &jobs {
        let proof = prove_one(&Trials::unfenced(&rig), idle, job).await;
        tell(&proof);
        scenarios.push(proof);
    }
    rig.close().await;
    let status = scenarios.iter().map(|proof| proof.status).max().unwrap_or(Verdict::NoWrites);
    Ok(ProofReport { status, scenarios })
}

fn load(settings: &Settings, paths: &[PathBuf]) -> Result<Vec<Scenario>, ServiceError> {
    let (mut scenarios, mut diagnostics) = (Vec::new(), Vec::new());
    let logins = Logins::new(settings);
    for path in files::find(paths)? {
        match files::load(&path) {
            Ok(_) if logins.has_file(&path) && !paths.contains(&path) => {}
            Ok(parsed) => scenarios.push(parsed.scenario),
            Err(invalid) => diagnostics.extend(invalid.diagnostics),
        }
    }
    if diagnostics.is_empty() { Ok(scenarios) } else { Err(Invalid { diagnostics }.into()) }
}

/// The Scenario with nothing done but its setup and signing in, to see which outcomes hold anyway.
fn without_route(scenario: &Scenario) -> Scenario {
    let mut idle = scenario.clone();
    let only_signs_in = |text: &str| tap::signs_in(text) && !text.contains([',', ';']);
    let signing_in = idle.steps.iter().take_while(|step| only_signs_in(&step.text())).count();
    idle.steps.truncate(signing_in);
    idle.goal = None;
    if idle.setup.is_empty() {
        idle.teardown.clear();
    }
    idle
}

async fn prove_one(trials: &Trials<'_, '_>, idle: &Job, job: &Job) -> Proof {
    let at_start = trials.run(idle, None).await;
    let healthy = trials.run(job, None).await;
    let mut proof = lose_each(trials, job, &healthy).await;
    if healthy.report.status == Status::Passed {
        let is_weak = proof.status == Verdict::Weak;
        proof.weak_outcomes = advice::weak_outcomes(&job.scenario, &at_start.report, is_weak);
    }
    proof
}

/// Runs `job` once for each write of its `healthy` run.
pub(crate) async fn lose_each(trials: &Trials<'_, '_>, job: &Job, healthy: &Trial) -> Proof {
    let scenario = &job.scenario;
    let mut proof = Proof {
        name: scenario.name.clone(),
        location: scenario.location.clone(),
        status: Verdict::Inconclusive,
        reason: String::new(),
        writes: Vec::new(),
        weak_outcomes: Vec::new(),
        warnings: healthy.report.warnings.clone(),
    };
    let ScenarioReport { status, reason, .. } = &healthy.report;
    if *status != Status::Passed {
        proof.status = if *status == Status::Error { Verdict::Error } else { proof.status };
        proof.reason = format!("with nothing lost it ends as {}: {reason}", status.as_str());
        return proof;
    }
    for write in &healthy.writes {
        let trial = trials.run(job, Some(write)).await;
        if trial.report.status == Status::Error {
            (proof.status, proof.reason) = (Verdict::Error, trial.report.reason);
            return proof;
        }
        let lost = format!("with {} lost", write.key);
        proof.warnings.extend(trial.report.warnings.iter().map(|it| format!("{lost}, {it}")));
        proof.writes.push(judge(scenario, healthy, write, &trial));
    }
    (proof.status, proof.reason) = conclude(&proof.writes);
    proof
}

fn judge(scenario: &Scenario, healthy: &Trial, write: &Write, trial: &Trial) -> LostWrite {
    let report = &trial.report;
    let (result, detail) = match failed_check(report, write.key.step) {
        _ if !trial.was_lost => (
            Loss::Inconclusive,
            format!(
                "a second run did not send it ({}); to be run again, a Scenario needs a teardown \
                 or names with ${{run.id}}",
                report.reason
            ),
        ),
        _ if report.status == Status::Passed => (Loss::Unnoticed, "it still passed".to_owned()),
        Some(check) => (Loss::Noticed, format!("{}: observed {}", check.name, check.observed)),
        None => (Loss::Inconclusive, format!("the route broke, at {}", report.reason)),
    };
    let step = &scenario.route()[write.key.step];
    LostWrite {
        request: write.key.to_string(),
        step: step.text(),
        location: step.location.clone(),
        result,
        detail,
        suggestion: (result == Loss::Unnoticed)
            .then(|| advice::check_for(scenario, healthy, write)),
    }
}

/// An outcome that did not hold, or a check of step `from` or of a later one.
fn failed_check(report: &ScenarioReport, from: usize) -> Option<&CheckReport> {
    let stopped = report.steps.iter().enumerate().find(|(_, step)| step.fault.is_some());
    let checks = match stopped {
        None => &report.outcomes,
        Some((at, step)) if at >= from && step.fault.as_ref()?.kind == FaultKind::CheckFailed => {
            &step.checks
        }
        Some(_) => return None,
    };
    checks.iter().find(|check| !check.passed && check.was_checked())
}

fn conclude(writes: &[LostWrite]) -> (Verdict, String) {
    let with = |result| writes.iter().filter(move |write| write.result == result);
    let (noticed, all) = (with(Loss::Noticed).count(), writes.len());
    if let Some(write) = with(Loss::Unnoticed).next() {
        (Verdict::Weak, format!("it still passes when {} is lost", write.request))
    } else if all == 0 {
        (Verdict::NoWrites, "its steps send no write, logins aside".to_owned())
    } else if noticed == all {
        (Verdict::Proved, "a check noticed each lost write".to_owned())
    } else if noticed > 0 {
        (Verdict::PartlyProved, format!("a check noticed {noticed} of {all} lost writes"))
    } else {
        (Verdict::Inconclusive, "no check was reached with a write lost".to_owned())
    }
}
