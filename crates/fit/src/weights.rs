//! A choice's score is the sum of its features, each times its weight.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A number for each name.
pub type Features = BTreeMap<String, f64>;

/// Also the file that `surefoot eval fit` writes. A feature that it leaves out keeps its built-in weight.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weights {
    pub version: u32,
    /// The least lead over the best rival that is not a tie.
    pub margin: f64,
    #[serde(default)]
    pub features: Features,
}

impl Weights {
    pub fn score(&self, option: &Features) -> f64 {
        option.iter().filter_map(|(name, value)| Some(self.features.get(name)? * value)).sum()
    }
}
