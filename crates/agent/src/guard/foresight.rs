//! The guard's judgement of words and requests, for those who must decide what to try at all.

use surefoot_domain::action::Action;
use surefoot_domain::observation::Observation;
use surefoot_domain::policy::{EffectClass, Policy};
use surefoot_domain::request::Request;

use super::{sensitivity, traffic};
use crate::language::lexicon::Kind;
use crate::language::terms::content;
pub use crate::language::terms::{singular, words};

/// The words that carry the meaning, each in the singular, with such as "sign in" made one.
pub fn terms(text: &str) -> Vec<String> {
    content(text).into_iter().map(|term| term.base).collect()
}

/// Whether a label begins with an order that changes something.
pub fn commits(label: &str) -> bool {
    content(label).first().is_some_and(|first| first.orders(Kind::Commits))
}

/// The side effects that the page says `action` has.
pub fn classes_of(seen: &Observation, action: &Action) -> Vec<EffectClass> {
    sensitivity::judge(seen, action).likely
}

pub fn classes_of_write(request: &Request) -> Vec<EffectClass> {
    sensitivity::of_write(request)
}

/// Whether the step with these words made it, as opposed to the app by itself.
pub fn is_own_write(request: &Request, policy: &Policy, step: &str) -> bool {
    traffic::is_own_write(request, policy, &content(step))
}

pub fn only_reads(request: &Request, policy: &Policy) -> bool {
    !request.may_write() || traffic::only_reads(request, policy)
}
