//! What is wrong with a file, where, and what to do about it.

use serde::Serialize;

use crate::location::Location;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{location}: {cause}; {fix}")]
pub struct Diagnostic {
    pub location: Location,
    pub cause: String,
    pub fix: String,
}

/// Why a file can't be run: one diagnostic or more, in the order of its lines.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", diagnostics.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))]
pub struct Invalid {
    pub diagnostics: Vec<Diagnostic>,
}

impl From<Diagnostic> for Invalid {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic] }
    }
}

/// Gathers diagnostics, so that one mistake doesn't hide the next.
#[derive(Default)]
pub(super) struct Findings(Vec<Diagnostic>);

impl Findings {
    const MOST: usize = 20;

    pub fn add(&mut self, diagnostic: Diagnostic) {
        if self.0.len() < Self::MOST && !self.0.contains(&diagnostic) {
            self.0.push(diagnostic);
        }
    }

    /// The value, or else `None` with the error noted.
    pub fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|diagnostic| self.add(diagnostic)).ok()
    }

    pub fn into_sorted(mut self) -> Vec<Diagnostic> {
        self.0.sort_by_key(|found| (found.location.file.clone(), found.location.line));
        self.0
    }
}

/// The candidate that `word` is probably a slip for.
pub(crate) fn closest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = crate::text::shorten(word, 80).to_lowercase();
    let scored = known.into_iter().map(|known| (strsim::osa_distance(&word, known), known));
    let near = scored.filter(|(distance, known)| *distance <= known.len().div_ceil(4));
    near.min_by_key(|(distance, _)| *distance).map(|(_, known)| known)
}
