//! A model in one role for one attempt: asks, tries again within bounds, and accounts for each try.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use surefoot_domain::redact::MASK;
use surefoot_domain::text::shorten;
use surefoot_domain::usage::{ModelCall, Role, Usage};

use crate::endpoint::Endpoint;
use crate::meter::Meter;
use crate::prompt::map_strings;
use crate::question::Kind;
use crate::transport::{Transport, Trouble};
use crate::wire::{self, Flaw, Format};
use crate::{Answers, ConfigError, ModelError, Prompt, Provider, Question, schema};

const EVIDENCE_VERSION: u32 = 1;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);
/// Told to wait longer than this, a run is better off ending.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(120);
/// Anything shorter is a placeholder for a server that wants none, and may be a common word.
const SHORTEST_KEY: usize = 8;

/// Takes an attempt's secrets out of a text.
pub type Redact = Arc<dyn Fn(&str) -> String + Send + Sync>;

#[derive(Clone)]
pub struct Model {
    pub(crate) role: Role,
    pub(crate) endpoint: Arc<Endpoint>,
    pub(crate) transport: Arc<Transport>,
    pub(crate) meter: Arc<Meter>,
    pub(crate) redact: Option<Redact>,
}

/// How one try ended, when it gave no answer.
enum Setback {
    Final(ModelError),
    /// The error to give if there are no more tries, and the least time to wait.
    Passing(ModelError, Duration),
}

impl Model {
    pub fn provider(&self) -> Provider {
        self.endpoint.provider
    }

    /// How many tokens a prompt may have, its questions included.
    pub fn prompt_tokens(&self) -> usize {
        self.endpoint.prompt_tokens()
    }

    pub fn fits(&self, prompt: &Prompt) -> bool {
        prompt.tokens() <= self.prompt_tokens()
    }

    /// Whether it is worth taking a picture. If not, the attempt's report says so.
    pub fn takes_images(&self) -> bool {
        let sees = self.endpoint.sees_images();
        if !sees {
            self.meter.notice(format!("{self} takes no images, so it is using text alone"));
        }
        sees
    }

    /// JSON that fits `schema`: an object whose properties are all required and that allows no others.
    pub async fn generate(
        &self,
        prompt: &Prompt,
        name: &str,
        schema: &Value,
    ) -> Result<Value, ModelError> {
        let provider = self.provider();
        if !provider.is_generative() {
            let cause = format!("`{provider}` only answers typed questions");
            return Err(
                ConfigError::new(cause, "use a generative decider, such as `openai`").into()
            );
        }
        let write =
            |prompt: &Prompt| wire::generation(&self.endpoint, prompt, Format { name, schema });
        let read = |reply: &Value| {
            let mut answer = wire::generated(provider, reply)?;
            schema::restore_case(schema, &mut answer);
            schema::validate(schema, &answer).map_err(Flaw::Malformed)?;
            Ok(answer)
        };
        self.call(prompt, write, read).await
    }

    /// Puts all of `questions` in one request.
    pub async fn ask(
        &self,
        prompt: &Prompt,
        questions: &[Question],
    ) -> Result<Answers, ModelError> {
        let mut questions = questions.to_vec();
        for question in &mut questions {
            question.instructions = self.clean(&question.instructions);
            if let Kind::Choice(choices) = &mut question.kind {
                choices.iter_mut().for_each(|it| it.description = self.clean(&it.description));
            }
        }
        let write = |prompt: &Prompt| wire::questioning(&self.endpoint, prompt, &questions);
        self.call(prompt, write, |reply| wire::answers(self.provider(), reply, &questions)).await
    }

    async fn call<T>(
        &self,
        prompt: &Prompt,
        write: impl Fn(&Prompt) -> Value,
        read: impl Fn(&Value) -> Result<T, Flaw>,
    ) -> Result<T, ModelError> {
        let mut prompt =
            Prompt { instructions: self.clean(&prompt.instructions), ..prompt.clone() };
        map_strings(&mut prompt.evidence, &|text| self.clean(text));
        let mut tries = 0;
        loop {
            if prompt.image.is_some()
                && !self.takes_images()
                && prompt.image.take().is_some_and(|image| image.is_needed)
            {
                return Err(ModelError::NoImages { model: self.to_string() });
            }
            tries += 1;
            match self.try_once(write(&prompt), prompt.image.is_some(), tries, &read).await {
                Ok(answer) => return Ok(answer),
                Err(Setback::Final(ModelError::NoImages { .. })) => {
                    self.endpoint.give_up_images();
                    tries -= 1;
                }
                Err(Setback::Passing(_, wait))
                    if tries <= u32::from(self.meter.limits.retries)
                        && wait <= LONGEST_RETRY_AFTER =>
                {
                    tokio::time::sleep(wait.max(pause_after(tries))).await;
                }
                Err(Setback::Final(error) | Setback::Passing(error, _)) => return Err(error),
            }
        }
    }

    async fn try_once<T>(
        &self,
        request: Value,
        has_image: bool,
        tries: u32,
        read: impl Fn(&Value) -> Result<T, Flaw>,
    ) -> Result<T, Setback> {
        let endpoint = &self.endpoint;
        let access =
            endpoint.access.as_ref().map_err(|error| Setback::Final(error.clone().into()))?;
        let mut call = ModelCall {
            role: self.role,
            decider: endpoint.provider.name().to_owned(),
            model: endpoint.model.clone(),
            duration_ms: 0,
            usage: Usage { calls: 1, ..Usage::default() },
            error: Some("the attempt ended before the answer came".to_owned()),
            evidence: None,
        };
        let index = self.meter.begin(call.clone()).map_err(Setback::Final)?;
        let started = Instant::now();
        let limit = Duration::from_secs_f64(self.meter.limits.timeout_seconds);
        let reply = self.transport.post(endpoint, access, &request, limit).await;
        call.duration_ms = started.elapsed().as_millis().try_into().unwrap_or(u64::MAX);

        let mut exchange =
            json!({ "version": EVIDENCE_VERSION, "url": access.shown(), "request": request });
        let outcome = match reply {
            Err(detail) => Err(self.setback(Trouble::Passing(Duration::ZERO), detail, tries)),
            Ok(mut reply) => {
                // A service may quote the key or the request back, and nothing may keep either.
                let json = serde_json::from_str::<Value>(&reply.body).ok();
                reply.body = self.clean(&reply.body);
                let mut kept = json.clone().unwrap_or_else(|| json!(reply.body));
                map_strings(&mut kept, &|text| self.clean(text));
                let trouble = reply.trouble(endpoint.provider, &kept, has_image);
                exchange["status"] = json!(reply.status);
                exchange["request_id"] = json!(reply.request_id());
                exchange["response"] = kept;
                match (trouble, json) {
                    (Some((trouble, detail)), _) => Err(self.setback(trouble, detail, tries)),
                    (None, None) => {
                        Err(self.flawed(Flaw::Malformed("the reply is not JSON".to_owned())))
                    }
                    (None, Some(json)) => {
                        call.usage = wire::tokens(endpoint.provider, &json).priced(endpoint.price);
                        read(&json).map_err(|flaw| self.flawed(flaw))
                    }
                }
            }
        };
        call.error = outcome.as_ref().err().map(|setback| match setback {
            Setback::Final(error) | Setback::Passing(error, _) => error.to_string(),
        });
        exchange["error"] = json!(call.error);
        self.meter.finish(index, call, &exchange).await;
        outcome
    }

    fn setback(&self, trouble: Trouble, detail: String, tries: u32) -> Setback {
        let model = self.to_string();
        Setback::Final(match trouble {
            Trouble::Passing(wait) => {
                let detail = match wait > LONGEST_RETRY_AFTER {
                    true => format!("{detail}; it asks for a wait of {} s", wait.as_secs()),
                    false => detail,
                };
                return Setback::Passing(ModelError::Unavailable { model, tries, detail }, wait);
            }
            Trouble::Lasting => ModelError::Unavailable { model, tries, detail },
            Trouble::BadKey => {
                let prefix = self.endpoint.access.as_ref().map_or("", |access| access.prefix);
                ModelError::BadKey { model, variable: format!("{prefix}_API_KEY"), detail }
            }
            Trouble::Billing => ModelError::Billing { model, detail },
            Trouble::BadRequest => ModelError::BadRequest { model, detail },
            Trouble::NoImages => ModelError::NoImages { model },
        })
    }

    fn flawed(&self, flaw: Flaw) -> Setback {
        let (model, told) = (self.to_string(), |detail: String| shorten(&self.clean(&detail), 300));
        match flaw {
            Flaw::Refused(detail) => {
                Setback::Final(ModelError::Refused { model, detail: told(detail) })
            }
            Flaw::Truncated(detail) => {
                Setback::Final(ModelError::Truncated { model, detail: told(detail) })
            }
            Flaw::Malformed(detail) => Setback::Passing(
                ModelError::Malformed { model, detail: told(detail) },
                Duration::ZERO,
            ),
        }
    }

    fn clean(&self, text: &str) -> String {
        let text = match self.endpoint.key().filter(|key| key.len() >= SHORTEST_KEY) {
            Some(key) => text.replace(key, MASK),
            None => text.to_owned(),
        };
        self.redact.as_ref().map(|redact| redact(&text)).unwrap_or(text)
    }
}

/// Doubles with each try, less up to a quarter so that parallel attempts spread out.
fn pause_after(tries: u32) -> Duration {
    let pause = FIRST_PAUSE.saturating_mul(2u32.saturating_pow(tries - 1)).min(LONGEST_PAUSE);
    pause.mul_f64(1.0 - fastrand::f64() / 4.0)
}

/// Such as `openai (gpt-5.6-terra)`.
impl std::fmt::Display for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.endpoint.fmt(f)
    }
}
