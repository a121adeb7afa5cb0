//! What was asked of model services, and what that cost.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    /// Requests sent, retries included.
    pub calls: u32,
    /// Cached tokens included.
    pub input_tokens: u64,
    pub cached_tokens: u64,
    /// Reasoning included.
    pub output_tokens: u64,
    /// By the price table, so an estimate.
    pub cost_usd: f64,
    /// Calls to a model that has no price, which `cost_usd` leaves out.
    pub unpriced_calls: u32,
}

impl Usage {
    pub fn tokens(&self) -> u64 {
        self.input_tokens.saturating_add(self.output_tokens)
    }
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.calls = self.calls.saturating_add(more.calls);
        self.input_tokens = self.input_tokens.saturating_add(more.input_tokens);
        self.cached_tokens = self.cached_tokens.saturating_add(more.cached_tokens);
        self.output_tokens = self.output_tokens.saturating_add(more.output_tokens);
        self.cost_usd += more.cost_usd;
        self.unpriced_calls = self.unpriced_calls.saturating_add(more.unpriced_calls);
    }
}

impl std::iter::Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut total = Self::default();
        parts.for_each(|part| total += part);
        total
    }
}

/// Such as `3 model calls, 2100 tokens, $0.0042`.
impl std::fmt::Display for Usage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let plural = if self.calls == 1 { "" } else { "s" };
        write!(f, "{} model call{plural}, {} tokens, ", self.calls, self.tokens())?;
        match self.unpriced_calls {
            0 => write!(f, "${:.4}", self.cost_usd),
            _ if self.cost_usd > 0.0 => write!(f, "at least ${:.4}", self.cost_usd),
            _ => f.write_str("no price known"),
        }
    }
}

/// The job that a model is asked to do. Each may have a model of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Plan,
    Step,
    Extract,
    Judge,
}

impl Role {
    pub const ALL: [Self; 4] = [Self::Plan, Self::Step, Self::Extract, Self::Judge];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Plan => "plan",
            Self::Step => "step",
            Self::Extract => "extract",
            Self::Judge => "judge",
        }
    }
}

/// One request to a model service.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ModelCall {
    pub role: Role,
    pub decider: String,
    pub model: String,
    pub duration_ms: u64,
    pub usage: Usage,
    pub error: Option<String>,
    /// The path of the file that holds the request and the response.
    pub evidence: Option<String>,
}
