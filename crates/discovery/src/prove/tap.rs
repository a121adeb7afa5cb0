//! Knows a route's writes again from one run to the next, and swallows one of them.

use std::collections::HashMap;

use surefoot_agent::foresight;
use surefoot_browser::{Diversion, Page, Reply};
use surefoot_domain::action::ActionId;
use surefoot_domain::event::Phase;
use surefoot_domain::policy::Policy;
use surefoot_domain::report::{ActionReport, ScenarioReport};
use surefoot_domain::request::{Request, RequestKind, RequestOutcome};

use crate::address::starred;

const SIGN_IN_WORDS: [&str; 8] =
    ["login", "signin", "logon", "authenticate", "otp", "totp", "2fa", "mfa"];

/// What a write has in common with its twin in another run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Key {
    /// An index into the route.
    pub step: usize,
    method: String,
    path: String,
    /// How many like it the step had sent before.
    earlier: usize,
}

/// A write of a healthy run.
#[derive(Debug, Clone)]
pub struct Write {
    pub key: Key,
    pub request: Request,
    reply: Option<Reply>,
    run_id: String,
}

pub struct Tap {
    policy: Policy,
    run_id: String,
    to_lose: Option<Write>,
    /// Each step so far, with the last action before it.
    steps: Vec<(ActionId, Phase, String)>,
    sent: Vec<(Key, usize)>,
    pub was_lost: bool,
}

impl Tap {
    pub fn new(policy: Policy, run_id: String, to_lose: Option<Write>) -> Self {
        Self { policy, run_id, to_lose, steps: Vec::new(), sent: Vec::new(), was_lost: false }
    }

    pub fn begin_step(&mut self, after: ActionId, phase: Phase, text: String) {
        self.steps.push((after, phase, text));
    }

    pub fn divert(&mut self, request: &Request) -> Diversion {
        let Some(key) = self.key_of(request) else { return Diversion::Pass };
        self.sent.push((key.clone(), request.index));
        match &self.to_lose {
            None => Diversion::Watch,
            Some(write) if write.key == key => {
                self.was_lost = true;
                Diversion::Answer(match (&write.reply, request.kind) {
                    (Some(reply), _) => reply.clone().replacing(&write.run_id, &self.run_id),
                    (None, RequestKind::Page | RequestKind::Frame) => Reply::no_content(),
                    (None, _) => Reply::json(&serde_json::json!({})),
                })
            }
            Some(_) => Diversion::Pass,
        }
    }

    /// A write may leave long after its step has ended, so its cause says whose it is.
    fn key_of(&self, request: &Request) -> Option<Key> {
        let cause = request.cause?;
        let at = self.steps.iter().rposition(|(after, ..)| *after < cause)?;
        let (_, phase, text) = &self.steps[at];
        if *phase != Phase::Route || !foresight::is_own_write(request, &self.policy, text) {
            return None;
        }
        let step = self.steps[..at].iter().filter(|(_, phase, _)| *phase == Phase::Route).count();
        let (method, path) = (request.method.clone(), starred(&request.path()));
        let is_alike =
            |(key, _): &&(Key, usize)| (key.step, &key.method, &key.path) == (step, &method, &path);
        Some(Key { earlier: self.sent.iter().filter(is_alike).count(), step, method, path })
    }

    /// Those that the server accepted, but for signing in and for what typing sent ahead of a save.
    pub fn writes(&self, page: &Page, report: &ScenarioReport) -> Vec<Write> {
        let log = page.requests();
        let actions = report.steps.iter().flat_map(|step| &step.actions);
        let actions: HashMap<_, _> = actions.map(|made| (made.effect.action, made)).collect();
        let made = |request: &Request| request.cause.and_then(|cause| actions.get(&cause).copied());
        let was_typed = |write: &Write| made(&write.request).is_some_and(is_typing);
        let mut writes = Vec::new();
        for (key, index) in &self.sent {
            let Some(request) = log.get(*index) else { continue };
            let is_accepted = request.outcome == RequestOutcome::Sent
                || request.status().is_some_and(|status| status < 400);
            if is_accepted && !is_login(request, made(request)) {
                let (reply, run_id) = (page.reply_to(request), self.run_id.clone());
                writes.push(Write { key: key.clone(), request: request.clone(), reply, run_id });
            }
        }
        let last_save = writes.iter().rfind(|it| !was_typed(it)).map_or(0, |it| it.request.index);
        writes.retain(|write| !was_typed(write) || write.request.index > last_save);
        writes
    }
}

pub fn is_typing(made: &ActionReport) -> bool {
    made.description.starts_with("type ")
}

pub fn signs_in(text: &str) -> bool {
    foresight::terms(text).iter().any(|term| SIGN_IN_WORDS.contains(&term.as_str()))
}

fn is_login(request: &Request, made: Option<&ActionReport>) -> bool {
    let path = request.path();
    let has_secret = request.body.as_deref().is_some_and(|body| body.contains("[secret]"));
    signs_in(path.rsplit('/').find(|part| !part.is_empty()).unwrap_or_default())
        || made.is_some_and(|it| it.skill == "sign_in" || has_secret && signs_in(&it.description))
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.method, self.path)?;
        if self.earlier > 0 { write!(f, " (number {})", self.earlier + 1) } else { Ok(()) }
    }
}
