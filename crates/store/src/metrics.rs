//! How well, how fast and how dearly attempts have ended, in all and day by day.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::database::query;
use crate::{Store, StoreError, now_ms};

const DAY_MS: i64 = 86_400_000;

/// What a team pays beside models, in US dollars.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Prices {
    pub browser_hour: Option<f64>,
    pub tool_call: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Metrics {
    pub since_ms: i64,
    pub total: Figures,
    /// The days, in UTC, that have an attempt. Oldest first.
    pub days: Vec<Day>,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Day {
    pub start_ms: i64,
    pub figures: Figures,
}

/// A rate is from 0 to 1, and null when there is nothing to take it of.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Figures {
    pub counts: Sums,
    pub verified_completion_rate: Option<f64>,
    /// Of the agent's claims of success, those that a check overruled.
    pub false_claim_rate: Option<f64>,
    pub field_accuracy: Option<f64>,
    /// Of the attempts with a retry, those that passed.
    pub recovery_rate: Option<f64>,
    /// Of those that passed.
    pub median_ms: Option<u64>,
    pub approval_rate: Option<f64>,
    pub rescue_rate: Option<f64>,
    pub evidence_completeness: Option<f64>,
    /// Like the other costs: that of all attempts, divided by those that passed.
    pub model_usd_per_completion: Option<f64>,
    pub browser_ms_per_completion: Option<f64>,
    pub browser_usd_per_completion: Option<f64>,
    pub tool_calls_per_completion: Option<f64>,
    pub tool_usd_per_completion: Option<f64>,
}

macro_rules! sums {
    ($($field:ident),*) => {
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        pub struct Sums {
            $(pub $field: u64),*
        }

        impl std::ops::AddAssign for Sums {
            fn add_assign(&mut self, more: Self) {
                $(self.$field += more.$field;)*
            }
        }
    };
}

sums! {
    attempts, passed, failed, claims, false_claims, retried, recovered, approved, rescued, replayed,
    evidenced, retries, fields_expected, fields_right, browser_ms, actions, model_calls,
    unpriced_calls, model_micro_usd
}

#[derive(Deserialize)]
struct DailySums {
    /// Of the attempts that passed, with spaces between them. Neither database has a median that the other knows.
    durations: Option<String>,
    #[serde(flatten)]
    sums: Sums,
}

impl Store {
    /// Of the attempts that began on the last `days` days in UTC, today included.
    pub async fn metrics(
        &self,
        days: u32,
        environment: Option<&str>,
        prices: Prices,
    ) -> Result<Metrics, StoreError> {
        self.end_lost_runs().await?;
        let since_ms = (now_ms() / DAY_MS + 1 - i64::from(days)) * DAY_MS;
        let (mut total, mut all_durations, mut days) = (Sums::default(), Vec::new(), Vec::new());
        // A statement for each day that has attempts spares the database sorting them all.
        let mut from = since_ms;
        while let Some(Some(next)) =
            self.database.value::<Option<i64>>(query("next_start").number(from)).await?
        {
            let start_ms = next - next.rem_euclid(DAY_MS);
            from = start_ms + DAY_MS;
            let summing = query("sums").number(start_ms).number(from).maybe_text(environment);
            let Some(DailySums { durations, sums }) = self.database.rows(summing).await?.pop()
            else {
                continue;
            };
            let durations = durations.unwrap_or_default();
            let mut durations: Vec<u64> =
                durations.split(' ').filter_map(|ms| ms.parse().ok()).collect();
            days.push(Day { start_ms, figures: Figures::of(sums, median(&mut durations), prices) });
            total += sums;
            all_durations.extend(durations);
        }
        Ok(Metrics {
            since_ms,
            total: Figures::of(total, median(&mut all_durations), prices),
            days,
        })
    }
}

fn median(values: &mut [u64]) -> Option<u64> {
    values.sort_unstable();
    Some(values.get(values.len().checked_sub(1)? / 2)?.midpoint(values[values.len() / 2]))
}

impl Figures {
    fn of(counts: Sums, median_ms: Option<u64>, prices: Prices) -> Self {
        let share = |part: u64, whole: u64| (whole > 0).then(|| part as f64 / whole as f64);
        let browser_ms = share(counts.browser_ms, counts.passed);
        let tool_calls = share(counts.actions, counts.passed);
        let priced = |amount: Option<f64>, price: Option<f64>| Some(amount? * price?);
        Self {
            counts,
            verified_completion_rate: share(counts.passed, counts.attempts),
            false_claim_rate: share(counts.false_claims, counts.claims),
            field_accuracy: share(counts.fields_right, counts.fields_expected),
            recovery_rate: share(counts.recovered, counts.retried),
            median_ms,
            approval_rate: share(counts.approved, counts.attempts),
            rescue_rate: share(counts.rescued, counts.attempts),
            evidence_completeness: share(counts.evidenced, counts.attempts),
            model_usd_per_completion: share(counts.model_micro_usd, counts.passed * 1_000_000),
            browser_ms_per_completion: browser_ms,
            browser_usd_per_completion: priced(
                browser_ms.map(|ms| ms / 3.6e6),
                prices.browser_hour,
            ),
            tool_calls_per_completion: tool_calls,
            tool_usd_per_completion: priced(tool_calls, prices.tool_call),
        }
    }
}
