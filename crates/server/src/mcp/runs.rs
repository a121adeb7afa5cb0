//! Goals and Scenario files, held to the server's policy whatever they ask for.

use surefoot_domain::event::Event;
use surefoot_domain::report::RunReport;
use surefoot_domain::scenario::Scenario;
use surefoot_service::approvals::Desk;
use surefoot_service::job::Job;
use surefoot_service::login::Logins;
use surefoot_service::run::Run;
use surefoot_service::sessions::{Goal, PageOperation, SessionError};
use surefoot_service::settings::process_variable;
use surefoot_service::{ServiceError, files, goal};
use tokio_util::sync::CancellationToken;

use super::inputs::Translated;
use super::{Setup, arguments, forbidden, inside};

pub fn goal(given: arguments::Do, setup: &Setup) -> Translated {
    let secrets =
        given.secrets.iter().map(|name| setup.secret(name)).collect::<Result<Vec<_>, _>>()?;
    let goal = goal::Goal {
        text: given.goal,
        url: None,
        inputs: given.inputs.into_iter().collect(),
        secrets: secrets
            .iter()
            .map(|secret| (secret.name.clone(), secret.variable.clone()))
            .collect(),
        expect_text: Vec::from_iter(given.expect_text),
        expect_url: Vec::from_iter(given.expect_url),
        allow: setup.approved.clone(),
    };
    let scenario = goal.to_scenario()?;
    let deciders = setup.settings.deciders_for([&scenario])?.recipe();
    Ok(PageOperation::Do(Box::new(Goal { scenario, secrets, deciders })))
}

pub async fn run(
    given: arguments::Run,
    setup: &Setup,
    cancel: CancellationToken,
) -> Result<RunReport, SessionError> {
    let mut jobs = Vec::new();
    let mut logins = Logins::new(&setup.settings).within(&setup.limits);
    for path in files::find(&[inside(&setup.scenarios, &given.path)?])? {
        let parsed = files::load(&inside(&setup.scenarios, &path)?).map_err(ServiceError::from)?;
        let job = prepare(parsed.scenario, given.base_url.as_deref(), setup)?;
        jobs.push(logins.attach(job).map_err(SessionError::of_mistakes)?);
    }
    let run = Run::of_jobs(&setup.settings, jobs)?.attended(Desk::new(&setup.settings));
    // A task of its own, since a run that has paused outlives this call.
    let (sender, mut events) = tokio::sync::mpsc::unbounded_channel();
    let stop = CancellationToken::new();
    tokio::spawn(run.execute(sender, stop.clone()));
    let unless_answered = stop.drop_guard();
    while let Some(Some(event)) = cancel.run_until_cancelled(events.recv()).await {
        if let Event::RunPaused(report) | Event::RunFinished(report) = event {
            unless_answered.disarm();
            return Ok(report);
        }
    }
    Err(SessionError::Interrupted)
}

fn prepare(
    mut scenario: Scenario,
    base_url: Option<&str>,
    setup: &Setup,
) -> Result<Job, SessionError> {
    // A secret may be typed at the start's origin, so whoever picks that would be handed it.
    if base_url.is_some() && (!scenario.secrets.is_empty() || scenario.login.is_some()) {
        return Err(forbidden("a Scenario with secrets takes no `base_url` but the server's own"));
    }
    let given = base_url.map(str::parse).transpose();
    let given = given.map_err(|_| SessionError::usage("`base_url` is not a web address"))?;
    setup.limits.narrow(&mut scenario.policy);
    for file in scenario.files.values() {
        inside(&setup.scenarios, file).or_else(|_| setup.upload(file))?;
    }
    let base_url = given.as_ref().or(setup.settings.base_url.as_ref());
    let job =
        Job::prepare(scenario, base_url, &process_variable).map_err(SessionError::of_mistakes)?;
    setup.limits.admit(job.outset().map_err(ServiceError::from)?.start.as_str())?;
    Ok(job)
}
