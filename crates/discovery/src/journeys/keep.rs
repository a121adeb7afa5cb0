//! A draft becomes a file only after it has passed twice from a fresh context, and has failed with
//! each of its writes lost.

use std::path::Path;

use surefoot_domain::check::Check;
use surefoot_domain::policy::Policy;
use surefoot_domain::report::{ScenarioReport, Status};
use surefoot_domain::scenario::{self, Scenario, Step, to_yaml};
use surefoot_service::job::Job;

use super::draft::Draft;
use super::files::{self, Existing};
use crate::discover::{Expedition, Finding, FindingKind, Progress};
use crate::fence::Leave;
use crate::memory::{Journey, JourneyStatus, Memory, Obstacle};
use crate::prove::trial::Trials;
use crate::prove::{Verdict, lose_each};
use crate::walk::Stuck;

struct Outcome {
    status: JourneyStatus,
    happened: String,
    proof: Option<Verdict>,
}

/// So that a discovery which ran out of time half way through these is taken up where it stopped.
pub fn untried_first(drafts: &mut [Draft], known: &Memory) {
    drafts.sort_by_key(|draft| known.journeys.iter().any(|it| it.name == draft.scenario.name));
}

/// `untidy` gets the ids of the runs that may have left records behind.
pub async fn keep(
    expedition: &Expedition<'_>,
    draft: &Draft,
    untidy: &mut Vec<String>,
) -> Result<(), Stuck> {
    let writes = draft.leave != Leave::Nothing;
    let tags = ["discovered", if writes { "writes" } else { "reads" }].map(str::to_owned).into();
    let (login, read_requests) =
        (expedition.options.login.clone(), expedition.options.read_requests.clone());
    let policy = Policy { read_requests, ..Policy::default() };
    let scenario = Scenario { tags, login, policy, ..draft.scenario.clone() };
    let path = files::path_for(&expedition.options.out, &scenario.name);
    let trials = Trials::fenced(expedition, draft.leave.clone());
    let outcome =
        settle(expedition, &trials, &to_yaml(&scenario, &expedition.options.out), &path).await;
    untidy.append(&mut trials.untidy.lock());
    let Outcome { status, happened, proof } = outcome?;

    let texts = |steps: &[Step]| steps.iter().map(Step::text).collect();
    let expected = |check: &Check| check.name.clone().unwrap_or_else(|| check.to_string());
    let journey = Journey {
        setup: texts(&scenario.setup),
        steps: texts(&scenario.steps),
        expects: scenario.outcomes.iter().map(expected).collect(),
        name: scenario.name,
        page: draft.page.clone(),
        start: scenario.start,
        login: scenario.login,
        file: (status != JourneyStatus::Dropped).then(|| path.display().to_string()),
        tried_ms: surefoot_store::now_ms(),
        status,
        happened,
        writes,
        proof,
    };
    (expedition.tell)(Progress::Journey(Box::new(journey.clone())));
    expedition.notes.lock().journeys.push(journey);
    Ok(())
}

async fn settle(
    expedition: &Expedition<'_>,
    trials: &Trials<'_, '_>,
    text: &str,
    path: &Path,
) -> Result<Outcome, Stuck> {
    let in_time =
        || if expedition.rig.cancel.is_cancelled() { Err(Stuck::out_of_time()) } else { Ok(()) };
    let outcome = |status, happened| Outcome { status, happened, proof: None };
    // What the app does today must not replace an expectation that it has stopped meeting.
    if let Existing::Untouched(old) = expedition.folder.inspect(path)
        && old != text
        && let Ok(job) = prepare(expedition, &old, path)
    {
        let report = trials.run(&job, None).await.report;
        in_time()?;
        if report.status == Status::Failed {
            note_regression(expedition, &job.scenario, &report, path);
            return Ok(outcome(JourneyStatus::Broken, report.reason));
        }
    }

    let job = prepare(expedition, text, path)?;
    let mut healthy = trials.run(&job, None).await;
    if healthy.report.status == Status::Passed {
        healthy = trials.run(&job, None).await;
    }
    in_time()?;
    let report = &healthy.report;
    if report.status != Status::Passed {
        log::debug!("dropped:\n{text}");
        let happened = format!("it ended as {}: {}", report.status.as_str(), report.reason);
        return Ok(outcome(JourneyStatus::Dropped, happened));
    }
    let proof = lose_each(trials, &job, &healthy).await;
    in_time()?;
    let (status, happened) = match proof.status {
        Verdict::Weak | Verdict::Error => (JourneyStatus::Dropped, proof.reason),
        verdict => {
            let written = expedition.folder.write(path, text).map_err(|error| {
                Stuck::new(Obstacle::Error, format!("{} can't be written: {error}", path.display()))
            })?;
            let proved = (verdict != Verdict::NoWrites).then(|| format!(", and {}", proof.reason));
            let status = if written { JourneyStatus::Kept } else { JourneyStatus::Edited };
            (status, format!("it passed twice{}", proved.unwrap_or_default()))
        }
    };
    Ok(Outcome { status, happened, proof: Some(proof.status) })
}

/// From its text, so that what is run is what the file will say.
fn prepare(expedition: &Expedition, text: &str, path: &Path) -> Result<Job, Stuck> {
    let nothing_else = |_: &Path| Err(std::io::ErrorKind::NotFound.into());
    let parsed = scenario::parse(path, text.as_bytes(), &nothing_else);
    let parsed = parsed.map_err(|invalid| Stuck::unclear(invalid.to_string()))?;
    expedition.rig.prepare(parsed.scenario).map_err(|error| Stuck::unclear(error.to_string()))
}

fn note_regression(
    expedition: &Expedition,
    scenario: &Scenario,
    report: &ScenarioReport,
    path: &Path,
) {
    let finding = Finding {
        id: String::new(),
        kind: FindingKind::Regression,
        title: format!("{:?} no longer passes", scenario.name),
        detail: format!(
            "{}. If that is meant, delete the file, and it is written anew.",
            report.reason
        ),
        url: expedition.app.join(&scenario.start).map(String::from).unwrap_or_default(),
        steps: vec![format!("surefoot run {}", path.display())],
        picture: None,
    };
    expedition.keep_finding(finding, None);
}
