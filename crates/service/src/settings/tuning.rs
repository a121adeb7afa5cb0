//! Fitted weights, and the parts that an ablation switches off.

use std::path::Path;

use surefoot_fit::{Part, Tuning, VERSION, Weights};

use super::Variables;
use crate::ServiceError;
use crate::files::read_text;

/// Far past any fitted weight, and far from overflowing a score.
const LARGEST_WEIGHT: f64 = 1000.0;

/// `weights` is the file that the `weights` setting names.
pub(super) fn resolve(
    weights: Option<&Path>,
    variables: Variables<'_>,
) -> Result<Tuning, ServiceError> {
    let mut tuning = Tuning::default();
    if let Some(path) = weights {
        tuning.weights = Some(read_weights(path).map_err(|cause| {
            let cause = format!("the weights in {} can't be used: {cause}", path.display());
            ServiceError::usage(
                cause,
                "write them again with `surefoot eval fit`, or remove the `weights` setting",
            )
        })?);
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

fn read_weights(path: &Path) -> Result<Weights, String> {
    let text = read_text(path).map_err(|error| error.to_string())?;
    let weights: Weights = toml::from_str(&text).map_err(|error| error.message().to_owned())?;
    if weights.version != VERSION {
        return Err(format!("this Surefoot reads version {VERSION}"));
    }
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
    Ok(weights)
}
