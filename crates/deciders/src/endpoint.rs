//! One model at one address, with the key for it.

use std::sync::atomic::{AtomicBool, Ordering};

use secrecy::{ExposeSecret, SecretString};
use url::Url;

use crate::{Config, ConfigError, Price, Provider};

/// Looks an environment variable up.
pub(crate) type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

const MOST_ANSWER_TOKENS: usize = 8000;

#[derive(Debug)]
pub(crate) struct Endpoint {
    pub provider: Provider,
    pub model: String,
    /// An error waits here until a command needs the service.
    pub access: Result<Access, ConfigError>,
    pub price: Option<Price>,
    context_tokens: usize,
    /// Cleared for the whole run once the service turns a picture down.
    sees_images: AtomicBool,
}

#[derive(Debug)]
pub(crate) struct Access {
    pub url: Url,
    pub key: Option<SecretString>,
    /// What the names of the variables that gave these begin with.
    pub prefix: &'static str,
}

impl Endpoint {
    pub fn new(
        provider: Provider,
        model: Option<&str>,
        config: &Config,
        variables: Variables<'_>,
    ) -> Self {
        let usual =
            || variables("TYPESAFE_DEFAULT_MODEL").filter(|_| provider == Provider::Typesafe);
        let model = model.map(str::to_owned).or_else(usual);
        let model = model.unwrap_or_else(|| provider.default_model().to_owned());
        Self {
            provider,
            access: Access::find(provider, variables),
            price: Price::of(provider, &model, &config.prices),
            model,
            context_tokens: config
                .limits
                .context_tokens
                .unwrap_or(provider.default_context_tokens()),
            sees_images: AtomicBool::new(config.images != Some(false)),
        }
    }

    /// Reasoning counts toward this.
    pub fn answer_tokens(&self) -> usize {
        (self.context_tokens / 4).min(MOST_ANSWER_TOKENS)
    }

    pub fn prompt_tokens(&self) -> usize {
        self.context_tokens - self.answer_tokens()
    }

    pub fn sees_images(&self) -> bool {
        self.sees_images.load(Ordering::Relaxed)
    }

    pub fn give_up_images(&self) {
        self.sees_images.store(false, Ordering::Relaxed);
    }

    pub fn key(&self) -> Option<&str> {
        Some(self.access.as_ref().ok()?.key.as_ref()?.expose_secret())
    }
}

impl std::fmt::Display for Endpoint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({})", self.provider, self.model)
    }
}

impl Access {
    fn find(provider: Provider, variables: Variables<'_>) -> Result<Self, ConfigError> {
        let variable = |prefix: &str, suffix: &str| {
            let value = variables(&format!("{prefix}_{suffix}"))?;
            Some(value.trim().to_owned()).filter(|value| !value.is_empty())
        };
        let own = provider.variable_prefix();
        let is_compatible = provider == Provider::OpenaiCompatible;
        // OpenAI's key follows only OpenAI's variable, so that it can't reach another server by accident.
        let prefix =
            if is_compatible && variable(own, "BASE_URL").is_none() { "OPENAI" } else { own };
        let base = variable(prefix, "BASE_URL").or(provider.default_base_url().map(str::to_owned));
        let base = base.ok_or_else(|| {
            ConfigError::new(
                format!("the decider `{provider}` has no server to ask"),
                "set OPENAI_BASE_URL, as in http://localhost:11434/v1",
            )
        })?;
        let url = address(&base, provider.path()).ok_or_else(|| {
            ConfigError::new(
                format!("{prefix}_BASE_URL is not a plain web address"),
                format!("start it with http:// or https://, and put any key in {prefix}_API_KEY"),
            )
        })?;
        let key = variable(own, "API_KEY").or_else(|| match provider {
            Provider::Anthropic => variable(own, "AUTH_TOKEN"),
            _ => variable(prefix, "API_KEY"),
        });
        match &key {
            None if !is_compatible => Err(ConfigError::new(
                format!("the decider `{provider}` has no key"),
                format!("set {prefix}_API_KEY, or use `--decider local`, which needs none"),
            )),
            Some(key) if !key.bytes().all(|byte| byte.is_ascii_graphic()) => Err(ConfigError::new(
                format!("{prefix}_API_KEY holds a space or a character that no key has"),
                "copy the key again",
            )),
            _ => Ok(Self { url, key: key.map(SecretString::from), prefix }),
        }
    }

    /// Without the query, which some gateways put a key in.
    pub fn shown(&self) -> String {
        format!("{}{}", self.url.origin().ascii_serialization(), self.url.path())
    }
}

fn address(base: &str, path: &str) -> Option<Url> {
    let mut url = Url::parse(base).ok().filter(|url| {
        matches!(url.scheme(), "http" | "https")
            && url.username().is_empty()
            && url.password().is_none()
    })?;
    url.path_segments_mut().ok()?.pop_if_empty().extend(path.split('/'));
    Some(url)
}
