//! The links that are still to be followed, and which comes next.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use surefoot_domain::observation::Control;

use super::Kinds;
use crate::address::{split, starred};
use crate::discover::{Expedition, Focus};
use crate::memory::{Memory, Obstacle, Stop};
use crate::sheet::Sheet;
use crate::walk::Stuck;

/// Fewer rows with links of one pattern may well be a menu.
const SMALLEST_FAMILY: usize = 3;
/// Of the members of a family that have not turned out alike.
const MOST_OF_A_FAMILY: usize = 25;
const MOST_LEADS: usize = 2000;
const MOST_REMEMBERED: usize = 200;

#[derive(Debug, Clone, Default)]
pub struct Lead {
    pub address: String,
    pub label: String,
    /// The place that links to it.
    pub from: Option<usize>,
    pub depth: usize,
    pub is_shown: bool,
    pub is_navigation: bool,
    /// Its path, with a star for the part in which the links of a list's rows differ.
    pub family: Option<String>,
}

pub struct Leads {
    waiting: Vec<Waiting>,
    /// The kinds that have been visited.
    closed: HashSet<String>,
    /// For some kinds, the address that turned out not to be of that kind.
    missed: HashMap<String, String>,
    /// The kinds that earlier discoveries have seen.
    known: HashSet<String>,
    /// The addresses at which the last one stopped.
    resumed: HashSet<String>,
    focus: Focus,
}

struct Waiting {
    lead: Lead,
    kind: String,
    relevance: usize,
}

impl Lead {
    pub fn to(address: String) -> Self {
        Self { address, ..Self::default() }
    }

    pub fn stop(&self, stuck: Stuck) -> Stop {
        let what = if self.label.is_empty() {
            "page".to_owned()
        } else {
            format!("page {:?}", self.label)
        };
        Stop { what, address: self.address.clone(), obstacle: stuck.obstacle, why: stuck.why }
    }
}

impl Leads {
    pub fn new(memory: &Memory, expedition: &Expedition) -> Self {
        Self {
            waiting: Vec::new(),
            closed: HashSet::new(),
            missed: HashMap::new(),
            known: memory.pages.iter().map(|page| page.kind.clone()).collect(),
            resumed: HashSet::new(),
            focus: expedition.focus.clone(),
        }
    }

    pub fn resume(&mut self, memory: &Memory) {
        let is_unseen =
            |stop: &&Stop| stop.obstacle == Obstacle::Budget && stop.what.starts_with("page");
        for stop in memory.frontier.iter().filter(is_unseen) {
            self.resumed.insert(stop.address.clone());
            if self.waiting.iter().all(|waiting| waiting.lead.address != stop.address) {
                let label =
                    stop.what.trim_start_matches("page").trim_matches([' ', '"']).to_owned();
                self.add(
                    starred(&stop.address),
                    Lead { label, depth: 2, ..Lead::to(stop.address.clone()) },
                );
            }
        }
    }

    pub fn close(&mut self, kind: String) {
        self.closed.insert(kind);
    }

    /// The link to one record may be stale where the next is not, so a kind gets a second try.
    pub fn miss(&mut self, kind: &str, address: &str) {
        if kind.contains('*') && !self.missed.contains_key(kind) {
            self.missed.insert(kind.to_owned(), address.to_owned());
            self.closed.remove(kind);
        }
    }

    /// Whether `lead`, which is to that kind, would add nothing.
    pub fn is_settled(&self, kind: &str, lead: &Lead) -> bool {
        let alike = self.waiting.iter().filter(|it| it.kind == kind && it.lead.is_shown);
        let is_spare = |first: &Waiting| kind.contains('*') && first.lead.from != lead.from;
        self.closed.contains(kind)
            || self.waiting.len() >= MOST_LEADS
            || self.missed.get(kind) == Some(&lead.address)
            || alike.enumerate().any(|(earlier, first)| earlier > 0 || !is_spare(first))
    }

    pub fn add(&mut self, kind: String, lead: Lead) {
        let kin = self
            .waiting
            .iter()
            .filter(|it| it.lead.family.is_some() && it.lead.family == lead.family);
        if kin.count() < MOST_OF_A_FAMILY {
            self.waiting.retain(|waiting| waiting.kind != kind || waiting.lead.is_shown);
            let relevance = self.focus.relevance(&format!("{} {}", lead.label, lead.address));
            self.waiting.push(Waiting { lead, kind, relevance });
        }
    }

    /// What the focus names, then where the last discovery stopped, then what is new, then what is near.
    pub fn take(&mut self, kinds: &Kinds) -> Option<Lead> {
        self.waiting.iter_mut().for_each(|waiting| waiting.kind = kinds.of(&waiting.lead));
        let is_learnt = |kind: &String| kinds.families.contains(kind) && !self.known.contains(kind);
        self.waiting.retain(|it| !self.closed.contains(&it.kind) && !is_learnt(&it.kind));
        let (next, _) = self.waiting.iter().enumerate().min_by_key(|(_, it)| {
            let is_known = self.known.contains(&it.kind);
            let is_resumed = self.resumed.contains(&it.lead.address);
            (
                Reverse(it.relevance),
                !is_resumed,
                is_known,
                it.lead.address.contains('?'),
                it.lead.depth,
            )
        })?;
        Some(self.waiting.remove(next).lead)
    }

    /// `next` and all after it that no discovery has seen. One link stands for all that sort or
    /// page a list.
    pub fn rest(&mut self, next: Lead, kinds: &Kinds) -> Vec<Lead> {
        let waiting = self.waiting.drain(..).map(|waiting| waiting.lead);
        let mut seen = self.known.clone();
        let mut shapes = HashSet::new();
        let is_new = |lead: &Lead| {
            let kind = kinds.of(lead);
            let (path, query) = split(&kind);
            let varies_known = self.closed.contains(path) || self.known.contains(path);
            let names = Vec::from_iter(query.into_iter().map(|(name, _)| name));
            (!varies_known || shapes.insert((path.to_owned(), names))) && seen.insert(kind)
        };
        std::iter::once(next).chain(waiting).filter(is_new).take(MOST_REMEMBERED).collect()
    }
}

/// For each link, the pattern that it shares with links in other rows, if there is one.
pub fn families(sheet: Sheet, here: &str, links: &[(&Control, String)]) -> Vec<Option<String>> {
    let patterns = |(link, address): &(&Control, String)| -> Vec<String> {
        let is_listed = sheet.records_around(link.container).next().is_some();
        if !is_listed || sheet.is_navigation(link.container) {
            return Vec::new();
        }
        let path = starred(split(address).0);
        let parts: Vec<_> = path.split('/').collect();
        let with_star = |at: usize| [&parts[..at], &["*"], &parts[at + 1..]].concat().join("/");
        (0..parts.len()).filter(|at| !["", "*"].contains(&parts[*at])).map(with_star).collect()
    };
    let patterns: Vec<_> = links.iter().map(patterns).collect();
    let mut members: HashMap<&str, (HashSet<String>, HashSet<_>)> = HashMap::new();
    for ((link, address), patterns) in links.iter().zip(&patterns) {
        for pattern in patterns {
            let (paths, rows) = members.entry(pattern).or_default();
            paths.insert(starred(split(address).0));
            rows.insert(sheet.records_around(link.container).next());
        }
    }
    // A list that links to the page that it is on is a menu.
    members.retain(|_, (paths, _)| !paths.contains(here));
    let size = |pattern: &&String| {
        members.get(pattern.as_str()).map_or(0, |(paths, rows)| paths.len().min(rows.len()))
    };
    let largest = |patterns: &Vec<String>| {
        patterns.iter().max_by_key(size).filter(|it| size(it) >= SMALLEST_FAMILY).cloned()
    };
    patterns.iter().map(largest).collect()
}
