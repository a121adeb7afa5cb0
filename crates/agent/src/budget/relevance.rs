//! How much a part of a page has to do with a step: the rarer a shared word, the more it counts.

use std::collections::HashMap;

use surefoot_domain::observation::{ContainerId, Observation};

use super::{Part, is_record};
use crate::language::terms::{Term, content, terms};

/// One bit for each of the step's words.
type Words = u64;

/// A word in more places than this picks none of them out.
const MOST_PLACES: usize = 100;
/// Out of 10: what a word counts for when it is only in the part's row or over its section.
const NEARBY: u32 = 7;

pub(super) struct Relevance<'a> {
    seen: &'a Observation,
    weights: Vec<u32>,
    controls: Vec<Words>,
    lines: Vec<Words>,
    /// Those of its label, and of all that a row or a card holds.
    containers: Vec<Words>,
}

impl<'a> Relevance<'a> {
    pub fn new(seen: &'a Observation, step: &str) -> Self {
        let mut sought = content(step);
        sought.truncate(Words::BITS as usize);
        let mut known = HashMap::new();
        let mut find = |text: &'a str| *known.entry(text).or_insert_with(|| found(&sought, text));

        let lines: Vec<_> = seen.texts.iter().map(|line| find(&line.text)).collect();
        let mut containers: Vec<_> = seen.containers.iter().map(|it| find(&it.label)).collect();
        let mut controls = Vec::with_capacity(seen.controls.len());
        for it in &seen.controls {
            let own = [&it.name, &it.caption, &it.description, &it.hints].into_iter();
            let texts = own.chain(it.options.iter().map(|option| &option.label));
            controls.push(texts.fold(0, |words, text| words | find(text)));
        }
        let holders = seen.texts.iter().map(|it| it.container);
        let holders = holders.chain(seen.controls.iter().map(|it| it.container));
        for (holder, words) in holders.zip(lines.iter().chain(&controls)) {
            if let Some((id, _)) = seen.ancestry(holder).find(|(_, it)| is_record(it.kind)) {
                containers[id.0 as usize] |= words;
            }
        }
        let weight = |bit: usize| {
            let has = |words: &&Words| *words >> bit & 1 == 1;
            let [lines, controls] = [&lines, &controls].map(|all| all.iter().filter(has).count());
            let places = lines.max(controls).max(1);
            (100.0 * (MOST_PLACES as f32 / places as f32).ln()).max(0.0) as u32
        };
        Self { seen, weights: (0..sought.len()).map(weight).collect(), controls, lines, containers }
    }

    pub fn of(&self, part: Part) -> u32 {
        let (own, container) = match part {
            Part::Control(index) => (self.controls[index], self.seen.controls[index].container),
            Part::Line(index) => (self.lines[index], self.seen.texts[index].container),
        };
        10 * self.weigh(own) + NEARBY * self.weigh(self.around(container) & !own)
    }

    /// Up to the nearest row or label. A page's own heading is over everything, and tells nothing apart.
    fn around(&self, innermost: Option<ContainerId>) -> Words {
        let mut around = self.seen.ancestry(innermost);
        let nearest = around.find(|(_, it)| is_record(it.kind) || !it.label.is_empty());
        let small =
            nearest.filter(|(_, it)| ((it.end_line - it.first_line) as usize) < MOST_PLACES);
        small.map_or(0, |(id, _)| self.containers[id.0 as usize])
    }

    fn weigh(&self, words: Words) -> u32 {
        let weights = self.weights.iter().enumerate();
        weights.filter(|(bit, _)| words >> bit & 1 == 1).map(|(_, weight)| weight).sum()
    }
}

fn found(sought: &[Term], text: &str) -> Words {
    if sought.is_empty() {
        return 0;
    }
    let shown = terms(text);
    let present = sought.iter().enumerate().filter(|(_, term)| term.found_in(&shown) > 0.0);
    present.fold(0, |words, (bit, _)| words | 1 << bit)
}
