//! Adds what one discovery learnt to what was known, and says what is new, changed or gone.

use std::collections::{BTreeSet, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Journey, Memory, Obstacle, PageKind, RecordType, Stop, VERSION};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    pub difference: Difference,
    /// Such as `page /books/*` or `journey "Create a book"`.
    pub what: String,
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Difference {
    New,
    Changed,
    Gone,
}

pub struct Learnt {
    pub login: Option<String>,
    pub start: String,
    pub pages: Vec<PageKind>,
    pub families: BTreeSet<String>,
    pub missing: HashSet<String>,
    /// Every link was followed, so a page that was not seen is no longer linked to.
    pub is_complete: bool,
    pub record_types: Vec<RecordType>,
    pub journeys: Vec<Journey>,
    pub frontier: Vec<Stop>,
}

impl Memory {
    pub(crate) fn absorb(&mut self, learnt: &Learnt) -> Vec<Change> {
        self.version = VERSION;
        self.updated_ms = surefoot_store::now_ms();
        self.discoveries += 1;
        self.families.extend(learnt.families.iter().cloned());
        let mut changes = self.drop_what_is_gone(learnt);
        for page in &learnt.pages {
            changes.extend(self.absorb_page(page));
        }
        for journey in &learnt.journeys {
            changes.extend(self.absorb_journey(journey));
        }
        for new in &learnt.record_types {
            match self.record_types.iter_mut().find(|old| old.name == new.name) {
                Some(old) if new.operations.is_empty() => old.address.clone_from(&new.address),
                Some(old) => *old = new.clone(),
                None => self.record_types.push(new.clone()),
            }
        }
        // A stop on a page that this discovery did not come to still stands.
        let is_superseded = |stop: &Stop| {
            learnt.is_complete
                || stop.obstacle == Obstacle::Budget && stop.what.starts_with("page")
                || learnt.pages.iter().any(|page| page.example == stop.address)
                || learnt
                    .frontier
                    .iter()
                    .any(|new| (&new.what, &new.address) == (&stop.what, &stop.address))
        };
        self.frontier.retain(|stop| !is_superseded(stop));
        self.frontier.extend(learnt.frontier.iter().cloned());
        self.frontier.sort_by_key(|stop| stop.obstacle);
        changes
    }

    fn drop_what_is_gone(&mut self, learnt: &Learnt) -> Vec<Change> {
        let is_gone = |old: &mut PageKind| {
            let was_sought =
                learnt.is_complete && (&old.login, &old.start) == (&learnt.login, &learnt.start);
            let is_there = learnt.pages.iter().any(|page| page.kind == old.kind)
                || learnt.frontier.iter().any(|stop| stop.address == old.example);
            learnt.missing.contains(&old.kind) || was_sought && !is_there
        };
        let mut changes = Vec::new();
        for page in self.pages.extract_if(.., is_gone) {
            changes.push(Change::new(Difference::Gone, format!("page {}", page.kind), &page.name));
            self.record_types.retain(|record| record.address != page.example);
            for journey in self.journeys.extract_if(.., |journey| journey.page == page.kind) {
                let what = format!("journey {:?}", journey.name);
                changes.push(Change::new(Difference::Gone, what, "its page is gone"));
            }
        }
        changes
    }

    fn absorb_page(&mut self, new: &PageKind) -> Option<Change> {
        let what = format!("page {}", new.kind);
        let Some(old) = self.pages.iter_mut().find(|old| old.kind == new.kind) else {
            self.pages.push(new.clone());
            return Some(Change::new(Difference::New, what, &new.name));
        };
        let added = new.features.difference(&old.features).map(|it| format!("now has {it}"));
        let lost = old.features.difference(&new.features).map(|it| format!("no longer has {it}"));
        let detail = added.chain(lost).collect::<Vec<_>>().join("; ");
        // Another user, or another record, may be offered other things.
        let is_comparable = (&old.login, &old.example) == (&new.login, &new.example);
        let purpose = if new.purpose.is_empty() { &old.purpose } else { &new.purpose };
        *old = PageKind { purpose: purpose.clone(), ..new.clone() };
        (is_comparable && !detail.is_empty())
            .then(|| Change::new(Difference::Changed, what, &detail))
    }

    fn absorb_journey(&mut self, new: &Journey) -> Option<Change> {
        let what = format!("journey {:?}", new.name);
        let Some(old) = self.journeys.iter_mut().find(|old| old.name == new.name) else {
            self.journeys.push(new.clone());
            return Some(Change::new(Difference::New, what, new.status.as_str()));
        };
        let old = std::mem::replace(old, new.clone());
        let detail = if old.status != new.status {
            format!("was {}, and is {}", old.status.as_str(), new.status.as_str())
        } else if old.steps != new.steps {
            "its steps are different".to_owned()
        } else {
            return None;
        };
        Some(Change::new(Difference::Changed, what, &detail))
    }
}

impl Change {
    fn new(difference: Difference, what: String, detail: &str) -> Self {
        Self { difference, what, detail: detail.to_owned() }
    }
}
