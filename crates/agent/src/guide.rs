//! Finds the way to a page by the links that earlier runs have seen.
//!
//! It speaks only when the decider has given up, and it only clicks links that the page has today,
//! so a way that has been cut off still blocks the run.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use surefoot_domain::evidence::Choice;
use surefoot_domain::observation::{Control, Observation};
use surefoot_domain::report::FaultKind;
use url::Url;

use crate::language::intent::Intent;
use crate::language::lexicon::Kind;
use crate::language::terms::content;
use crate::plan::{Move, Planner, Proposal, Situation, Skill};

const MOST_PAGES: usize = 300;
const MOST_LINKS_PER_PAGE: usize = 80;
const MOST_HOPS: usize = 8;
/// In words. A longer link is a title, and names no part of the app.
const LONGEST_LABEL: usize = 4;

/// For each path of an app, the paths that its links lead to, by their labels.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Atlas(BTreeMap<String, BTreeMap<String, String>>);

impl Atlas {
    pub fn note(&mut self, seen: &Observation) {
        let Some(here) = steady_path(&seen.url, &seen.url).filter(|_| seen.dialog.is_none()) else {
            return;
        };
        let way = |link: &Control| Some((link.name.clone(), destination(seen, link)?));
        let links = seen.controls.iter().filter_map(way).filter(|(_, path)| *path != here);
        let links = links.take(MOST_LINKS_PER_PAGE).collect();
        self.0.insert(here, links);
    }

    /// What `newer` says of a page replaces what was known of it.
    pub fn add(&mut self, newer: &Self) {
        for (path, links) in &newer.0 {
            if self.0.len() < MOST_PAGES || self.0.contains_key(path) {
                self.0.insert(path.clone(), links.clone());
            }
        }
    }

    /// Whether `other` says nothing new.
    pub fn has(&self, other: &Self) -> bool {
        other.0.iter().all(|(path, links)| self.0.get(path) == Some(links))
    }

    /// How many links lie between `from` and a page for which `is_goal` holds.
    fn distance(&self, from: &str, is_goal: &dyn Fn(&str) -> bool) -> Option<usize> {
        let (mut queue, mut met) = (VecDeque::from([(from, 0)]), HashSet::from([from]));
        while let Some((path, distance)) = queue.pop_front() {
            if is_goal(path) {
                return Some(distance);
            }
            let onward = self.0.get(path).into_iter().flat_map(BTreeMap::values);
            queue.extend(onward.filter(|it| met.insert(it)).map(|it| (it.as_str(), distance + 1)));
        }
        None
    }
}

pub struct Guide {
    decider: Box<dyn Planner>,
    known: Atlas,
    seen: Arc<Mutex<Atlas>>,
    document: u64,
    /// The item that it has helped, and how often.
    hops: (usize, usize),
    is_leading: bool,
}

impl Guide {
    /// Also gives what this attempt comes to see.
    pub fn new(decider: Box<dyn Planner>, known: Atlas) -> (Self, Arc<Mutex<Atlas>>) {
        let seen = Arc::<Mutex<Atlas>>::default();
        let guide = Self {
            decider,
            known,
            seen: seen.clone(),
            document: 0,
            hops: (0, 0),
            is_leading: false,
        };
        (guide, seen)
    }

    fn lead(&mut self, situation: &Situation) -> Option<Proposal> {
        let link = self.next_link(situation).filter(|_| self.hops.1 < MOST_HOPS);
        self.is_leading = link.is_some();
        self.hops.1 += usize::from(self.is_leading);
        link.map(|link| Proposal::single(Skill::LookAround, link))
    }

    fn next_link(&self, situation: &Situation) -> Option<Move> {
        let Some(Intent::Open(target)) = situation.item.lead() else { return None };
        let said = target.terms();
        let is_named = |label: &String| {
            let label = content(label);
            label.iter().all(|term| term.found_in(&said) > 0.0)
                && said.iter().all(|term| term.is(Kind::Generic) || term.found_in(&label) > 0.0)
        };
        let offers = |(_, links): &(&String, &BTreeMap<String, String>)| links.keys().any(is_named);
        let goals: HashSet<_> =
            self.known.0.iter().filter(offers).map(|(path, _)| &**path).collect();
        let seen = situation.observation;
        if goals.is_empty()
            || goals.contains(&*steady_path(&seen.url, &seen.url).unwrap_or_default())
        {
            return None;
        }
        let ways = seen.controls.iter().filter(|link| !link.inert).filter_map(|link| {
            let distance =
                self.known.distance(&destination(seen, link)?, &|it| goals.contains(it))?;
            Some((distance, link.id))
        });
        // The decider's own look around may have ended in a corner.
        let has_strayed = situation
            .turns()
            .last()
            .is_some_and(|turn| turn.url != seen.url && turn.attempted != Move::Back);
        ways.min().map(|(_, link)| Move::click(link)).or(has_strayed.then_some(Move::Back))
    }
}

#[async_trait]
impl Planner for Guide {
    fn name(&self) -> &'static str {
        if self.is_leading { "memory" } else { self.decider.name() }
    }

    fn choice(&self) -> Choice {
        if !self.is_leading {
            return self.decider.choice();
        }
        let reason = "earlier runs found what the step names behind this link";
        Choice { reason: reason.to_owned(), candidates: Vec::new() }
    }

    fn pass_over(&mut self, situation: &Situation<'_>) {
        self.decider.pass_over(situation);
    }

    async fn propose(&mut self, situation: &Situation<'_>) -> Proposal {
        let seen = situation.observation;
        if std::mem::replace(&mut self.document, seen.document) != seen.document {
            self.seen.lock().note(seen);
        }
        if self.hops.0 != situation.item_number {
            (self.hops, self.is_leading) = ((situation.item_number, 0), false);
        }
        // Half way there, the decider would only turn back.
        if self.is_leading
            && let Some(onward) = self.lead(situation)
        {
            return onward;
        }
        let proposal = self.decider.propose(situation).await;
        let is_lost =
            matches!(&proposal, Proposal::Stop(it) if it.kind == FaultKind::NoSuchControl);
        is_lost.then(|| self.lead(situation)).flatten().unwrap_or(proposal)
    }
}

/// Where a short link that only leads somewhere goes.
fn destination(seen: &Observation, link: &Control) -> Option<String> {
    let path = steady_path(&seen.url, link.href.as_deref()?)?;
    let label = content(&link.name);
    let orders = |text: &str| content(text).iter().any(|term| term.orders(Kind::Commits));
    ((1..=LONGEST_LABEL).contains(&label.len()) && !orders(&link.name) && !orders(&path))
        .then_some(path)
}

/// An address with a query or a digit may be one record's, or hold a token, and is not kept.
fn steady_path(page: &str, url: &str) -> Option<String> {
    let (page, url) = (Url::parse(page).ok()?, Url::parse(url).ok()?);
    let route = url.fragment().filter(|it| it.starts_with(['/', '!'])).map(|it| format!("#{it}"));
    let path = format!("{}{}", url.path(), route.unwrap_or_default());
    let is_steady =
        url.query().is_none() && !path.contains(|c: char| c.is_ascii_digit() || c == '?');
    (url.origin() == page.origin() && is_steady).then_some(path)
}
