//! Finds what is wrong with Scenario files, with no browser, no app and none of their secrets.

use std::path::PathBuf;

use serde::Serialize;
use surefoot_domain::scenario::{Diagnostic, Scenario, SecretSource, StepKind};
use surefoot_domain::values::Value;
use url::Url;

use crate::error::mistake;
use crate::job::Job;
use crate::login::Logins;
use crate::{ServiceError, Settings, files};

const STAND_IN: &str = "value";

#[derive(Debug, Serialize)]
pub struct Linted {
    pub file: String,
    /// These keep the file from running.
    pub errors: Vec<Diagnostic>,
    /// These would block a step.
    pub warnings: Vec<Diagnostic>,
}

pub fn lint(settings: &Settings, paths: &[PathBuf]) -> Result<Vec<Linted>, ServiceError> {
    let logins = Logins::new(settings);
    let lint_file = |path: PathBuf| {
        let mut linted =
            Linted { file: path.display().to_string(), errors: Vec::new(), warnings: Vec::new() };
        match files::load_either(&path) {
            Ok(parsed) => {
                linted.warnings = parsed.warnings;
                let Scenario { login, location, .. } = &parsed.scenario;
                let login = login.as_ref().map(|name| logins.load(name, location));
                linted.errors = login.and_then(Result::err).unwrap_or_default();
                match unreadable_steps(parsed.scenario) {
                    Ok(warnings) => linted.warnings.extend(warnings),
                    Err(errors) => linted.errors.extend(errors),
                }
            }
            Err(invalid) => linted.errors = invalid.diagnostics,
        }
        linted
    };
    Ok(files::find(paths)?.into_iter().map(lint_file).collect())
}

fn unreadable_steps(mut scenario: Scenario) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
    for secret in scenario.secrets.values_mut() {
        secret.source = SecretSource::Env(String::new());
    }
    let base_url = Url::parse("http://base.invalid").ok();
    let job = Job::prepare(scenario, base_url.as_ref(), &|_| Some(STAND_IN.to_owned()))?;
    let mut values = job.outset().map_err(|mistake| vec![mistake])?.values;
    let scenario = &job.scenario;
    let mut warnings = Vec::new();
    for step in scenario.all_steps() {
        match &step.kind {
            StepKind::Read { into, .. } => values.insert(into, Value::Plain(STAND_IN.to_owned())),
            StepKind::Do { sentence, .. } => {
                // A name with no value has been warned of by the parser.
                let bound = values.bound(&step.bindings).ok();
                let doubt = bound.and_then(|values| surefoot_agent::review(sentence, &values));
                warnings.extend(doubt.map(|why| {
                    mistake(&step.location, "the local decider can't follow this step", why)
                }));
            }
        }
    }
    Ok(warnings)
}
