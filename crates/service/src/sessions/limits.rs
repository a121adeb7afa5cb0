//! What a session, or a client of one, is allowed. Limits combine by narrowing, never by widening.

use serde::{Deserialize, Serialize};
use surefoot_domain::policy::{ActionClass, EffectClass, Origin, Policy};
use surefoot_domain::report::{Fault, FaultKind};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// The only origins that may be visited. Empty allows the whole web.
    pub origins: Vec<Origin>,
    pub allowed_actions: Vec<ActionClass>,
    pub approval_required: Vec<EffectClass>,
    pub eval: bool,
}

impl Default for Limits {
    fn default() -> Self {
        let Policy { origins, allowed_actions, approval_required, .. } = Policy::default();
        Self { origins, allowed_actions, approval_required, eval: false }
    }
}

impl Limits {
    /// What both allow.
    pub(super) fn within(&self, other: &Self) -> Result<Self, Fault> {
        let own = if self.origins.is_empty() { &other.origins } else { &self.origins };
        let mut policy = Policy { origins: own.clone(), ..self.policy() };
        other.narrow(&mut policy);
        if policy.origins.is_empty() && !own.is_empty() {
            let message = "the session is confined to origins that this client may not visit";
            return Err(Fault::new(FaultKind::Policy, message).with_help("open another session"));
        }
        let Policy { origins, allowed_actions, approval_required, .. } = policy;
        Ok(Self { origins, allowed_actions, approval_required, eval: self.eval && other.eval })
    }

    /// Takes from a Scenario's policy whatever these limits do not allow.
    pub fn narrow(&self, policy: &mut Policy) {
        policy.origins.retain(|origin| self.admits(origin));
        policy.allowed_actions.retain(|class| self.allowed_actions.contains(class));
        for class in &self.approval_required {
            if !policy.approval_required.contains(class) {
                policy.approval_required.push(*class);
            }
        }
    }

    /// Refuses a page outside the origins.
    pub fn admit(&self, url: &str) -> Result<(), Fault> {
        match Origin::of(url).filter(|origin| !self.admits(origin)) {
            Some(origin) => {
                Err(Fault::new(FaultKind::Policy, format!("{origin} is not an allowed origin")))
            }
            None => Ok(()),
        }
    }

    pub(super) fn policy(&self) -> Policy {
        Policy {
            origins: self.origins.clone(),
            allowed_actions: self.allowed_actions.clone(),
            approval_required: self.approval_required.clone(),
            ..Policy::default()
        }
    }

    fn admits(&self, origin: &Origin) -> bool {
        self.origins.is_empty() || self.origins.contains(origin)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn confined(urls: &[&str]) -> Limits {
        let origins = urls.iter().map(|url| Origin::of(url).unwrap()).collect();
        Limits { origins, ..Limits::default() }
    }

    #[test]
    fn the_narrower_origins_win_in_either_order() {
        let narrow = confined(&["http://a.test"]);
        for wide in [confined(&[]), confined(&["http://a.test", "http://b.test"])] {
            assert_eq!(wide.within(&narrow).unwrap(), narrow);
            assert_eq!(narrow.within(&wide).unwrap(), narrow);
        }
    }

    #[test]
    fn no_origin_in_common_is_not_the_whole_web() {
        assert!(confined(&["http://a.test"]).within(&confined(&["http://b.test"])).is_err());
    }

    #[test]
    fn actions_and_eval_need_both_and_approvals_either() {
        let lax = Limits { eval: true, ..Limits::default() };
        let strict = Limits {
            allowed_actions: vec![ActionClass::Read],
            approval_required: vec![EffectClass::Delete],
            ..Limits::default()
        };
        assert_eq!(lax.within(&strict).unwrap(), strict);
        assert_eq!(strict.within(&lax).unwrap(), strict);
    }
}
