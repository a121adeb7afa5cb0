//! The settings about deciders and models, from flags, variables and `surefoot.toml`.

use std::str::FromStr;

use surefoot_deciders::{Config, ConfigError, Deciders};
use surefoot_domain::scenario::Scenario;

use super::{Layer, Settings, Variables, first};
use crate::ServiceError;
use crate::error::mistake;

const EVIDENCE_FOLDER: &str = "model-calls";

/// `layers` begin with the flags. `of_file` has the tables that only the file can give.
pub(super) fn resolve(
    layers: &[Layer],
    of_file: Config,
    variables: Variables<'_>,
) -> Result<Deciders, ServiceError> {
    let mut limits = of_file.limits;
    let whole = "a whole number from 1";
    limits.calls = parsed(variables, "SUREFOOT_MAX_MODEL_CALLS", whole)?.unwrap_or(limits.calls);
    limits.tokens = parsed(variables, "SUREFOOT_MAX_TOKENS", whole)?.or(limits.tokens);
    limits.cost_usd =
        parsed(variables, "SUREFOOT_MAX_COST", "dollars, as in 0.50")?.or(limits.cost_usd);
    let profile =
        parsed(variables, "SUREFOOT_PROFILE", "text, history, visual, semantic or audit")?;
    let runner = parsed(variables, "SUREFOOT_RUNNER", "atomic, skills or skills+vision")?;
    let fallback = parsed(variables, "SUREFOOT_FALLBACK", "true or false")?;

    // A model belongs to the decider that it was named with, which a higher layer may have replaced.
    let decider = first(layers, |layer| &layer.decider);
    let fits = |layer: &&Layer| layer.decider.is_none() || layer.decider == decider;
    let is_local = decider.as_deref().map(str::trim) == Some("local");
    let chosen_at = layers.iter().position(|layer| layer.decider.is_some()).filter(|_| is_local);
    let deciding = &layers[..chosen_at.map_or(layers.len(), |at| at + 1)];
    let config = Config {
        model: deciding.iter().filter(fits).find_map(|layer| layer.model.clone()),
        decider,
        profile: first(layers, |layer| &layer.profile).or(profile).or(of_file.profile),
        runner: first(layers, |layer| &layer.runner).or(runner).or(of_file.runner),
        fallback: first(layers, |layer| &layer.fallback).or(fallback).or(of_file.fallback),
        limits,
        ..of_file
    };
    Ok(Deciders::resolve(&config, variables)?)
}

fn parsed<T: FromStr>(
    variables: Variables<'_>,
    name: &str,
    wanted: &str,
) -> Result<Option<T>, ServiceError> {
    let parse = |value: String| {
        let wrong =
            |_| ServiceError::usage(format!("{name} is {value:?}"), format!("set it to {wanted}"));
        value.trim().parse().map_err(wrong)
    };
    variables(name).map(parse).transpose()
}

impl Settings {
    /// The deciders, once it is known that they can run `scenarios`. No browser is needed for that.
    pub fn deciders_for<'a>(
        &self,
        scenarios: impl IntoIterator<Item = &'a Scenario>,
    ) -> Result<Deciders, ServiceError> {
        // On a cluster the keys are the workers'.
        if self.cluster.is_none() {
            self.deciders.check_access()?;
        }
        let checks = scenarios.into_iter().flat_map(Scenario::all_checks);
        if let Some(check) = checks.filter(|_| !self.deciders.has_judge()).find(|it| it.is_judged())
        {
            let cause = "`judge` needs a model, and the local decider has none";
            let fix = "name a hosted decider with --decider, or as `judge` under [models] in surefoot.toml";
            return Err(mistake(&check.location, cause, fix).into());
        }
        if self.deciders.has_models() && !self.deciders.tuning.without.is_empty() {
            let cause = "SUREFOOT_WITHOUT is for the local decider alone";
            return Err(ServiceError::usage(cause, "unset it, and compare profiles or runners"));
        }
        let mut deciders = self.deciders.clone();
        // A run can do without its home, and warns that it was not kept.
        deciders.tuning.folder = self.home.folder(crate::fit::DECISIONS_FOLDER).ok();
        Ok(match deciders.has_models().then(|| self.home.folder(EVIDENCE_FOLDER)) {
            Some(Ok(folder)) => deciders.with_evidence(folder),
            _ => deciders,
        })
    }
}

impl From<ConfigError> for ServiceError {
    fn from(ConfigError { cause, fix }: ConfigError) -> Self {
        Self::Usage { cause, fix }
    }
}
