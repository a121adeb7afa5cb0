//! One way of setting Surefoot up, to be compared with others.

use serde::{Deserialize, Serialize};

/// Each setting is the `SUREFOOT_*` variable of its name.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    pub name: String,
    pub decider: Option<String>,
    pub model: Option<String>,
    pub profile: Option<String>,
    pub runner: Option<String>,
    /// The parts of the agent that are switched off.
    pub without: Option<String>,
    /// A file of fitted weights, by its path from the suite's folder.
    pub weights: Option<String>,
}

impl Variant {
    /// The same settings again: how far it differs from itself is the noise.
    pub(crate) fn rerun(&self) -> Self {
        Self { name: format!("{}-rerun", self.name), ..self.clone() }
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let settings = [
            ("SUREFOOT_DECIDER", &self.decider),
            ("SUREFOOT_MODEL", &self.model),
            ("SUREFOOT_PROFILE", &self.profile),
            ("SUREFOOT_RUNNER", &self.runner),
            ("SUREFOOT_WITHOUT", &self.without),
            ("SUREFOOT_WEIGHTS", &self.weights),
        ];
        settings.into_iter().filter_map(|(variable, value)| Some((variable, value.as_deref()?)))
    }
}
