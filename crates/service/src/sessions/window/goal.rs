//! A goal or a check on the session's page, by the same loop and checks as a Scenario's.

use secrecy::ExposeSecret;
use surefoot_agent::Attempt;
use surefoot_checks::Checker;
use surefoot_domain::check::{After, Check, CheckKind};
use surefoot_domain::policy::{ActionClass, Origin};
use surefoot_domain::scenario::Scenario;
use surefoot_domain::values::Values;
use url::Url;

use super::{Caller, Window};
use crate::ServiceError;
use crate::approvals::attend;
use crate::job::Job;
use crate::run::attempt_of;
use crate::sessions::wire::Outcome;
use crate::sessions::{Answer, Goal, SessionError};

impl Window {
    pub(super) async fn pursue(&mut self, goal: Goal, caller: &Caller) -> Outcome {
        let Goal { mut scenario, secrets, deciders } = goal;
        let deciders = deciders.resolve().map_err(ServiceError::from)?;
        let stays = scenario.start.is_empty();
        let here = if stays { Some(self.here()?) } else { self.here().ok() };
        scenario.policy.origins.extend(self.limits.origins.iter().cloned());
        self.limits.narrow(&mut scenario.policy);
        for secret in &secrets {
            self.page.hide_secret(secret.content.expose_secret());
            self.journal.know_secret(secret);
            if let Some(declared) = scenario.secrets.get_mut(&secret.name) {
                let is_default = secret.origins.is_empty() && stays;
                declared.origins.clone_from(if is_default {
                    &self.named_origins
                } else {
                    &secret.origins
                });
            }
        }
        let job = Job::prepare(scenario, here.as_ref(), &|variable| {
            let secret = secrets.iter().find(|secret| secret.variable == variable)?;
            Some(secret.content.expose_secret().to_owned())
        })
        .map_err(SessionError::of_mistakes)?;
        let outset = job.outset().map_err(ServiceError::from)?;
        self.limits.admit(outset.start.as_str())?;
        if !stays {
            self.allow(ActionClass::Navigate)?;
            self.named_origins.extend(Origin::of(outset.start.as_str()));
            self.journal.opened(outset.start.as_str());
        }

        let start = (!stays).then_some(outset.start);
        let progress = |event| drop(caller.progress.send(event));
        let cancel = caller.cancel.clone();
        let attempt = attempt_of(
            &job.scenario,
            outset.values,
            start,
            &self.page,
            &deciders,
            &progress,
            cancel,
        );
        let report = attend(caller.attendant.clone(), attempt, Attempt::run).await;
        self.install_guard();
        self.journal.pursued(&job.scenario, &report);
        self.observe().await.ok();
        Ok(Answer::Ran(Box::new(report)))
    }

    pub(super) async fn check(&mut self, check: Check) -> Outcome {
        self.allow(ActionClass::Read)?;
        let here = self.here()?;
        if matches!(check.kind, CheckKind::Unchanged(_)) {
            let reason = "`unchanged` compares with the start of a run, and a session has none; check the text instead";
            return Err(SessionError::usage(reason));
        }
        if check.after.is_some() {
            self.allow(ActionClass::Navigate)?;
        }
        let resolved = check
            .resolve(&Values::default())
            .map_err(|error| SessionError::usage(error.to_string()))?;
        let opened = resolved.after.iter().filter_map(|after| match after {
            After::Open(url) => Some(url),
            After::Reload => None,
        });
        let fetched = match &resolved.kind {
            CheckKind::Http(probe) => Some(&probe.url),
            _ => None,
        };
        for url in opened.chain(fetched).filter_map(|url| here.join(url).ok()) {
            self.limits.admit(url.as_str())?;
        }

        let scenario = Scenario {
            outcomes: vec![check.clone()],
            policy: self.limits.policy(),
            ..Scenario::default()
        };
        let report =
            Checker::new(&scenario, here).verify(&self.page, &check, &Values::default(), 0).await?;
        if report.passed && self.standing.guard().is_some() {
            self.journal.checked(check);
        }
        self.observe().await?;
        Ok(Answer::Checked(Box::new(report)))
    }

    pub(super) fn here(&self) -> Result<Url, SessionError> {
        let url = self.page.outline()?.url;
        let here = Origin::of(&url).and_then(|_| Url::parse(&url).ok());
        here.ok_or_else(|| SessionError::usage("no web page is open; navigate to one first"))
    }
}
