//! What a session has done, kept as the Scenario that would do it again. It holds no secret.

mod sentence;

use std::collections::HashMap;
use std::path::Path;

use surefoot_browser::Page;
use surefoot_domain::action::{Action, Typed};
use surefoot_domain::check::{Check, CheckKind, Pattern, RequestPattern, StatusPattern};
use surefoot_domain::effect::Effect;
use surefoot_domain::location::Location;
use surefoot_domain::observation::{FieldValue, Observation};
use surefoot_domain::policy::Origin;
use surefoot_domain::redact::MASK;
use surefoot_domain::report::ScenarioReport;
use surefoot_domain::request::{Request, RequestKind};
use surefoot_domain::scenario::{
    Scenario, SecretDeclaration, SecretSource, Step, StepKind, Viewport, to_yaml,
};
use surefoot_domain::values::literal;

use super::wire::Outcome;
use super::{Answer, Name, NamedSecret, SessionError};

const MOST_STEPS: usize = 1000;
const LONGEST_SUGGESTED_TEXT: usize = 80;

pub struct Journal {
    /// Its `outcomes` are the checks that have passed since the last step.
    scenario: Scenario,
    /// The environment variable of each secret that the session has been given.
    variables: HashMap<String, String>,
    /// Checks that the last write and the last effect would support.
    last_write: Option<Check>,
    last_sight: Option<Check>,
    left_out: Vec<&'static str>,
}

impl Journal {
    pub fn new(name: &Name, viewport: Option<Viewport>) -> Self {
        Self {
            scenario: Scenario { name: name.to_string(), viewport, ..Scenario::default() },
            variables: HashMap::new(),
            last_write: None,
            last_sight: None,
            left_out: Vec::new(),
        }
    }

    pub fn know_secret(&mut self, secret: &NamedSecret) {
        self.variables.insert(secret.name.clone(), secret.variable.clone());
    }

    pub fn leave_out(&mut self, what: &'static str) {
        if !self.left_out.contains(&what) {
            self.left_out.push(what);
        }
    }

    /// `seen` is the page before the action.
    pub fn record(&mut self, seen: &Observation, action: &Action, effect: &Effect) {
        if let Action::Navigate { url } = action {
            self.opened(url);
        } else {
            let value = self.value(seen, action);
            match sentence::of(seen, action, &value) {
                Ok(sentence) => self.add(Step::sentence(sentence)),
                Err(what) => self.leave_out(what),
            }
        }
        if let Some(url) = &effect.navigated {
            self.visit(url);
        }
        if let Some(write) = effect.requests.iter().find(|request| is_successful_write(request)) {
            self.last_write = Some(request_check(write));
        }
        let is_usable =
            |text: &&String| text.len() <= LONGEST_SUGGESTED_TEXT && !text.contains(MASK);
        let text = effect.appeared.iter().find(is_usable);
        self.last_sight =
            text.map(|text| Check::new(CheckKind::Text(Pattern::Contains(literal(text)))));
    }

    pub fn opened(&mut self, url: &str) {
        if self.scenario.steps.is_empty() {
            self.scenario.start = literal(url);
            self.scenario.outcomes.clear();
            return;
        }
        self.visit(url);
        let home = Origin::of(&self.scenario.start);
        let path = home
            .and_then(|home| url.strip_prefix(home.as_str()).filter(|path| path.starts_with('/')));
        self.add(Step::sentence(format!("Go to {}", literal(path.unwrap_or(url)))));
    }

    pub fn saw(&mut self, text: &str) {
        self.checked(Check::new(CheckKind::Text(Pattern::Contains(literal(text)))));
    }

    pub fn checked(&mut self, check: Check) {
        let outcomes = &mut self.scenario.outcomes;
        if outcomes.len() < MOST_STEPS && !outcomes.contains(&check) {
            outcomes.push(check);
        }
    }

    pub fn pursued(&mut self, goal: &Scenario, report: &ScenarioReport) {
        if report.status.exit_code() != 0 {
            if report.steps.iter().any(|step| !step.actions.is_empty()) {
                self.leave_out("what an unfinished goal did");
            }
            return;
        }
        if goal
            .inputs
            .iter()
            .any(|(name, text)| self.scenario.inputs.get(name).is_some_and(|old| old != text))
        {
            return self.leave_out("a goal that gave an earlier input another value");
        }
        self.scenario.inputs.extend(goal.inputs.clone());
        self.scenario.secrets.extend(goal.secrets.clone());
        goal.route().iter().for_each(|step| self.add(step.clone()));
        goal.outcomes.iter().for_each(|outcome| self.checked(outcome.clone()));
        let mut requests = report
            .steps
            .iter()
            .flat_map(|step| &step.actions)
            .flat_map(|action| &action.effect.requests);
        if let Some(write) = requests.rfind(|request| is_successful_write(request)) {
            self.last_write = Some(request_check(write));
        }
        self.last_sight = None;
    }

    /// The checks that passed before this step become the `expect` of the one before it.
    fn add(&mut self, step: Step) {
        let passed = std::mem::take(&mut self.scenario.outcomes);
        if let Some(StepKind::Do { expect, .. }) =
            self.scenario.steps.last_mut().map(|step| &mut step.kind)
        {
            expect.extend(passed);
        }
        if self.scenario.steps.len() < MOST_STEPS {
            self.scenario.steps.push(step);
        } else {
            self.leave_out("everything after the first 1,000 steps");
        }
    }

    fn visit(&mut self, url: &str) {
        let origins = &mut self.scenario.policy.origins;
        let is_new = |origin: &Origin| {
            !origins.contains(origin) && Origin::of(&self.scenario.start).as_ref() != Some(origin)
        };
        let origin = Origin::of(url).filter(is_new);
        origins.extend(origin);
    }

    /// How the step names what the action types or uploads, which is declared if need be.
    fn value(&mut self, seen: &Observation, action: &Action) -> String {
        let field = action.target().and_then(|target| seen.control(target));
        let is_password =
            field.is_some_and(|field| matches!(field.value, Some(FieldValue::Secret { .. })));
        match action {
            Action::Fill { text, .. } | Action::AnswerDialog { text: Some(text), .. } => match text
            {
                Typed::Secret(secret) => self.declare_secret(&secret.name, secret.totp, seen),
                Typed::Plain(text) if text.is_empty() => String::new(),
                Typed::Plain(_) if is_password => self.declare_secret(
                    &sentence::identifier(field.map_or("", |it| it.label()), "password"),
                    false,
                    seen,
                ),
                Typed::Plain(text) => sentence::quote(text).unwrap_or_else(|| {
                    let name = format!("text_{}", self.scenario.inputs.len() + 1);
                    self.scenario.inputs.insert(name.clone(), literal(text));
                    format!("${{{name}}}")
                }),
            },
            Action::Upload { files, .. } => {
                let names = files.iter().map(|file| {
                    let name = format!("file_{}", self.scenario.files.len() + 1);
                    self.scenario.files.insert(name.clone(), file.clone());
                    format!("${{{name}}}")
                });
                names.collect::<Vec<_>>().join(" and ")
            }
            _ => String::new(),
        }
    }

    fn declare_secret(&mut self, name: &str, totp: bool, seen: &Observation) -> String {
        let variable = self.variables.get(name).cloned().unwrap_or_else(|| name.to_uppercase());
        let origin = Origin::of(&seen.url)
            .filter(|origin| Origin::of(&self.scenario.start).as_ref() != Some(origin));
        let declaration = SecretDeclaration {
            location: Location::default(),
            source: SecretSource::Env(variable),
            totp,
            origins: origin.into_iter().collect(),
        };
        self.scenario.secrets.entry(name.to_owned()).or_insert(declaration);
        format!("${{{name}}}")
    }

    pub fn export(&self, name: Option<String>, folder: &Path, page: &Page) -> Outcome {
        let mut scenario = self.scenario.clone();
        if scenario.steps.is_empty() {
            return Err(SessionError::usage(
                "the session has done nothing yet that a Scenario could repeat",
            ));
        }
        let mut notes: Vec<_> =
            self.left_out.iter().map(|what| format!("left out: {what}")).collect();
        if scenario.outcomes.is_empty() {
            scenario
                .outcomes
                .extend([&self.last_write, &self.last_sight].into_iter().flatten().cloned());
            if scenario.outcomes.is_empty() {
                let url = url::Url::parse(&page.outline()?.url).ok();
                let path = url.as_ref().map(url::Url::path).filter(|path| path.len() > 1);
                let path = path.ok_or_else(|| {
                    SessionError::usage(
                        "a Scenario needs an outcome; \
                         first run a check, as in `check 'text: Saved'`",
                    )
                })?;
                scenario
                    .outcomes
                    .push(Check::new(CheckKind::Url(Pattern::Contains(literal(path)))));
            }
            notes.push(
                "no check passed after the last action, \
                 so the outcomes are a guess from what was last seen; review them"
                    .to_owned(),
            );
        }
        scenario.name = name.unwrap_or(scenario.name);
        let scenario = redacted(&scenario, page).ok_or_else(|| {
            SessionError::usage(
                "a secret of this session is too like ordinary text to be kept out of a file",
            )
        })?;
        let yaml = to_yaml(&scenario, folder);
        if yaml.contains(MASK) {
            notes.push(format!("a secret stood where the file says {MASK}; edit those places"));
        }
        Ok(Answer::Exported { yaml, notes })
    }
}

/// Text may have been typed, or stood in an address, before it was known to be a secret.
fn redacted(scenario: &Scenario, page: &Page) -> Option<Scenario> {
    let mut value = serde_json::json!(scenario);
    for part in ["name", "start", "steps", "outcomes", "inputs"] {
        value[part] = page.redact_value(value[part].take());
    }
    serde_json::from_value(value).ok()
}

fn is_successful_write(request: &Request) -> bool {
    let is_own = request.kind != RequestKind::Beacon && !request.on_load;
    is_own && request.may_write() && request.status().is_some_and(|status| status < 400)
}

/// A record's id will differ in the next run.
fn request_check(write: &Request) -> Check {
    let path = write.path();
    let parts = path
        .split('/')
        .map(|part| if part.contains(|c: char| c.is_ascii_digit()) { "*" } else { part });
    Check::new(CheckKind::Request(RequestPattern {
        method: Some(write.method.clone()),
        path: Some(parts.collect::<Vec<_>>().join("/")),
        status: write.status().map(|status| StatusPattern::Class(status / 100)),
        ..RequestPattern::default()
    }))
}
