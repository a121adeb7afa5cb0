//! From a name in `surefoot.toml` to a login that is ready to run.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use surefoot_domain::location::Location;
use surefoot_domain::scenario::{Diagnostic, Scenario};

use super::Login;
use super::shelf::Shelf;
use crate::error::mistake;
use crate::job::{Job, short_id};
use crate::sessions::Limits;
use crate::settings::{FILE_NAME, process_variable};
use crate::{Settings, files};

/// The logins of one run. Each is read when a Scenario first names it.
pub struct Logins<'a> {
    settings: &'a Settings,
    limits: Option<&'a Limits>,
    prepared: HashMap<String, Arc<Login>>,
}

impl<'a> Logins<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, limits: None, prepared: HashMap::new() }
    }

    /// Holds each login to `limits`, whatever its own policy says.
    #[must_use]
    pub fn within(self, limits: &'a Limits) -> Self {
        Self { limits: Some(limits), ..self }
    }

    /// Gives `job` the login that its Scenario names, if it names one.
    pub fn attach(&mut self, mut job: Job) -> Result<Job, Vec<Diagnostic>> {
        job.fence = self.settings.posting.as_ref().and_then(|posting| posting.fence.clone());
        if let Some(name) = &job.scenario.login {
            job.login = Some(self.named(name, &job.scenario.location)?);
        }
        Ok(job)
    }

    /// `at` is where it was asked for.
    pub fn named(&mut self, name: &str, at: &Location) -> Result<Arc<Login>, Vec<Diagnostic>> {
        if let Some(login) = self.prepared.get(name) {
            return Ok(login.clone());
        }
        let mut scenario = self.load(name, at)?;
        if let Some(limits) = self.limits {
            limits.narrow(&mut scenario.policy);
        }
        let job = Job::prepare(scenario, self.settings.base_url.as_ref(), &process_variable)?;
        let outset = job.outset().map_err(|mistake| vec![mistake])?;
        if let Some(Err(fault)) = self.limits.map(|limits| limits.admit(outset.start.as_str())) {
            let at = &job.scenario.start_location;
            return Err(vec![mistake(at, fault.message, "start the login on an allowed origin")]);
        }
        let shelf = Shelf::new(&self.settings.home, name, &job.scenario, &outset);
        let (name, run, refusal) = (name.to_owned(), short_id(), OnceLock::new());
        let deciders = self.settings.deciders.clone();
        let login =
            Arc::new(Login { name: name.clone(), job, outset, deciders, shelf, run, refusal });
        self.prepared.insert(name, login.clone());
        Ok(login)
    }

    /// Reads none of its secrets.
    pub fn load(&self, name: &str, at: &Location) -> Result<Scenario, Vec<Diagnostic>> {
        if let Some(sent) = self.settings.posting.as_ref().and_then(|it| it.logins.get(name)) {
            return Ok(sent.clone());
        }
        let Some(path) = self.settings.logins.get(name) else {
            let known: Vec<_> = self.settings.logins.keys().map(String::as_str).collect();
            let fix = if known.is_empty() {
                format!("add `[logins.{name}]` to {FILE_NAME}, with the `scenario` that signs in")
            } else {
                format!("{FILE_NAME} has: {}", known.join(", "))
            };
            return Err(vec![mistake(at, format!("there is no login named {name:?}"), fix)]);
        };
        let scenario = files::load(path).map_err(|invalid| invalid.diagnostics)?.scenario;
        let (cause, fix) = if scenario.login.is_some() {
            ("has a `login` of its own", "take it out; `use` shares steps between logins")
        } else if !scenario.teardown.is_empty() {
            ("has a `teardown`, which would run before it is used", "take it out")
        } else {
            return Ok(scenario);
        };
        Err(vec![mistake(&scenario.location, format!("the login {name:?} {cause}"), fix)])
    }

    /// Whether `path` is a login's own Scenario.
    pub fn has_file(&self, path: &Path) -> bool {
        let Ok(path) = path.canonicalize() else { return false };
        self.settings.logins.values().any(|it| it.canonicalize().is_ok_and(|it| it == path))
    }
}
