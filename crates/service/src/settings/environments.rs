//! The `[environments.NAME]` tables, and which of them a command is for.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use surefoot_domain::policy::{ActionClass, EffectClass, Origin, Policy};
use toml::Spanned;
use url::Url;

use super::{FILE_NAME, Layer, Settings, WEB_ADDRESS_FIX, web_address};
use crate::ServiceError;
use crate::environment::Environment;
use crate::sessions::Limits;

const DEFAULT_READY_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Table {
    pub base_url: Spanned<String>,
    ready: Option<String>,
    #[serde(default, deserialize_with = "time")]
    ready_timeout: Option<Duration>,
    #[serde(default)]
    policy: PolicyTable,
    #[serde(default)]
    logins: IndexMap<String, LoginTable>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PolicyTable {
    #[serde(deserialize_with = "origins")]
    origins: Vec<Origin>,
    allowed_actions: Option<Vec<ActionClass>>,
    approval_required: Vec<EffectClass>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct LoginTable {
    scenario: PathBuf,
}

fn origins<'de, D: Deserializer<'de>>(given: D) -> Result<Vec<Origin>, D::Error> {
    let texts = Vec::<String>::deserialize(given)?;
    texts.iter().map(|text| Origin::parse(text).map_err(D::Error::custom)).collect()
}

fn time<'de, D: Deserializer<'de>>(given: D) -> Result<Option<Duration>, D::Error> {
    let time = match toml::Value::deserialize(given)? {
        toml::Value::Integer(seconds) => seconds.try_into().ok().map(Duration::from_secs),
        other => other.as_str().and_then(surefoot_domain::time::parse_duration),
    };
    time.map(Some).ok_or_else(|| D::Error::custom("expected seconds, or a time such as \"90s\""))
}

impl Table {
    /// `None` for a base URL that is no web address, which reading the file has refused.
    pub fn environment(&self, name: &str, project: &Path) -> Option<Environment> {
        let PolicyTable { origins, allowed_actions, approval_required } = &self.policy;
        let logins =
            self.logins.iter().map(|(name, login)| (name.clone(), project.join(&login.scenario)));
        Some(Environment {
            ready: self.ready.clone(),
            ready_timeout: self.ready_timeout.unwrap_or(DEFAULT_READY_TIMEOUT),
            limits: Limits {
                origins: origins.clone(),
                allowed_actions: allowed_actions.clone().unwrap_or(ActionClass::ALL.to_vec()),
                approval_required: approval_required.clone(),
                ..Limits::default()
            },
            logins: logins.collect(),
            ..Environment::at(name, web_address(self.base_url.get_ref())?)
        })
    }
}

/// The first layer to name a URL or an environment decides, so `--env` beats `SUREFOOT_BASE_URL`.
pub(super) fn choose(
    layers: &[Layer],
    known: &[Environment],
) -> Result<(Option<Url>, Option<Environment>), ServiceError> {
    let Some(layer) = layers.iter().find(|layer| layer.env.is_some() || layer.base_url.is_some())
    else {
        return Ok((None, None));
    };
    let named = layer.env.as_deref().map(|name| find(name, known)).transpose()?;
    let Some(text) = &layer.base_url else {
        return Ok((named.map(|it| it.base_url.clone()), named.cloned()));
    };
    let cause = format!("the base URL {text:?} is not a web address");
    let url = web_address(text).ok_or_else(|| ServiceError::usage(cause, WEB_ADDRESS_FIX))?;
    // An environment's policy holds however its address is given.
    let shown = crate::environment::without_credentials(&url);
    let environment = named.or_else(|| known.iter().find(|it| it.shown_url() == shown));
    Ok((Some(url.clone()), environment.map(|it| Environment { base_url: url, ..it.clone() })))
}

fn find<'a>(name: &str, known: &'a [Environment]) -> Result<&'a Environment, ServiceError> {
    known.iter().find(|environment| environment.name == name).ok_or_else(|| {
        let names: Vec<_> = known.iter().map(|environment| environment.name.as_str()).collect();
        let fix = if names.is_empty() {
            format!("add `[environments.{name}]` with a `base_url` to {FILE_NAME}")
        } else {
            format!("{FILE_NAME} has: {}", names.join(", "))
        };
        ServiceError::usage(format!("there is no environment named {name:?}"), fix)
    })
}

impl Settings {
    /// Takes from `policy` whatever the environment does not allow.
    pub fn narrow(&self, policy: &mut Policy) {
        if let Some(environment) = &self.environment {
            environment.limits.narrow(policy);
        }
    }

    /// The environments, and the base URL too if it is none of theirs.
    pub fn places(&self) -> Vec<Environment> {
        let unnamed = self.base_url.clone().filter(|_| self.environment.is_none());
        let unnamed = unnamed.map(|url| Environment::at("default", url));
        unnamed.into_iter().chain(self.environments.iter().cloned()).collect()
    }
}
