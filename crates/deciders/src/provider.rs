//! The services that Surefoot can ask, and the fixed facts about each.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Provider {
    OpenaiDecisions,
    Openai,
    OpenaiCompatible,
    Anthropic,
    Typesafe,
}

impl Provider {
    pub const ALL: [Self; 5] = [
        Self::OpenaiDecisions,
        Self::Openai,
        Self::OpenaiCompatible,
        Self::Anthropic,
        Self::Typesafe,
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|provider| provider.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::OpenaiDecisions => "openai-decisions",
            Self::Openai => "openai",
            Self::OpenaiCompatible => "openai-compatible",
            Self::Anthropic => "anthropic",
            Self::Typesafe => "typesafe",
        }
    }

    /// Whether it writes JSON to a schema. The others only answer typed questions.
    pub fn is_generative(self) -> bool {
        matches!(self, Self::Openai | Self::OpenaiCompatible | Self::Anthropic)
    }

    pub(crate) fn default_model(self) -> &'static str {
        match self {
            Self::OpenaiDecisions => "gpt-6-luna",
            Self::Openai => "gpt-5.6-terra",
            // A server with one model takes any name.
            Self::OpenaiCompatible => "default",
            Self::Anthropic => "claude-sonnet-5-6",
            Self::Typesafe => "jev-latest",
        }
    }

    /// What the names of its `_API_KEY` and `_BASE_URL` variables begin with.
    pub(crate) fn variable_prefix(self) -> &'static str {
        match self {
            Self::OpenaiDecisions | Self::Openai => "OPENAI",
            Self::OpenaiCompatible => "OPENAI_COMPATIBLE",
            Self::Anthropic => "ANTHROPIC",
            Self::Typesafe => "TYPESAFE",
        }
    }

    pub(crate) fn default_base_url(self) -> Option<&'static str> {
        match self {
            Self::OpenaiDecisions | Self::Openai => Some("https://api.openai.com/v1"),
            Self::OpenaiCompatible => None,
            Self::Anthropic => Some("https://api.anthropic.com"),
            Self::Typesafe => Some("https://api.typesafe.ai"),
        }
    }

    /// What the vendor's own SDK appends to the base URL.
    pub(crate) fn path(self) -> &'static str {
        match self {
            Self::OpenaiDecisions => "decisions",
            Self::Openai => "responses",
            Self::OpenaiCompatible => "chat/completions",
            Self::Anthropic => "v1/messages",
            Self::Typesafe => "v1/systemone",
        }
    }

    /// For a request and its answer together. Larger windows exist, and would only raise the bill.
    pub(crate) fn default_context_tokens(self) -> usize {
        match self {
            // Ollama's default, beyond which it cuts a prompt without saying so.
            Self::OpenaiCompatible => 4096,
            _ => 32_000,
        }
    }
}

impl std::fmt::Display for Provider {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}
