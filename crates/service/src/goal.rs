//! An ad-hoc goal, turned into the Scenario that carries it out.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use surefoot_domain::check::{Check, CheckKind, Pattern};
use surefoot_domain::location::Location;
use surefoot_domain::policy::{EffectClass, Policy};
use surefoot_domain::scenario::{Scenario, SecretDeclaration, SecretSource, Step};
use surefoot_domain::text::{comparable, shorten};
use surefoot_domain::values::{self, Values};

use crate::ServiceError;

const LONGEST_GOAL: usize = 4000;
const LONGEST_NAME: usize = 80;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Goal {
    pub text: String,
    /// Without it, the goal starts at the base URL.
    pub url: Option<String>,
    /// Each is the text as given, and no template.
    pub inputs: IndexMap<String, String>,
    /// The name of each secret, and of the environment variable that holds it.
    pub secrets: IndexMap<String, String>,
    pub expect_text: Vec<String>,
    pub expect_url: Vec<String>,
    /// The side effects that are approved beforehand.
    pub allow: Vec<EffectClass>,
}

impl Goal {
    pub fn to_scenario(&self) -> Result<Scenario, ServiceError> {
        self.validate()?;
        let contains = |text: &String| Pattern::Contains(text.clone());
        let urls = self.expect_url.iter().map(contains).map(CheckKind::Url);
        let texts = self.expect_text.iter().map(contains).map(CheckKind::Text);
        let declare = |variable: &String| SecretDeclaration {
            location: Location::default(),
            source: SecretSource::Env(variable.clone()),
            totp: false,
            origins: Vec::new(),
        };
        let guarded =
            EffectClass::SENSITIVE.into_iter().filter(|class| !self.allow.contains(class));
        Ok(Scenario {
            name: shorten(self.text.trim(), LONGEST_NAME),
            start: self.url.clone().unwrap_or_default(),
            goal: Some(Step::sentence(self.text.trim())),
            outcomes: urls.chain(texts).map(Check::new).collect(),
            inputs: self
                .inputs
                .iter()
                .map(|(name, text)| (name.clone(), values::literal(text)))
                .collect(),
            secrets: self
                .secrets
                .iter()
                .map(|(name, variable)| (name.clone(), declare(variable)))
                .collect(),
            policy: Policy { approval_required: guarded.collect(), ..Policy::default() },
            ..Scenario::default()
        })
    }

    fn validate(&self) -> Result<(), ServiceError> {
        let refuse = |cause: String, fix: &str| Err(ServiceError::usage(cause, fix));
        if self.text.trim().is_empty() {
            return refuse(
                "the goal is empty".into(),
                "say what to do, as in \"Add the blue mug to the cart\"",
            );
        }
        if self.text.chars().count() > LONGEST_GOAL {
            return refuse(
                format!("the goal is longer than {LONGEST_GOAL} characters"),
                "write it as a Scenario with steps",
            );
        }
        if let Some(name) = self.inputs.keys().find(|name| self.secrets.contains_key(*name)) {
            return refuse(format!("`{name}` is both an input and a secret"), "rename one of them");
        }
        let is_plain = |name: &str| name == Values::RUN_ID || self.inputs.contains_key(name);
        if let Some(name) = values::names(&self.text)
            .find(|name| !is_plain(name) && !self.secrets.contains_key(*name))
        {
            return refuse(
                format!("there is no value named `{name}`"),
                "give it as an input or a secret",
            );
        }
        let expected = || self.expect_text.iter().chain(&self.expect_url);
        if let Some(name) = expected()
            .chain(&self.url)
            .flat_map(|text| values::names(text))
            .find(|name| !is_plain(name))
        {
            return refuse(
                format!("there is no input named `{name}`"),
                "give it as an input; a secret can only be typed",
            );
        }
        if expected().any(|text| comparable(text).is_empty()) {
            return refuse(
                "an expected text or URL is empty, so it would always hold".into(),
                "give the text to look for",
            );
        }
        Ok(())
    }
}
