//! The weights by which plans are ranked.

use std::collections::BTreeMap;

use crate::ConfigError;

/// The built-in weights, with a user's in their place.
pub(crate) fn weights(given: &BTreeMap<String, f64>) -> Result<BTreeMap<String, f64>, ConfigError> {
    let mut weights: BTreeMap<String, f64> =
        toml::from_str(include_str!("../data/ranker.toml")).expect("valid weights");
    for (name, weight) in given {
        if !weights.contains_key(name) {
            let known = weights.into_keys().collect::<Vec<_>>().join(", ");
            let cause = format!("the ranker has no weight named {name:?}");
            return Err(ConfigError::new(cause, format!("use one of: {known}")));
        }
        if !weight.is_finite() {
            let cause = format!("the ranker's weight `{name}` is not a number");
            return Err(ConfigError::new(cause, "give one such as 1.5"));
        }
        weights.insert(name.clone(), *weight);
    }
    Ok(weights)
}
