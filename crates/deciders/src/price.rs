//! Turns tokens into dollars.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use surefoot_domain::usage::Usage;

use crate::Provider;

static BUILT_IN: LazyLock<BTreeMap<String, Price>> =
    LazyLock::new(|| toml::from_str(include_str!("../data/prices.toml")).expect("valid prices"));

/// US dollars per million tokens.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub input: f64,
    pub output: f64,
    pub cached_input: Option<f64>,
    pub cache_write: Option<f64>,
}

/// What a service says that it used. `input` includes both cache counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Tokens {
    pub input: u64,
    pub cached: u64,
    pub cache_writes: u64,
    pub output: u64,
}

impl Price {
    pub(crate) fn of(
        provider: Provider,
        model: &str,
        overrides: &BTreeMap<String, Self>,
    ) -> Option<Self> {
        let qualified = format!("{provider}:{model}");
        let within = |table: &BTreeMap<String, Self>| {
            table.get(&qualified).or_else(|| table.get(model)).copied()
        };
        within(overrides).or_else(|| within(&BUILT_IN))
    }

    pub(crate) fn is_valid(&self) -> bool {
        let rates = [Some(self.input), Some(self.output), self.cached_input, self.cache_write];
        rates.into_iter().flatten().all(|rate| rate >= 0.0 && rate.is_finite())
    }
}

impl Tokens {
    /// The usage of one call.
    pub fn priced(self, price: Option<Price>) -> Usage {
        let fresh = self.input.saturating_sub(self.cached).saturating_sub(self.cache_writes);
        let cost = price.map(|price| {
            fresh as f64 * price.input
                + self.cached as f64 * price.cached_input.unwrap_or(price.input)
                + self.cache_writes as f64 * price.cache_write.unwrap_or(price.input)
                + self.output as f64 * price.output
        });
        Usage {
            calls: 1,
            input_tokens: self.input,
            cached_tokens: self.cached,
            output_tokens: self.output,
            cost_usd: cost.unwrap_or_default() / 1e6,
            unpriced_calls: u32::from(price.is_none()),
        }
    }
}
