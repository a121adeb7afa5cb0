//! Which deciders are asked in which order, and which model has which role.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use surefoot_domain::usage::{ModelCall, Role, Usage};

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

/// One attempt's models, which share its limits and its log. The default has none.
#[derive(Clone, Default)]
pub struct Models {
    deciders: Deciders,
    meter: Arc<Meter>,
    redact: Option<Redact>,
}

impl Models {
    pub fn tuning(&self) -> &surefoot_fit::Tuning {
        &self.deciders.tuning
    }

    pub fn for_role(&self, role: Role) -> Option<Model> {
        let Deciders { chain, extract, judge, .. } = &self.deciders;
        let of_chain = chain.iter().find_map(|link| match link {
            Link::Hosted { step, .. } if role == Role::Step => Some(step),
            Link::Hosted { plan, .. } => plan.as_ref(),
            Link::Local => None,
        });
        let endpoint = match role {
            Role::Extract => extract.as_ref(),
            Role::Judge => judge.as_ref(),
            Role::Plan | Role::Step => of_chain,
        };
        endpoint.map(|endpoint| self.model(role, endpoint))
    }

    /// The deciders in order. Each hands over to the next when it is unsure.
    pub fn chain(&self) -> Vec<Link> {
        let bind = |link: &Link<Arc<Endpoint>>| match link {
            Link::Local => Link::Local,
            Link::Hosted { step, plan } => Link::Hosted {
                step: self.model(Role::Step, step),
                plan: plan.as_ref().map(|plan| self.model(Role::Plan, plan)),
            },
        };
        self.deciders.chain.iter().map(bind).collect()
    }

    /// Each model that may be asked, once.
    pub fn distinct(&self) -> Vec<Model> {
        let chain = self.chain();
        let of_roles =
            [Role::Extract, Role::Judge].into_iter().filter_map(|role| self.for_role(role));
        let mut distinct: Vec<Model> = Vec::new();
        for model in chain.iter().filter_map(Link::models).flatten().cloned().chain(of_roles) {
            if !distinct.iter().any(|known| Arc::ptr_eq(&known.endpoint, &model.endpoint)) {
                distinct.push(model);
            }
        }
        distinct
    }

    pub fn profile(&self) -> Profile {
        self.deciders.profile
    }

    pub fn uses_vision(&self) -> bool {
        self.deciders.uses_vision
    }

    /// The weight of each feature of a plan.
    pub fn ranker(&self) -> &BTreeMap<String, f64> {
        &self.deciders.ranker
    }

    /// Writes a file beside the attempt's requests. It is not redacted, so it must hold no text of a page.
    pub async fn keep(&self, name: &str, evidence: &serde_json::Value) {
        self.meter.keep(name, evidence).await;
    }

    pub fn log(&self) -> Vec<ModelCall> {
        self.meter.log()
    }

    pub fn usage(&self) -> Usage {
        self.log().iter().map(|call| call.usage).sum()
    }

    /// Starts the limits afresh, so that a teardown can run after they were spent.
    pub fn renew_limits(&self) {
        self.meter.renew();
    }

    /// Adds a warning to the attempt's report, once.
    pub fn notice(&self, notice: String) {
        self.meter.notice(notice);
    }

    pub fn notices(&self) -> Vec<String> {
        self.meter.notices()
    }

    fn model(&self, role: Role, endpoint: &Arc<Endpoint>) -> Model {
        Model {
            role,
            endpoint: endpoint.clone(),
            transport: self.deciders.transport.clone(),
            meter: self.meter.clone(),
            redact: self.redact.clone(),
        }
    }
}
