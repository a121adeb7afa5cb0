//! Which deciders are asked in which order, and which model has which role.

mod models;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use surefoot_domain::usage::Role;

pub use self::models::Models;
use crate::endpoint::{Endpoint, Variables};
use crate::meter::Meter;
use crate::transport::Transport;
use crate::{
    Config, ConfigError, Limits, Model, Profile, Provider, Recipe, Redact, RunnerKind, ranker,
};

const LOCAL: &str = "local";
const GENERATIVE_FIX: &str = "name `openai`, `anthropic` or `openai-compatible`";

/// One decider of the list.
#[derive(Debug, Clone)]
pub enum Link<M = Model> {
    Local,
    /// Without a `plan` model it makes one primitive at a time.
    Hosted {
        step: M,
        plan: Option<M>,
    },
}

/// A run's routing. The default is the local decider and no model.
#[derive(Debug, Clone, Default)]
pub struct Deciders {
    pub tuning: surefoot_fit::Tuning,
    chain: Vec<Link<Arc<Endpoint>>>,
    extract: Option<Arc<Endpoint>>,
    judge: Option<Arc<Endpoint>>,
    profile: Profile,
    uses_vision: bool,
    limits: Limits,
    transport: Arc<Transport>,
    evidence: Option<PathBuf>,
    ranker: Arc<BTreeMap<String, f64>>,
    recipe: Arc<Recipe>,
}

impl Deciders {
    /// A missing key is no error yet: see [`Self::check_access`].
    pub fn resolve(config: &Config, variables: Variables<'_>) -> Result<Self, ConfigError> {
        config.limits.check()?;
        let read = RefCell::new(BTreeMap::new());
        let variables: Variables<'_> = &|name| {
            variables(name)
                .inspect(|value| drop(read.borrow_mut().insert(name.to_owned(), value.clone())))
        };
        if let Some((model, _)) = config.prices.iter().find(|(_, price)| !price.is_valid()) {
            let cause = format!("the price of {model:?} is not a sum of money");
            return Err(ConfigError::new(cause, "give dollars per million tokens, from 0"));
        }
        let mut listed = read_list(config.decider.as_deref().unwrap_or(LOCAL))?;
        let first_hosted = listed.iter().flatten().next().copied();
        if let (Some(model), None) = (&config.model, first_hosted) {
            return Err(ConfigError::new(
                format!(
                    "the model {model:?} is named, and the `local` decider calls no model service"
                ),
                "add --decider, or leave out --model, SUREFOOT_MODEL and the `model` setting",
            ));
        }
        if config.fallback == Some(false) {
            listed.truncate(1);
        }
        let main = listed.iter().flatten().next().copied();
        let mut pool = Pool { config, variables, main, endpoints: Vec::new() };

        let mut chain = Vec::new();
        for provider in listed {
            chain.push(provider.map_or(Ok(Link::Local), |provider| pool.link(provider))?);
        }
        let hosted = || chain.iter().filter_map(Link::models).flatten();
        let extract = match pool.assigned(Role::Extract, &config.roles.extract)? {
            None => hosted().find(|endpoint| endpoint.provider.is_generative()).cloned(),
            assigned => assigned,
        };
        let judge = pool.assigned(Role::Judge, &config.roles.judge)?.or(hosted().next().cloned());
        let deciders = Self {
            chain,
            extract,
            judge,
            profile: config.profile.unwrap_or_default(),
            uses_vision: config.runner == Some(RunnerKind::SkillsAndVision),
            limits: config.limits,
            ranker: Arc::new(ranker::weights(&config.ranker)?),
            recipe: Arc::new(Recipe {
                config: config.clone(),
                variables: read.take(),
                evidence: None,
            }),
            ..Self::default()
        };
        let unpriced = deciders.endpoints().find(|endpoint| endpoint.price.is_none());
        if let Some(endpoint) = unpriced.filter(|_| config.limits.cost_usd.is_some()) {
            return Err(ConfigError::new(
                format!("there is a limit on cost, and no price for {endpoint}"),
                format!("give `input` and `output` under [prices.{:?}]", endpoint.model),
            ));
        }
        Ok(deciders)
    }

    /// Whether every service that may be asked has an address and a key.
    pub fn check_access(&self) -> Result<(), ConfigError> {
        self.endpoints().find_map(|it| it.access.as_ref().err().cloned()).map_or(Ok(()), Err)
    }

    pub fn recipe(&self) -> Recipe {
        Recipe { evidence: self.evidence.clone(), ..Recipe::clone(&self.recipe) }
    }

    pub fn has_models(&self) -> bool {
        self.endpoints().next().is_some()
    }

    pub fn has_judge(&self) -> bool {
        self.judge.is_some()
    }

    /// Keeps each attempt's requests and responses in a folder of its own inside `folder`.
    #[must_use]
    pub fn with_evidence(self, folder: PathBuf) -> Self {
        Self { evidence: Some(folder), ..self }
    }

    /// With fresh limits and an empty log. All that is sent or kept goes through `redact`.
    pub fn for_attempt(&self, redact: Option<Redact>) -> Models {
        let folder =
            self.evidence.as_ref().map(|all| all.join(uuid::Uuid::new_v4().simple().to_string()));
        let deciders = Self { tuning: self.tuning.for_attempt(), ..self.clone() };
        Models { deciders, meter: Arc::new(Meter::new(self.limits, folder)), redact }
    }

    fn endpoints(&self) -> impl Iterator<Item = &Arc<Endpoint>> {
        self.chain.iter().filter_map(Link::models).flatten().chain(&self.extract).chain(&self.judge)
    }
}

impl<M> Link<M> {
    fn models(&self) -> Option<impl Iterator<Item = &M>> {
        let Self::Hosted { step, plan } = self else { return None };
        Some(std::iter::once(step).chain(plan))
    }
}

/// `None` stands for the local decider.
fn read_list(names: &str) -> Result<Vec<Option<Provider>>, ConfigError> {
    let mut listed = Vec::new();
    for name in names.split(',').map(str::trim) {
        let provider = Provider::named(name);
        if provider.is_none() && name != LOCAL {
            let known = Provider::ALL.map(Provider::name).join(", ");
            let cause = format!("there is no decider named {name:?}");
            return Err(ConfigError::new(cause, format!("use one of: {LOCAL}, {known}")));
        }
        if listed.contains(&provider) {
            return Err(ConfigError::new(
                format!("the decider `{name}` is listed twice"),
                "name it once",
            ));
        }
        listed.push(provider);
    }
    Ok(listed)
}

/// Gives the roles that share a model one endpoint, so that what is learnt of it is learnt once.
struct Pool<'a> {
    config: &'a Config,
    variables: Variables<'a>,
    /// The first hosted decider, which `model` and the `plan` and `step` roles are about.
    main: Option<Provider>,
    endpoints: Vec<Arc<Endpoint>>,
}

impl Pool<'_> {
    fn get(&mut self, provider: Provider, model: Option<&str>) -> Arc<Endpoint> {
        let model = model.or(self.config.model.as_deref().filter(|_| self.main == Some(provider)));
        let new = Endpoint::new(provider, model, self.config, self.variables);
        let known =
            self.endpoints.iter().find(|it| it.provider == provider && it.model == new.model);
        let endpoint = known.cloned().unwrap_or_else(|| Arc::new(new));
        self.endpoints.push(endpoint.clone());
        endpoint
    }

    fn assigned(
        &mut self,
        role: Role,
        written: &Option<String>,
    ) -> Result<Option<Arc<Endpoint>>, ConfigError> {
        let Some(written) = written.as_deref() else { return Ok(None) };
        // A model's own name may hold a colon, as Ollama's do.
        let (name, model) = written.split_once(':').unwrap_or((written, ""));
        let (provider, model) = match (Provider::named(name), self.main) {
            (Some(provider), _) => (provider, model),
            (None, Some(main)) if written != LOCAL => (main, written),
            (None, _) => return Ok(None),
        };
        if matches!(role, Role::Plan | Role::Extract) && !provider.is_generative() {
            let cause =
                format!("`{provider}` only answers typed questions, so it can't {}", role.as_str());
            return Err(ConfigError::new(cause, format!("{GENERATIVE_FIX} for that role")));
        }
        Ok(Some(self.get(provider, Some(model).filter(|model| !model.is_empty()))))
    }

    fn link(&mut self, provider: Provider) -> Result<Link<Arc<Endpoint>>, ConfigError> {
        let (config, is_main) = (self.config, self.main == Some(provider));
        let own = self.get(provider, None);
        let mut step = own.clone();
        let mut plan = Some(own).filter(|_| provider.is_generative());
        if is_main {
            step = self.assigned(Role::Step, &config.roles.step)?.unwrap_or(step);
            plan = self.assigned(Role::Plan, &config.roles.plan)?.or(plan);
        }
        match config.runner {
            Some(RunnerKind::Atomic) => plan = None,
            Some(_) if is_main && plan.is_none() => {
                return Err(ConfigError::new(
                    format!(
                        "planning with skills needs a generative model, and `{provider}` is not one"
                    ),
                    format!("use `--runner atomic`, or {GENERATIVE_FIX} as `plan` under [models]"),
                ));
            }
            _ => {}
        }
        Ok(Link::Hosted { step, plan })
    }
}
