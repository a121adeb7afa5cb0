//! How an attempt differs from the built-in agent, and what it teaches the local decider.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;
use std::{fs, io};

use parking_lot::Mutex;

use crate::{Decision, Decisions, VERSION, Weights};

/// What an ablation can switch off.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// The decider is told of no other item, and of no move made for one.
    Checklist,
    /// It is not told what its moves brought about.
    Effects,
    /// Nothing stops a repeated write.
    Ledger,
    /// It is not told of rows, cards, sections, forms or dialogs.
    Context,
}

impl Part {
    pub const NAMED: [(&str, Self); 4] = [
        ("checklist", Self::Checklist),
        ("effects", Self::Effects),
        ("ledger", Self::Ledger),
        ("context", Self::Context),
    ];
}

/// Clones share one log of decisions.
#[derive(Debug, Clone, Default)]
pub struct Tuning {
    /// In place of the built-in ones.
    pub weights: Option<Weights>,
    pub without: Vec<Part>,
    /// Where the decisions of verified runs are kept.
    pub folder: Option<PathBuf>,
    log: Arc<Mutex<Vec<Decision>>>,
}

impl Tuning {
    /// With an empty log.
    #[must_use]
    pub fn for_attempt(&self) -> Self {
        Self { log: Arc::default(), ..self.clone() }
    }

    pub fn lacks(&self, part: Part) -> bool {
        self.without.contains(&part)
    }

    /// Notes a choice that was acted on. It is taken for right only if the run is then verified.
    pub fn note(&self, decision: Decision) {
        if decision.is_sound() {
            self.log.lock().push(decision);
        }
    }

    /// Replaces the Scenario's earlier decisions, so that one that runs often doesn't outweigh the rest.
    pub fn keep(&self, scenario: &str) -> io::Result<()> {
        let decisions = std::mem::take(&mut *self.log.lock());
        let is_worth_keeping = !decisions.is_empty() && self.without.is_empty();
        let Some(folder) = self.folder.as_ref().filter(|_| is_worth_keeping) else { return Ok(()) };
        let mut hasher = DefaultHasher::new();
        scenario.hash(&mut hasher);
        let path = folder.join(format!("{:016x}{}", hasher.finish(), Decisions::ENDING));
        // Repeats of a Scenario may end at the same moment.
        let draft =
            path.with_extension(format!("{}-{:p}", std::process::id(), Arc::as_ptr(&self.log)));
        fs::write(&draft, serde_json::to_vec(&Decisions { schema_version: VERSION, decisions })?)?;
        fs::rename(draft, path)
    }
}
