//! Keeps from the decider what an evaluation has switched off, to show what that contributes.

use std::borrow::Cow;

use surefoot_domain::effect::Effect;
use surefoot_domain::observation::Observation;
use surefoot_fit::{Part, Tuning};
use url::{Host, Url};

use crate::plan::{Planner, Proposal, Situation, Turn};

pub async fn propose(
    planner: &mut dyn Planner,
    situation: Situation<'_>,
    tuning: &Tuning,
) -> Proposal {
    let situation = match tuning.lacks(Part::Checklist) {
        true => Situation {
            upcoming: &[],
            history: &situation.history[situation.first_turn..],
            first_turn: 0,
            ..situation
        },
        false => situation,
    };
    let mut history = Cow::Borrowed(situation.history);
    if tuning.lacks(Part::Effects) {
        history.to_mut().iter_mut().for_each(forget_effect);
    }
    let mut observation = Cow::Borrowed(situation.observation);
    if tuning.lacks(Part::Context) {
        flatten(observation.to_mut());
    }
    planner.propose(&Situation { history: &history, observation: &observation, ..situation }).await
}

/// No setting lets a write be doubled on an app that runs elsewhere.
pub fn keeps_ledger(tuning: &Tuning, seen: &Observation) -> bool {
    let is_here = |url: Url| match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    };
    !(tuning.lacks(Part::Ledger) && Url::parse(&seen.url).is_ok_and(is_here))
}

fn forget_effect(turn: &mut Turn) {
    turn.wrote = false;
    if let Ok(effect) = &mut turn.result {
        *effect = Effect { action: effect.action, ..Effect::default() };
    }
}

fn flatten(seen: &mut Observation) {
    seen.containers.clear();
    seen.texts.iter_mut().for_each(|line| line.container = None);
    seen.controls.iter_mut().for_each(|control| (control.container, control.form) = (None, None));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ledger_is_off_only_on_loopback_and_on_request() {
        let at = |url: &str| Observation { url: url.to_owned(), ..Observation::default() };
        let mut tuning = Tuning::default();
        assert!(keeps_ledger(&tuning, &at("http://127.0.0.1:8000/")));
        tuning.without = vec![Part::Ledger];
        assert!(!keeps_ledger(&tuning, &at("http://127.0.0.1:8000/")));
        assert!(keeps_ledger(&tuning, &at("https://localhost.example.com/")));
    }
}
