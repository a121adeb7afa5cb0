//! A fit, judged on groups of decisions that it has not seen.

use serde::Serialize;

use crate::train::train;
use crate::{Decision, Tally, Weights};

pub const FEWEST_DECISIONS: usize = 20;
const MOST_FOLDS: usize = 10;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Trial {
    pub decisions: usize,
    pub groups: usize,
    pub starting: Tally,
    /// Each group is scored by weights and a margin that were fitted without it.
    pub held_out: Tally,
    /// Whether `held_out` costs less than `starting`.
    pub helps: bool,
    /// Fitted on every group.
    pub fitted: Weights,
}

impl Trial {
    /// A group is an app or a Scenario. `None` when there is too little to hold any out.
    pub fn run(start: &Weights, groups: &[Vec<Decision>]) -> Option<Self> {
        let is_usable = |decision: &&Decision| decision.is_sound();
        let mut groups: Vec<Vec<_>> =
            groups.iter().map(|it| it.iter().filter(is_usable).collect()).collect();
        groups.retain(|group| !group.is_empty());
        let all = groups.concat();
        if groups.len() < 2 || all.len() < FEWEST_DECISIONS {
            return None;
        }
        let folds = groups.len().min(MOST_FOLDS);
        let mut held_out = Tally::default();
        for fold in 0..folds {
            let part = |is_held: bool| -> Vec<_> {
                let chosen = groups
                    .iter()
                    .enumerate()
                    .filter(|(index, _)| (index % folds == fold) == is_held);
                chosen.flat_map(|(_, group)| group.iter().copied()).collect()
            };
            held_out += Tally::of(&train(start, &part(false)), &part(true));
        }
        let starting = Tally::of(start, &all);
        Some(Self {
            decisions: all.len(),
            groups: groups.len(),
            starting,
            held_out,
            helps: held_out.cost() < starting.cost(),
            fitted: train(start, &all),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Features;

    fn features(pairs: &[(&str, f64)]) -> Features {
        pairs.iter().map(|(name, value)| (name.to_string(), *value)).collect()
    }

    fn start() -> Weights {
        Weights {
            version: 1,
            margin: 0.2,
            features: features(&[("name", 1.0), ("near", 1.1), ("unused", 0.7)]),
        }
    }

    /// Fifteen times over, a control with the name against one that is merely near.
    fn group(right: &[usize]) -> Vec<Decision> {
        let options = vec![features(&[("name", 1.0)]), features(&[("near", 1.0)])];
        vec![Decision { options, right: right.to_vec() }; 15]
    }

    #[test]
    fn what_holds_in_every_app_is_learnt() {
        let trial = Trial::run(&start(), &[group(&[0]), group(&[0])]).unwrap();
        assert_eq!((trial.starting.stopped, trial.held_out.right, trial.helps), (30, 30, true));
        let weight = |name: &str| trial.fitted.features[name];
        assert!(weight("name") > weight("near") + 0.2);
        assert_eq!(weight("unused"), 0.7);
    }

    #[test]
    fn what_holds_in_one_app_alone_does_not_help() {
        let trial = Trial::run(&start(), &[group(&[0]), group(&[1])]).unwrap();
        assert_eq!((trial.held_out.wrong, trial.helps), (30, false));
    }

    #[test]
    fn the_margin_widens_until_true_ties_stop() {
        let start = Weights { margin: 0.01, ..start() };
        let trial = Trial::run(&start, &[group(&[0, 1]), group(&[0, 1])]).unwrap();
        assert_eq!((trial.starting.wrong, trial.held_out.right), (30, 30));
        assert!(trial.fitted.margin > start.margin);
    }

    #[test]
    fn too_little_is_not_fitted() {
        let one_app = [[group(&[0]), group(&[0])].concat()];
        assert_eq!(Trial::run(&start(), &one_app), None);

        assert_eq!(Trial::run(&start(), &[group(&[0]), group(&[7])]), None);
    }
}
