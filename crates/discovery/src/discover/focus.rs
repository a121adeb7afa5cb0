//! What the user wants explored first.

use surefoot_agent::foresight::terms;

#[derive(Debug, Clone, Default)]
pub struct Focus(Vec<String>);

impl Focus {
    pub fn new(text: Option<&str>) -> Self {
        Self(text.map(terms).unwrap_or_default())
    }

    /// How many of its words `text` has.
    pub fn relevance(&self, text: &str) -> usize {
        if self.0.is_empty() {
            return 0;
        }
        let found = terms(text);
        self.0.iter().filter(|term| found.contains(term)).count()
    }
}
