//! A choice whose right answer is known. It holds numbers, and no text of the page.

use serde::{Deserialize, Serialize};

use crate::{Features, Weights};

/// How many needless stops are worth bearing to avoid one wrong choice.
const COST_OF_WRONG: usize = 10;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub options: Vec<Features>,
    /// The index of the right option. Several are equally good, so that only a stop is right.
    pub right: Vec<usize>,
}

/// The file of one verified run.
#[derive(Debug, Serialize, Deserialize)]
pub struct Decisions {
    pub schema_version: u32,
    pub decisions: Vec<Decision>,
}

impl Decisions {
    pub const ENDING: &str = ".decisions.json";
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    /// It chose rightly, or stopped where it should.
    pub right: usize,
    /// It stopped, though there was an answer.
    pub stopped: usize,
    pub wrong: usize,
}

impl Decision {
    pub fn is_sound(&self) -> bool {
        let count = self.options.len();
        count > 1 && !self.right.is_empty() && self.right.iter().all(|index| *index < count)
    }

    /// The best option, if it leads by the margin.
    fn chosen_by(&self, weights: &Weights) -> Option<usize> {
        let mut ranked: Vec<_> =
            self.options.iter().map(|it| weights.score(it)).enumerate().collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let [(best, score), (_, rival), ..] = ranked[..] else { return None };
        (score - rival >= weights.margin).then_some(best)
    }
}

impl Tally {
    pub(crate) fn of(weights: &Weights, decisions: &[&Decision]) -> Self {
        let mut tally = Self::default();
        for decision in decisions {
            let chosen = decision.chosen_by(weights);
            let is_right = chosen.map(|chosen| decision.right == [chosen]);
            tally.add(is_right, decision.right.len() > 1);
        }
        tally
    }

    /// `is_right` is `None` for a stop.
    pub fn add(&mut self, is_right: Option<bool>, should_stop: bool) {
        *match (is_right, should_stop) {
            (Some(true), false) | (None, true) => &mut self.right,
            (None, false) => &mut self.stopped,
            (Some(_), _) => &mut self.wrong,
        } += 1;
    }

    pub(crate) fn cost(self) -> usize {
        self.stopped + COST_OF_WRONG * self.wrong
    }
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.right += other.right;
        self.stopped += other.stopped;
        self.wrong += other.wrong;
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} right, {} stopped, {} wrong", self.right, self.stopped, self.wrong)
    }
}
