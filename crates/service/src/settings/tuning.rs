//! Fitted weights, and the parts that an ablation switches off.

use std::path::Path;

use surefoot_fit::{Part, Tuning, VERSION, Weights};

use super::Variables;
use crate::ServiceError;
use crate::files::load_toml;

/// Far past any fitted weight, and far from overflowing a score.
const LARGEST_WEIGHT: f64 = 1000.0;

/// `weights` is the file that the `weights` setting names.
pub(super) fn resolve(
    weights: Option<&Path>,
    variables: Variables<'_>,
) -> Result<Tuning, ServiceError> {
    let mut tuning = Tuning::default();
    if let Some(path) = weights {
        let weights = load_toml(path)?.read(VERSION)?;
        check(&weights).map_err(|cause| {
            ServiceError::usage(
                format!("the weights in {} can't be used: {cause}", path.display()),
                "write them again with `surefoot eval fit`, or remove the `weights` setting",
            )
        })?;
        tuning.weights = Some(weights);
    }
    for name in variables("SUREFOOT_WITHOUT").iter().flat_map(|list| list.split(',')) {
        let Some((_, part)) = Part::NAMED.into_iter().find(|(known, _)| *known == name.trim())
        else {
            let fix = format!("list some of {}", Part::NAMED.map(|(known, _)| known).join(", "));
            return Err(ServiceError::usage(format!("SUREFOOT_WITHOUT names {name:?}"), fix));
        };
        tuning.without.push(part);
    }
    Ok(tuning)
}

fn check(weights: &Weights) -> Result<(), String> {
    // With no margin, a tie would be settled by the order of the page.
    if !(0.01..=LARGEST_WEIGHT).contains(&weights.margin) {
        return Err(format!("a margin is from 0.01 to {LARGEST_WEIGHT}"));
    }
    let built_in = surefoot_agent::weights_in_use(&Tuning::default());
    for (name, weight) in &weights.features {
        if !built_in.features.contains_key(name) {
            return Err(format!("there is no feature {name:?}"));
        }
        if !(-LARGEST_WEIGHT..=LARGEST_WEIGHT).contains(weight) {
            return Err(format!("{name} is not a number within {LARGEST_WEIGHT} of 0"));
        }
    }
    Ok(())
}
